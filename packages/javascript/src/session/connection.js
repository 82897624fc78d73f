// A WebSocket that comes back by itself, and notices when it has gone silent.

/** Phones lose their link without closing it, and a page cannot see the server's pings. */
const PING_AFTER_MS = 5000;
/** A player who has missed a move keeps the others waiting. */
const PING_IN_A_GAME_MS = 2000;
const PING_AFTER_COMMAND_MS = 1000;
const LEAST_PATIENCE_MS = 2000;
const MOST_PATIENCE_MS = 9000;
const SLOWEST_BYTES_A_SECOND = 20_000;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 5000;
/** Firefox holds each new socket back for longer after every one that failed, up to a minute. So after this many,
 * plain HTTP is tried instead until the server answers. */
const SOCKETS_BEFORE_PROBING = 5;
/** From here up, a close code means "do not come back". */
const FINAL_CODE = 4000;

/** @typedef {{opened(): void, received(message: Wire.ServerMessage): void, lost(): void, ended(code: number): void,
 *   playing(): boolean}} Listener */

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #failures = 0;
  /** What has been sent since the server was last heard.
   * @type {"nothing" | "command" | "ping"} */
  #unanswered = "nothing";
  #pingedAt = 0;
  /** How long a ping may take: four times as long as the last one, and longer after each that failed. */
  #patience = MOST_PATIENCE_MS;
  #ended = false;
  /** The end of a wait that the server asked for. */
  #notBefore = 0;
  /** How many more sockets may be tried without asking over HTTP first. */
  #unprobedTries = 1;
  /** How many probes the server has answered since a socket last opened, with no outage among them. */
  #probesAnswered = 0;
  /** @type {AbortController | undefined} */
  #probe;

  /** @param {string} url @param {Listener} listener */
  constructor(url, listener, Socket = globalThis.WebSocket) {
    this.Socket = Socket;
    this.url = url;
    this.listener = listener;
    this.#open();
  }

  /** Whether the server answers over HTTP, time after time, while no socket gets through to it. */
  get blocked() {
    return this.#probesAnswered > 1;
  }

  /** Gives false if there is no socket to send on.
   * @param {Wire.Request} command */
  send(command) {
    if (this.#socket?.readyState !== this.Socket.OPEN) return false;
    const text = JSON.stringify(command);
    this.#socket.send(text);
    // The next ping goes out behind this, and a set of questions may be megabytes long.
    this.#patience += 1000 * Math.floor(text.length / SLOWEST_BYTES_A_SECOND);
    if (command.type === "ping") this.#awaitPong();
    else if (this.#unanswered === "nothing") this.#awaitAnswer();
    return true;
  }

  /** After a sleep or a change of network: tests the socket, or tries again now. */
  wake() {
    if (this.#ended || performance.now() < this.#notBefore) return;
    if (!this.#socket) this.#tryAgain();
    else this.#ping();
  }

  reconnect(atLeastMs = 0) {
    if (this.#ended) return;
    this.#drop();
    this.#notBefore = performance.now() + atLeastMs;
    const wait = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** this.#failures++);
    this.#after(atLeastMs + wait * (0.5 + Math.random() / 2), () => this.#tryAgain());
    this.listener.lost();
  }

  close() {
    this.#ended = true;
    this.#drop();
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #awaitAnswer() {
    this.#unanswered = "command";
    this.#after(PING_AFTER_COMMAND_MS, () => this.#ping());
  }

  #ping() {
    if (this.#unanswered !== "ping" && !this.send({ type: "ping" })) this.#awaitPong();
  }

  #awaitPong() {
    if (this.#unanswered === "ping") return;
    [this.#unanswered, this.#pingedAt] = ["ping", performance.now()];
    this.#after(this.#patience, () => {
      this.#setPatience(1.4 * this.#patience);
      this.reconnect();
    });
  }

  /** @param {number} ms */
  #setPatience(ms) {
    this.#patience = Math.min(MOST_PATIENCE_MS, Math.max(LEAST_PATIENCE_MS, ms));
  }

  #drop() {
    clearTimeout(this.#timer);
    this.#probe?.abort();
    this.#probe = undefined;
    const socket = this.#socket;
    this.#socket = undefined;
    socket?.close();
  }

  async #tryAgain() {
    if (this.#unprobedTries > 0) return this.#open();
    if (this.#probe) return;
    const probe = new AbortController();
    this.#probe = probe;
    this.#after(MOST_PATIENCE_MS, () => this.reconnect());
    // The socket's own address, where a server that is too full for another one says so.
    const answer = await fetch(this.url.replace(/^ws/, "http"), { signal: probe.signal }).catch(() => undefined);
    if (probe !== this.#probe) return;
    this.#probe = undefined;
    const reachable = answer !== undefined && answer.status < 500 && answer.status !== 429;
    this.#probesAnswered = reachable ? this.#probesAnswered + 1 : 0;
    if (reachable) this.#open();
    else this.reconnect();
  }

  #open() {
    this.#unprobedTries--;
    const socket = new this.Socket(this.url);
    this.#socket = socket;
    this.#awaitAnswer();
    socket.onopen = () => {
      if (socket !== this.#socket) return;
      [this.#unprobedTries, this.#probesAnswered] = [SOCKETS_BEFORE_PROBING, 0];
      this.#awaitAnswer();
      this.listener.opened();
    };
    socket.onmessage = ({ data }) => {
      if (socket !== this.#socket) return;
      this.#unanswered = "nothing";
      this.#after(PING_IN_A_GAME_MS, () =>
        this.listener.playing() ? this.#ping() : this.#after(PING_AFTER_MS - PING_IN_A_GAME_MS, () => this.#ping()),
      );
      const message = JSON.parse(data);
      if (message.type === "welcome") this.#failures = 0;
      if (message.type === "pong") this.#setPatience(4 * (performance.now() - this.#pingedAt));
      this.listener.received(message);
    };
    // `close` follows. In Node, an error that nobody listens for would end the program.
    socket.onerror = () => {};
    socket.onclose = ({ code }) => {
      if (socket !== this.#socket) return;
      if (code < FINAL_CODE) return this.reconnect();
      this.close();
      this.listener.ended(code);
    };
  }
}
