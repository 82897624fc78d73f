// A game, for players and spectators alike.

import { loadChains } from "#client/fair/observed-game.js";
import { hasChoices, hasQuestions } from "#client/fair/rules.js";
import { inGame } from "#client/session/state.js";
import { Animator } from "../board/animator.js";
import { loadChoices } from "../choices/lazy.js";
import { chatPanel } from "../controls/chat.js";
import { seatOffer } from "../controls/join-button.js";
import { seatButton } from "../controls/moderation.js";
import { seatTags } from "../controls/tags.js";
import { loadCounting } from "../counting/lazy.js";
import { seatlessList } from "../lobby/seats.js";
import { button, fill, h, redraw } from "../page/dom.js";
import { phrase } from "../page/markup.js";
import { setTitle } from "../page/navigation.js";
import { preferences } from "../page/preferences.js";
import { play } from "../page/sound.js";
import { announce, toast } from "../page/toast.js";
import { loadQuestionPanel } from "../questions/lazy.js";
import { DeadEnds } from "../rules/dead-ends.js";
import { gameWarning } from "../rules/warning.js";
import { t } from "../text/text.js";
import { MoveLog } from "./move-log.js";
import { headline } from "./narration.js";
import { notifyOfTurns } from "./notification.js";
import { MANY, playerList, revealActive, showStanding } from "./players.js";
import { celebrate, resultCard } from "./result.js";
import { roster } from "./roster.js";
import { turnCard, turnText } from "./turn.js";
import { wakeLock } from "./wake-lock.js";

/** @import { SessionMessage, Session } from "../session/session.js" */
/** @import { Animation, Extension, GameParts } from "../board/animator.js" */
/** @import { Exits } from "./result.js" */

/** Under a timer this short, a move is acted out quickly, since the next throw waits for it. */
const SHORT_TURN_SECONDS = 10;

/** What a player should know about the shuffle before they throw.
 * @param {Session} session */
function fairnessNotices({ observed: { altered, voided, leftOut } }) {
  return [
    altered && h("p", { class: "notice alarm" }, t("fair.altered")),
    voided > 0 && h("p", { class: "notice" }, t("fair.voided", { count: voided })),
    leftOut && h("p", { class: "notice" }, t("fair.left_out")),
  ];
}

function loadFailure() {
  const reload = button(t("retry"), () => location.reload());
  return h("p", { class: "notice", role: "alert" }, t("load.failed"), " ", reload);
}

class GameView {
  #players = playerList();
  #seatless = h("div", { class: "contents" });
  #log = new MoveLog();
  #notices = h("div", { class: "notices", role: "alert" });
  /** The latest few, since the board may not yet show the position that the last is for.
   * @type {{turn: number, win: number[]}[]} */
  #odds = [];
  /** @type {string[]} */
  #names = [];
  /** @type {DeadEnds | undefined} */
  #deadEnds;
  /** How the game ended, until the result has been shown.
   * @type {Wire.Outcome | undefined} */
  #unseenEnd;
  /** Updates the options and their warnings. Present once a game with choices has asked for that code.
   * @type {(() => void) | undefined} */
  #updateChoices;
  /** Questions, and then counting, which sees a move as they have left it. A place is taken once its code is asked for.
   * @type {(Extension | undefined)[]} */
  #extensions = [];
  /** The throw whose dice have fallen ahead of its move. */
  #diceShown = 0;
  #signal;
  #drawn = "";
  #frame = 0;

  /** @param {Session} session @param {AbortSignal} signal @param {Exits} exits */
  constructor(session, signal, exits) {
    this.session = session;
    this.#signal = signal;
    /** The room as of the last move that the board has shown. */
    this.shown = session.state;
    this.animator = new Animator(signal);
    const shown = () => (this.animator.busy ? this.shown : session.state);
    const unwinnable = () => !!this.#deadEnds?.holdEveryone(shown());
    this.turn = turnCard(session, this.animator.dice.element, { shown, unwinnable }, signal);
    this.result = resultCard(session, exits, signal);
    this.keepAwake = wakeLock(signal);
    this.notes = h("div", {}, gameWarning(session, signal), this.#notices);
    const action = h(
      "div",
      { class: "action" },
      this.notes,
      this.turn.element,
      this.result.element,
      seatOffer(session, signal),
    );
    const side = h(
      "div",
      { class: "side" },
      action,
      this.#players,
      this.#seatless,
      chatPanel(session, signal),
      this.#log.element,
    );
    this.element = h("div", { class: "board-layout" }, this.animator.board.element, side);
    this.#setUp();
    this.#update();
    session.listen((message) => this.#onMessage(message), signal);
    const addCounting = () => preferences.counting && this.#extend(1, loadCounting);
    addEventListener("preferences", addCounting, { signal });
    addCounting();
    notifyOfTurns(session, signal);
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.#fitBoard()));
    for (const element of [this.#players, this.notes]) observer.observe(element);
    signal.addEventListener("abort", () => {
      cancelAnimationFrame(this.#frame);
      observer.disconnect();
    });
  }

  /** On an upright screen the board gives way to what stands above and below it. */
  #fitBoard() {
    if (this.animator.board.element.offsetWidth === 0) return;
    const above = this.#players.offsetTop < this.animator.board.element.offsetTop ? this.#players.offsetHeight : 0;
    this.element.style.setProperty("--taken", `${above + this.notes.offsetHeight}px`);
  }

  #setUp() {
    const { state } = this.session;
    this.animator.clear();
    if (this.#unseenEnd && state.game !== this.#unseenEnd.game) toast(headline(this.#unseenEnd, this.#names));
    const { board, rules = {} } = state.header ?? state;
    [this.#odds, this.#unseenEnd] = [[], undefined];
    this.#deadEnds = state.next ? new DeadEnds(board, rules) : undefined;
    this.#openLog(roster(state).names);
    const positions = this.#names.map((_, seat) => state.positions[seat] ?? rules.start ?? 0);
    this.animator.board.setUp(board, rules, positions.length);
    const open = state.thrown ?? state.asked;
    const resting = Array(rules.dice?.count ?? 1).fill(Math.min(5, rules.dice?.sides ?? 6));
    this.animator.showNow(positions, (open ?? state.last_move)?.dice ?? resting);
    this.#diceShown = open?.turn ?? 0;
    if (hasChoices(rules) && !this.#updateChoices) this.#addChoices();
    if (hasQuestions(rules)) this.#extend(0, loadQuestionPanel);
  }

  /** @param {number} place
   * @param {() => Promise<(session: Session, parts: GameParts, signal: AbortSignal) => Extension>} load */
  async #extend(place, load) {
    if (place in this.#extensions) return;
    this.#extensions[place] = undefined;
    const { session, animator, element } = this;
    const create = await load().catch(() => undefined);
    if (this.#signal.aborted) return;
    if (!create) return this.notes.append(loadFailure());
    const shown = () => (animator.busy ? this.shown : session.state);
    this.#extensions[place] = create(session, { element, card: this.turn.element, animator, shown }, this.#signal);
    this.#update();
  }

  async #addChoices() {
    this.#updateChoices = () => {};
    const { session, animator } = this;
    const [[loaded], notices] = [await Promise.all([loadChoices(), session.member && loadChains()]), h("div")];
    if (this.#signal.aborted) return;
    this.notes.append(notices);
    if (!loaded || (session.member && !session.observed.chains)) return fill(notices, loadFailure());
    const parts = {
      board: animator.board,
      shown: () => (animator.busy ? this.shown : session.state),
      standing: (/** @type {number} */ seat) => this.#log.standing(session.state, seat),
      card: this.turn.element,
      buttons: this.turn.options,
      notices,
    };
    this.#updateChoices = loaded.choicePanel(session, parts, this.#signal);
    this.#update();
  }

  /** @param {string[]} names */
  #openLog(names) {
    this.#names = names;
    this.#log.open(this.session.state);
    fill(this.turn.lastMove, this.#log.showUpTo(this.session.state, names).at(-1)?.cloneNode(true) ?? t("turn.first"));
  }

  /** @param {Wire.State} state */
  #showMovesUpTo(state) {
    for (const sentence of this.#log.showUpTo(state, this.#names)) {
      fill(this.turn.lastMove, sentence.cloneNode(true));
      announce(sentence.textContent);
    }
  }

  /** @param {SessionMessage} message */
  #onMessage(message) {
    const { state } = this.session;
    if (message.type === "shuffling" || message.type === "started" || (message.type === "welcome" && message.state))
      this.#setUp();
    if (message.type === "started" && !document.activeElement?.matches("input")) scrollTo(0, 0);
    if (message.type === "odds" && message.game === state.game) this.#odds = [message, ...this.#odds.slice(0, 3)];
    else if (message.type === "finished") this.#unseenEnd = message;
    else if (message.type === "moved") this.#animate(message);
    else if (message.type === "thrown" || message.type === "asked") this.#animateDice(message);
    if (["started", "paused", "resigned"].includes(message.type)) this.#announceTurn();
    if (["thrown", "moved", "odds", "clock"].includes(message.type)) this.#updateSoon();
    else this.#update();
  }

  /** @param {Animation} animation @param {Wire.Numbered} event */
  #act(animation, event) {
    animation.holds = this.#extensions.flatMap((extension) => extension?.prepare(animation, event) ?? []);
    this.animator.animate(animation);
  }

  /** @param {Extract<Wire.Numbered, {type: "thrown" | "asked"}>} event */
  #animateDice(event) {
    const [{ state }, { turn, seat, dice }] = [this.session, event];
    const cell = state.positions[seat];
    const settled = () => {
      this.shown = state;
      this.#updateSoon();
    };
    this.#diceShown = turn;
    const move = { turn, seat, dice, from: cell, to: cell, steps: [] };
    this.#act({ move, positions: state.positions, settled }, event);
  }

  /** @param {Extract<Wire.Numbered, {type: "moved"}>} move */
  #animate(move) {
    const { state } = this.session;
    const { bot, auto } = state.players[move.seat] ?? {};
    this.#log.add(move, !!move.auto && !bot && !auto && typeof move.right !== "boolean");
    const settled = () => {
      this.shown = state;
      this.#showMovesUpTo(state);
      if (!this.animator.busy) this.#announceTurn();
      this.#updateSoon();
    };
    if (!this.animator.busy) fill(this.turn.lastMove);
    this.animator.speed = state.turn_seconds && state.turn_seconds <= SHORT_TURN_SECONDS ? 2 : 1;
    this.#act({ move, positions: state.positions, diceShown: move.turn === this.#diceShown, settled }, move);
  }

  /** Once a frame, however many moves arrive. A hidden tab gets no frames, and one's own turn must not wait. */
  #updateSoon() {
    if (document.hidden || this.session.myTurn) this.#update();
    else this.#frame ||= requestAnimationFrame(() => this.#update());
  }

  #announceTurn() {
    if (!this.session.state.next) return;
    announce(turnText(this.session, this.session.state));
    if (this.session.myTurn) play("turn");
  }

  #update() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const { session, animator } = this;
    const { state, observed } = session;
    const settled = !animator.busy;
    const seating = roster(state);
    if (settled) this.shown = state;
    if (settled && state.outcome && String(seating.names) !== String(this.#names)) this.#openLog(seating.names);
    if (settled) this.#showMovesUpTo(state);
    this.#drawPlayers(seating);
    this.keepAwake(inGame(state) && !state.paused);

    const outcome = settled ? state.outcome : null;
    this.turn.element.hidden = !!outcome;
    this.element.classList.toggle("over", !!outcome);
    this.turn.update();
    this.#updateChoices?.();
    for (const extension of this.#extensions) extension?.update();
    // A notice stays until everyone has had time to throw once; an alarm stays for good.
    const early = !state.outcome && ((state.next?.turn ?? 0) <= 2 * this.#names.length || observed.altered);
    redraw(
      this.#notices,
      [early, observed.altered, observed.voided, observed.leftOut],
      () => early && fairnessNotices(session),
    );
    this.result.update(outcome, this.#names);
    if (!outcome) return;

    setTitle(headline(outcome, this.#names).textContent);
    if (!this.#unseenEnd) return;
    this.#unseenEnd = undefined;
    if (session.member) this.result.hold();
    announce(headline(outcome, this.#names).textContent);
    this.result.element.scrollIntoView({ block: "nearest" });
    if (typeof outcome.winner === "number") celebrate(this.element);
  }

  /** @param {ReturnType<typeof roster>} seating */
  #drawPlayers({ seats, newcomers }) {
    const { session } = this;
    const { state, away, removed } = session;
    const { positions, ranking, next, members, outcome } = this.shown;
    const { layout } = this.animator.board.drawing;
    const watching = next && !members.includes(session.member ?? "");
    const standing = {
      names: this.#names,
      positions,
      ranking,
      resigned: state.resignations.map((one) => one.seat),
      cells: layout.cells,
      active: next?.seat ?? outcome?.winner ?? undefined,
      odds: watching ? this.#odds.find(({ turn }) => turn <= next.turn)?.win : undefined,
    };
    this.animator.board.mark(next?.seat, standing.resigned);
    const inputs = [state.players, state.host, state.muted, state.rematch, state.phase, away, removed];
    redraw(this.#seatless, [state.seatless, inputs], () => seatlessList(session));
    const drawn = JSON.stringify([standing, inputs]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;

    const rows = [...seats, ...newcomers];
    const note = (/** @type {number} */ row) => {
      const player = state.players[rows[row]];
      if (row >= seats.length) return t("tag.next_game");
      if (!player || player.gone) return t(removed.includes(members[row]) ? "tag.removed" : "tag.gone");
      return player.name !== this.#names[row] && phrase("tag.now", { name: player.name });
    };
    showStanding(this.#players, standing, {
      inputs,
      newcomers: newcomers.map((seat) => state.players[seat].name),
      tags: (row) => seatTags(session, rows[row], note(row), rows.length > MANY),
      menu: (row) => seatButton(session, rows[row], state.players[rows[row]]?.name ?? ""),
    });
    requestAnimationFrame(() => revealActive(this.#players));
    if (next && !this.animator.busy) this.animator.board.scrollToPoint(layout.anchor(positions[next.seat]));
  }
}

/** @param {Session} session @param {AbortSignal} signal @param {Exits} exits */
export const gameView = (session, signal, exits) => new GameView(session, signal, exits).element;
