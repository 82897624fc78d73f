// The end of a game: who won, whether it checks out, and what next.
import { drawToken, seatClass } from "../board/token.js";
import { changedSinceGame, changeText } from "../controls/changes.js";
import { quickMatchButtons } from "../controls/quick-match.js";
import { rematchButton, rematchInputs } from "../controls/rematch.js";
import { button, h, redraw } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { playerName } from "../page/markup.js";
import { link, onPlainClick } from "../page/navigation.js";
import { motionIsReduced } from "../page/preferences.js";
import { play } from "../page/sound.js";
import { t } from "../text/text.js";
import { showVerdict } from "../verdict/badge.js";
import { headline } from "./narration.js";

/** @import { Screen } from "../page/navigation.js" */
/** @import { Session } from "../session/session.js" */

/** A result's buttons do nothing until it has been shown this long, */
const READING_MS = 1500;
/** and until nobody has tapped for this long: they appear under a finger that was on Throw. */
const QUIET_MS = 1000;

/** @param {HTMLElement} over */
export function celebrate(over) {
  play("win");
  if (motionIsReduced()) return;
  const pieces = Array.from({ length: 70 }, (_, index) => {
    const piece = h("i", { class: seatClass(index) });
    for (const name of ["--lane", "--delay", "--drift"]) piece.style.setProperty(name, String(Math.random()));
    return piece;
  });
  const confetti = h("div", { class: "confetti" }, pieces);
  over.append(confetti);
  setTimeout(() => confetti.remove(), 4500);
}

/** At a large table, only those who have won a game.
 * @param {Wire.Player[]} players */
function drawScore(players) {
  const scorers = players.filter(({ wins }) => wins > 0 || players.length <= 4);
  scorers.sort((one, other) => other.wins - one.wins);
  return (
    scorers.some(({ wins }) => wins > 0) && [
      h("small", {}, t("end.score")),
      scorers.map(({ name, wins }) => h("span", {}, playerName(name), " ", h("b", {}, wins))),
    ]
  );
}

/** Ways off the result that leave this person in the room.
 * `visit` shows another screen, which is given the way back.
 * @typedef {{toLobby: () => void, toReplay: () => void, visit?: (path: string, screen: (back: () => void) => Screen) => void}} Exits */

/** @param {Session} session @param {Exits} exits */
function otherActions({ state, isHost }, { toLobby, toReplay }) {
  return [
    link(`g/${state.game}`, { class: "button", onclick: onPlainClick(toReplay) }, icon("play"), t("end.replay")),
    button(t(state.table ? "end.tournament" : isHost ? "end.change" : "end.lobby"), toLobby),
  ];
}

/** @param {Session} session @param {Exits} exits @param {AbortSignal} signal */
export function resultCard(session, exits, signal) {
  const [heading, score, verdict] = [h("div", { class: "contents" }), h("p", { class: "score" }), h("div")];
  const [changes, rematch] = [h("div", { class: "contents", role: "status" }), h("div", { class: "contents" })];
  const others = h("div", { class: "row" });
  const controls = h("div", { class: "stack" }, verdict, changes, rematch, quickMatchButtons(session, signal), others);
  const element = h("section", { class: "card result" }, heading, score, controls);

  let [heldUntil, timer] = [0, 0];
  /** @param {number} ms */
  const holdFor = (ms) => {
    heldUntil = Math.max(heldUntil, performance.now() + ms);
    controls.inert = true;
    clearTimeout(timer);
    timer = setTimeout(() => controls.removeAttribute("inert"), heldUntil - performance.now());
  };
  const keepHolding = () => controls.inert && holdFor(QUIET_MS);
  element.addEventListener("pointerdown", keepHolding);
  addEventListener("keydown", ({ key }) => [" ", "Enter"].includes(key) && keepHolding(), { signal });

  /** @param {Wire.Outcome | null | undefined} outcome @param {string[]} names */
  const update = (outcome, names) => {
    const { state, isHost } = session;
    element.hidden = !outcome;
    redraw(heading, [outcome, names], () => {
      if (!outcome) return undefined;
      const { winner, ending } = outcome;
      const allGaveUp = state.resignations.every((one) => !one.reason);
      return [
        h("h1", {}, typeof winner === "number" && drawToken(winner, names.length), headline(outcome, names)),
        ending === "resigned" && h("p", { class: "hint" }, t(allGaveUp ? "end.resigned" : "end.last_one_left")),
      ];
    });
    redraw(verdict, [outcome, names], () => {
      const place = h("div");
      if (outcome) showVerdict(place, outcome.game, names);
      return outcome && place;
    });
    if (!outcome) return;
    redraw(score, state.players, () => !state.table && drawScore(state.players));
    redraw(changes, [state.game, state.board, state.rules, isHost], () => {
      const sentences = isHost ? [] : changedSinceGame(state);
      if (sentences.length === 0) return undefined;
      const notice = h("p", { class: "notice" }, changeText(sentences));
      // The buttons too, if the screen has room for them.
      requestAnimationFrame(() => {
        for (const part of [others, notice]) part.scrollIntoView({ block: "nearest" });
      });
      return notice;
    });
    redraw(rematch, rematchInputs(session), () => !state.table && rematchButton(session));
    redraw(others, [state.game, isHost], () => otherActions(session, exits));
  };
  return { element, update, hold: () => holdFor(READING_MS) };
}
