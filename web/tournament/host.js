// The host's controls.

import { commandItem, openLiveMenu } from "../controls/live-menu.js";
import { askName } from "../controls/names.js";
import { openSettings } from "../controls/settings.js";
import { startButton } from "../lobby/view.js";
import { confirmFirst } from "../page/dialog.js";
import { button, h, iconButton, redraw } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { nameList, phrase, playerName } from "../page/markup.js";
import { address } from "../page/navigation.js";
import { openForHost } from "../questions/lazy.js";
import { t } from "../text/text.js";
import { namesIn } from "./entrants.js";
import { timeLimitField } from "./setup.js";

/** @import { Tournament } from "#client/session/tournament.js" */
/** @import { Session } from "../session/session.js" */

const MOST_WAITING_SHOWN = 8;

/** @param {Tournament} tournament */
export function openTournamentSettings(tournament) {
  const { session } = tournament;
  const setLimit = (/** @type {number} */ round_seconds) => session.send({ type: "configure", round_seconds });
  openSettings(session, () => [
    timeLimitField(tournament.state.tournament.round_seconds ?? 0, setLimit),
    h("p", { class: "hint" }, t("tournament.limit_hint")),
  ]);
}

/** @param {Session} session @param {Wire.Player} entrant */
export function entrantButton(session, { member, name }) {
  const words = { title: t("name.change_seat"), label: t("name.theirs"), submit: t("name.save"), value: name };
  const rename = () => askName(words, (typed) => session.send({ type: "rename_entrant", member, name: typed }));
  const items = () => {
    const entrant = session.state.players.find((one) => one.member === member);
    if (!entrant) return [];
    const warning = phrase(entrant.bot ? "tournament.remove_bot_warning" : "tournament.remove_warning", { name });
    return [
      !entrant.bot && !session.state.generated_names && { label: words.title, action: rename },
      !entrant.gone && commandItem(session, t("tournament.remove"), { type: "remove", who: member }, warning),
    ];
  };
  return iconButton("more", t("menu.for", { name }), () => openLiveMenu(session, playerName(name), items));
}

/** @param {Tournament} tournament @param {number} table */
export function endTableButton({ session, round, state }, table) {
  const label = t("tournament.end_table", { number: table + 1 });
  const warning = t(
    state.tournament.format === "knockout" ? "tournament.end_knockout_table" : "tournament.end_table_warning",
  );
  return iconButton("close", label, () =>
    confirmFirst(label, warning, () => session.send({ type: "end_table", round, table })),
  );
}

/** What the host opens or takes away.
 * @param {Session} session */
export function hostLinks(session) {
  const { watchCode, state } = session;
  const csv = address(`api/tournaments/${watchCode}/standings.csv`);
  return [
    state.spectators &&
      h(
        "a",
        { class: "button", href: address(`w/${watchCode}`), target: "_blank" },
        icon("expand"),
        t("tournament.wall"),
      ),
    state.phase !== "lobby" &&
      h("a", { class: "button", href: csv, download: "standings.csv" }, icon("download"), t("tournament.csv")),
    state.phase === "between" && button(t("lobby.questions"), () => openForHost("openQuestions", session)),
    state.phase !== "lobby" &&
      !!state.question_count &&
      button(t("lobby.marks"), () => openForHost("openMarks", session)),
  ];
}

/** @param {Tournament} tournament */
function roundButtons({ session, state: { phase, paused }, round }) {
  /** @param {string} label @param {string} warning @param {Wire.Request} command */
  const risky = (label, warning, command) =>
    button(label, () => confirmFirst(label, warning, () => session.send(command)));
  if (phase === "between") {
    return [
      startButton(session, t("tournament.start_round", { round: round + 1 }), { type: "start" }),
      risky(t("tournament.finish"), t("tournament.finish_warning"), { type: "finish_tournament" }),
    ];
  }
  const pause = () => session.send({ type: "pause", paused: !paused });
  return (
    phase === "playing" &&
    h(
      "div",
      { class: "row" },
      paused
        ? button(t("menu.resume"), pause, { class: "primary", icon: "play" })
        : button(t("tournament.pause"), pause, { icon: "pause" }),
      risky(t("tournament.end_round"), t("tournament.end_round_warning"), { type: "end_round", round }),
    )
  );
}

/** @param {Tournament} tournament */
function waitingTables({ state, waiting }) {
  const [nameOf, tables] = [namesIn(state), state.tournament.dealt.at(-1)?.tables ?? []];
  const stalled = state.paused ? [] : waiting.filter(({ table }) => !tables[table]?.ended);
  return stalled.map(({ table, members }) => ({ number: table + 1, names: members.map(nameOf) }));
}

/** The host's card, once the first round has been dealt.
 * @param {Tournament} tournament */
export function hostCard(tournament) {
  const { session } = tournament;
  const [buttons, links] = [h("div", { class: "contents" }), h("div", { class: "row" })];
  const stalled = h("div", { class: "stalled-tables", role: "status" });
  const element = h(
    "section",
    { class: "card host-card", "aria-label": t("tournament.controls") },
    buttons,
    links,
    stalled,
  );
  const update = () => {
    const { phase, paused, spectators } = session.state;
    const tables = waitingTables(tournament);
    redraw(buttons, [phase, paused, tournament.round], () => roundButtons(tournament));
    redraw(links, [phase, spectators, session.state.question_count], () => hostLinks(session));
    redraw(stalled, tables, () => {
      const rows = tables
        .slice(0, MOST_WAITING_SHOWN)
        .map(({ number, names }) =>
          h("li", {}, phrase("tournament.table_waits", { number, names: nameList(names, 8) })),
        );
      const count = tables.length - rows.length;
      return (
        rows.length > 0 &&
        h("ul", { class: "notice" }, rows, count > 0 && h("li", {}, t("tournament.more_wait", { count })))
      );
    });
  };
  return { element, update };
}
