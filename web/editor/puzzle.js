// The textbook puzzle: the fewest throws from cell 1 to the last.

import { diagnosticList, requestReading, titleOf } from "../board/upload.js";
import { ApiError, fetchJson } from "../page/api.js";
import { openDialog } from "../page/dialog.js";
import { button, fill, h } from "../page/dom.js";
import { field, form, submitButton } from "../page/fields.js";
import { fileButton } from "../page/files.js";
import { phrase } from "../page/markup.js";
import { tabItem } from "../page/storage.js";
import { listed, t } from "../text/text.js";
import { boardOf, fits, jumpsOf } from "./draft.js";
import { jumpList } from "./edits.js";
import { passOnRecords } from "./records.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Leg } from "./overlays.js" */
/** @import { Board, TitledBoard } from "../board/saved.js" */
/** @import { Diagnostic } from "../board/upload.js" */
/** @typedef {{min_throws: number, route: Leg[], board: Board, notes: Diagnostic[], warnings: Diagnostic[]}} Solved */

const MOST_CELLS_DRAWN = 10_000;
const MOST_LEGS_LISTED = 200;

/** What was typed last, also where the browser stores nothing. */
let typed = tabItem("puzzle") ?? "";

/** @param {Leg} leg */
const legText = ({ throw: sum, from, landing, to }) =>
  t(to === landing ? "puzzle.leg" : to > landing ? "puzzle.leg_up" : "puzzle.leg_down", { sum, from, landing, to });

/** @param {Solved} solved @param {(board: Board, note: string) => void} show @returns {Child} */
function solution({ min_throws, route, board, notes, warnings }, show) {
  const unfit = jumpsOf(board).filter((jump) => !fits(board.cells, jump));
  const note = unfit.length > 0 ? t("puzzle.left_out", { jumps: jumpList(unfit) }) : "";
  const legs = route.slice(0, MOST_LEGS_LISTED).map((leg) => h("li", {}, legText(leg)));
  return [
    h("h3", {}, min_throws < 0 ? t("puzzle.impossible") : t("puzzle.answer", { count: min_throws })),
    diagnosticList([...warnings, ...notes]),
    legs.length > 0 && h("ol", {}, legs),
    route.length > legs.length && h("p", {}, t("others", { count: route.length - legs.length })),
    board.cells >= 2 && board.cells <= MOST_CELLS_DRAWN
      ? [
          note && h("p", { class: "notice" }, note),
          button(t("puzzle.show"), () => show(boardOf(board.cells, jumpsOf(board)), note)),
        ]
      : h("p", { class: "hint" }, t("puzzle.not_drawn", { most: MOST_CELLS_DRAWN })),
  ];
}

/** @param {(titled: TitledBoard, note: string) => void} showOnBoard `note` says what the board lacks, if anything. */
export function openPuzzle(showOnBoard) {
  const answer = h("div", { class: "stack puzzle-answer", "aria-live": "polite" });
  /** Only the answer to the latest question is shown. */
  let asked = 0;

  /** @param {() => Promise<Child>} work */
  const ask = async (work) => {
    const question = ++asked;
    fill(answer, h("p", { class: "hint" }, t("puzzle.working")));
    const result = await work().catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      return diagnosticList([error], "alarm");
    });
    if (question === asked) fill(answer, result);
  };
  /** @param {Solved} solved @param {string} title */
  const shown = (solved, title) =>
    solution(solved, (board, note) => {
      dialog.close();
      showOnBoard({ board, title }, note);
    });
  /** @param {File[]} files @param {string} fallbackTitle */
  const solve = async (files, fallbackTitle) => {
    const { puzzle, title, problems, notes, warnings } = await requestReading(files);
    if (!puzzle) return [diagnosticList(problems, "alarm"), diagnosticList([...warnings, ...notes])];
    const solved = await fetchJson("boards/solve", { board: puzzle });
    return shown({ ...solved, notes, warnings }, title ?? fallbackTitle);
  };
  const solveText = () => ask(() => solve([new File([input.value], "")], ""));
  /** @param {File[]} files */
  const solveFiles = async (files) => {
    if (await passOnRecords(files)) return;
    const source = h("p", {}, phrase("puzzle.from_files", { names: listed(files.map(({ name }) => name)) }));
    await ask(async () => [source, await solve(files, titleOf(files))]);
  };

  const oninput = () => {
    typed = input.value;
    tabItem("puzzle", typed);
    asked++;
    fill(answer);
  };
  const attributes = { rows: 4, required: true, spellcheck: "false", placeholder: t("puzzle.example"), oninput };
  const input = h("textarea", attributes, typed);
  const buttons = [submitButton(t("puzzle.solve")), fileButton(t("puzzle.choose"), solveFiles, true)];
  const dialog = openDialog(
    t("puzzle.title"),
    form({ class: "stack" }, solveText, field(t("puzzle.paste"), input), h("div", { class: "row" }, buttons)),
    answer,
  );
  return { dialog, solveFiles };
}
