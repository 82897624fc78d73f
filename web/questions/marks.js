// The marks of a room or a tournament, for its host. They follow the game while the dialog is open.

import { ApiError, fetchText } from "../page/api.js";
import { openDialog, whileOpen } from "../page/dialog.js";
import { button, h, redraw } from "../page/dom.js";
import { toggle } from "../page/fields.js";
import { download } from "../page/files.js";
import { icon } from "../page/icons.js";
import { playerName } from "../page/markup.js";
import { poll } from "../page/poll.js";
import { whenNotPressed } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { findToken } from "../session/member-tokens.js";
import { percent, t } from "../text/text.js";
import { answerText } from "./answer-text.js";

/** @import { Child } from "../page/dom.js" */
/** "Marks" in the specification.
 * @typedef {{answers: number, right: number}} Score */
/** @typedef {Score & {member: string, name: string}} Pupil */
/** @typedef {{question: string, right_answer: string}} Asked */
/** @typedef {{total: number, dropped: number, players: Pupil[], questions: (Score & Asked)[],
 *   answers: (Asked & {name: string, answer: string, right: boolean})[]}} Marks */

const POLL_MS = 2000;
const HARDEST_SHOWN = 10;

/** @param {string} heading @param {[Child, Score][]} rows */
function scoreTable(heading, rows) {
  const column = (/** @type {string} */ text) => h("th", { scope: "col" }, text);
  const row = (/** @type {[Child, Score]} */ [label, { answers, right }]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      h("td", {}, t("marks.score", { right, answers })),
      h("td", {}, percent(right / answers)),
    );
  return h(
    "table",
    { class: "scores" },
    h("thead", {}, h("tr", {}, [heading, t("marks.right"), t("marks.share")].map(column))),
    h("tbody", {}, rows.map(row)),
  );
}

/** @param {Asked} asked */
const rightAnswer = ({ right_answer }) =>
  h("small", {}, t("question.right_option"), " ", h("bdi", {}, answerText(right_answer)));

/** @param {Marks} marks @param {boolean} showsAnswers @param {(pupil: Pupil) => void} choose */
function classMarks({ players, questions, dropped }, showsAnswers, choose) {
  if (players.length === 0) return h("p", { class: "waiting" }, t("marks.none"));
  const hardest = questions.filter(({ answers, right }) => right < answers).slice(0, HARDEST_SHOWN);
  const name = (/** @type {Pupil} */ pupil) =>
    h("button", { type: "button", class: "pupil-name", onclick: () => choose(pupil) }, playerName(pupil.name));
  const text = (/** @type {Asked} */ one) => [h("p", { dir: "auto" }, one.question), showsAnswers && rightAnswer(one)];
  return [
    dropped > 0 && h("p", { class: "notice" }, t("marks.dropped", { count: dropped })),
    h(
      "div",
      { class: "score-tables" },
      scoreTable(
        t("marks.player"),
        players.map((pupil) => [name(pupil), pupil]),
      ),
      hardest.length > 0 &&
        scoreTable(
          t("marks.hardest"),
          hardest.map((one) => [text(one), one]),
        ),
    ),
  ];
}

/** The latest first. A shared device has several names.
 * @param {Marks} marks @param {Pupil} pupil @param {boolean} showsAnswers */
function pupilMarks({ answers }, { name }, showsAnswers) {
  const item = (/** @type {Marks["answers"][number]} */ mark) =>
    h(
      "li",
      { class: mark.right ? "right" : "wrong" },
      icon(mark.right ? "check" : "close"),
      h(
        "div",
        {},
        h("p", { dir: "auto" }, mark.question),
        h("span", { class: "visually-hidden" }, t(mark.right ? "marks.right" : "marks.wrong")),
        showsAnswers && [
          h("p", { dir: "auto" }, h("b", {}, answerText(mark.answer))),
          !mark.right && rightAnswer(mark),
        ],
      ),
    );
  const own = answers.filter((mark) => mark.name === name).reverse();
  return h("ul", { class: "pupil-marks" }, own.map(item));
}

/** @param {{room: string}} session Of a room or a tournament. */
export function openMarks({ room }) {
  const get = (/** @type {string} */ path) =>
    fetchText(`rooms/${room}/${path}`, undefined, { authorization: `Bearer ${findToken(room)?.token}` });
  /** @param {unknown} error */
  const causeOf = (error) => {
    if (error instanceof ApiError) return error.message;
    throw error;
  };
  const [top, body] = [h("div", { class: "contents" }), h("div", { class: "stack" })];
  const failure = h("p", { class: "notice alarm", role: "alert", hidden: true });
  /** @type {{pupil?: Pupil, marks?: Marks}} */
  let view = {};
  // Off at first, since this screen may be on the projector.
  let showsAnswers = false;

  const draw = () => {
    const { pupil, marks } = view;
    const back = button(t("marks.back"), () => show(), { icon: "back", class: "chip" });
    redraw(top, [pupil], () => pupil && h("div", { class: "pupil-top" }, h("h3", {}, playerName(pupil.name)), back));
    redraw(body, [view, showsAnswers], () => {
      if (!marks) return h("div", { class: "spinner" });
      return pupil ? pupilMarks(marks, pupil, showsAnswers) : classMarks(marks, showsAnswers, show);
    });
  };
  const refresh = async () => {
    const asked = view;
    try {
      asked.marks = JSON.parse(await get(asked.pupil ? `answers?member=${asked.pupil.member}` : "answers"));
      failure.hidden = true;
    } catch (error) {
      [failure.textContent, failure.hidden] = [causeOf(error), false];
    }
    await whenNotPressed();
    draw();
  };
  /** @param {Pupil} [pupil] */
  const show = (pupil) => {
    view = { pupil };
    draw();
    refresh();
  };
  const reveal = (/** @type {boolean} */ on) => {
    showsAnswers = on;
    draw();
  };
  // Reading the answer as text took its byte order mark off, which spreadsheets need.
  const toFile = () =>
    get("answers.csv").then(
      (csv) => download("ladders-answers.csv", `\ufeff${csv}`, "text/csv"),
      (error) => toast(causeOf(error)),
    );

  const dialog = openDialog(
    t("lobby.marks"),
    toggle(t("marks.show_answers"), false, reveal, t("marks.show_answers_about")),
    failure,
    top,
    body,
    h("div", { class: "dialog-end" }, button(t("marks.download"), toFile, { icon: "download" })),
  );
  dialog.classList.add("wide");
  show();
  poll(refresh, POLL_MS, whileOpen(dialog));
}
