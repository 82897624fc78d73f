import { ApiError, fetchJson } from "../page/api.js";
import { openDialog } from "../page/dialog.js";
import { h } from "../page/dom.js";
import { toast } from "../page/toast.js";
import { loadTexts, serverText, t } from "../text/text.js";

/** @typedef {{message: string, reason?: string, file?: string, line?: number, cells?: number[]}} Diagnostic */

/** @param {Diagnostic} diagnostic */
function diagnosticText(diagnostic) {
  const [{ file, line }, message] = [diagnostic, serverText(diagnostic)];
  const text = line ? t("editor.line", { line, message }) : message;
  return file ? t("editor.in_file", { file, text }) : text;
}

/** @param {Diagnostic[]} diagnostics @param {string} [look] */
export const diagnosticList = (diagnostics, look = "") =>
  diagnostics.length > 0 &&
  h(
    "ul",
    { class: `notice ${look}` },
    diagnostics.map((diagnostic) => h("li", {}, diagnosticText(diagnostic))),
  );

/** Gives the server's answer, or tells the person why there is none.
 * @param {Promise<any>} request */
export const orToast = (request) =>
  request.catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message);
  });

/** Has the server read one board from a file, or from two: its snakes and its ladders.
 * @param {File[]} files */
export async function requestReading([first, second, ...more]) {
  if (more.length > 0) throw new ApiError(t("editor.two_files"), 400);
  await loadTexts("remarks").catch(() => Promise.reject(new ApiError(t("load.failed"), 0)));
  if (!second) return fetchJson("boards/read", first);
  const query = new URLSearchParams({ split: String(first.size), first: first.name, second: second.name });
  return fetchJson(`boards/read?${query}`, new Blob([first, second]));
}

/** For a board whose file gives no title.
 * @param {File[]} files */
export const titleOf = ([file, other]) => (other ? "" : [...file.name.replace(/\.\w+$/, "")].slice(0, 60).join(""));

/** Reads a board, and shows whatever had to be assumed, ignored or refused. `inPart` takes one with
 * wrong rows too, without them.
 * @param {File[]} files @returns {Promise<import("./saved.js").TitledBoard | undefined>} */
export async function readBoardFiles(files, { inPart = false } = {}) {
  const answer = await orToast(requestReading(files));
  if (!answer) return undefined;
  const { title, problems, warnings, notes } = answer;
  const board = answer.board ?? (inPart ? answer.partial : undefined);
  const diagnostics = [diagnosticList(problems, "alarm"), diagnosticList([...warnings, ...notes])];
  const heading = answer.board ? "editor.read_so" : board ? "editor.read_in_part" : "editor.unreadable";
  if (diagnostics.some(Boolean)) openDialog(t(heading), diagnostics);
  return board && { board, title: title ?? titleOf(files) };
}
