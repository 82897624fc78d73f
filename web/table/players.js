import { drawToken, seatClass } from "../board/token.js";
import { h } from "../page/dom.js";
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

/** Where everyone stands, for a game or its replay.
 * @param {{names: string[], positions: number[], ranking: number[], resigned: number[], cells: number,
 *   active?: number, odds?: number[], tags?: (seat: number) => Child, menu?: (seat: number) => Child}} standing */
export function playerRows({ names, positions, ranking, resigned, cells, active, odds, tags, menu }) {
  return names.map((name, seat) => {
    const place = ranking.indexOf(seat) + 1;
    const out = resigned.includes(seat);
    const cell = positions[seat] ?? 0;
    const where = place ? t("tag.place", { place }) : out ? t("tag.resigned") : cell;
    const chance = odds?.[seat];
    const row = h(
      "li",
      { class: `${seatClass(seat)} ${out ? "out" : ""}`, "aria-current": seat === active && "true" },
      drawToken(seat, names.length),
      h("span", { class: "who" }, h("bdi", {}, name), tags?.(seat)),
      chance !== undefined && h("span", { class: "chance" }, percent(chance), h("small", {}, t("tag.to_win"))),
      h("b", { class: "where" }, where, !place && !out && h("small", {}, t("tag.cell"))),
      menu?.(seat),
    );
    row.style.setProperty("--share", String(chance ?? cell / cells));
    return row;
  });
}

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
