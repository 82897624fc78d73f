// A room's games, one after another, as a spectator without a name or a token sees them.
import { Session } from "#client/session/session.js";
import { memoryStorage } from "#client/storage.js";
import { headline, narration } from "../game/narration.js";
import { roster } from "../game/roster.js";
import { fill } from "../page/dom.js";
import { phrase } from "../page/markup.js";
import { address } from "../page/navigation.js";
import { isWatchCode } from "../session/member-tokens.js";
import { refusalText, t } from "../text/text.js";
import { EmbedView, showNote } from "./view.js";

/** The close code of a room that has ended. */
const CLOSED = 4002;

/** @param {Wire.State} state @param {string[]} names */
function heading({ phase, paused, next, outcome }, names) {
  if (outcome) return headline(outcome, names);
  if (!next) return t(phase === "shuffling" ? "turn.shuffling" : "embed.waiting");
  return paused ? t("turn.paused") : phrase("turn.theirs", { name: names[next.seat] });
}

/** @param {string} code */
export function showLiveGame(code) {
  if (!isWatchCode(code)) return showNote(t("embed.unavailable"), t("embed.needs_watch_code"));
  showNote(t("connecting"));
  const url = address("ws").replace(/^http/, "ws");
  const session = new Session(url, { type: "watch", room: code }, { storage: memoryStorage() });
  const view = new EmbedView();
  const { animator } = view;
  /** What the board was set up for.
   * @type {unknown[]} */
  let drawn = [];

  /** @param {Wire.State} state The room as far as the board has shown it. */
  const update = (state) => {
    const { names } = roster(state);
    const { board, rules = {} } = state.header ?? state;
    const positions = names.map((_, seat) => state.positions[seat] ?? rules.start ?? 0);
    const setup = [board, rules.start, state.game, names.length];
    if (setup.some((part, index) => part !== drawn[index])) {
      if (drawn.length === 0) view.show(`w/${code}`);
      drawn = setup;
      animator.board.setUp(board, rules, names.length);
    }
    if (!animator.busy) animator.showNow(positions, (state.thrown ?? state.last_move)?.dice ?? []);
    fill(view.lastMove, state.last_move && narration(state.last_move, names, false));
    view.update(session.online ? heading(state, names) : t("reconnecting"), {
      names,
      positions,
      ranking: state.ranking,
      resigned: state.resignations.map((one) => one.seat),
      active: state.next?.seat ?? state.outcome?.winner ?? undefined,
    });
  };

  /** @type {typeof showNote} */
  const stop = (...note) => {
    session.close();
    animator.clear();
    showNote(...note);
  };

  session.listen((message) => {
    const { state } = session;
    if (message.type === "welcome" && "tournament" in message && message.tournament)
      return stop(t("embed.unavailable"), t("embed.tournament"), `w/${code}`);
    if (message.type === "error" && message.id === "enter") return stop(t("embed.unavailable"), refusalText(message));
    if (message.type === "ended") return stop(t(message.code === CLOSED ? "room.closed" : "embed.unavailable"));
    if (!state) return showNote(t(session.blocked ? "connection.blocked" : "still_trying"));
    if (message.type === "welcome" || message.type === "shuffling") animator.clear();
    if (message.type === "moved") {
      const settled = () => update(animator.busy ? state : session.state);
      animator.animate({ move: message, positions: state.positions, settled });
    } else if (!animator.busy && ("seq" in message || message.type === "connection")) update(state);
  });
}
