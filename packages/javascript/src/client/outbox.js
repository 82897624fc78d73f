// A program's own commands. They wait while the connection is down, and go again if they may have been lost with it.
import { drawSecret } from "../fair/bytes.js";

/** A room remembers the `once` of as many. */
const REMEMBERED = 8;
const MOST_WAITING = 256;
/** A command gets no answer. It counts as done once the server is heard this long afterwards. */
const IN_DOUBT_MS = 2000;

export class Outbox {
  /** @type {Wire.Request[]} */
  #waiting = [];
  /** @type {{command: Wire.Request, at: number}[]} */
  #inDoubt = [];
  #session;

  /** @param {import("../session/base-session.js").BaseSession<unknown>} session */
  constructor(session) {
    this.#session = session;
    session.listen((message) => {
      if (message.type === "welcome") {
        this.#waiting.unshift(...this.#inDoubt.splice(0).map(({ command }) => command));
        this.#flush();
      } else if (message.type === "error") {
        this.#inDoubt = this.#inDoubt.filter(({ command }) => command.once !== message.refused?.once);
      } else if (message.type !== "connection") {
        this.#inDoubt = this.#inDoubt.filter(({ at }) => performance.now() - at < IN_DOUBT_MS);
      }
    });
  }

  /** @param {Wire.Request} command */
  send(command) {
    if (this.#waiting.length >= MOST_WAITING)
      throw new RangeError(`${MOST_WAITING} commands already wait for the server.`);
    this.#waiting.push({ once: drawSecret().slice(0, 24), ...command });
    this.#flush();
  }

  #flush() {
    while (this.#waiting.length > 0 && this.#session.online && this.#session.send(this.#waiting[0])) {
      const [command] = this.#waiting.splice(0, 1);
      // A restart forgets the `once` of chat, which would then be said twice.
      if (command.type === "chat" || command.type === "react") continue;
      this.#inDoubt = [...this.#inDoubt, { command, at: performance.now() }].slice(-REMEMBERED);
    }
  }
}
