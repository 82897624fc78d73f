// Follows a room on behalf of this device: takes part in its shuffles, and notes what the server showed.
import { hashOf } from "./json.js";
import { allReceipts, amendReceipt, findReceipt, keepReceipt } from "./receipts.js";
import { commit, forgetPledges, reveal } from "./shuffle.js";
import { recorded } from "./verify.js";

/** Storage is small, and each move rewrites the list. */
const MOVES_KEPT = 3000;

export class Witness {
  /** The receipt of the game that is on, or has just ended. */
  receipt = "";
  /** The server sealed or started a game other than the one that it had shown. */
  altered = false;
  /** This device plays, but added nothing to the shuffle. */
  leftOut = false;
  /** How many starts before this game came to nothing. */
  voided = 0;

  /** @param {(command: Wire.Request) => void} send */
  constructor(send) {
    this.send = send;
  }

  /** Call with the state after each event, and after each `welcome` with no event.
   * @param {string} room @param {string | null} member @param {Wire.State} state @param {Wire.Numbered} [event] */
  observe(room, member, state, event) {
    const { phase, header } = state;
    if (event?.type === "moved") this.#note(event);
    else if (event && !["shuffling", "sealed", "started", "finished"].includes(event.type)) return;
    else if (phase === "shuffling") {
      if (event && findReceipt(this.receipt)?.stage === "started") amendReceipt(this.receipt, { dropped: true });
      [this.receipt, this.leftOut, this.voided] = ["", false, state.attempt - 1];
      if (state.attempt === 1 && !header) this.altered = false;
      if (state.players.some((player) => player.member === member)) this.#shuffle(room, state);
    } else if (header) {
      this.#follow(room, member !== null && state.members.includes(member), state, header);
    }
  }

  /** @param {string} room @param {Wire.State} state */
  #shuffle(room, state) {
    const answer = state.header ? reveal(room, state.header) : commit(room, state);
    if (answer === "altered") this.altered = true;
    else if (answer !== "left_out") this.send(answer);
  }

  /** @param {string} room @param {boolean} seated @param {Wire.State} state @param {Wire.Header} header */
  #follow(room, seated, { outcome }, header) {
    // Someone who arrives after the end saw nothing, and has nothing to vouch for.
    this.receipt = outcome ? hashOf(header) : keepReceipt(header, room, seated);
    const kept = findReceipt(this.receipt);
    if (outcome)
      amendReceipt(this.receipt, { stage: "finished", outcome: kept?.outcome ?? outcome, winner: outcome.winner });
    else amendReceipt(this.receipt, { stage: "started" });
    if (seated) forgetPledges(room);

    // Counted from this device's own receipts, whatever `attempt` says.
    const lost = allReceipts().filter(
      (one) =>
        one.room === room &&
        one.commitment &&
        (one.stage === "sealed" || one.dropped) &&
        one.receipt !== this.receipt &&
        (one.reportedIn ?? header.game) === header.game,
    );
    for (const one of lost) amendReceipt(one.receipt, { reportedIn: header.game });
    this.voided = Math.max(lost.length, header.attempt - 1);
    this.altered ||= lost.some((one) => one.game === header.game && one.attempt === header.attempt);
    this.leftOut = seated && !kept?.commitment;
  }

  /** @param {Wire.RecordedMove} move */
  #note(move) {
    const moves = findReceipt(this.receipt)?.moves ?? [];
    const note = JSON.stringify(recorded(move));
    // Another tab may have noted it. A different move for the same turn is kept as well: one of them is false.
    const known = moves.some((one) => one.turn === move.turn && JSON.stringify(one) === note);
    if (!known && moves.length < MOVES_KEPT) amendReceipt(this.receipt, { moves: [...moves, recorded(move)] });
  }
}
