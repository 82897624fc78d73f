// The six checks of "Records" in the specification.
import { concat, fromHex, utf8 } from "./bytes.js";
import { diceKey, seededDice } from "./dice.js";
import { demand, Fault, isCount, isObject, listOf } from "./fault.js";
import { Game } from "./game.js";
import { hashOf, parseStrictly, same } from "./json.js";
import { commitmentOf } from "./sha256.js";

/** @import { Shape } from "./fault.js" */
/** @typedef {Awaited<ReturnType<typeof verify>>} Verified */

/** @type {Shape} */
const isText = (value) => typeof value === "string";
/** @type {Shape} */
export const isDigest = (value) => isText(value) && /^[0-9a-f]{64}$/.test(value);
const bySeat = listOf((value) => value === null || isDigest(value));

/** @param {any} value @param {Record<string, Shape>} shapes */
function demandFields(value, shapes) {
  const field = Object.keys(shapes).find((key) => !shapes[key](value?.[key]));
  if (field) throw new Fault("unreadable", "fault.field", { field });
}

/** @param {string} text @returns {Wire.Record} */
function readRecord(text) {
  const record = parseStrictly(text);
  demandFields(record, { header: isObject });
  const { header } = record;
  demandFields(header, { version: (version) => version !== undefined });
  if (header.version !== 1) throw new Fault("unsupported", "fault.unknown", { field: `version ${header.version}` });
  demandFields(header, {
    game: isText,
    attempt: isCount,
    public_key: isDigest,
    board: isObject,
    rules: isObject,
    players: listOf(isText),
    first: isCount,
    server_commitment: isDigest,
    commitments: bySeat,
  });
  demandFields(record, {
    secrets: bySeat,
    seed: isDigest,
    moves: listOf((move) => listOf(isCount)(move?.dice) && [move.turn, move.seat, move.from, move.to].every(isCount)),
    resignations: listOf((one) => [one?.seat, one?.before_turn].every(isCount)),
    ending: (ending) => ["won", "resigned", "capped", "abandoned"].includes(ending),
    ranking: listOf(isCount),
    public_key: isDigest,
    signature: isText,
  });
  return record;
}

/** A move as a record keeps it.
 * @param {Wire.RecordedMove} move */
export const recorded = ({ turn, seat, dice, from, to }) => ({ turn, seat, dice, from, to });

/** @param {Wire.Header} header @param {string} key */
function deal({ board, rules, players, first }, key) {
  const game = new Game(board, rules, players.length, first);
  const dice = seededDice(key, game.rules.dice);
  return { game, next: () => game.throw(dice(game.seat)) };
}

/** @param {Wire.Record} record @param {string} key */
function playAgain(record, key) {
  const { game, next } = deal(record.header, key);
  const pending = [...record.resignations];
  const resignThoseDue = () => {
    while (pending[0]?.before_turn === game.turn && game.resign(pending[0].seat)) pending.shift();
  };
  const moves = record.moves.map((claimed) => {
    resignThoseDue();
    demand(!game.ending, "fault.ending");
    const move = next();
    const { turn, dice } = move;
    demand(same(claimed.dice, dice), "fault.dice", { turn, shown: claimed.dice.join("+"), fair: dice.join("+") });
    demand(same(recorded(claimed), recorded(move)), "fault.move", { turn });
    return move;
  });
  resignThoseDue();
  demand(pending.length === 0, "fault.resignation");
  demand(record.ending === (game.ending ?? "abandoned") && same(record.ranking, game.ranking), "fault.ending");
  return { game, moves };
}

/** Gives false where the browser has no Ed25519.
 * @param {Wire.Record} record */
async function checkSignature({ signature, ...signed }) {
  const subtle = globalThis.crypto?.subtle;
  demand(/^[0-9a-f]{128}$/.test(signature), "fault.signature");
  if (!subtle) return false;
  const message = concat([utf8("ladders/v1/record"), fromHex(hashOf(signed))]);
  let holds = false;
  try {
    const key = await subtle.importKey("raw", fromHex(signed.public_key), "Ed25519", false, ["verify"]);
    holds = await subtle.verify("Ed25519", key, fromHex(signature), message);
  } catch (error) {
    if (/** @type {Error} */ (error).name === "NotSupportedError") return false;
  }
  demand(holds, "fault.signature");
  return true;
}

/** Recomputes a whole game from its seed. Throws a `Fault` that names the first thing that is wrong.
 * @param {string} text */
export async function verify(text) {
  const record = readRecord(text);
  const { header, seed, secrets } = record;
  const receipt = hashOf(header);
  const key = diceKey(receipt, seed, secrets);
  const unplayed = deal(header, key);

  demand(record.public_key === header.public_key, "fault.key");
  demand(commitmentOf(seed) === header.server_commitment, "fault.seed");
  const revealed = secrets.map((secret) => secret && commitmentOf(secret));
  demand(secrets.length === header.players.length && same(revealed, header.commitments), "fault.secret");
  const { game, moves } = playAgain(record, key);
  const signed = await checkSignature(record);

  const cutShort = record.ending === "abandoned" || record.resignations.length > 0;
  while (cutShort && !unplayed.game.ending && unplayed.game.winner === null) unplayed.next();
  const { rules, winner } = game;
  return { record, receipt, key, rules, moves, winner, signed, cutShort, winnerIfPlayedOn: unplayed.game.winner };
}
