// A session that takes its own turns, by asking the program's functions.
import { hashOf } from "../fair/json.js";
import { findReceipt } from "../fair/receipts.js";
import { hasChoices } from "../fair/rules.js";
import { Session } from "../session/session.js";
import { applyTournament } from "../session/tournament-state.js";
import { LaddersError } from "./error.js";
import { Outbox } from "./outbox.js";
import { publicReceipt } from "./result.js";

/** @import { Options } from "./options.js" */

export class Player extends Session {
  outbox = new Outbox(this);
  #options;
  /** What is due, and how to send it once the program has decided.
   * @type {{key: string, send?: () => void} | undefined} */
  #due;

  /** @param {ConstructorParameters<typeof Session>} session @param {Options} options */
  constructor(session, options) {
    super(...session);
    this.#options = options;
    this.listen((message) => {
      if (message.type === "welcome" && message.tournament) this.reduce = applyTournament;
    });
  }

  /** @param {Wire.Request} command @param {number} [tries] */
  send(command, tries) {
    const { onReceipt } = this.#options;
    const isNoted = ["reveal", "choose", "resign", "leave"].includes(command.type) || "link" in command;
    if (onReceipt && isNoted && this.state.header) {
      this.observed.willSend(this.room, command);
      const stored = findReceipt(this.observed.storage, hashOf(this.state.header));
      if (stored) onReceipt(publicReceipt(stored));
    }
    return super.send(command, tries);
  }

  /** Call after each message. Sends what is due, also if an earlier try was lost. */
  async play() {
    if (this.observed.altered) throw new LaddersError("wrong", "The server sealed another game than it had shown.");
    const key = this.#dueKey();
    if (!key) return;
    if (this.#due?.key !== key) {
      /** @type {{key: string, send?: () => void}} */
      const due = { key };
      this.#due = due;
      due.send = await this.#decide();
    }
    if (this.#due.key === this.#dueKey()) this.#due.send?.();
  }

  #dueKey() {
    const { game, next, thrown, asked } = this.state;
    return this.myTurn && JSON.stringify([game, next, thrown?.dice, asked?.text]);
  }

  async #decide() {
    // The program gets a copy, since a bot may well sort the options or try moves on the board.
    const state = structuredClone(this.state);
    const { thrown, asked } = this.state;
    const { roll, choose, answer } = this.#options;
    if (thrown) {
      const by = choose ? await choose(structuredClone(thrown), state) : Math.max(...thrown.options);
      if (!thrown.options.includes(by)) throw new RangeError(`choose gave ${by}, which is not one of the options.`);
      return () => this.choose(by);
    }
    if (asked) {
      const option = answer ? await answer(structuredClone(asked), state) : 0;
      if (!Number.isInteger(option) || !(option in asked.options))
        throw new RangeError(`answer gave ${option}, which is not the index of an option.`);
      return () => this.answer(option);
    }
    await roll?.(state);
    return () => this.#rollIfDue();
  }

  #rollIfDue() {
    const { chains, storage, receipt } = this.observed;
    const problem = hasChoices(this.state.header?.rules) && chains?.dueLink(storage, receipt, this.state).problem;
    if (problem === "lost") throw new LaddersError("chain_lost", "This seat's hash chain is in another storage.");
    if (problem) throw new LaddersError("wrong", "The server asks for a throw that cannot be due.");
    this.roll();
  }
}
