// A game on the classic board, told in events of the same shape as the real server's.

const LAST = 100;
/** As long as a real member's id. */
const MEMBER = "0123456789";
// biome-ignore format: a table
const JUMPS = new Map([
  [16, 6], [47, 26], [49, 11], [56, 53], [62, 19], [64, 60], [87, 24], [93, 73], [95, 75], [98, 78],
  [1, 38], [4, 14], [9, 31], [21, 42], [28, 84], [36, 44], [51, 67], [71, 91], [80, 100],
]);

export class Table {
  /** @type {number[]} */
  #positions = [];
  /** @type {{turn: number, seat: number, member: string} | null} */
  #next = null;
  #seq = 0;
  #room;
  #broadcast;

  /**
   * @param {string} room
   * @param {(json: string) => void} broadcast
   */
  constructor(room, broadcast) {
    this.#room = room;
    this.#broadcast = broadcast;
  }

  /**
   * @param {boolean} isPlayer
   * @returns {{seat: number | undefined, welcome: string}}
   */
  admit(isPlayer) {
    const seats = isPlayer ? [this.#positions.push(0) - 1] : [];
    const welcome = { type: "welcome", room: this.#room, log: this.#room, seq: this.#seq, seats };
    return { seat: seats[0], welcome: JSON.stringify(welcome) };
  }

  /**
   * @param {number | undefined} seat
   * @param {{type: string, turn?: number}} command
   * @returns {void}
   */
  obey(seat, command) {
    const next = this.#next;
    if (command.type === "roll" && next && next.seat === seat && next.turn === command.turn) {
      this.#roll(next.seat, next.turn);
    } else if (command.type === "start" && seat === 0 && !next) {
      this.#positions.fill(0);
      this.#next = { turn: 1, seat: 0, member: MEMBER };
      this.#broadcast(JSON.stringify({ type: "started", next: this.#next, seq: ++this.#seq }));
    }
  }

  /**
   * @param {number} seat
   * @param {number} turn
   * @returns {void}
   */
  #roll(seat, turn) {
    const die = 1 + Math.floor(Math.random() * 6);
    const from = this.#positions[seat];
    const landing = from + die;
    const to = landing > LAST ? from : (JUMPS.get(landing) ?? landing);
    const steps = [landing > LAST ? { kind: "stayed", reason: "overshoot" } : { kind: "walked", from, to: landing }];
    if (JUMPS.has(landing)) steps.push({ kind: to < landing ? "slid" : "climbed", from: landing, to });
    this.#positions[seat] = to;
    const next = to === LAST ? null : { turn: turn + 1, seat: (seat + 1) % this.#positions.length, member: MEMBER };
    this.#next = next;
    this.#broadcast(
      JSON.stringify({ type: "moved", turn, seat, dice: [die], from, to, steps, next, seq: ++this.#seq }),
    );
    if (!next) this.#broadcast(JSON.stringify({ type: "finished", ending: "won", ranking: [seat], seq: ++this.#seq }));
  }
}
