// Reads the house-rules form, and says what is wrong with it or can have no effect.
import { Fault } from "#client/fair/fault.js";
import {
  demandFit,
  MAX_THROWS_WITH_CHOICES,
  readBoard,
  readRules,
  SPECIAL_CELLS,
  SWITCHES,
} from "#client/fair/rules.js";
import { canFinish } from "#client/fair/travel.js";
import { withAsciiDigits } from "../text/digits.js";
import { listed, t } from "../text/text.js";

/** @typedef {(typeof TYPED)[number]} TypedField */
/** @typedef {(typeof SWITCHES)[number]} Switch */
/** The form as it stands, with numbers as they were typed.
 * @typedef {Record<TypedField, string> & Record<Switch, boolean> & Required<Pick<Wire.Rules, "finish" | "enter" | "choice" | "ask">>} Draft */
/** @typedef {Partial<Record<keyof Draft, string>>} FieldMessages */

const TYPED = /** @type {const} */ ([
  "count",
  "sides",
  "places",
  "start",
  ...SPECIAL_CELLS,
  "faces",
  "weights",
  "max_throws",
]);

/** Leaves out whatever is the default, so that equal rules look equal.
 * @param {Wire.Rules} rules @returns {Wire.Rules} */
export function tidy(rules) {
  const isEmpty = (/** @type {any} */ value) =>
    !value || (typeof value === "object" && Object.keys(value).length === 0);
  /** @type {(object: object, defaults: Record<string, unknown>) => object} */
  const without = (object, defaults) =>
    Object.fromEntries(Object.entries(object).filter(([key, value]) => !isEmpty(value) && value !== defaults[key]));
  const dice = without(rules.dice ?? {}, { count: 1, sides: 6 });
  return without({ ...rules, dice }, { finish: "exact", enter: "any", choice: "none", ask: "never", places: 1 });
}

/** @param {Wire.Rules} rules @returns {Draft} */
export function draftOf(rules) {
  const values = { count: 1, sides: 6, places: 1, start: 0, ...rules, ...rules.dice };
  return /** @type {Draft} */ ({
    finish: rules.finish ?? "exact",
    enter: rules.enter ?? "any",
    choice: rules.choice ?? "none",
    ask: rules.ask ?? "never",
    ...Object.fromEntries(SWITCHES.map((key) => [key, !!rules[key]])),
    ...Object.fromEntries(TYPED.map((key) => [key, [values[key] ?? []].flat().join(", ")])),
  });
}

/** The rules are only good if there are no `errors`.
 * @param {Draft} draft @param {Wire.Board} board @returns {{rules: Wire.Rules, errors: FieldMessages}} */
export function readDraft(draft, board) {
  const { cells, jumps } = readBoard(board);
  /** @type {FieldMessages} */
  const errors = {};
  /** @param {TypedField} field @param {number} least @param {number} most */
  const number = (field, least, most) => {
    const text = withAsciiDigits(draft[field]).trim();
    if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most)
      errors[field] = t("mistake.number", { least, most });
    return Number(text);
  };
  /** @param {TypedField} field @param {number} least @param {number} most */
  const list = (field, least, most) => {
    const words = withAsciiDigits(draft[field])
      .split(/[\s,;]+/)
      .filter(Boolean);
    const word = words.find((one) => !/^\d+$/.test(one));
    const outside = words.find((one) => Number(one) < least || Number(one) > most);
    if (word) errors[field] = t("mistake.list", { word });
    else if (outside) errors[field] = t("mistake.outside", { word: outside, least, most });
    return words.map(Number);
  };

  const [count, sides] = [number("count", 1, 6), number("sides", 1, 100)];
  const [typedFaces, weights] = [list("faces", 0, 100), list("weights", 1, 2 ** 32 - 1)];
  const numbered = weights.length > 0 && !errors.sides ? Array.from({ length: sides }, (_, index) => index + 1) : [];
  const faces = typedFaces.length > 0 ? typedFaces : numbered;
  const [miss_cells, again_cells, safe_cells] = SPECIAL_CELLS.map((key) => [...new Set(list(key, 1, cells - 1))]);
  const start = number("start", 0, cells - 1);
  const mostThrows = draft.choice === "none" ? 1_000_000 : MAX_THROWS_WITH_CHOICES;
  const rules = tidy({
    finish: draft.finish,
    enter: draft.enter,
    choice: draft.choice,
    ask: draft.ask,
    ...Object.fromEntries(SWITCHES.map((key) => [key, draft[key]])),
    dice: faces.length > 0 ? { count, faces, weights } : { count, sides },
    places: number("places", 1, 32),
    max_throws: draft.max_throws.trim() ? number("max_throws", 1, mostThrows) : undefined,
    ...{ start, miss_cells, again_cells, safe_cells },
  });

  const both = miss_cells.find((cell) => again_cells.includes(cell));
  if (draft.choice === "die" && count < 2) errors.count ??= t("mistake.one_die");
  if (draft.choice !== "none" && draft.ask !== "never") errors.choice = t("mistake.ask");
  if (both) errors.again_cells ??= t("mistake.both", { cell: both });
  if ([...jumps].some((ends) => ends.includes(start))) errors.start ??= t("mistake.start", { cell: start });
  if (faces.length > 100) errors.faces ??= t("mistake.faces");
  if (weights.length > 0 && faces.length > 0 && weights.length !== faces.length)
    errors.weights ??= t("mistake.weights", { count: faces.length });
  if (weights.reduce((sum, weight) => sum + weight, 0) >= 2 ** 32) errors.weights ??= t("mistake.heavy");
  return { rules, errors };
}

/** Whether the server would take this board under these rules. It is left to judge rules that this page cannot read.
 * @param {Wire.Board} board @param {Wire.Rules} [chosen] */
export function isPlayable(board, chosen = {}) {
  try {
    const course = readBoard(board);
    const rules = readRules(chosen, course.cells, 2);
    demandFit(course, rules);
    return canFinish(course, rules);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return error.kind === "unsupported";
  }
}

/** What keeps well-formed rules from making a game on this board. It searches the board, so it is for the last step.
 * @param {Wire.Rules} chosen @param {Wire.Board} board @returns {FieldMessages} */
export function misfits(chosen, board) {
  const course = readBoard(board);
  const rules = readRules(chosen, course.cells, 2);
  try {
    demandFit(course, rules);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { chain: t("mistake.cycle") };
  }
  if (canFinish(course, rules)) return {};
  if (canFinish(course, { ...rules, enter: "any" })) return { enter: t("mistake.enter") };
  return { [chosen.dice?.faces ? "faces" : "sides"]: t("mistake.unwinnable") };
}

/** The settings that are allowed and change nothing.
 * @param {Draft} draft @param {Wire.Rules} rules @param {Wire.Board} board @param {number} players @returns {FieldMessages} */
export function ineffective(draft, rules, board, players) {
  const { jumps } = readBoard(board);
  const [{ dice = {}, again_cells = [] }, places] = [rules, rules.places ?? 1];
  const ends = new Set(jumps.values());
  const sixes = dice.faces ? dice.faces.includes(6) : (dice.sides ?? 6) >= 6;
  const doubles = (dice.count ?? 1) > 1;
  const extraThrows = (rules.again_on_six && sixes) || (rules.again_on_doubles && doubles) || again_cells.length > 0;
  const isPassedOver = (/** @type {number} */ cell) =>
    jumps.has(cell) && (rules.chain || !ends.has(cell)) && !(cell === 1 && rules.snakes_to_one);
  /** @type {FieldMessages} */
  const messages = {};
  for (const key of SPECIAL_CELLS) {
    const passed = rules[key]?.filter(isPassedOver) ?? [];
    if (passed.length > 0) messages[key] = t("no_effect.cells", { cells: listed(passed.map(String)) });
  }
  if (rules.again_on_six && !sixes) messages.again_on_six = t("no_effect.six");
  if (rules.again_on_doubles && !doubles) messages.again_on_doubles = t("no_effect.doubles");
  if (rules.triple_penalty && !extraThrows) messages.triple_penalty = t("no_effect.penalty");
  if (rules.chain && ![...ends].some((cell) => jumps.has(cell))) messages.chain = t("no_effect.chain");
  if (rules.snakes_to_one && !board.snakes?.length) messages.snakes_to_one = t("no_effect.snakes");
  if (rules.safe_cells && !rules.bump) messages.safe_cells = t("no_effect.safe");
  if (draft.faces.trim() && Number(draft.sides) !== 6) messages.sides = t("no_effect.sides");
  if (places >= Math.max(2, players)) messages.places = t("no_effect.places", { count: places + 1 });
  return messages;
}
