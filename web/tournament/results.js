// What has been played: the podium, a knockout's bracket, and every game with its replay.
import { stillIn } from "#client/session/tournament-state.js";
import { dotted, h, redraw } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { nameList, phrase, playerName } from "../page/markup.js";
import { link, onPlainClick } from "../page/navigation.js";
import { t } from "../text/text.js";
import { bracketOrder, namesIn, shownStandings } from "./entrants.js";

/** @import { Round, TournamentState } from "#client/session/tournament-state.js" */
/** @typedef {(game: string) => void} Replay */

// What a projector has room for. The list of games has the earlier, larger rounds.
const [MOST_ON_A_STEP, MOST_ON_A_LONE_STEP] = [6, 18];
const [MOST_TABLES_IN_BRACKET, MOST_TABLES_ALONE, MOST_STILL_IN] = [9, 16, 76];

/** Those who hold each of the first three places. Where many share one, the next may be empty.
 * @param {TournamentState} state */
function steps(state) {
  const placed = shownStandings(state).filter(({ wins }) => wins > 0);
  return [1, 2, 3].map((place) => placed.filter((one) => one.place === place));
}

/** @param {TournamentState} state */
export function winnersText(state) {
  const names = steps(state)[0].map(({ name }) => name);
  const undecided = state.tournament.format === "knockout" && names.length > 1;
  if (names.length === 0 || undecided) return h("span", {}, t("tournament.over"));
  if (names.length === 1) return phrase("tournament.champion", { name: names[0] });
  return phrase("tournament.champions", { names: nameList(names) });
}

/** @param {TournamentState} state */
export function podium(state) {
  const all = steps(state);
  const most = all[0].length > MOST_ON_A_STEP && state.tournament.rounds ? MOST_ON_A_LONE_STEP : MOST_ON_A_STEP;
  const drawn = all.map((entrants, index) => {
    const shown = entrants.length > most ? entrants.slice(0, most - 1) : entrants;
    const count = entrants.length - shown.length;
    const names = [
      shown.map(({ name }) => playerName(name)),
      count > 0 && h("small", {}, t("tournament.more_people", { count })),
    ];
    const block = entrants.length > 0 && [
      h("b", {}, t("number", { value: index + 1 })),
      t("tag.wins", { count: entrants[0].wins }),
    ];
    return block && h("li", { class: `step-${index + 1}` }, h("p", {}, names), h("div", {}, block));
  });
  return drawn.some(Boolean) && h("ol", { class: "podium", "aria-label": t("tournament.podium") }, drawn);
}

/** @param {Round} round @param {(member: string) => string} nameOf @param {Replay} replay
 * @param {number[]} [order] Of the tables, and then the byes. */
function roundResults({ tables, byes }, nameOf, replay, order) {
  const rows = tables.map(({ members, winner, game, ended }, index) => {
    const names = members.map((member) => h(member === winner ? "b" : "span", {}, playerName(nameOf(member))));
    const words = h("span", {}, dotted([...names, ended && !winner && h("small", {}, t("list.no_winner"))]));
    if (!game) return h("li", {}, h("div", {}, words));
    const attributes = {
      title: t("tournament.replay", { number: index + 1 }),
      onclick: onPlainClick(() => replay(game)),
    };
    return h("li", {}, link(`g/${game}`, attributes, words, icon("play")));
  });
  const bye = (/** @type {string} */ member) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        h("span", {}, dotted([h("b", {}, playerName(nameOf(member))), h("small", {}, t("tournament.bye"))])),
      ),
    );
  const all = [...rows, ...byes.map(bye)];
  return h("ol", { class: "games" }, order?.map((index) => all[index]) ?? all);
}

/** A knockout's last rounds side by side, and who goes on.
 * @param {TournamentState} state @param {Replay} replay */
export function bracket(state, replay) {
  const [nameOf, left] = [namesIn(state), stillIn(state)];
  /** @param {string} title @param {HTMLElement} list */
  const column = (title, list) => h("section", {}, h("h2", {}, title), list);
  const orders = bracketOrder(state);
  const rounds = state.tournament.dealt.map((round, index) => {
    const isAlone = index === orders.length - 1 && state.phase !== "finished";
    if (orders[index].length > (isAlone ? MOST_TABLES_ALONE : MOST_TABLES_IN_BRACKET)) return undefined;
    return column(t("tournament.round", { round: index + 1 }), roundResults(round, nameOf, replay, orders[index]));
  });
  const shown = left.slice(0, MOST_STILL_IN).map((member) => h("li", {}, h("b", {}, playerName(nameOf(member)))));
  const count = left.length - shown.length;
  const through = h(
    "ol",
    { class: "through" },
    shown,
    count > 0 && h("li", {}, t("tournament.more_people", { count })),
  );
  const attributes = { class: "card bracket", role: "group", tabindex: 0, "aria-label": t("tournament.bracket") };
  return h("div", attributes, rounds, state.phase !== "finished" && column(t("tournament.still_in"), through));
}

/** Each round is drawn only while it is open, since one may have hundreds of games.
 * @param {import("#client/session/tournament.js").Tournament} tournament @param {Replay} replay */
export function gameList(tournament, replay) {
  const rounds = h("div", { class: "contents" });
  const element = h("section", { class: "card all-games" }, h("h2", {}, t("tournament.games")), rounds);
  const update = () => {
    const { state } = tournament;
    for (const [index, round] of state.tournament.dealt.entries()) {
      if (!rounds.children[index])
        rounds.append(
          h("details", { ontoggle: update }, h("summary", {}, t("tournament.round", { round: index + 1 })), h("div")),
        );
      const details = /** @type {HTMLDetailsElement} */ (rounds.children[index]);
      if (!details.open) continue;
      const nameOf = namesIn(state);
      redraw(details.children[1], [round, state.players], () => roundResults(round, nameOf, replay));
    }
  };
  return { element, update };
}
