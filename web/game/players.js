import { drawToken, seatClass } from "../board/token.js";
import { h, redraw } from "../page/dom.js";
import { playerName } from "../page/markup.js";
import { percentages, t } from "../text/text.js";

/** @import { Child } from "../page/dom.js" */

/** With more rows than this, a projector has room for one line each. */
export const MANY = 20;
/** The most rows that each layout of the list is for. */
const SIZES = Object.entries({ few: 4, several: 8, many: MANY, crowd: Number.POSITIVE_INFINITY });

/** Shows where everyone stands, in a game or its replay. A move changes the rows in place: building 32 of them
 * each time would stall a phone, and take a button from under a finger.
 * @param {HTMLElement} list
 * @param {{names: string[], positions: number[], ranking: number[], resigned: number[], cells: number,
 *   active?: number, odds?: number[]}} standing
 * @param {{inputs: unknown, newcomers: string[], tags: (row: number) => Child, menu: (row: number) => Child}} [seating]
 *   Newcomers have no part in this game, and get the last rows. */
export function showStanding(list, { names, positions, ranking, resigned, cells, active, odds }, seating) {
  const everyone = [...names, ...(seating?.newcomers ?? [])];
  list.dataset.size = SIZES.find(([, most]) => everyone.length <= most)?.[0];
  redraw(list, [everyone, names.length, !!odds, seating?.inputs], () =>
    everyone.map((name, row) => {
      const who = h("span", { class: "name-and-tags" }, playerName(name), seating?.tags(row));
      if (row >= names.length)
        return h("li", { class: "newcomer" }, h("i", { class: "token" }), who, seating?.menu(row));
      const figures = [odds && h("span", { class: "chance" }), h("b", { class: "position" })];
      return h("li", { class: seatClass(row) }, drawToken(row, names.length), who, figures, seating?.menu(row));
    }),
  );
  const chances = percentages(names.map((_, seat) => odds?.[seat] ?? 0));
  for (const [seat, row] of [...list.querySelectorAll("li")].slice(0, names.length).entries()) {
    const place = ranking.indexOf(seat) + 1;
    const out = resigned.includes(seat);
    const cell = positions[seat] ?? 0;
    const chance = odds?.[seat];
    const [chanceLabel, whereLabel] = [row.querySelector(".chance"), row.querySelector(".position")];
    if (chanceLabel) showFigure(chanceLabel, chances[seat], t("tag.to_win"));
    if (whereLabel && (place || out)) showFigure(whereLabel, place ? t("tag.place", { place }) : t("tag.resigned"));
    else if (whereLabel) showFigure(whereLabel, cell, t("tag.cell"));
    row.classList.toggle("out", out);
    if (seat === active) row.setAttribute("aria-current", "true");
    else row.removeAttribute("aria-current");
    row.style.setProperty("--share", (chance ?? cell / cells).toFixed(2));
  }
}

/** @param {Element} label @param {string | number} figure @param {string} [unit] */
const showFigure = (label, figure, unit) => redraw(label, figure, () => [figure, unit && h("small", {}, unit)]);

/** A list that may scroll, by keyboard too. */
export const playerList = () => h("ol", { class: "players", tabindex: 0, "aria-label": t("lobby.players") });

/** Brings the thrower's row into view, and leaves the page where it is.
 * @param {HTMLElement} list */
export function revealActive(list) {
  const row = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
  if (!row) return;
  list.scrollTo(
    row.offsetLeft - (list.clientWidth - row.offsetWidth) / 2,
    row.offsetTop - (list.clientHeight - row.offsetHeight) / 2,
  );
}
