// One question of a set: as it was understood, or open for correcting.

import { button, fill, h, iconButton } from "../page/dom.js";
import { field } from "../page/fields.js";
import { icon } from "../page/icons.js";
import { isKey, t } from "../text/text.js";
import { answerText } from "./answer-text.js";
import { MAX_ANSWERS, problemOf } from "./set.js";

/** @import { Remark, Row } from "./set.js" */

/** A cause from a later server is said in that server's words.
 * @param {Remark} remark */
export function remarkText({ code, values, message = code, row, sheet }) {
  const key = code === "unsupported_kind" ? `remark.kind_${values?.kind}` : `remark.${code}`;
  const cause = isKey(key) ? t(key, values) : message;
  if (!row || values?.row) return cause;
  return sheet ? t("set.at_sheet", { sheet, row: String(row), cause }) : t("set.at_row", { row: String(row), cause });
}

/** @param {Row} row */
function understood({ text, answers }) {
  const given = answers.filter((one) => one.text.trim());
  const answer = (/** @type {Row["answers"][number]} */ { text, right }) =>
    h(
      "li",
      { class: right && "right" },
      right && [icon("check"), h("span", { class: "visually-hidden" }, t("question.right_option"))],
      h("bdi", {}, answerText(text)),
    );
  return h(
    "div",
    { class: "understood" },
    h("p", { dir: "auto" }, text),
    h("ul", { class: "set-answers" }, given.map(answer)),
    given.length > 0 && given.every((one) => one.right) && h("small", {}, t("set.flash_card")),
  );
}

/** @typedef {{changed: () => void, remove: () => void}} RowActions */

/** What is typed goes straight into `row`, so nothing is lost however the form is left.
 * @param {Row} row @param {RowActions & {done: () => void}} actions */
function rowForm(row, { changed, remove, done }) {
  /** An `input` would drop line breaks. @param {{text: string}} part @param {string} [label] */
  const box = (part, label) => {
    const oninput = () => {
      part.text = area.value;
      changed();
    };
    const area = h("textarea", { rows: 1, dir: "auto", "aria-label": label, oninput });
    area.value = part.text;
    return area;
  };
  /** @param {Row["answers"][number]} answer @param {number} index */
  const answerLine = (answer, index) => {
    const onchange = () => {
      answer.right = tick.checked;
      changed();
    };
    const label = t("set.is_right", { number: index + 1 });
    const tick = h("input", { type: "checkbox", checked: answer.right, "aria-label": label, onchange });
    return h("div", { class: "input-row" }, tick, box(answer, t("set.answer", { number: index + 1 })));
  };
  const lines = h("div", { class: "answer-lines" }, row.answers.map(answerLine));
  const addAnswer = () => {
    const answer = { text: "", right: row.answers.length === 0 };
    const line = answerLine(answer, row.answers.push(answer) - 1);
    lines.append(line);
    line.querySelector("textarea")?.focus();
    add.hidden = row.answers.length >= MAX_ANSWERS;
  };
  const add = button(t("set.add_answer"), addAnswer, { icon: "plus", hidden: row.answers.length >= MAX_ANSWERS });
  return h(
    "div",
    { class: "stack" },
    field(t("set.question"), box(row)),
    h("small", {}, t("set.tick")),
    lines,
    h(
      "div",
      { class: "row" },
      add,
      button(t("set.delete_question"), remove, { class: "risky" }),
      button(t("set.done"), done),
    ),
  );
}

/** @param {Row} row @param {number} number Its place in the set. @param {RowActions} actions */
export function rowItem(row, number, { changed, remove }) {
  const [cause, body] = [h("p", { class: "notice alarm", role: "status" }), h("div", { class: "set-row" })];
  const written = row.problem?.cells?.join(" | ").replace(/( \| )+$/, "");
  const source = written && h("code", { dir: "auto" }, written);
  const showCause = () => {
    const problem = problemOf(row);
    cause.hidden = !problem;
    cause.textContent = problem ? remarkText(problem) : "";
    return problem;
  };
  const accept = () => {
    row.problem = undefined;
    changed();
    return showCause();
  };
  const done = () => {
    if (accept()) return;
    draw(false);
    body.querySelector("button")?.focus();
  };
  const edit = () => {
    draw(true);
    body.querySelector("textarea")?.focus();
  };
  /** @param {boolean} editing */
  const draw = (editing) =>
    editing
      ? fill(body, rowForm(row, { changed: accept, remove, done }))
      : fill(body, h("small", {}, number), understood(row), iconButton("pencil", t("set.edit", { number }), edit));
  draw(!!showCause());
  return h("li", {}, cause, source, body);
}
