// Whose turn it is, the time they have left, and the one big button.
import { drawToken } from "../board/token.js";
import { button, h, redraw } from "../page/dom.js";
import { setTitle } from "../page/navigation.js";
import { t } from "../text/text.js";

/** On a shared device the next seat is ready at once, and a double tap must not throw for it. */
const DOUBLE_TAP_MS = 350;
const HURRY_SECONDS = 5;

/** @param {number} seconds */
export function clockText(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (/** @type {number} */ part) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** @param {import("../room/session.js").Session} session @param {Wire.State} state */
export function turnText({ member, seats }, state) {
  if (state.phase === "shuffling") return t("turn.shuffling");
  if (state.paused) return t("turn.paused");
  if (!state.next) return t("turn.over");
  const name = state.header?.players[state.next.seat] ?? "";
  return state.next.member === member && seats.length === 1 ? t("turn.yours") : t("turn.theirs", { name });
}

/** The words wait for the tokens, so that they give nothing away. The button works as soon as a throw is due.
 * @param {import("../room/session.js").Session} session @param {HTMLElement} dice
 * @param {() => Wire.State} shown The room as far as the board has shown it. @param {AbortSignal} signal */
export function turnCard(session, dice, shown, signal) {
  const [heading, story] = [h("h1"), h("p", { class: "story" })];
  const [clock, bar] = [h("span", { class: "clock", role: "timer" }), h("div", { class: "time-bar" })];
  const extra = h("div", { class: "row" });
  let lastThrow = Number.NEGATIVE_INFINITY;
  const roll = () => {
    if (!session.myTurn || performance.now() - lastThrow < DOUBLE_TAP_MS) return;
    lastThrow = performance.now();
    session.roll();
    setTimeout(update, DOUBLE_TAP_MS + 10);
  };
  const throwButton = button(t("turn.throw"), roll, { class: "primary big throw", "aria-keyshortcuts": "Space" });
  throwButton.append(h("kbd", { "aria-hidden": "true" }, t("turn.space")));
  const top = h("div", { class: "turn-top" }, heading, clock);
  const element = h("section", { class: "card turn" }, bar, top, story, dice, throwButton, extra);

  const tick = () => {
    if (element.hidden) return;
    const { deadline, state } = session;
    const thrower = state.players[state.next?.seat ?? -1];
    // A bot's pause is no deadline, and the clock belongs beside its own player's name.
    const runs = session.online && !thrower?.bot && !thrower?.auto && shown().next?.seat === state.next?.seat;
    const left = runs && deadline !== null ? Math.max(0, deadline - performance.now()) / 1000 : undefined;
    const time = left === undefined ? "" : clockText(Math.ceil(left));
    if (clock.textContent !== time) clock.textContent = time;
    bar.style.setProperty("--share", String(Math.min(1, (left ?? 0) / (state.turn_seconds || 1))));
    element.classList.toggle("hurry", left !== undefined && left <= HURRY_SECONDS && session.myTurn);
    const title = session.online ? turnText(session, shown()) : t("reconnecting");
    setTitle([element.classList.contains("mine") && "🎲", title, time].filter(Boolean).join(" "));
  };

  const update = () => {
    if (signal.aborted) return;
    const { state, myTurn, isHost } = session;
    const { next, paused, members } = state;
    const [text, thrower] = [turnText(session, shown()), shown().next];
    redraw(heading, [text, thrower?.seat], () => [
      thrower && drawToken(thrower.seat, members.length),
      h("bdi", {}, text),
    ]);
    const seated = state.phase === "shuffling" ? session.seats.length > 0 : members.includes(session.id);
    const ready = myTurn && session.online && !session.throwing && performance.now() - lastThrow >= DOUBLE_TAP_MS;
    element.classList.toggle("mine", myTurn && shown() === state);
    throwButton.hidden = !seated;
    // Not `disabled`, which would take the keyboard's focus away between turns.
    throwButton.setAttribute("aria-disabled", String(!ready));

    const absent = isHost && next && !paused && session.away.includes(next.member) ? next : undefined;
    const auto = seated && session.seats.some((seat) => state.players[seat].auto);
    const queued = !seated && session.seats.length > 0;
    const name = state.header?.players[absent?.seat ?? 0] ?? "";
    redraw(extra, [absent, isHost && paused, auto, queued], () => [
      absent && button(t("turn.throw_for", { name }), () => session.send({ type: "throw_for", turn: absent.turn })),
      isHost &&
        paused &&
        button(t("menu.resume"), () => session.send({ type: "pause", paused: false }), { icon: "play" }),
      auto && button(t("menu.auto_off"), () => session.send({ type: "auto_throw", on: false })),
      queued && h("p", { class: "hint" }, t("turn.next_game")),
    ]);
    tick();
  };

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const control = /** @type {Element} */ (event.target).closest("input, button, select, textarea, summary, dialog");
    if (event.key !== " " || control || throwButton.hidden || element.hidden) return;
    event.preventDefault();
    if (!event.repeat) roll();
  };
  addEventListener("keydown", onKey, { signal });
  // After a click on a reaction, Space should throw, and not react again.
  const letGo = (/** @type {MouseEvent} */ { detail, target }) =>
    detail > 0 && /** @type {Element} */ (target).closest("button")?.blur();
  addEventListener("click", letGo, { signal, capture: true });
  const ticker = setInterval(tick, 250);
  signal.addEventListener("abort", () => clearInterval(ticker));
  return { element, story, update };
}
