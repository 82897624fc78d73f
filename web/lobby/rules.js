// House rules: in plain words, and as a form.
import { same } from "../fair/json.js";
import { SPECIAL_CELLS, SWITCHES } from "../fair/table.js";
import { openDialog, whileOpen } from "../page/dialog.js";
import { button, h, redraw } from "../page/dom.js";
import { choice, field, numberField, toggle } from "../page/fields.js";
import { listed, t } from "../text/text.js";

/** @satisfies {Record<string, Wire.Rules>} */
const PRESETS = {
  classic: {},
  gentle: { finish: "reach" },
  lively: { finish: "bounce", again_on_six: true, triple_penalty: true },
  fierce: { dice: { count: 2 }, finish: "bounce", again_on_doubles: true, bump: true, chain: true },
};
const PRESET_NAMES = /** @type {(keyof typeof PRESETS)[]} */ (Object.keys(PRESETS));

/** Leaves out whatever is the default, so that equal rules look equal.
 * @param {Wire.Rules} rules @returns {Wire.Rules} */
function tidy(rules) {
  const isEmpty = (/** @type {any} */ value) =>
    !value || (typeof value === "object" && Object.keys(value).length === 0);
  /** @type {(object: object, defaults: Record<string, unknown>) => object} */
  const without = (object, defaults) =>
    Object.fromEntries(Object.entries(object).filter(([key, value]) => !isEmpty(value) && value !== defaults[key]));
  const dice = without(rules.dice ?? {}, { count: 1, sides: 6 });
  return without({ ...rules, dice }, { finish: "exact", enter: "any", places: 1 });
}

/** @param {Wire.Rules} rules */
export function rulesInWords(rules = {}) {
  const { dice, finish = "exact", enter = "any", start, places, max_throws } = rules;
  const count = dice?.count ?? 1;
  const sentences = [
    dice?.faces
      ? t("rule.faces", { count, faces: dice.faces.join(", ") })
      : t("rule.dice", { count, sides: dice?.sides ?? 6 }),
    dice?.weights && t("rule.weights", { weights: dice.weights.join(" : ") }),
    !!start && t("rule.start", { start }),
    enter !== "any" && t(`rule.enter_${enter}`),
    t(`rule.finish_${finish}`),
    ...SWITCHES.map((key) => rules[key] && t(`rule.${key}`)),
    ...SPECIAL_CELLS.map((key) => !!rules[key]?.length && t(`rule.${key}`, { cells: listed(rules[key].map(String)) })),
    !!places && places > 1 && t("rule.places", { count: places }),
    !!max_throws && t("rule.max_throws", { count: max_throws }),
  ];
  return h(
    "ul",
    { class: "sentences" },
    sentences.map((sentence) => sentence && h("li", {}, sentence)),
  );
}

/** @param {string} label @param {number[] | null | undefined} numbers @param {(numbers: number[]) => void} change */
function listField(label, numbers, change) {
  const onchange = () => input.reportValidity() && change((input.value.match(/\d+/g) ?? []).map(Number));
  const input = h("input", { value: numbers?.join(", "), pattern: "[\\d,; ]*", title: t("rules.numbers"), onchange });
  return field(label, input);
}

/** @param {Wire.Rules} rules @param {(change: Wire.Rules) => void} set */
function everyRule(rules, set) {
  const { dice = {}, finish = "exact", enter = "any" } = rules;
  const setDice = (/** @type {Wire.Rules["dice"]} */ change) => set({ dice: { ...rules.dice, ...change } });
  const finishes = /** @type {const} */ (["exact", "bounce", "reach"]);
  const entries = /** @type {const} */ (["any", "six", "one_or_six"]);
  return [
    choice(
      t("rules.finish"),
      finishes.map((one) => [one, t(`rules.finish_${one}`)]),
      finish,
      (one) => set({ finish: one }),
    ),
    choice(
      t("rules.enter"),
      entries.map((one) => [one, t(`rules.enter_${one}`)]),
      enter,
      (one) => set({ enter: one }),
    ),
    SWITCHES.map((key) => toggle(t(`rule.${key}`), !!rules[key], (on) => set({ [key]: on }))),
    h(
      "div",
      { class: "fields" },
      numberField(t("rules.count"), dice.count ?? 1, { min: 1, max: 6 }, (count) => setDice({ count })),
      numberField(t("rules.sides"), dice.sides ?? 6, { min: 1, max: 100 }, (sides) => setDice({ sides })),
      numberField(t("rules.places"), rules.places ?? 1, { min: 1, max: 32 }, (places) => set({ places })),
      numberField(t("rules.start"), rules.start ?? 0, { min: 0 }, (start) => set({ start })),
    ),
    h(
      "details",
      {},
      h("summary", {}, t("rules.rare")),
      h("p", { class: "hint" }, t("rules.numbers")),
      h(
        "div",
        { class: "fields" },
        SPECIAL_CELLS.map((key) => listField(t(`rules.${key}`), rules[key], (cells) => set({ [key]: cells }))),
        listField(t("rules.faces"), dice.faces, (faces) => setDice({ faces })),
        listField(t("rules.weights"), dice.weights, (weights) => setDice({ weights })),
        numberField(
          t("rules.max_throws"),
          rules.max_throws ?? undefined,
          { min: 1, max: 1e6, required: false },
          (most) => set({ max_throws: most }),
        ),
      ),
    ),
  ];
}

/** Changes are gathered and sent together, since rules that fit at the end need not fit on the way.
 * @param {import("../room/session.js").Session} session */
export function openRules(session) {
  const rules = structuredClone(session.state.rules ?? {});
  const [presets, fields] = [h("div", { class: "presets" }), h("div", { class: "stack" })];
  let resets = 0;
  /** @param {Wire.Rules} change */
  const set = (change) => {
    Object.assign(rules, change);
    redraw(fields, resets, () => everyRule(rules, set));
    redraw(presets, PRESET_NAMES.map(isChosen), () => PRESET_NAMES.map(presetButton));
  };
  const isChosen = (/** @type {keyof typeof PRESETS} */ name) => same(tidy(rules), PRESETS[name]);
  const presetButton = (/** @type {keyof typeof PRESETS} */ name) => {
    const onclick = () => {
      for (const key of Object.keys(rules)) Reflect.deleteProperty(rules, key);
      resets++;
      set(PRESETS[name]);
    };
    const attributes = { class: "option", "aria-pressed": `${isChosen(name)}`, onclick };
    return h("button", attributes, h("b", {}, t(`preset.${name}`)), t(`preset.${name}_about`));
  };
  const save = () => {
    const chosen = tidy(rules);
    if (chosen.dice?.faces) delete chosen.dice.sides;
    if (same(chosen, tidy(session.state.rules ?? {}))) dialog.close();
    else session.send({ type: "configure", rules: chosen });
  };
  set({});
  const done = h("div", { class: "dialog-end" }, button(t("rules.save"), save, { class: "primary" }));
  const dialog = openDialog(t("rules.title"), presets, fields, done);
  // A refusal leaves the dialog open, with all that was typed.
  session.listen((news) => news.type === "settings" && dialog.close(), whileOpen(dialog));
}
