// The board being edited. It is kept on this device, and every change can be undone.
import { keep, recall } from "../page/storage.js";

/** @typedef {{cells: number, snakes: [number, number][], ladders: [number, number][]}} Board */
/** @typedef {{board: Board, title: string}} Drawing */

const UNDO_KEPT = 200;

/** @returns {Drawing | undefined} */
export const savedDraft = () => recall("draft");

/** Sorts jumps into snakes and ladders, and leaves out those that do not fit the board.
 * @param {number} cells @param {[number, number][]} jumps @returns {Board} */
export function boardOf(cells, jumps) {
  const fitting = jumps.filter(([from, to]) => from < cells && to <= cells).sort(([one], [other]) => one - other);
  return {
    cells,
    snakes: fitting.filter(([from, to]) => to < from),
    ladders: fitting.filter(([from, to]) => to > from),
  };
}

/** @param {Board} board */
export const jumpsOf = ({ snakes, ladders }) => [...ladders, ...snakes];

export class Draft {
  /** @type {Drawing[]} */
  past = [];
  now = savedDraft() ?? { title: "", board: boardOf(100, []) };

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  /** @param {Partial<Drawing>} change */
  set(change) {
    this.past = [...this.past, this.now].slice(-UNDO_KEPT);
    this.#become({ ...this.now, ...change });
  }

  undo() {
    this.#become(this.past.pop() ?? this.now);
  }

  /** Adds a jump, in place of any that leaves `from` or `replacing`. Gives the reason if there can be no such jump.
   * @param {number} from @param {number} to @returns {import("../text/text.js").Key | undefined} */
  connect(from, to, replacing = from) {
    const { board } = this.now;
    if (from === board.cells) return "editor.from_goal";
    if (from === to) return "editor.same_cell";
    const others = jumpsOf(board).filter(([cell]) => cell !== from && cell !== replacing);
    this.set({ board: boardOf(board.cells, [...others, [from, to]]) });
    return undefined;
  }

  /** @param {number} from */
  remove(from) {
    const { board } = this.now;
    this.set({
      board: boardOf(
        board.cells,
        jumpsOf(board).filter(([cell]) => cell !== from),
      ),
    });
  }

  /** @param {Drawing} drawing */
  #become(drawing) {
    this.now = drawing;
    keep("draft", drawing);
    this.changed();
  }
}
