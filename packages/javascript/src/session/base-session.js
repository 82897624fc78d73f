// The part of a session that knows no game: entering, coming back, events in order, and commands that are safe to resend.
import { drawSecret } from "../fair/bytes.js";
import { Connection } from "./connection.js";

/** @typedef {Extract<Wire.Request, {type: `create${string}` | "join" | "watch" | "resume" | "quick_match"}>} EnterCommand */
/** @typedef {Extract<Wire.Notice, {type: "welcome"}>} Welcome */
/** Besides the server's messages: `connection` when that comes or goes, `ended` when it is over for good, and `reenter`
 * from the method of that name. An error names the command that was `refused`.
 * @typedef {(Wire.ServerMessage & {refused?: Wire.Request}) | {type: "connection"} | {type: "ended", code: number}
 *   | {type: "reenter", command: EnterCommand, opening?: Wire.Request[]}} SessionMessage */
/** @typedef {object} SessionOptions
 * @property {(welcome: Welcome, token: string) => void} [onWelcome] Called before any listener, with the token that
 *   leads back in.
 * @property {(error: unknown) => void} [onError] Gets what is thrown while a message is dealt with.
 * @property {AbortSignal} [signal] Closes the session.
 * @property {typeof WebSocket} [WebSocket] Where there is no global one. */

const RETRIES = 5;
/** The commands that a session sends by itself. */
const UNSEEN = ["commit", "reveal", "ping", "follow"];

/** @param {Wire.Request} command */
const isSafeToRepeat = ({ type }) => ["roll", "choose", "answer", ...UNSEEN].includes(type);

/** A subclass keeps `state` current in `advance`, and may override the other protected methods.
 * @template State */
export class BaseSession {
  /** Present from the first `welcome`.
   * @type {State} */
  state = /** @type {any} */ (undefined);
  room = "";
  watchCode = "";
  /** @type {string | null} */
  member = null;
  /** A member's or a spectator's. */
  id = "";
  online = false;
  /** @type {string[]} */
  away = [];
  spectatorCount = 0;
  /** The operator's latest, until it is dismissed. */
  announcement = "";

  /** @type {EnterCommand} */
  #enterCommand;
  #connection;
  /** @type {SessionOptions["onWelcome"]} */
  #onWelcome;
  #seq = 0;
  #log = "";
  /** @type {Set<(message: SessionMessage) => void>} */
  #listeners = new Set();
  /** The latest commands by id, in case the server asks for one again.
   * @type {Map<number, {command: Wire.Request, tries: number}>} */
  #sent = new Map();
  #nextId = 1;
  #controller = new AbortController();
  /** @type {AbortSignal | undefined} */
  #owner;

  /** @param {string} url @param {EnterCommand} enterCommand @param {string[]} features @param {SessionOptions} options */
  constructor(url, enterCommand, features, { onWelcome, onError, signal, WebSocket }) {
    [this.#enterCommand, this.#onWelcome] = [enterCommand, onWelcome];
    /** @type {import("./connection.js").Listener} */
    const listener = {
      opened: () => this.#connection.send({ ...this.#enterCommand, ...this.#resumePoint(), features, id: "enter" }),
      received: (message) => {
        try {
          this.#receive(message);
        } catch (error) {
          if (!onError) throw error;
          onError(error);
        }
      },
      lost: () => {
        this.online = false;
        this.emit({ type: "connection" });
      },
      ended: (code) => this.emit({ type: "ended", code }),
      playing: () => this.isPlaying(),
    };
    this.#connection = new Connection(url, listener, WebSocket);
    this.closeWith(signal);
    // A browser tells of a sleep or a change of network.
    const wake = () => document.hidden || this.#connection.wake();
    for (const event of ["online", "pageshow", "visibilitychange"])
      globalThis.document?.defaultView?.addEventListener(event, wake, { signal: this.#controller.signal });
  }

  /** Whether the network lets HTTP through to the server, and no WebSocket. */
  get blocked() {
    return this.#connection.blocked;
  }

  /** @param {(message: SessionMessage) => void} listener @param {AbortSignal} [signal] Removes it. */
  listen(listener, signal) {
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** Gives false, and says so to the listeners, if the connection is down.
   * @param {Wire.Request} command */
  send(command, tries = 1) {
    // The server may have done what it refused as `unavailable`, and must not do it again when it is resent.
    if (!isSafeToRepeat(command)) command = { once: drawSecret().slice(0, 24), ...command };
    const id = this.#nextId++;
    this.#sent.set(id, { command, tries });
    this.#sent.delete(id - 64);
    if (this.online && this.#connection.send({ ...command, id })) return true;
    this.emit({ type: "error", code: "unavailable", message: "", retry: true });
    return false;
  }

  /** Asks the owner to replace this session with one that enters by `command`, as when a spectator takes a seat.
   * @param {EnterCommand} command @param {Wire.Request[]} [opening] Sent once in the room. */
  reenter(command, opening) {
    this.emit({ type: "reenter", command, opening });
  }

  /** Makes the session last as long as another owner; or, with no signal, until one takes it over.
   * @param {AbortSignal} [signal] */
  closeWith(signal) {
    this.#owner = signal;
    signal?.addEventListener("abort", () => this.#owner === signal && this.close());
  }

  close() {
    this.#controller.abort();
    this.#connection.close();
    this.#listeners.clear();
  }

  /** @protected @param {SessionMessage} message */
  emit(message) {
    for (const listener of [...this.#listeners]) if (this.#listeners.has(listener)) listener(message);
  }

  /** Applies the next event to `state`.
   * @protected @param {Wire.Numbered} _event */
  advance(_event) {}

  /** Sees each message once `state` is current, and before the listeners do.
   * @protected @param {Wire.ServerMessage} _message @param {State | undefined} _before */
  received(_message, _before) {}

  /** Whether others wait for this client, so that a dead link must be found sooner.
   * @protected */
  isPlaying() {
    return false;
  }

  /** Whether a command that the server asked to have again is no longer wanted.
   * @protected @param {Wire.Request} _command */
  isOvertaken(_command) {
    return false;
  }

  /** Hears that a command has failed for good. Gives true if the listeners need not hear of it.
   * @protected @param {Wire.Request} command @param {string} code */
  refused({ type }, code) {
    // A second press of Start has nothing left to do.
    if (type === "start" && code === "game_in_progress") return true;
    // The events that follow say what became of a late throw or shuffle.
    return code.startsWith("stale_") || UNSEEN.includes(type);
  }

  #resumePoint() {
    return this.#log ? { after: this.#seq, log: this.#log } : {};
  }

  /** @param {Wire.ServerMessage} message */
  #receive(message) {
    const before = this.state;
    if (message.type === "welcome") this.#welcome(message);
    else if ("seq" in message) {
      if (message.seq !== this.#seq + 1) return this.#connection.reconnect();
      this.#seq = message.seq;
      this.advance(message);
    } else if (message.type === "error") {
      if (this.#handles(message)) return;
      return this.emit({ ...message, refused: this.#sent.get(Number(message.id))?.command });
    } else if (message.type === "presence") [this.away, this.spectatorCount] = [message.away, message.spectators];
    else if (message.type === "announcement") this.announcement = message.text;
    this.received(message, before);
    this.emit(message);
  }

  /** @param {Welcome} welcome */
  #welcome(welcome) {
    const { room, watch_code, log, seq, state, member = null, spectator } = welcome;
    [this.room, this.watchCode, this.#log, this.#seq] = [room, watch_code, log, seq];
    [this.member, this.id, this.online] = [member, member ?? spectator ?? "", true];
    if (state) this.state = /** @type {State} */ (state);
    const token = welcome.token ?? this.#enterCommand.token ?? "";
    this.#onWelcome?.(welcome, token);
    if (member) this.#enterCommand = { type: "resume", room, token, odds: this.#enterCommand.odds };
    this.send({ type: "ping" });
  }

  /** @param {Wire.Request} command @param {number} tries */
  #resend(command, tries) {
    if (!this.isOvertaken(command) && (this.online || !isSafeToRepeat(command))) this.send(command, tries);
  }

  /** Deals with the refusals that nobody needs to hear of.
   * @param {Wire.Refusal} refusal */
  #handles({ id, code, retry, retry_after_ms }) {
    const wait = retry_after_ms ?? 1000;
    // After too many wrong passwords the wait is minutes long, and ends with the same guess.
    const guessed = code === "rate_limited" && "password" in this.#enterCommand && this.#enterCommand.password;
    if (id === "enter" && retry && !guessed) {
      this.#connection.reconnect(wait);
      return true;
    }
    const sent = this.#sent.get(Number(id));
    if (!sent) return false;
    if (retry && sent.tries < RETRIES && !["chat", "react"].includes(sent.command.type)) {
      setTimeout(() => this.#resend(sent.command, sent.tries + 1), wait);
      return true;
    }
    return this.refused(sent.command, code);
  }
}
