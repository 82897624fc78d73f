// This device's place in one room: what it knows, kept current across lost connections.
import { ObservedGame } from "../fair/observed-game.js";
import { hasChoices } from "../fair/rules.js";
import { BaseSession } from "./base-session.js";
import { apply, inGame } from "./state.js";

/** @import { EnterCommand, SessionOptions } from "./base-session.js" */

/** @typedef {Extract<Wire.Request, {type: "roll" | "choose" | "answer"}>} Play */

const CHAT_KEPT = 100;

/** The optional parts of the protocol that this client has. */
const FEATURES = ["choice", "questions", "tournament"];

/** The chat without the lines of those who are muted or removed, and without typed names once names are made up.
 * @param {Session} session @param {Wire.ServerMessage} message @param {Wire.State | undefined} before */
function chatAfter({ chat, state, removed }, message, before) {
  if (before && state.generated_names && !before.generated_names) return [];
  if (!["welcome", "muted", "removed"].includes(message.type)) return chat;
  return chat.filter(({ from }) => !state.muted.includes(from) && !removed.includes(from));
}

/** @extends {BaseSession<Wire.State>} */
export class Session extends BaseSession {
  /** The latest ids that the host has removed.
   * @type {string[]} */
  removed = [];
  /** @type {Wire.ChatLine[]} */
  chat = [];
  botsOffered = false;
  /** When the turn's time runs out, by this device's own steady clock.
   * @type {number | null} */
  deadline = null;
  /** The throw for which others may stand in, if the server has said so; otherwise 0. */
  overdue = 0;
  /** Applies an event to `state`. A `Tournament` puts its own here. */
  reduce = apply;

  /** The latest throw, choice or deciding answer.
   * @type {Play | undefined} */
  #play;

  /** @param {string} url @param {EnterCommand} enterCommand
   * @param {SessionOptions & {storage: import("../storage.js").Storage, features?: string[]}} options `features` are
   *   those that the caller adds. */
  constructor(url, enterCommand, options) {
    super(url, enterCommand, [...FEATURES, ...(options.features ?? [])], options);
    this.observed = new ObservedGame(options.storage, (command) => this.send(command));
  }

  get isHost() {
    return this.member !== null && this.member === this.state.host;
  }

  /** This member's seats in the room. */
  get seats() {
    return [...this.state.players.keys()].filter((seat) => this.state.players[seat].member === this.member);
  }

  get myTurn() {
    return this.member !== null && this.state.next?.member === this.member && !this.state.paused;
  }

  /** Whether this device has thrown, chosen or answered, and waits to hear what came of it. */
  get throwing() {
    const [play, { game, next, thrown, asked }] = [this.#play, this.state];
    return (
      play?.type === (thrown ? "choose" : asked ? "answer" : "roll") && play.game === game && play.turn === next?.turn
    );
  }

  /** @param {Wire.Request} command @param {number} [tries] */
  send(command, tries) {
    if (this.online) this.observed.willSend(this.room, command);
    return super.send(command, tries);
  }

  roll() {
    const { next, game, header, thrown, asked } = this.state;
    if (!next || thrown || asked || !this.#mayPlay()) return;
    const link = hasChoices(header?.rules)
      ? this.observed.chains?.takeLink(this.observed.storage, this.observed.receipt, this.state)
      : {};
    if (link) this.#sendPlay({ type: "roll", turn: next.turn, game, ...link });
  }

  /** @param {number} option */
  choose(option) {
    const [{ game, thrown }, { chains, receipt, storage }] = [this.state, this.observed];
    if (!thrown || !chains || !this.#mayPlay()) return;
    this.#sendPlay({
      type: "choose",
      turn: thrown.turn,
      game,
      by: chains.takeChoice(storage, receipt, thrown, option),
    });
  }

  /** Any seat may answer once, and the thrower's answer makes the move.
   * @param {number} option @param {number} [seat] On a shared device; by default the thrower's, or else the first. */
  answer(option, seat) {
    const { game, asked } = this.state;
    if (!asked) return;
    /** @type {Play} */
    const command = { type: "answer", turn: asked.turn, game, option, seat };
    if (asked.answerer !== this.member || (seat ?? asked.seat) !== asked.seat) this.send(command);
    else if (this.#mayPlay()) this.#sendPlay(command);
  }

  #mayPlay() {
    return this.myTurn && !this.throwing && this.online;
  }

  /** @param {Play} command */
  #sendPlay(command) {
    this.#play = command;
    this.send(command);
    this.emit({ type: "connection" });
  }

  /** @protected @param {Wire.ServerMessage} message @param {Wire.State | undefined} before */
  received(message, before) {
    if (message.type === "welcome") {
      this.overdue = 0;
      if (message.state) this.deadline = null;
      this.observed.observe(this.room, this.member, this.state);
      // A throw names its turn, so sending it again can never throw twice.
      if (this.#play && this.throwing) this.send(this.#play);
    } else if (message.type === "clock" && message.turn === this.state.next?.turn) {
      this.deadline = typeof message.remaining_ms === "number" ? performance.now() + message.remaining_ms : null;
      this.overdue = 0;
    } else if (message.type === "overdue") this.overdue = message.turn;
    else if (message.type === "chat") this.chat = [...this.chat, message].slice(-CHAT_KEPT);
    else if (message.type === "chat_history") this.chat = message.lines;
    else if (message.type === "bots_offered") this.botsOffered = true;
    else if (message.type === "removed") this.removed = message.who;
    this.chat = chatAfter(this, message, before);
  }

  /** @protected @param {Wire.Numbered} event */
  advance(event) {
    const before = this.state.next;
    this.state = this.reduce(this.state, event);
    const { next, paused, turn_seconds } = this.state;
    if (
      next?.turn !== before?.turn ||
      next?.seat !== before?.seat ||
      ["paused", "thrown", "asked"].includes(event.type)
    ) {
      [this.#play, this.overdue] = [undefined, 0];
      this.deadline = next && !paused && turn_seconds ? performance.now() + 1000 * turn_seconds : null;
    }
    this.observed.observe(this.room, this.member, this.state, event);
  }

  /** @protected */
  isPlaying() {
    return this.member !== null && inGame(this.state) && !this.state.tournament;
  }

  /** A pause or a timeout may have overtaken a throw, and a `welcome` sends what the game still needs.
   * @protected @param {Wire.Request} command */
  isOvertaken(command) {
    return ["roll", "choose"].includes(command.type) && command !== this.#play;
  }

  /** @protected @param {Wire.Request} command @param {string} code */
  refused(command, code) {
    if (command === this.#play) this.#play = undefined;
    // A second press of End the game has nothing left to do.
    return (["abandon", "throw_for"].includes(command.type) && code === "not_playing") || super.refused(command, code);
  }
}
