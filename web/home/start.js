// The ways into a game from the first screen.
import { drawToken } from "../board/token.js";
import { drawSecret } from "../fair/bytes.js";
import { openDialog, openMenu } from "../page/dialog.js";
import { button, h } from "../page/dom.js";
import { choice, form, submitButton } from "../page/fields.js";
import { go } from "../page/navigation.js";
import { ownName } from "../page/preferences.js";
import { roomScreen } from "../room/screen.js";
import { t } from "../text/text.js";

const MOST_LOCAL = 8;

/** A private room starts with no timer: nobody hurries a friend or a small child.
 * @param {Partial<Extract<Wire.Request, {type: "create"}>>} [options] @param {Wire.Request[]} [opening] */
export function createRoom(options = {}, opening = []) {
  const entry = { name: ownName(), token: drawSecret(), shuffle: true, turn_seconds: 0, ...options };
  go("", roomScreen({ ...entry, type: "create" }, opening));
}

export const playBot = () => createRoom({}, [{ type: "add_bot" }, { type: "start" }]);

export const hostOnly = () => createRoom({ seat: false, odds: true });

export const watchBots = () =>
  createRoom({ seat: false, odds: true }, [...Array(4).fill({ type: "add_bot" }), { type: "start" }]);

export function quickMatch() {
  const enter = (/** @type {number} */ players) =>
    go("", roomScreen({ type: "quick_match", players, name: ownName(), token: drawSecret(), shuffle: true }));
  openMenu(
    t("home.quick"),
    [2, 3, 4].map((count) => ({ label: t("home.quick_size", { count }), action: () => enter(count) })),
  );
}

export function playHere() {
  /** @type {HTMLInputElement[]} */
  const inputs = [];
  const rows = h("div", { class: "stack" });
  const addRow = (value = "") => {
    const label = t("home.player", { number: inputs.length + 1 });
    const input = h("input", { maxlength: 24, value, placeholder: label, "aria-label": label });
    rows.append(h("div", { class: "say" }, drawToken(inputs.length, MOST_LOCAL), input));
    more.hidden = inputs.push(input) === MOST_LOCAL;
    input.focus();
  };
  const more = button(t("home.one_more"), () => addRow(), { icon: "plus" });
  addRow(ownName());
  addRow();

  let board = "classic";
  const boards = /** @type {const} */ (["quick", "classic", "long"]);
  const picker = choice(
    t("board.label"),
    boards.map((name) => [name, t(`boards.${name}`)]),
    board,
    (name) => {
      board = name;
    },
  );
  const start = () => {
    const [name, ...others] = inputs.map((input) => input.value.trim() || input.placeholder);
    /** @type {Wire.Request[]} */
    const seats = others.map((other) => ({ type: "add_seat", name: other }));
    createRoom({ name, board }, [...seats, { type: "start" }]);
  };
  openDialog(
    t("home.here"),
    form({ class: "stack" }, start, rows, more, picker, submitButton(t("lobby.start"), "primary big")),
  );
}
