// The list of entrants: in the lobby by arrival, and later by place.
import { stillIn } from "#client/session/tournament-state.js";
import { button, dotted, h, redraw } from "../page/dom.js";
import { playerName } from "../page/markup.js";
import { t } from "../text/text.js";
import { shownStandings } from "./entrants.js";
import { entrantButton } from "./host.js";

/** @import { Tournament } from "#client/session/tournament.js" */

/** A page that is redrawn at every arrival cannot hold a thousand rows. */
const MOST_SHOWN = 60;

/** @param {Tournament} tournament */
function rowsOf({ state, session }) {
  const [inPlay, away] = [new Set(stillIn(state)), new Set(session.away)];
  const isRunning = state.phase !== "finished";
  const rows = shownStandings(state).map((entrant) => {
    const { member, bot, gone } = entrant;
    const [own, out] = [member === session.member, gone || (isRunning && !inPlay.has(member))];
    const standing = gone ? t("tag.gone") : out ? t("tag.resigned") : isRunning && away.has(member) && t("tag.away");
    return { entrant, own, out, tags: [own && t("tag.you"), bot && t("tag.bot"), standing] };
  });
  // Whoever has just arrived looks for their name.
  if (state.phase === "lobby") return rows.reverse();
  return rows.sort((one, other) => one.entrant.place - other.entrant.place || Number(one.out) - Number(other.out));
}

/** @param {Tournament} tournament
 * @param {() => number | undefined} [fitting] On a wall, which nobody scrolls: how many rows there is room for. */
export function peopleCard(tournament, fitting) {
  const { session } = tournament;
  const [heading, list, more] = [h("h2"), h("ol", { class: "standings" }), h("div", { class: "contents" })];
  const element = h("section", { class: "card people" }, heading, list, more);
  let most = MOST_SHOWN;
  const showAll = () => {
    most = Number.POSITIVE_INFINITY;
    update();
  };

  /** @param {ReturnType<typeof rowsOf>[number]} row @param {boolean} ranked */
  const drawRow = ({ entrant, own, out, tags }, ranked) =>
    h(
      "li",
      { class: out && "out", "aria-current": own && "true" },
      ranked && h("span", { class: "place" }, entrant.wins > 0 ? t("number", { value: entrant.place }) : "–"),
      h("span", { class: "name-and-tags" }, playerName(entrant.name), h("small", {}, dotted(tags))),
      entrant.wins > 0 && h("span", { class: "wins" }, t("tag.wins", { count: entrant.wins })),
      session.isHost && entrantButton(session, entrant),
    );

  const update = () => {
    const [rows, ranked, room] = [rowsOf(tournament), tournament.round > 0, fitting?.()];
    const shown = rows.filter(({ own }, index) => own || index < (room ?? most));
    const count = rows.length - shown.length;
    redraw(heading, [ranked, rows.length], () => [
      t(ranked ? "tournament.standings" : "lobby.players"),
      " ",
      h("small", {}, t("number", { value: rows.length })),
    ]);
    redraw(list, [shown, ranked], () =>
      rows.length > 0 ? shown.map((row) => drawRow(row, ranked)) : h("li", { class: "hint" }, t("lobby.empty_seat")),
    );
    redraw(more, room ? [count] : count > 0, () => {
      if (count === 0) return undefined;
      return room ? h("p", { class: "hint" }, t("tournament.more_people", { count })) : button(t("list.more"), showAll);
    });
  };
  return { element, update };
}
