// The textbook puzzle: the fewest throws from cell 1 to the last.
import { ApiError, fetchJson } from "../page/api.js";
import { openDialog } from "../page/dialog.js";
import { button, fill, h } from "../page/dom.js";
import { field, form, submitButton } from "../page/fields.js";
import { t } from "../text/text.js";
import { boardOf, jumpsOf } from "./draft.js";
import { remarkList } from "./upload.js";

const MOST_CELLS_DRAWN = 10_000;
const MOST_LEGS_LISTED = 200;

/** @param {import("./overlays.js").Leg} leg */
const legText = ({ throw: sum, from, landing, to }) =>
  t(to === landing ? "puzzle.leg" : to > landing ? "puzzle.leg_up" : "puzzle.leg_down", { sum, from, landing, to });

/** @param {(board: import("./draft.js").Board) => void} showOnBoard */
export function openPuzzle(showOnBoard) {
  const input = h("textarea", { rows: 4, required: true, spellcheck: "false", placeholder: t("puzzle.example") });
  const answer = h("div", { class: "stack", "aria-live": "polite" });
  const solve = async () => {
    try {
      const { min_throws, route, board, notes, warnings } = await fetchJson("boards/solve", { text: input.value });
      const show = () => {
        dialog.close();
        showOnBoard(boardOf(board.cells, jumpsOf(board)));
      };
      fill(
        answer,
        h("h3", {}, min_throws < 0 ? t("puzzle.impossible") : t("puzzle.answer", { count: min_throws })),
        route.length > 0 &&
          h(
            "ol",
            {},
            route.slice(0, MOST_LEGS_LISTED).map((/** @type {any} */ leg) => h("li", {}, legText(leg))),
          ),
        route.length > MOST_LEGS_LISTED && h("p", {}, t("others", { count: route.length - MOST_LEGS_LISTED })),
        remarkList([...warnings, ...notes]),
        board.cells >= 2 && board.cells <= MOST_CELLS_DRAWN && button(t("puzzle.show"), show),
      );
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      fill(answer, remarkList([error], "alarm"));
    }
  };
  const dialog = openDialog(
    t("puzzle.title"),
    form({ class: "stack" }, solve, field(t("puzzle.paste"), input), submitButton(t("puzzle.solve"))),
    answer,
  );
}
