import { direction, fetchTexts, language } from "./language.js";

export { language };

/** @typedef {import("./keys.js").Key} Key */

/** The parts that have been loaded.
 * @type {Awaited<ReturnType<typeof fetchTexts>>} */
const texts = {};

/** Fetches one part of the texts. `t` knows its keys from then on, and so cannot be called while a module is first run.
 * @param {string} part A file's name in `en/`. */
export async function loadTexts(part) {
  Object.assign(texts, await fetchTexts(part));
}

/** With the digits that the board has. */
const locale = `${language}-u-nu-latn`;
const plurals = new Intl.PluralRules(language);
const numbers = new Intl.NumberFormat(locale, { maximumFractionDigits: 1 });

/** The text for `key`, with its placeholders. `count` picks the plural form.
 * @param {Key} key @param {unknown} [count] */
export function template(key, count) {
  const entry = texts[key];
  return typeof entry === "string" ? entry : (entry[plurals.select(Number(count))] ?? entry.other ?? "");
}

/** The text for `key`, with `{name}` filled in from `values`. `values.count` picks the plural form.
 * @param {Key} key @param {Record<string, string | number>} [values] @returns {string} */
export const t = (key, values = {}) =>
  template(key, values.count).replace(/\{(\w+)\}/g, (_, slot) => {
    const value = values[slot];
    return typeof value === "number" ? numbers.format(value) : isolated(slot === "name" ? shownName(value) : value);
  });

/** @param {string} key @returns {key is Key} */
export const isKey = (key) => Object.hasOwn(texts, key);

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** Keeps text that may run the other way from disordering the sentence around it, also where there is no markup.
 * @param {string} text */
export const isolated = (text) => (direction === "rtl" || RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);

/** The server makes names up in English, and a record keeps them so. Each reader sees them in their own language.
 * @param {string} name */
export function shownName(name) {
  const [, first, second, number = ""] = /^(\w+) (\w+)( \d+)?$/.exec(name) ?? [];
  const [snake, adjective, animal] = [`snake.${first}`, `adjective.${first}`, `animal.${second}`];
  if (second === "Bot" && isKey(snake)) return template("name.bot").replace("{snake}", t(snake)) + number;
  if (!isKey(adjective) || !isKey(animal)) return name;
  const [noun, gender = 0] = t(animal).split(":");
  const forms = t(adjective).split("/");
  const agreed = forms[Number(gender)] ?? forms[0];
  return template("name.made_up").replace("{animal}", noun).replace("{adjective}", agreed) + number;
}

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat(language).format(items.map(isolated));

/** The first few of a table's names.
 * @param {string[]} names */
export const someNames = (names) =>
  listed(names.length > 4 ? [...names.slice(0, 3), t("others", { count: names.length - 3 })] : names);

export const percent = new Intl.NumberFormat(locale, { style: "percent" }).format;

/** Chances as whole percentages that add up as they do: those that lose most by rounding down are rounded up.
 * @param {number[]} chances */
export function percentages(chances) {
  const points = chances.map((chance) => Math.floor(chance * 100));
  const lost = chances.map((chance, index) => chance * 100 - points[index]);
  const spare = Math.round(lost.reduce((sum, part) => sum + part, 0));
  for (const index of [...lost.keys()].sort((one, other) => lost[other] - lost[one]).slice(0, spare)) points[index]++;
  return points.map((point) => percent(point / 100));
}

export const when = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" }).format;

/** In the largest unit that says it exactly.
 * @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, length]) => seconds % length === 0) ?? ["second", 1];
  return new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay: "long" }).format(seconds / size);
}

/** A built-in board's name is translated; any other title is its maker's own.
 * @param {string} [title] */
export function boardTitle(title) {
  const key = `boards.${title}`;
  return isKey(key) ? t(key) : title || t("board.untitled");
}

/** What the server said, in the page's language. Its own English tells more than a text that several causes share.
 * @param {{message: string, reason?: string | null, values?: Record<string, unknown> | null}} said
 * @param {Key} [general] For a `reason` that has no text. */
export function serverText({ message, reason, values }, general) {
  // The server calls a rule by its key, which the form never shows.
  const label = (/** @type {string} */ quoted, /** @type {string} */ name) => {
    const rule = `rules.${name}`;
    return isKey(rule) ? t("quoted", { text: t(rule) }) : quoted;
  };
  const labelled = (/** @type {string} */ text) => text.replace(/`(?:dice\.)?(\w+)`/g, label);
  const key = [`reason.${reason}`, general ?? ""].find(isKey);
  if (language === "en" || !key) return general ? labelled(message) : message;
  const shown = Object.entries(values ?? {}).map(([slot, value]) => [
    slot,
    slot === "key" ? labelled(`\`${value}\``) : Array.isArray(value) ? listed(value.map(String)) : value,
  ]);
  return t(key, Object.fromEntries(shown));
}

/** The codes that have many causes. */
const BROAD = /^(invalid_|bad_message|not_found|unreadable)/;

/** @param {Pick<Wire.Refusal, "code" | "message" | "reason" | "values">} refusal */
export function refusalText(refusal) {
  const key = `error.${refusal.code}`;
  if (!isKey(key)) return serverText(refusal, "error.unknown");
  return BROAD.test(refusal.code) ? serverText(refusal, key) : t(key);
}
