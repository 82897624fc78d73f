import { ApiError, fetchJson } from "../page/api.js";
import { openDialog } from "../page/dialog.js";
import { h } from "../page/dom.js";
import { toast } from "../page/toast.js";
import { t } from "../text/text.js";

/** @typedef {{message: string, line?: number, cells?: number[]}} Remark */

/** @param {Remark[]} remarks @param {string} [look] */
export const remarkList = (remarks, look = "") =>
  remarks.length > 0 &&
  h(
    "ul",
    { class: `notice ${look}` },
    remarks.map(({ message, line }) => h("li", {}, line ? t("editor.line", { line, message }) : message)),
  );

/** Gives the server's answer, or tells the person why there is none.
 * @param {Promise<any>} request */
export const orComplain = (request) =>
  request.catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message);
  });

/** Has the server read a file, and shows whatever it had to assume, ignore or refuse.
 * @param {File} file @returns {Promise<import("./draft.js").Drawing | undefined>} */
export async function readBoardFile(file) {
  const answer = await orComplain(fetchJson("boards/read", file));
  if (!answer) return undefined;
  const { board, title, problems, warnings, notes } = answer;
  const remarks = [remarkList(problems, "alarm"), remarkList([...warnings, ...notes])];
  if (remarks.some(Boolean)) openDialog(t(board ? "editor.read_so" : "editor.unreadable"), remarks);
  return board ? { board, title: title ?? [...file.name.replace(/\.\w+$/, "")].slice(0, 60).join("") } : undefined;
}
