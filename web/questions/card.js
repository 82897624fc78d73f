// A question on the screen: open, and then with its right answer.

import { drawDie } from "../board/dice.js";
import { drawToken } from "../board/token.js";
import { h } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { phrase, playerName } from "../page/markup.js";
import { preferences } from "../page/preferences.js";
import { t } from "../text/text.js";
import { answerText } from "./answer-text.js";

/** A question, and what this device knows of the answers. `picks` has the options that it sent, by seat.
 * @typedef {{asked: Wire.Asked, header: Wire.Header, picks: Map<number, number>}} Question */
/** @typedef {Extract<Wire.Numbered, {type: "moved"}>} Moved */

/** Digits would be taken for the answer to a sum. */
export const LETTERS = "ABCDEFGH";
/** In rem. The largest with which everything fits is used. */
const SIZES = [2.25, 1.9, 1.6, 1.35, 1.15, 1, 0.875];
/** A card that is this many pixels wide may be on a projector, and is read from the back of the room. */
const WALL = { width: 800, sizes: [3.25, 2.75, ...SIZES] };
/** Longer options get a whole line on a phone. */
const SHORT_OPTION = 12;

/** The steps to the cell on which the question is asked.
 * @param {Wire.Header} header @param {number} from @param {number[]} dice @returns {(Wire.Step & {to: number})[]} */
export function walkTo({ board: { cells = 100 }, rules }, from, dice) {
  const reach = dice.reduce((sum, face) => sum + face, from);
  const walked = /** @type {const} */ ({ kind: "walked", from, to: Math.min(reach, cells) });
  if (reach <= cells || rules.finish !== "bounce") return [walked];
  return [walked, { kind: "bounced", from: cells, to: Math.max(1, 2 * cells - reach) }];
}

/** What a right answer wins.
 * @param {Question} question @param {number} from */
export function stake({ asked, header }, from) {
  const cell = walkTo(header, from, asked.dice).at(-1)?.to ?? from;
  if (header.rules.ask === "throws") return t("question.to_move", { cell });
  const ladder = header.board.ladders?.find(([foot]) => foot === cell);
  if (ladder) return t("question.to_climb", { cell, top: ladder[1] });
  return t(preferences.chutes ? "question.to_escape_chute" : "question.to_escape", { cell });
}

/** @param {Question} question @param {string} stakeText @param {(option: number) => void} pick */
export function drawQuestion({ asked, header }, stakeText, pick) {
  const option = (/** @type {string} */ text, /** @type {number} */ index) =>
    h(
      "button",
      { type: "button", class: "answer", "aria-keyshortcuts": LETTERS[index], onclick: () => pick(index) },
      h("kbd", { "aria-hidden": "true" }, LETTERS[index]),
      h("span", { class: "answer-text", dir: "auto", translate: "no" }, answerText(text)),
      h("span", { class: "answer-marks" }),
    );
  const short = asked.options.every((text) => text.length <= SHORT_OPTION);
  return [
    h("p", { class: "stake" }, drawToken(asked.seat, header.players.length), asked.dice.map(drawDie), stakeText),
    h("h2", { id: "question-text", dir: "auto", translate: "no" }, asked.text),
    h("div", { class: `answers ${short ? "short" : ""}` }, asked.options.map(option)),
  ];
}

/** The options that count, by seat: the thrower's, and those of this device's that came in time.
 * @param {Question} question @param {Moved} move */
function countedPicks({ asked, picks }, move) {
  const counted = [...picks].filter(([seat]) => asked.answered?.includes(seat));
  return typeof move.option === "number" ? [[asked.seat, move.option], ...counted] : counted;
}

/** Marks the right options, and who took which.
 * @param {HTMLElement[]} buttons @param {Question} question @param {Moved} move */
export function markOptions(buttons, question, move) {
  for (const [index, button] of buttons.entries()) {
    const right = !!move.right_options?.includes(index);
    const takers = countedPicks(question, move).filter(([, option]) => option === index);
    button.classList.add(right ? "right" : takers.length > 0 ? "wrong" : "other");
    if (!right && takers.length === 0) continue;
    button.firstElementChild?.replaceChildren(icon(right ? "check" : "close"));
    button.lastElementChild?.replaceChildren(
      h("span", { class: "visually-hidden" }, t(right ? "marks.right" : "marks.wrong")),
      ...takers.map(([seat]) => drawToken(seat, question.header.players.length)),
    );
  }
}

/** How the thrower did, and then each other seat that answered on this device.
 * @param {Question} question @param {Moved} move */
export function outcomes({ asked, header, picks }, move) {
  /** @param {number} seat @param {number | null | undefined} option */
  const result = (seat, option) => {
    if (typeof option !== "number") return "unanswered";
    if (seat !== asked.seat && !asked.answered?.includes(seat)) return "late";
    return move.right_options?.includes(option) ? "right" : "wrong";
  };
  const said = (/** @type {number} */ seat, /** @type {number | null | undefined} */ option) =>
    phrase(`question.was_${result(seat, option)}`, { name: header.players[seat] });
  const others = [...picks].filter(([seat]) => seat !== asked.seat);
  return [h("b", {}, said(asked.seat, move.option)), others.map(([seat, option]) => [" ", said(seat, option)])];
}

/** On a shared device, a button for each seat.
 * @param {Question} question @param {number[]} seats @param {number[]} open Those that have not answered.
 * @param {number | undefined} chosen @param {(seat: number) => void} choose */
export function seatPicker({ header }, seats, open, chosen, choose) {
  const seatButton = (/** @type {number} */ seat) =>
    h(
      "button",
      {
        type: "button",
        class: "option",
        "aria-pressed": `${seat === chosen}`,
        disabled: !open.includes(seat),
        onclick: () => choose(seat),
      },
      open.includes(seat) ? drawToken(seat, header.players.length) : icon("check"),
      playerName(header.players[seat]),
    );
  const label = t("question.who");
  return h("div", { class: "who", role: "group", "aria-label": label }, h("small", {}, label), seats.map(seatButton));
}

/** Sets the largest type with which the card ends above `bottom`. If none does, the page scrolls.
 * @param {HTMLElement} card @param {number} bottom */
export function fitType(card, bottom) {
  for (const size of card.offsetWidth >= WALL.width ? WALL.sizes : SIZES) {
    card.style.setProperty("--type", `${size}rem`);
    const texts = [...card.querySelectorAll(".short .answer-text")];
    const unbroken = texts.every((text) => text.scrollWidth <= text.clientWidth);
    if (unbroken && card.getBoundingClientRect().bottom + scrollY <= bottom) break;
  }
}
