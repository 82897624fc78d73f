// What this device saw of each game, kept so that the server cannot tell another story later.
import { forget, keep, recall, recallAll } from "../page/storage.js";
import { hashOf } from "./json.js";

/**
 * @typedef {object} Kept
 * @property {string} receipt The hash of the sealed header.
 * @property {string} game
 * @property {number} attempt
 * @property {string} room
 * @property {number} at
 * @property {string[]} players
 * @property {boolean} seated
 * @property {string} [commitment] This device's own, if it is in the header.
 * @property {"sealed" | "started" | "finished"} stage
 * @property {boolean} [dropped] The room went on to another game without finishing this one.
 * @property {boolean} [wrong] The record that the server gave for it did not check out.
 * @property {string} [reportedIn] The later game at whose start this one was reported as unfinished.
 * @property {Wire.RecordedMove[]} moves Those shown live; dropped once they have been found in the record.
 * @property {number} [compared] How many were found there.
 * @property {Wire.Outcome} [outcome] As shown live.
 * @property {number | null} [winner]
 */

const FINISHED_KEPT = 300;
const WATCHED_KEPT = 20;

/** Newest first.
 * @returns {Kept[]} */
export const allReceipts = () => recallAll("receipt:").sort((one, other) => other.at - one.at);

/** @param {string} receipt @returns {Kept | undefined} */
export const findReceipt = (receipt) => recall(`receipt:${receipt}`);

/** @param {string} receipt @param {Partial<Kept>} change */
export function amendReceipt(receipt, change) {
  const kept = findReceipt(receipt);
  if (kept) keep(`receipt:${receipt}`, { ...kept, ...change });
}

/** Keeps a header's receipt, unless this device already has it.
 * @param {Wire.Header} header @param {string} room @param {boolean} seated */
export function keepReceipt(header, room, seated) {
  const receipt = hashOf(header);
  if (findReceipt(receipt)) return receipt;
  const { game, attempt, players } = header;
  keep(`receipt:${receipt}`, {
    receipt,
    game,
    attempt,
    players,
    room,
    seated,
    at: Date.now(),
    stage: "sealed",
    moves: [],
  });
  // A player's receipt that led to no finished game is evidence, and is never dropped.
  const all = allReceipts();
  const old = [
    ...all.filter((kept) => !kept.seated).slice(WATCHED_KEPT),
    ...all.filter((kept) => kept.seated && kept.stage === "finished").slice(FINISHED_KEPT),
  ];
  for (const kept of old) forget(`receipt:${kept.receipt}`);
  return receipt;
}

/** The file that `ladders verify --receipt` reads.
 * @param {Wire.Receipt} kept */
export const receiptFile = ({ receipt, game, commitment }) => JSON.stringify({ receipt, game, commitment }, null, 2);
