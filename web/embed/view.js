// What a live embed and a replay share: a board, a few words and the players, fitted to the frame.
import { Animator } from "../board/animator.js";
import { drawToken } from "../board/token.js";
import { playerList, revealActive, showStanding } from "../game/players.js";
import { fill, h } from "../page/dom.js";
import { address, main } from "../page/navigation.js";
import { t } from "../text/text.js";

/** @import { Child } from "../page/dom.js" */

/** An embed lasts as long as its page. */
export const { signal } = new AbortController();

/** @param {string} path */
const openLink = (path) => h("a", { class: "open", href: address(path), target: "_blank" }, t("embed.open"));

/** @param {string} title @param {string} [reason] @param {string} [path] Where there is more to see. */
export function showNote(title, reason, path) {
  const parts = [h("h1", {}, title), reason && h("p", {}, reason), path && openLink(path)];
  fill(main, h("section", { class: "card message" }, parts));
}

export class EmbedView {
  animator = new Animator(signal);
  lastMove = h("p", { class: "last-move", "aria-live": "polite" });
  #heading = h("h1");
  #players = playerList();

  /** Takes the place of whatever `main` shows.
   * @param {string} path The game's own page. @param {Child} [controls] @param {Child} [caption] */
  show(path, controls, caption) {
    const { board, dice } = this.animator;
    const top = h("div", { class: "turn-top" }, this.#heading, dice.element);
    const footer = h("footer", {}, caption, openLink(path));
    const side = h("div", { class: "beside" }, h("section", { class: "card" }, top, controls, this.lastMove));
    side.append(this.#players, footer);
    fill(main, h("div", { class: "embed" }, h("div", { class: "stage" }, board.element), side));
  }

  /** @param {Child} heading
   * @param {Omit<Parameters<typeof showStanding>[1], "cells">} standing `active` is whom the heading is about. */
  update(heading, standing) {
    const { board } = this.animator;
    const { active, names, positions, resigned } = standing;
    fill(this.#heading, active !== undefined && drawToken(active, names.length), heading);
    showStanding(this.#players, { ...standing, cells: board.drawing.layout.cells });
    this.#players.hidden = names.length === 0;
    revealActive(this.#players);
    board.mark(active, resigned);
    if (active !== undefined && !this.animator.busy)
      board.scrollToPoint(board.drawing.layout.anchor(positions[active]));
  }
}
