// A game with questions, within the game view. The question takes the board's place until its right answer has been read.

import { button, fill, h, redraw } from "../page/dom.js";
import { phrase } from "../page/markup.js";
import { play } from "../page/sound.js";
import { announce } from "../page/toast.js";
import { listed, t } from "../text/text.js";
import { answerText } from "./answer-text.js";
import { Answers } from "./answers.js";
import { drawQuestion, fitType, LETTERS, markOptions, outcomes, seatPicker, stake, walkTo } from "./card.js";
import { openForHost } from "./lazy.js";

/** @import { Extension, GameParts } from "../board/animator.js" */
/** @import { Moved, Question } from "./card.js" */

/** A tap that was meant for what was there before must not count. */
const READING_MS = 400;
/** The right answer stays for `usual` and its own length, but only for `least` once the game has gone on. */
const REVEAL_MS = { least: 1500, usual: 3000, perCharacter: 50, most: 10_000 };
/** It takes no more than this share of the next player's time. */
const SHARE_OF_TURN = 0.3;

class QuestionPanel {
  #body = h("div", { class: "contents" });
  #who = h("div", { class: "contents" });
  #status = h("p", { class: "question-status" });
  #next = button(t("question.continue"), () => this.#hasBeenRead() && this.#reveal?.end());
  #card = h(
    "section",
    { class: "card question", tabindex: -1, "aria-labelledby": "question-text", hidden: true },
    this.#body,
    this.#who,
    h("div", { class: "question-end" }, this.#status, this.#next),
  );
  /** For whoever reads more slowly. */
  #last = h("section", { class: "card last-question", hidden: true });
  #marks = button(t("lobby.marks"), () => openForHost("openMarks", this.session));
  /** The latest that was asked. @type {(Question & {stake: string}) | undefined} */
  #question;
  /** The one on the card, and since when the card has looked as it does. @type {Question | undefined} */
  #drawn;
  #since = 0;
  /** @type {{question: Question & {stake: string}, move: Moved, end: () => void, timer: number} | undefined} */
  #reveal;
  /** The seat that was picked on a shared device. @type {number | undefined} */
  #seat;
  /** The question to whose cell the token has already gone. @type {Question | undefined} */
  #walked;

  /** @param {import("../session/session.js").Session} session @param {GameParts} parts @param {AbortSignal} signal */
  constructor(session, parts, signal) {
    this.session = session;
    this.parts = parts;
    this.answers = new Answers(session, () => this.update(), signal);
    // A snapshot puts the token back where it was before the throw.
    const onSnapshot = () => {
      this.#walked = undefined;
    };
    session.listen((message) => message.type === "welcome" && message.state && onSnapshot(), signal);
    parts.animator.board.element.after(this.#card);
    parts.card.parentElement?.after(this.#marks, this.#last);
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    addEventListener("resize", () => this.#fit(), { signal });
  }

  #noteQuestion() {
    const [{ state }, { picks }] = [this.session, this.answers];
    const { asked, header } = state;
    if (!asked || !header) return;
    if (this.#question?.picks === picks) this.#question.asked = asked;
    else this.#question = { asked, header, picks, stake: stake({ asked, header, picks }, state.positions[asked.seat]) };
  }

  /** @type {Extension["prepare"]} */
  prepare(animation, event) {
    this.#noteQuestion();
    const [question, { move }] = [this.#question, animation];
    if (question?.asked.turn !== move.turn || question.asked.seat !== move.seat) return undefined;
    if (event.type === "moved") {
      if (!event.right_options) return undefined;
      const steps = move.steps?.filter(
        ({ kind }) => this.#walked !== question || !["walked", "bounced"].includes(kind),
      );
      animation.move = { ...move, steps };
      return (signal) => this.#showAnswer(question, event, signal);
    }
    if (event.type === "asked" && question.header.rules.ask === "jumps") {
      const steps = walkTo(question.header, move.from, move.dice);
      animation.move = { ...move, steps };
      animation.positions = animation.positions.map((cell, seat) => (seat === move.seat && steps.at(-1)?.to) || cell);
      this.#walked = question;
    }
    return undefined;
  }

  /** @param {Question & {stake: string}} question @param {Moved} move @param {AbortSignal} signal */
  async #showAnswer(question, move, signal) {
    const { text, options } = question.asked;
    const right = listed(move.right_options?.map((index) => answerText(options[index])) ?? []);
    const answer = h("p", {}, t("question.right_option"), " ", h("b", {}, h("bdi", {}, right)));
    const { last_move, turn_seconds } = this.session.state;
    // A device that has fallen behind catches up first.
    if (!document.hidden && (last_move?.turn ?? 0) <= move.turn + 2) {
      const limit = turn_seconds ? 1000 * turn_seconds * SHARE_OF_TURN : Infinity;
      const ms = Math.min(REVEAL_MS.usual + REVEAL_MS.perCharacter * right.length, REVEAL_MS.most, limit);
      await new Promise((resolve) => {
        const end = () => resolve(undefined);
        this.#reveal = { question, move, end, timer: setTimeout(end, ms) };
        signal.addEventListener("abort", end);
        this.#draw(question);
        this.#drawAnswer(question, move);
        announce(`${this.#status.textContent} ${answer.textContent}`);
      });
      clearTimeout(this.#reveal?.timer);
      this.#reveal = undefined;
    }
    fill(this.#last, h("h2", {}, t("question.last")), h("p", { dir: "auto" }, text), answer);
    this.#last.hidden = false;
    this.update();
  }

  /** @param {Question} question @param {Moved} move */
  #drawAnswer(question, move) {
    this.#since = performance.now();
    for (const option of this.#buttons()) option.ariaDisabled = "true";
    markOptions(this.#buttons(), question, move);
    redraw(this.#status, [move.turn], () => outcomes(question, move));
    redraw(this.#who, [], () => undefined);
    this.#next.style.visibility = "";
    if (this.#card.contains(document.activeElement)) this.#next.focus({ preventScroll: true });
    this.#card.querySelector(".right")?.scrollIntoView({ block: "nearest" });
  }

  #buttons = () => /** @type {HTMLElement[]} */ ([...this.#card.querySelectorAll(".answer")]);
  #hasBeenRead = () => performance.now() >= this.#since + READING_MS;

  /** This device's seats, those of them that may still answer, and the one for which a press counts.
   * @param {Question} question */
  #seats({ asked, picks }) {
    const { state, member } = this.session;
    const own = [...state.members.keys()].filter((seat) => state.members[seat] === member);
    const open = own.filter((seat) => !picks.has(seat) && !asked.answered?.includes(seat));
    const chosen = [this.#seat, asked.seat, ...open].find((seat) => seat !== undefined && open.includes(seat));
    // The thrower's answer closes the question.
    return { own, open, chosen: picks.has(asked.seat) ? undefined : chosen };
  }

  /** @param {number} option */
  #pick(option) {
    if (!this.#drawn || this.#reveal || !this.#hasBeenRead()) return;
    const { chosen } = this.#seats(this.#drawn);
    if (chosen === undefined || this.#drawn.picks !== this.answers.picks) return;
    // A double tap must not answer for the next seat too.
    this.#since = performance.now();
    this.answers.send(chosen, option);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const target = /** @type {Element} */ (event.target);
    if (!this.#drawn || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.repeat && event.key === "Enter" && this.#card.contains(target)) event.preventDefault();
    if (event.repeat || target.closest("input, select, textarea, dialog")) return;
    // A keyboard for another script has the letters in their usual places.
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.match(/^Key(.)$/)?.[1];
    const option = LETTERS.indexOf(letter ?? "?");
    if (option >= 0) this.#buttons()[option]?.click();
    else if (event.key === " " && !target.closest("button")) {
      event.preventDefault();
      this.#next.click();
    }
  }

  #fit() {
    const turn = this.parts.card;
    const below = turn.getBoundingClientRect().left < this.#card.getBoundingClientRect().right - 1;
    const beside = !below || turn.getBoundingClientRect().right <= this.#card.getBoundingClientRect().left;
    if (this.#drawn) fitType(this.#card, innerHeight - (beside ? 0 : turn.offsetHeight + 12) - 8);
  }

  /** @param {(Question & {stake: string}) | undefined} question */
  #draw(question) {
    if (question === this.#drawn) return;
    const { element, card } = this.parts;
    const focused = document.activeElement;
    const followsPlay = focused === document.body || card.contains(focused) || this.#card.contains(focused);
    const byKeyboard = focused?.matches(":focus-visible") && this.#card.contains(focused);
    [this.#drawn, this.#since, this.#seat] = [question, performance.now(), undefined];
    this.#card.hidden = !question;
    element.classList.toggle("asking", !!question);
    if (!question) {
      if (byKeyboard) /** @type {HTMLElement} */ (card.querySelector(".throw")).focus({ preventScroll: true });
      return fill(this.#body);
    }
    fill(
      this.#body,
      drawQuestion(question, question.stake, (option) => this.#pick(option)),
    );
    this.#drawProgress(question);
    this.#fit();
    if (!focused?.matches("input, textarea")) scrollTo(0, 0);
    if (followsPlay) this.#card.focus({ preventScroll: true });
    if (this.#reveal) return;
    const { text, options, answerer } = question.asked;
    const lettered = options.map((option, index) => `${LETTERS[index]}: ${answerText(option)}.`);
    announce([text, ...lettered, this.#status.textContent].join(" "));
    if (answerer !== this.session.member && this.#seats(question).own.length > 0) play("turn");
  }

  /** Whose answer decides, and what this device may still do.
   * @param {Question} question */
  #drawProgress(question) {
    const { asked, header, picks } = question;
    const { own, open, chosen } = this.#seats(question);
    const ready = chosen !== undefined && !this.session.state.paused;
    for (const [index, option] of this.#buttons().entries()) {
      option.ariaDisabled = String(!ready);
      // On a shared device, the next to answer must not see what was picked.
      option.classList.toggle("picked", picks.get(own.length > 1 ? asked.seat : own[0]) === index);
    }
    const choose = (/** @type {number} */ seat) => {
      this.#seat = seat;
      this.update();
    };
    redraw(this.#who, [own, open, chosen], () => own.length > 1 && seatPicker(question, own, open, chosen, choose));
    const ownPart = picks.has(asked.seat) ? "held" : own.length > 1 ? "shared" : "yours";
    const otherPart = own.length === 0 ? "watching" : open.length > 0 ? "theirs" : "answered";
    const part = own.includes(asked.seat) ? ownPart : otherPart;
    const [name, count] = [header.players[asked.seat], asked.answered?.length ?? 0];
    const others = this.answers.others.length;
    redraw(this.#status, [part, name, count, others], () => [
      h("b", {}, phrase(`question.${part}`, { name })),
      " ",
      others > 0 && h("small", {}, t("question.so_far", { count, others })),
    ]);
    // It keeps its place, so that the right answer moves nothing.
    this.#next.style.visibility = "hidden";
  }

  update() {
    this.#noteQuestion();
    const [{ state }, reveal] = [this.session, this.#reveal];
    this.#marks.hidden = !this.session.isHost;
    if (!state.last_move) this.#last.hidden = true;
    if (reveal) {
      if (!state.asked) return;
      clearTimeout(reveal.timer);
      reveal.timer = setTimeout(reveal.end, this.#since + REVEAL_MS.least - performance.now());
      return;
    }
    const isOpen = state.asked && this.parts.shown().asked?.turn === state.asked.turn;
    this.#draw(isOpen ? this.#question : undefined);
    if (this.#drawn) this.#drawProgress(this.#drawn);
  }
}

/** @param {import("../session/session.js").Session} session @param {GameParts} parts @param {AbortSignal} signal
 * @returns {Extension} */
export const questionPanel = (session, parts, signal) => new QuestionPanel(session, parts, signal);
