// A replay's list of moves and resignations. Pressing one goes to it.

import { howOut } from "#client/fair/resignation.js";
import { drawToken } from "../board/token.js";
import { narration } from "../game/narration.js";
import { button, h, redraw } from "../page/dom.js";
import { phrase } from "../page/markup.js";
import { preferences } from "../page/preferences.js";
import { t } from "../text/text.js";

/** @import { Verified } from "#client/fair/verify.js" */

/** What a review says of the choice in a throw.
 * @typedef {(turn: number) => import("../page/dom.js").Child} Marks */

/** A game may have a million. */
const THROWS_LISTED = 200;

/** The throw numbered `at`, if there is one, and the resignations that followed it.
 * @param {Verified} game @param {number} at @param {Marks} [marks] */
export function eventsAt({ moves, record }, at, marks) {
  const names = record.header.players;
  const move = moves[at - 1];
  const told = move && narration(move, names, preferences.chutes);
  const chosenFor = typeof move?.by === "number" && record.moves[at - 1].auto && record.header.commitments[move.seat];
  const sentence = [chosenFor ? phrase("move.auto_choice", { move: told }) : told, marks && [" ", marks(at)]];
  const resigned = record.resignations.filter((one) => one.before_turn === at + 1);
  return [
    ...(move ? [{ seat: move.seat, turn: at, sentence }] : []),
    ...resigned.map((one) => ({
      seat: one.seat,
      turn: "",
      sentence: phrase(`move.${howOut(one)}`, { name: names[one.seat] }),
    })),
  ];
}

/** How the players stand after `at` throws.
 * @param {Verified} game @param {number} at @param {number[]} positions */
export function standingAt({ record: { header, resignations, ranking } }, at, positions) {
  return {
    names: header.players,
    positions,
    ranking: ranking.filter((seat) => positions[seat] === header.board.cells),
    resigned: resignations.filter((one) => one.before_turn <= at + 1).map((one) => one.seat),
  };
}

/** @param {Verified} game @param {(at: number) => void} seek */
export function moveList(game, seek) {
  const element = h("div", { class: "move-list" });
  const [throws, seats] = [game.moves.length, game.record.header.players.length];
  /** @param {number} at @param {Marks} [marks] */
  const rows = (at, marks) =>
    eventsAt(game, at, marks).map(({ seat, turn, sentence }) =>
      h(
        "button",
        { class: "move", "data-at": at, onclick: () => seek(at) },
        h("small", {}, turn),
        drawToken(seat, seats),
        h("span", {}, sentence),
      ),
    );

  /** Marks the position, and scrolls the list alone to it.
   * @param {number} at @param {Marks} [marks] */
  const mark = (at, marks) => {
    const first = at - (at % THROWS_LISTED);
    const end = Math.min(first + THROWS_LISTED, throws + 1);
    redraw(element, [first, preferences.chutes, !!marks], () => [
      first > 0 && button(t("replay.earlier"), () => seek(first - 1)),
      Array.from({ length: end - first }, (_, index) => rows(first + index, marks)),
      end <= throws && button(t("replay.later"), () => seek(end)),
    ]);
    for (const row of element.querySelectorAll("[aria-current]")) row.removeAttribute("aria-current");
    const current = /** @type {HTMLElement[]} */ ([...element.querySelectorAll(`[data-at="${at}"]`)]);
    for (const row of current) row.setAttribute("aria-current", "true");
    const [top, height] = [current[0]?.offsetTop ?? 0, current.reduce((sum, row) => sum + row.offsetHeight, 0)];
    // A row that is in sight stays where it is, under the finger that pressed it.
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + height - element.clientHeight));
  };
  return { element, mark };
}
