// Checks a record file, with its receipt if that is dropped along with it. Nothing is sent anywhere.
import { judge } from "../fair/verdict.js";
import { isDigest } from "../fair/verify.js";
import { h } from "../page/dom.js";
import { fileButton } from "../page/files.js";
import { showMessage } from "../page/message.js";
import { go } from "../page/navigation.js";
import { toast } from "../page/toast.js";
import { t } from "../text/text.js";
import { showReplay } from "./screen.js";

/** Above the longest game that the rules allow. */
const LARGEST_BYTES = 200e6;

/** @param {string} text @returns {Wire.Receipt | undefined} */
function asReceipt(text) {
  try {
    const parsed = JSON.parse(text);
    return isDigest(parsed.receipt) && !parsed.header ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** @param {File[]} files */
export async function checkFiles(files) {
  if (files.some((file) => file.size > LARGEST_BYTES)) return toast(t("error.too_large"));
  const texts = await Promise.all(files.map((file) => file.text())).catch(() => []);
  const receipt = texts.map(asReceipt).find(Boolean);
  const records = texts.filter((text) => !asReceipt(text));
  if (records.length !== 1) return toast(t("check.one_record"));
  const verdict = await judge(records[0], { receipt });
  go("check", (_main, signal) => showReplay(verdict, records[0], signal));
}

export const checkScreen = () =>
  showMessage(
    t("check.title"),
    h("p", {}, t("check.about")),
    h("div", { class: "drop" }, t("check.drop"), fileButton(t("check.choose"), checkFiles, true)),
  );
