// Says when a die is loaded or the chances are lopsided: in the lobby, in the game and in a verdict.

import { Fault } from "#client/fair/fault.js";
import { loadedDie, startingOdds } from "#client/fair/odds.js";
import { hasChoices, hasQuestions, readRules } from "#client/fair/rules.js";
import { openDialog } from "../page/dialog.js";
import { h, redraw } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { phrase, playerName } from "../page/markup.js";
import { percent, percentages, t } from "../text/text.js";
import { rulesInWords } from "./sentences.js";

/** @import { Session } from "../session/session.js" */
/** What will be played, and by whom. Before a game, nobody knows yet which seat throws `first`.
 * @typedef {{board: Wire.Board, rules: Wire.Rules, players: string[], first?: number}} Setup */
/** @typedef {import("#client/fair/odds.js").Odds} Odds */

/** @param {Setup} setup */
const diceOf = ({ board, rules, players }) => readRules(rules, board.cells ?? 100, players.length).dice;

/** Never rounds to a certainty.
 * @param {number} chance */
const share = (chance) =>
  chance > 0.99 && chance < 1
    ? t("setup.over", { share: percent(0.99) })
    : chance > 0 && chance < 0.01
      ? t("setup.under", { share: percent(0.01) })
      : percent(chance);

/** Who has a place in the order of throwing.
 * @param {Setup} setup @param {number} place */
const thrower = ({ players, first }, place) =>
  first === undefined
    ? h("span", {}, t(place === 0 ? "setup.first" : "setup.later", { place: place + 1 }))
    : playerName(players[(first + place) % players.length]);

/** What is wrong with a setup, each as a headline and its reason.
 * @param {Setup} setup @param {Odds} [odds] */
export function warningsFor(setup, odds) {
  const dice = diceOf(setup);
  const loaded = loadedDie(dice);
  /** @type {{headline: string, reason: string | Node}[]} */
  const warnings = [];
  if (loaded) {
    const { most, least } = loaded;
    const values = { most: most.face, often: share(most.chance), least: least.face, seldom: share(least.chance) };
    warnings.push({ headline: t("setup.loaded", { count: dice.count }), reason: t("setup.loaded_why", values) });
  }
  if (odds?.chances && odds.favoured !== undefined) {
    const anyone = odds.chances.reduce((sum, chance) => sum + chance);
    const [chance, even] = [percent(odds.chances[odds.favoured] / anyone), percent(1 / odds.chances.length)];
    const why = anyone <= 0.99 ? "setup.lopsided_why_won" : "setup.lopsided_why";
    const reason = phrase(why, { who: thrower(setup, odds.favoured), chance, even });
    warnings.push({ headline: t("setup.lopsided"), reason });
  }
  if (odds && !odds.chances) warnings.push({ headline: t("setup.unknown"), reason: t("setup.unknown_why") });
  return warnings;
}

/** @param {Setup} setup @param {Odds} [odds] */
export function rulesAndChances(setup, odds) {
  const { board, rules, players } = setup;
  const { max_throws, ...uncapped } = rules;
  const usualCap =
    max_throws === readRules({ choice: rules.choice ?? "none" }, board.cells ?? 100, players.length).max_throws;
  const chances =
    odds?.chances &&
    percentages(odds.chances).map((chance, place) => h("li", {}, thrower(setup, place), " ", h("b", {}, chance)));
  return h(
    "div",
    { class: "setup-facts" },
    rulesInWords(usualCap ? uncapped : rules),
    odds && chances
      ? [
          h("p", {}, h("b", {}, t(hasChoices(rules) ? "setup.chances_best" : "setup.chances"))),
          h("ul", { class: "starting-odds" }, chances),
          h(
            "p",
            { class: "hint" },
            t("setup.estimated", { count: odds.games }),
            hasQuestions(rules) && [" ", t("setup.answers")],
          ),
        ]
      : odds && h("p", { class: "hint" }, t("sentence", { text: t("setup.unknown") }), " ", t("setup.unknown_why")),
  );
}

/** @param {ReturnType<typeof warningsFor>} warnings */
export const warningLines = (warnings) =>
  warnings.map(({ headline, reason }) =>
    h("span", { class: "warning-line" }, h("b", {}, t("sentence", { text: headline }), " "), h("span", {}, reason)),
  );

/** An element that follows the room, and is empty while its setup is an ordinary one.
 * @param {Session} session @param {AbortSignal} signal
 * @param {(state: Wire.State) => Setup | undefined} choose */
function liveWarning(session, signal, choose) {
  const element = h("div", { class: "setup-warning", role: "alert" });
  /** @type {{board?: unknown, rules?: unknown, players?: number, controller?: AbortController, odds?: Odds}} */
  let asked = {};

  /** @param {Setup} setup */
  const draw = (setup) => {
    const warnings = warningsFor(setup, asked.odds);
    const explain = () =>
      openDialog(
        t("setup.title"),
        h("p", { class: "notice" }, warningLines(warnings)),
        rulesAndChances(setup, asked.odds),
      );
    const text = h("span", {}, warningLines(warnings));
    return (
      warnings.length > 0 && h("button", { class: "warning", onclick: explain }, icon("alert"), text, icon("next"))
    );
  };
  const update = () => {
    const setup = choose(session.state);
    if (!setup) return redraw(element, null, () => null);
    const { board, rules } = setup;
    const players = Math.max(2, setup.players.length);
    if (board !== asked.board || rules !== asked.rules || players !== asked.players) {
      asked.controller?.abort();
      // As people arrive in the lobby, the last estimate stands until the next is in, so that the warning does not blink.
      const sameGame = setup.first === undefined && board === asked.board && rules === asked.rules;
      const question = {
        board,
        rules,
        players,
        controller: new AbortController(),
        odds: sameGame ? asked.odds : undefined,
      };
      asked = question;
      startingOdds(question, question.controller.signal).then((odds) => {
        Object.assign(question, { odds });
        update();
      }, unlessUnreadable);
    }
    try {
      redraw(element, [rules.dice, setup.players, setup.first, asked.odds], () => draw(setup));
    } catch (error) {
      unlessUnreadable(error);
    }
  };
  session.listen(update, signal);
  signal.addEventListener("abort", () => asked.controller?.abort());
  update();
  return element;
}

/** Rules from a later version cannot be judged here, and the verdict says so.
 * @param {unknown} error */
function unlessUnreadable(error) {
  if (!(error instanceof Fault)) throw error;
}

/** A tournament's lobby is judged by one full table.
 * @param {Wire.State} state @returns {Setup} */
const planned = ({ board, rules, players, tournament }) => ({
  board,
  rules,
  players: tournament ? Array(tournament.table_size).fill("") : players.map(({ name }) => name),
});

/** @param {Session} session @param {AbortSignal} signal */
export const lobbyWarning = (session, signal) => liveWarning(session, signal, planned);

/** It stays until the verdict takes over.
 * @param {Session} session @param {AbortSignal} signal */
export const gameWarning = (session, signal) =>
  liveWarning(session, signal, (state) =>
    state.outcome ? undefined : (state.header ?? { ...planned(state), first: state.first }),
  );
