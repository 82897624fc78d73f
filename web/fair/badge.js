// A verdict in plain words.
import { openDialog } from "../page/dialog.js";
import { button, h } from "../page/dom.js";
import { download } from "../page/files.js";
import { icon } from "../page/icons.js";
import { t } from "../text/text.js";
import { receiptFile } from "./receipts.js";

/** @import { Verdict } from "./verdict.js" */

/** @param {Wire.Receipt} receipt */
export const saveReceipt = (receipt) => download(`ladders-${receipt.game}-receipt.json`, receiptFile(receipt));

/** @param {string} text @param {Verdict} verdict */
export const saveRecord = (text, { verified, receipt }) =>
  download(`ladders-${verified?.record.header.game ?? receipt?.game ?? "record"}.json`, text);

/** Each claim, and whether it was shown to hold.
 * @param {Verdict} verdict @returns {[boolean, string][]} */
function claims({ level, verified, fault, compared, voided }) {
  if (fault || !verified) return [];
  const { record, moves, signed, cutShort, winnerIfPlayedOn } = verified;
  const name = record.header.players[winnerIfPlayedOn ?? -1];
  /** @type {([boolean, string] | false)[]} */
  const all = [
    level === "verified" ? [true, t("claim.receipt")] : [false, t("claim.no_receipt")],
    [true, t("claim.consistent", { count: moves.length })],
    compared > 0 && [true, t("claim.live", { count: compared })],
    signed ? [true, t("claim.signed", { key: record.public_key.slice(0, 16) })] : [false, t("claim.unsigned")],
    cutShort && [false, name ? t("claim.word", { name }) : t("claim.word_draw")],
    voided > 0 && [false, t("fair.voided", { count: voided })],
  ];
  return all.filter((claim) => claim !== false);
}

/** @param {Verdict} verdict @param {string} text */
function explain(verdict, text) {
  const { level, fault, receipt } = verdict;
  openDialog(
    t(`verdict.${level}`),
    fault && h("p", { class: "notice alarm" }, t(fault.reason, fault.values)),
    level === "wrong" && h("p", {}, t("verdict.wrong_advice")),
    !fault &&
      h(
        "ul",
        { class: "claims" },
        claims(verdict).map(([holds, claim]) =>
          h("li", { class: holds && "holds" }, icon(holds ? "check" : "info"), claim),
        ),
      ),
    h("p", { class: "hint" }, t("verdict.limits")),
    h("code", {}, receipt ? t("verdict.command_receipt") : t("verdict.command")),
    h(
      "div",
      { class: "row" },
      receipt && button(t("verdict.save_receipt"), () => saveReceipt(receipt), { icon: "download" }),
      button(t("verdict.save_record"), () => saveRecord(text, verdict), { icon: "download" }),
    ),
  );
}

/** @param {Verdict} verdict @param {string} text The record. */
export function badge(verdict, text) {
  const { level, fault, verified, voided } = verdict;
  const caveat = verified?.cutShort ? "verdict.cut_short" : voided > 0 ? "verdict.after_voided" : undefined;
  const plain = level === "verified" ? "verdict.verified_why" : "verdict.consistent_why";
  return h(
    "div",
    { role: fault ? "alert" : "status" },
    h(
      "button",
      { class: `verdict ${level}`, onclick: () => explain(verdict, text) },
      icon(fault ? "alert" : level === "verified" ? "shield" : "info"),
      h("span", {}, h("b", {}, t(`verdict.${level}`)), fault ? t(fault.reason, fault.values) : t(caveat ?? plain)),
      icon("next"),
    ),
  );
}
