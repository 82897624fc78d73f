import { drawToken, seatClass } from "../board/token.js";
import { h, redraw } from "../page/dom.js";
import { percent, t } from "../text/text.js";

/** @import { Child } from "../page/dom.js" */

/** The small words after a name.
 * @param {import("../room/session.js").Session} session @param {number} seat A seat of the table. */
export function seatTags({ state, member: me, away }, seat) {
  const player = state.players[seat];
  if (!player) return h("small", {}, t("tag.gone"));
  const { member, bot, auto, wins, gone } = player;
  const tags = [
    member === me && t("tag.you"),
    member === state.host && t("tag.host"),
    bot && t("tag.bot"),
    auto && !bot && t("tag.auto"),
    gone ? t("tag.gone") : away.includes(member) && t("tag.away"),
    state.muted.includes(member) && t("tag.muted"),
    state.rematch.includes(member) && t("tag.ready"),
    wins > 0 && t("tag.wins", { count: wins }),
  ];
  return h("small", {}, tags.filter(Boolean).join(" · "));
}

/** Shows where everyone stands, in a game or its replay. A move changes the rows in place: building 32 of them
 * each time would stall a phone, and take a button from under a finger.
 * @param {HTMLElement} list
 * @param {{names: string[], positions: number[], ranking: number[], resigned: number[], cells: number,
 *   active?: number, odds?: number[]}} standing
 * @param {{inputs: unknown, tags: (seat: number) => Child, menu: (seat: number) => Child}} [seating] */
export function showStanding(list, { names, positions, ranking, resigned, cells, active, odds }, seating) {
  redraw(list, [names, !!odds, seating?.inputs], () =>
    names.map((name, seat) =>
      h(
        "li",
        { class: seatClass(seat) },
        drawToken(seat, names.length),
        h("span", { class: "who" }, h("bdi", {}, name), seating?.tags(seat)),
        odds && h("span", { class: "chance" }),
        h("b", { class: "where" }),
        seating?.menu(seat),
      ),
    ),
  );
  for (const [seat, row] of [...list.querySelectorAll("li")].entries()) {
    const place = ranking.indexOf(seat) + 1;
    const out = resigned.includes(seat);
    const cell = positions[seat] ?? 0;
    const chance = odds?.[seat];
    const [chanceLabel, whereLabel] = [row.querySelector(".chance"), row.querySelector(".where")];
    if (chanceLabel) showFigure(chanceLabel, percent(chance ?? 0), t("tag.to_win"));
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

/** A list that scrolls, by keyboard too. */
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
