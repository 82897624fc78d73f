// Plays one game of Ladders with no client package: joins a room, takes part in the shuffle, throws and chooses.
// Every event goes to standard output as a line of JSON.

import { createHash, randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { WebSocket } from "ws";
import { Chain } from "./chain.js";

/** @typedef {Record<string, any>} Json */

/** The strategy, in a game with choices: the larger die, or forwards.
 * @param {Json} thrown */
const choose = ({ options }) => Math.max(...options);

/** @type {(status: number, why: string) => never} */
const stop = (status, why) => {
  console.error(why);
  process.exit(status);
};

/** @param {string | Buffer} data */
const sha256 = (data) => createHash("sha256").update(data).digest("hex");

/**
 * RFC 8785, which is what JSON.stringify writes once the keys are sorted.
 * @param {any} value
 * @returns {string}
 */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

/**
 * The header must describe the game that we were shown.
 * @param {Json} header
 * @param {Json} shuffle
 * @param {Json} table
 */
function checkHeader(header, { game, attempt, server_commitment, first }, { board, rules, players }) {
  const names = players.map((/** @type {Json} */ player) => player.name);
  const max_throws = rules.choice ? 10_000 : Math.min(Math.max(100 * board.cells * names.length, 10_000), 1_000_000);
  const shown = { version: 1, game, attempt, server_commitment, first, board, players: names };
  for (const [key, value] of Object.entries({ ...shown, rules: { max_throws, ...rules } })) {
    if (canonical(header[key]) !== canonical(value)) stop(1, `The header's ${key} is not what was shown.`);
  }
}

/**
 * The record must have each link and each choice where we sent it. `ladders verify` checks the rest.
 * @param {Json[]} moves
 * @param {Json} receipt
 */
function checkDecisions(moves, { seats: [seat], links, choices = [] }) {
  const own = moves.filter((move) => move.seat === seat);
  for (const [index, turn] of links.entries()) {
    const isLast = index === links.length - 1;
    if (own[index] ? own[index].turn !== turn : !isLast) stop(1, `The record lacks our link for turn ${turn}.`);
    if (!own[index]) console.error(`Warning: our link for turn ${turn} led to no move.`);
  }
  for (const { turn, by } of choices) {
    const move = own.find((one) => one.turn === turn);
    if (!move || move.by === by) continue;
    if (!move.auto) stop(1, `We chose ${by} in turn ${turn}, but the record has another choice.`);
    console.error(`Warning: the server says that our choice in turn ${turn} came too late.`);
  }
}

const [, server, room] = process.argv[2]?.match(/^(http.+)\/r\/(.+)$/) ?? [];
const name = process.argv[3];
if (!server || !name) stop(2, "usage: node player.js http://HOST:PORT/r/ROOM NAME");

let me = "";
let sent = "";
/** @type {Json | undefined} */
let receipt;
/** @type {Chain | undefined} */
let chain;
/** @type {Json | undefined} */
let thrown;
/** @type {Map<number, Json>} */
const choices = new Map();
/** @type {Json} */
let table = {};
/** @type {Json} */
let shuffle = {};
/** @type {Buffer | null} */
let secret = null;

const socket = new WebSocket(`${server.replace("http", "ws")}/ws`);
/** @type {(type: string, fields?: Json) => void} */
const send = (type, fields) => {
  sent = JSON.stringify({ type, ...fields });
  socket.send(sent);
};

const receiptFile = () => `receipt-${receipt?.receipt.slice(0, 8)}.json`;
/** @param {Json} fields */
function addToReceipt(fields) {
  receipt = { ...receipt, ...fields };
  writeFileSync(receiptFile(), JSON.stringify(receipt));
}

/** Throws, or chooses if the throw has fallen. What is sent is noted first.
 * @param {Json} due */
function play({ turn, seat }) {
  if (thrown && thrown.turn === turn && thrown.seat === seat) {
    // A turn only ever gets one choice: with two, the server could pick.
    if (!choices.has(turn)) choices.set(turn, { turn, seat, by: choose(thrown) });
    if (receipt) addToReceipt({ choices: [...choices.values()] });
    send("choose", { turn, by: choices.get(turn)?.by });
  } else if (chain && receipt) {
    const link = chain.linkFor(turn) ?? stop(1, `The server asks for turn ${Number(turn)}, which cannot be due.`);
    addToReceipt({ links: chain.turns });
    send("roll", { turn, link });
  } else send("roll", { turn });
}

/** @param {string} game */
async function finish(game) {
  socket.removeAllListeners("close").close();
  const record = `${server}/api/games/${encodeURIComponent(game)}`;
  console.error(`Check it with: ladders verify ${record} ${receipt ? `--receipt ${receiptFile()}` : ""}`);
  if (receipt?.links) checkDecisions(/** @type {Json} */ (await (await fetch(record)).json()).moves, receipt);
}

// With a token of our own, a `join` that is sent again takes no second seat.
const token = randomBytes(32).toString("hex");
socket.on("open", () => send("join", { room, name, shuffle: true, features: ["choice"], token }));
socket.on("error", (error) => stop(2, `Stopped: ${error}`));
socket.on("close", (code) => stop(2, `The connection closed early (${code}).`));
socket.on("message", (frame) => {
  const message = JSON.parse(frame.toString());
  const { type } = message;
  if ("seq" in message && type !== "welcome") console.log(JSON.stringify(message));
  if (type === "welcome") {
    [me, table] = [message.member, message.state];
    send("ping");
  } else if (type === "error" && message.retry) {
    setTimeout(() => socket.send(sent), message.retry_after_ms ?? 500);
  } else if (type === "error") {
    console.error(`Refused: ${JSON.stringify(message.message)}`);
    if (!me) process.exit(2);
  } else if (type === "joined" && message.seat !== null) {
    table.players.push(message);
  } else if (["left", "seats", "settings"].includes(type)) {
    table = { ...table, ...message };
  } else if (type === "shuffling") {
    chain = table.rules.choice ? new Chain() : undefined;
    [shuffle, secret, receipt] = [message, chain?.secret ?? randomBytes(32), undefined];
    send("commit", { game: shuffle.game, attempt: shuffle.attempt, commitment: sha256(secret) });
  } else if (type === "sealed" && secret && message.header.commitments.includes(sha256(secret))) {
    checkHeader(message.header, shuffle, table);
    const commitment = sha256(secret);
    const seats = [message.header.commitments.indexOf(commitment)];
    addToReceipt({ receipt: sha256(canonical(message.header)), game: shuffle.game, commitment, seats });
    send("reveal", { game: shuffle.game, attempt: shuffle.attempt, secret: secret.toString("hex") });
    secret = null; // One secret, one header.
  } else if (type === "voided") {
    console.error("The server voided a shuffle. Be wary if it often does.");
  } else if (type === "thrown") {
    thrown = message;
    if (message.chooser === me) play(message);
  } else if (type === "moved") {
    thrown = undefined;
    chain?.note(message);
  } else if (type === "finished") {
    finish(message.game).catch((error) => stop(2, `Stopped: ${error}`));
  }
  if (message.next?.member === me) play(message.next);
});
