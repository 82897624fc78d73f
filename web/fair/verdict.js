// Holds a record against what this device saw, and claims no more than that shows.
import { demand, Fault } from "./fault.js";
import { same } from "./json.js";
import { allReceipts, amendReceipt } from "./receipts.js";
import { recorded, verify } from "./verify.js";

/**
 * @typedef {object} Verdict
 * @property {"verified" | "consistent" | Fault["kind"]} level
 * @property {Fault} [fault]
 * @property {import("./verify.js").Verified} [verified] There whenever the record holds by itself.
 * @property {Wire.Receipt} [receipt]
 * @property {number} compared How many moves shown live were found in the record.
 * @property {number} voided How many earlier starts came to nothing.
 */

/** @param {import("./verify.js").Verified} verified @param {import("./receipts.js").Kept} kept */
function compareWithLive({ record, winner }, { moves, outcome }) {
  for (const shown of moves) {
    const fair = record.moves[shown.turn - 1];
    demand(fair && same(shown, recorded(fair)), "fault.live", { turn: shown.turn });
  }
  if (!outcome) return;
  demand(outcome.seed === record.seed, "fault.seed");
  const told = [outcome.ending, outcome.ranking, outcome.winner];
  demand(same(told, [record.ending, record.ranking, winner]), "fault.ending");
}

/** @param {string} text The record.
 * @param {{game?: string, receipt?: Wire.Receipt}} [expected] The game that was asked for; a receipt from a file.
 * @returns {Promise<Verdict>} */
export async function judge(text, expected = {}) {
  /** @type {Verdict} */
  const verdict = { level: "consistent", compared: 0, voided: 0 };
  const receiptsFor = (/** @type {string=} */ game) => allReceipts().filter((kept) => kept.game === game);
  const latest = receiptsFor(expected.game);
  verdict.receipt = expected.receipt ?? latest.find((kept) => kept.commitment) ?? latest[0];
  try {
    const verified = await verify(text);
    verdict.verified = verified;
    const { header } = verified.record;
    demand((expected.game ?? header.game) === header.game, "fault.receipt");

    const ours = receiptsFor(header.game);
    const kept = ours.find((one) => one.receipt === verified.receipt);
    // Only an earlier attempt that never started may differ from the record.
    const rival = ours.find((one) => one !== kept && (one.attempt >= header.attempt || one.stage !== "sealed"));
    verdict.receipt = expected.receipt ?? rival ?? kept;
    demand(!verdict.receipt || verdict.receipt.receipt === verified.receipt, "fault.receipt");
    const commitment = verdict.receipt?.commitment;
    demand(!commitment || header.commitments.includes(commitment), "fault.receipt");

    if (kept) {
      compareWithLive(verified, kept);
      verdict.compared = Math.max(kept.compared ?? 0, kept.moves.length);
      amendReceipt(kept.receipt, { stage: "finished", winner: verified.winner, moves: [], compared: verdict.compared });
    }
    const reported = allReceipts().filter((one) => one.reportedIn === header.game);
    verdict.voided = Math.max(header.attempt - 1, reported.length);
    return { ...verdict, level: commitment ? "verified" : "consistent" };
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
    if (fault.kind === "wrong") for (const kept of latest) amendReceipt(kept.receipt, { wrong: true });
    return { ...verdict, level: fault.kind, fault };
  }
}
