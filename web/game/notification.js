// Tells a player whose tab is hidden that it is their turn, if they have asked for that.
import { notifies } from "../page/preferences.js";
import { turnText } from "./turn.js";

/** @param {import("../session/session.js").Session} session @param {AbortSignal} signal */
export function notifyOfTurns(session, signal) {
  let due = "";
  let shown = false;
  const show = async (text = "") => {
    if (!text && !shown) return;
    shown = !!text;
    (await import("../page/notifications.js")).notify(session.watchCode, text);
  };
  const update = () => {
    const { game, next, players } = session.state;
    const turn = next && session.myTurn && !players[next.seat].auto ? `${game} ${next.turn}` : "";
    if (turn === due) return;
    due = turn;
    show(turn && document.hidden && notifies() ? turnText(session, session.state) : "");
  };
  session.listen(update, signal);
  update();
  for (const event of ["visibilitychange", "pagehide"]) addEventListener(event, () => show(), { signal });
  signal.addEventListener("abort", () => show());
}
