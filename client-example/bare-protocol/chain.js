// A player's hash chain, for a game with choices.

import { createHash, randomBytes } from "node:crypto";

const LINKS = 10_000;

/** Whoever learns link n can foresee the first n throws, so n is counted here and never asked for. */
export class Chain {
  /** The turn of each link that has been given out.
   * @type {number[]} */
  turns = [];
  #links = [randomBytes(32)];
  #used = 0;
  /** Every move up to this turn has been seen. */
  #shown = 0;

  constructor() {
    for (let n = 0; n < LINKS; n++) this.#links.push(createHash("sha256").update(this.#links[n]).digest());
    this.#links.reverse();
    this.secret = this.#links[0];
  }

  /** The same link until its move has been seen, and only then the next. Nothing for a turn that cannot be due.
   * @param {number} turn */
  linkFor(turn) {
    const { turns } = this;
    if (this.#used === turns.length && turns.length < LINKS && turn === this.#shown + 1) turns.push(turn);
    return this.#used < turns.length && turn === turns.at(-1) ? this.#links[turns.length].toString("hex") : undefined;
  }

  /** Call with every move.
   * @param {{turn: number, link?: string}} move */
  note({ turn, link }) {
    if (turn !== this.#shown + 1) return;
    this.#shown = turn;
    const sent = this.turns.length;
    if (turn === this.turns.at(-1) && link === this.#links[sent].toString("hex")) this.#used = sent;
  }
}
