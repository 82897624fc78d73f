// A WebSocket that comes back by itself, and notices when it has gone silent.

/** Phones lose their link without closing it, and a page cannot see the server's pings. */
const PING_AFTER_MS = 5000;
const DEAD_AFTER_MS = 5000;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 5000;
/** From here up, a close code means "do not come back". */
const FINAL_CODE = 4000;

/** @typedef {{opened(): void, received(message: Wire.ServerMessage): void, lost(): void, ended(code: number): void}} Listener */

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #failures = 0;
  #pinged = false;
  #ended = false;
  /** The end of a wait that the server asked for. */
  #notBefore = 0;

  /** @param {string} url @param {Listener} listener */
  constructor(url, listener) {
    this.url = url;
    this.listener = listener;
    this.#open();
  }

  /** Gives false if there is no socket to send on.
   * @param {Wire.Request} command */
  send(command) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(command));
    return true;
  }

  /** After a sleep or a change of network: tests the socket, or tries again now. */
  wake() {
    if (this.#ended || performance.now() < this.#notBefore) return;
    if (!this.#socket) this.#open();
    else if (!this.#pinged) this.#ping();
  }

  reconnect(atLeastMs = 0) {
    if (this.#ended) return;
    this.#drop();
    this.#notBefore = performance.now() + atLeastMs;
    const wait = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** this.#failures++);
    this.#after(atLeastMs + wait * (0.5 + Math.random() / 2), () => this.#open());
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

  #ping() {
    this.#pinged = true;
    this.send({ type: "ping" });
    this.#after(DEAD_AFTER_MS, () => this.reconnect());
  }

  #drop() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = undefined;
    socket?.close();
  }

  #open() {
    const socket = new WebSocket(this.url);
    this.#socket = socket;
    this.#pinged = false;
    this.#after(PING_AFTER_MS, () => this.#ping());
    socket.onopen = () => socket === this.#socket && this.listener.opened();
    socket.onmessage = ({ data }) => {
      if (socket !== this.#socket) return;
      this.#pinged = false;
      this.#after(PING_AFTER_MS, () => this.#ping());
      const message = JSON.parse(data);
      if (message.type === "welcome") this.#failures = 0;
      this.listener.received(message);
    };
    socket.onclose = ({ code }) => {
      if (socket !== this.#socket) return;
      if (code < FINAL_CODE) return this.reconnect();
      this.close();
      this.listener.ended(code);
    };
  }
}
