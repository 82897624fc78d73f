// A place in a room or a tournament, for a program: it plays each game, and verifies it.
import { findReceipt } from "../fair/receipts.js";
import { recordFromEvents, verdictFor } from "../fair/verdict.js";
import { LaddersError, refusedError } from "./error.js";
import { fetchText } from "./http.js";
import { Player } from "./player.js";
import { resultOf } from "./result.js";

/** @import * as Wire from "../wire.js" */
/** @import { EnterCommand, SessionMessage } from "../session/base-session.js" */
/** @import { Options } from "./options.js" */

const LEFT = 4000;
const REMOVED = 4001;
/** Games that have ended and wait for `games()`. A program that never calls it loses the oldest. */
const UNREAD_KEPT = 1000;
const FOR_THE_TABLE = ["resign", "auto_throw", "chat", "react", "leave"];

export class Client {
  #server;
  #token;
  #options;
  #session;
  #controller = new AbortController();
  /** A tournament's tables by code, with `undefined` for those that are over.
   * @type {Map<string, Player | undefined>} */
  #tables = new Map();
  /** @type {string[]} */
  #unread = [];
  #latestGame = "";
  /** @type {{error: unknown} | undefined} */
  #failure;
  #changed = () => {};

  /** Use `join` or `connect`.
   * @param {string} server @param {Wire.Request & {token: string}} command
   * @param {Options & Required<Pick<Options, "storage" | "offlineSeconds">> & {WebSocket: any}} options
   * @param {{resolve(client: Client): void, reject(error: unknown): void}} entered */
  constructor(server, command, options, entered) {
    this.#token = command.token;
    this.#options = options;
    this.#server = server;
    this.#session = this.#open(/** @type {EnterCommand} */ (command));
    this.#controller.signal.addEventListener("abort", () => entered.reject(this.#failure?.error));
    let isNew = true;
    this.#follow(this.#session, (message) => {
      if (message.type === "error" && message.id === "enter") return this.#fail(refusedError(message));
      if (message.type === "ended" && message.code === LEFT) return this.close();
      if (message.type === "ended")
        return this.#fail(
          new LaddersError("closed", message.code === REMOVED ? "You were removed." : "The room was closed."),
        );
      if (message.type === "dealt") this.#sitAt(message.room);
      if (message.type === "welcome") entered.resolve(this);
      if (!this.state) return;
      this.#noteEnd(this.#session, isNew);
      isNew = false;
    });
  }

  /** The room or the tournament, as the server's events have left it.
   * @returns {Wire.State} */
  get state() {
    return this.#session.state;
  }

  /** Your id in `state`, or `null` for a spectator.
   * @returns {string | null} */
  get member() {
    return this.#session.member;
  }

  get isTournament() {
    return this.state?.tournament !== undefined;
  }

  /** The link with which others come in. */
  get invite() {
    const { room, watchCode } = this.#session;
    return `${this.#server}/${room === watchCode ? "w" : "r"}/${room}`;
  }

  /** Sends a command to the room or the tournament, as soon as there is a connection. It is done at most once.
   * A refusal comes to `onMessage`. What concerns a tournament's game goes to its table.
   * @param {Wire.Request} command */
  send(command) {
    if (this.#controller.signal.aborted) throw new LaddersError("closed", "This client is closed.");
    const table = FOR_THE_TABLE.includes(command.type) ? [...this.#tables.values()].filter(Boolean).pop() : undefined;
    table?.outbox.send(command);
    if (!table || command.type === "leave") this.#session.outbox.send(command);
  }

  /** Gives each game that ends, once its record has been verified against what this client saw and sent. It stops
   * after a tournament or a `leave`, and throws whatever else ended the client. Leaving the loop closes the client.
   * @returns {AsyncGenerator<import("./result.js").Result, void, void>} */
  async *games() {
    try {
      for (;;) {
        const game = this.#unread.shift();
        if (game) yield await this.#verify(game);
        else if (this.#failure) throw this.#failure.error;
        else if (this.#controller.signal.aborted) return;
        else await new Promise((resolve) => (this.#changed = () => resolve(undefined)));
      }
    } finally {
      this.close();
    }
  }

  /** Disconnects. The seat is kept: to give it up, send `leave`. */
  close() {
    this.#controller.abort();
    this.#changed();
  }

  /** @param {string} game */
  async #verify(game) {
    const { storage, offlineSeconds } = this.#options;
    let allowUnsigned = false;
    const url = `${this.#server}/api/games/${encodeURIComponent(game)}`;
    const record = await fetchText(url, offlineSeconds).catch((error) => {
      // The host may delete a record as soon as its game ends.
      const rebuilt = error.code === "not_found" && recordFromEvents(storage, game);
      if (!rebuilt) throw error;
      allowUnsigned = true;
      return rebuilt;
    });
    return resultOf(record, await verdictFor(storage, record, { game, allowUnsigned }));
  }

  /** @param {unknown} error */
  #fail(error) {
    if (!this.#controller.signal.aborted) this.#failure = { error };
    this.close();
  }

  /** @param {EnterCommand} command */
  #open(command) {
    const url = `${this.#server.replace(/^http/, "ws")}/ws`;
    const [{ storage, WebSocket }, { signal }] = [this.#options, this.#controller];
    return new Player(
      [url, command, { storage, signal, WebSocket, onError: (error) => this.#fail(error) }],
      this.#options,
    );
  }

  /** @param {Player} session @param {(message: SessionMessage) => void} listener */
  #follow(session, listener) {
    const { onMessage, offlineSeconds } = this.#options;
    let heardAt = performance.now();
    session.listen((message) => {
      if (message.type === "reenter") return;
      if (message.type === "connection") {
        // Each try that fails says so.
        const patience = session.state ? offlineSeconds : Math.min(offlineSeconds, 30);
        if (session.online || performance.now() - heardAt < 1000 * patience) return;
        return this.#fail(new LaddersError("unreachable", `${this.#server} has not answered for ${patience} s.`));
      }
      if (session.online) heardAt = performance.now();
      // An error without an id is the session's own, for a command that will be sent again.
      const isServers = message.type !== "ended" && (message.type !== "error" || message.id !== undefined);
      if (isServers && session.state && onMessage)
        Promise.resolve(onMessage(structuredClone(message), session.state)).catch((error) => this.#fail(error));
      listener(message);
      // After a refusal, the same command waits for the next sign of life.
      if (session.state && isServers && message.type !== "error") session.play().catch((error) => this.#fail(error));
      if (this.isTournament && this.state.phase === "finished" && ![...this.#tables.values()].some(Boolean))
        this.close();
    });
  }

  /** @param {string} room A table. */
  #sitAt(room) {
    if (this.#tables.has(room)) return;
    const table = this.#open({ type: "resume", room, token: this.#token });
    this.#tables.set(room, table);
    this.#follow(table, (message) => {
      // The host may end a table before its game, and the tournament goes on.
      const isGone = message.type === "ended" || (message.type === "error" && message.id === "enter");
      if (!isGone && !table.state?.outcome) return;
      if (!isGone) this.#noteEnd(table, false);
      this.#tables.set(room, undefined);
      table.close();
    });
  }

  /** @param {Player} player @param {boolean} isNew Whether it has only just come in. */
  #noteEnd({ state: { outcome }, observed }, isNew) {
    if (!outcome || outcome.game === this.#latestGame) return;
    this.#latestGame = outcome.game;
    // A game that was over already counts only if an earlier run played it, and did not get to verify it.
    const stored = findReceipt(observed.storage, observed.receipt);
    if (isNew && (!stored || stored.compared !== undefined)) return;
    this.#unread = [...this.#unread, outcome.game].slice(-UNREAD_KEPT);
    this.#changed();
  }
}
