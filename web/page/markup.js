// Text with names and codes in it, marked so that a browser's translation leaves them alone.

import { boardTitle, isolated, language, shownName, t, template } from "../text/text.js";
import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** A name, a code or a link that stands by itself.
 * @param {Child} text */
export const untranslated = (text) => h("bdi", { translate: "no" }, text);

/** A player's name that stands by itself.
 * @param {string} name */
export const playerName = (name) => untranslated(shownName(name));

/** It is isolated in the text too, since announcements take the text alone.
 * @param {string} text */
const inSentence = (text) => h("span", { translate: "no", dir: "auto" }, isolated(text));

/** Like `t`, as an element. String values are marked; a value that should be translated goes in as an element.
 * @param {import("../text/text.js").Key} key @param {Record<string, string | number | Node>} [values] */
export function phrase(key, values = {}) {
  const parts = template(key, values.count).split(/\{(\w+)\}/);
  const filled = (/** @type {string} */ slot) => {
    const value = values[slot];
    if (typeof value === "number") return t("number", { value });
    return typeof value === "string" ? inSentence(slot === "name" ? shownName(value) : value) : value;
  };
  return h(
    "span",
    {},
    parts.map((part, index) => (index % 2 ? filled(part) : part)),
  );
}

/** "Ana, Bo and Cy", or the first few of more than `most`.
 * @param {string[]} names */
export function nameList(names, most = 4) {
  const shown = names.length > most ? names.slice(0, most - 1) : names;
  /** @type {Child[]} */
  const items = shown.map((name) => inSentence(shownName(name)));
  if (shown !== names) items.push(t("others", { count: names.length - shown.length }));
  const parts = new Intl.ListFormat(language).formatToParts(items.map((_, index) => String(index)));
  return h(
    "span",
    {},
    parts.map(({ type, value }) => (type === "element" ? items[Number(value)] : value)),
  );
}

/** Like `boardTitle`, as an element. A title that someone typed is marked.
 * @param {string} [title] */
export function markedTitle(title) {
  const text = boardTitle(title);
  return text === title ? inSentence(text) : h("span", {}, text);
}
