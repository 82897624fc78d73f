// What an invite opens on. Someone who has been in the room goes straight back in.

import { drawToken } from "../board/token.js";
import { ApiError, fetchJson, serverInfo } from "../page/api.js";
import { button, h } from "../page/dom.js";
import { field, form, submitButton } from "../page/fields.js";
import { showMessage, showWaiting } from "../page/message.js";
import { show } from "../page/navigation.js";
import { nameInput, ownName } from "../page/preferences.js";
import { boardTitle, someNames, t } from "../text/text.js";
import { findPass, tokenFor } from "./passes.js";
import { roomScreen } from "./screen.js";
import { inGame } from "./state.js";

/** @import { Screen } from "../page/navigation.js" */

/** @param {string} room */
export const watchScreen = (room) =>
  roomScreen({ type: "watch", room, name: ownName(), token: tokenFor(room), odds: true });

/** @param {string} room @param {boolean} next_game */
export const joinScreen = (room, next_game) =>
  roomScreen({ type: "join", room, name: ownName(), token: tokenFor(room), shuffle: true, next_game });

/** @param {string} room @param {Wire.RoomSummary} summary */
function showInvitation(room, { phase, players, open, title, cells, generated_names, max_seats }) {
  const late = inGame({ phase });
  const hasSeat = open || (late && players.length < max_seats);
  const watch = () => show(watchScreen(room));
  const join = () => show(joinScreen(room, late));
  const tokens = players.slice(0, 8).map((_, seat) => drawToken(seat, players.length));
  showMessage(
    t(late ? "door.late" : hasSeat ? "door.title" : "door.full"),
    h("div", { class: "line-up" }, tokens),
    h(
      "p",
      {},
      players.length > 0 && [h("b", {}, someNames(players)), h("br")],
      t("board.summary", { title: boardTitle(title), count: cells }),
    ),
    form(
      { class: "stack" },
      hasSeat ? join : watch,
      generated_names ? h("p", { class: "hint" }, t("door.generated")) : field(t("name.label"), nameInput()),
      submitButton(t(!hasSeat ? "door.watch" : late ? "door.next_game" : "door.join"), "primary big"),
      hasSeat && button(t("door.watch"), watch, { icon: "eye" }),
    ),
  );
}

/** @param {string} room @param {boolean} watchOnly @returns {Screen} */
export const doorScreen = (room, watchOnly) => async (main, signal) => {
  const pass = findPass(room);
  if (pass?.role === "member" && !watchOnly) {
    return roomScreen({ type: "resume", room, token: pass.token, odds: pass.odds })(main, signal);
  }
  if (watchOnly || pass?.role === "spectator") return watchScreen(room)(main, signal);
  showWaiting(t("connecting"));
  try {
    // The lobby is then drawn whole, and nothing in it moves later.
    const [summary] = await Promise.all([fetchJson(`rooms/${room}`), serverInfo()]);
    if (!signal.aborted) showInvitation(room, summary);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (signal.aborted) return;
    const again = button(t("retry"), () => show(doorScreen(room, watchOnly)), { class: "primary" });
    showMessage(t("door.closed"), h("p", {}, error.message), error.status !== 404 && again);
  }
};
