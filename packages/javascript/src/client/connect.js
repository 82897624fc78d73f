// The ways into a room or a tournament.
import { drawSecret } from "../fair/bytes.js";
import { hashOf } from "../fair/json.js";
import { loadChains } from "../fair/observed-game.js";
import { memoryStorage } from "../storage.js";
import { Client } from "./client.js";
import { LaddersError } from "./error.js";
import { fetchText } from "./http.js";

/** @import * as Wire from "../wire.js" */
/** @import { Options } from "./options.js" */

/** @param {string} server @param {string} room */
const tokenKey = (server, room) => `token:${hashOf([server, room.replace(/[\s-]/g, "").toUpperCase()])}`;

/** Enters with any of the protocol's entering commands. It adds `token`, `shuffle` and `features`.
 * @param {string} server Such as `http://localhost:8080`.
 * @param {Extract<Wire.Request, {type: `create${string}` | "join" | "watch" | "resume" | "quick_match"}>} command
 * @param {Options} [options] @returns {Promise<Client>} */
export async function connect(server, command, options = {}) {
  const { storage = memoryStorage(), offlineSeconds = 300 } = options;
  server = server.replace(/\/+$/, "");
  const room = "room" in command ? command.room : undefined;
  // A browser's WebSocket cannot tell a wrong address from a server that will be back.
  await fetchText(`${server}/api/server`, 0);
  const token = command.token ?? (room && storage.load(tokenKey(server, room))) ?? drawSecret();
  if (room) storage.saveNow(tokenKey(server, room), token);
  await loadChains();
  // Node.js 20 has no WebSocket of its own.
  const { WebSocket } = globalThis.WebSocket ? globalThis : await import("ws");

  const entering = { shuffle: true, ...command, token };
  const filled = { ...options, storage, offlineSeconds, WebSocket };
  /** @type {Client} */
  const client = await new Promise((resolve, reject) => new Client(server, entering, filled, { resolve, reject }));
  if (!room) storage.saveNow(tokenKey(server, client.invite.replace(/.*\//, "")), token);
  return client;
}

/** Takes a seat in a room, or enters a tournament. With the same `storage`, it comes back as the same player.
 * @param {string} invite Such as `http://localhost:8080/r/K7M2QX`. @param {string} name @param {Options} [options] */
export async function join(invite, name, options) {
  const [, server, room] = /^(https?:\/\/[^?#]+)\/[rw]\/([^/?#]+)\/?([?#].*)?$/.exec(invite) ?? [];
  if (!room) throw new LaddersError("bad_invite", `An invite looks like http://HOST/r/CODE, and not like ${invite}`);
  return connect(server, { type: "join", room, name }, options);
}
