// What a verified game comes to, for a program.
import { loadedDie } from "../fair/odds.js";
import { receiptFile } from "../fair/receipts.js";
import { verdictFor } from "../fair/verdict.js";
import { memoryStorage } from "../storage.js";
import { LaddersError } from "./error.js";

/** @import * as Wire from "../wire.js" */

/**
 * @typedef {object} Result
 * @property {string} game Its id.
 * @property {string[]} players By seat.
 * @property {number | null} winner A seat.
 * @property {Wire.Ending} ending
 * @property {boolean} fairShuffle Your own secret went into the dice. Otherwise the record is only consistent.
 * @property {boolean} signed The signature holds. A browser cannot tell on plain http, and a rebuilt record has none.
 * @property {string[]} warnings What is not wrong, and is worth knowing.
 * @property {string} record As the server gave it or, if it was deleted, as rebuilt from what was shown.
 * @property {Wire.Receipt} [receipt]
 */

/** @type {Record<import("../fair/choices.js").Doubt[0], string>} */
const DOUBTS = {
  link: "The server says that your link came too late",
  overruled: "The server says that your choice came too late",
  not_sent: "The record has a choice of yours that this client did not send",
};

/** @param {Wire.Receipt} stored @returns {Wire.Receipt} */
export const publicReceipt = (stored) => JSON.parse(receiptFile(stored));

/** @param {import("../fair/fault.js").Fault} fault */
function errorFor({ kind, reason, values }) {
  const details = Object.entries(values).map(([name, value]) => `, ${name} ${JSON.stringify(value)}`);
  const check = `"${reason.replace("fault.", "")}"${details.join("")}`;
  return kind === "wrong" || kind === "other_game"
    ? new LaddersError("wrong", `The record is wrong: it fails the check ${check}.`)
    : new LaddersError("cannot_check", `The record cannot be checked: it fails at ${check}.`);
}

/** @param {string} record @param {import("../fair/verdict.js").Verdict} verdict @returns {Result} */
export function resultOf(record, { level, fault, verified, odds, receipt, doubts = [], voided }) {
  if (fault || !verified) throw errorFor(/** @type {NonNullable<typeof fault>} */ (fault));
  const { header, ending } = verified.record;
  const warnings = doubts.map(([kind, { turn }]) => `${DOUBTS[kind]}, in turn ${turn}.`);
  if (voided > 0) warnings.push(`Starts that came to nothing before this game: ${voided}. Be wary if that is common.`);
  if (loadedDie(verified.rules.dice)) warnings.push("The die is loaded.");
  if (odds?.favoured !== undefined) warnings.push(`The board and the rules favour seat ${odds.favoured}.`);
  return {
    game: header.game,
    players: header.players,
    winner: verified.winner,
    ending,
    fairShuffle: level === "verified",
    signed: verified.signed,
    warnings,
    record,
    receipt: receipt && publicReceipt(receipt),
  };
}

/** Checks a record, and holds it against a receipt if there is one. Throws a `LaddersError` unless it holds.
 * @param {string} record @param {Wire.Receipt} [receipt] @returns {Promise<Result>} */
export const verify = async (record, receipt) =>
  resultOf(record, await verdictFor(memoryStorage(), record, { receipt }));
