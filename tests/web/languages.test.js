// Every language has every text, with its placeholders and its plural forms.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { withAsciiDigits } from "../../web/text/digits.js";
import { LANGUAGES } from "../../web/text/languages.js";

const ROOT = new URL("../../", import.meta.url);
const TEXT = new URL("web/text/", ROOT);
const PARTS = readdirSync(new URL("en", TEXT)).filter((file) => file !== "admin.js");
const read = async (language, file) => (await import(`${TEXT}${language}/${file}`)).default;
const all = async (language) => Object.assign({}, ...(await Promise.all(PARTS.map((file) => read(language, file)))));
const slots = (text) => [...new Set(text.match(/\{\w*\}/g))].sort();
const english = await all("en");

/** What is wrong with one text of a language, or nothing. */
function faults(language, key, entry) {
  const source = english[key];
  if (typeof entry === "object" && typeof source === "string" && !source.includes("{count}"))
    return [`${key} has no count to choose a form by`];
  const counts = Array.from({ length: 201 }, (_, count) => count);
  const plurals = new Intl.PluralRules(language);
  const forms = typeof entry === "string" ? ["other"] : [...new Set(counts.map((count) => plurals.select(count)))];
  return forms.flatMap((form) => {
    const text = typeof entry === "string" ? entry : entry[form];
    if (!text) return `${key} lacks the form "${form}"`;
    const [given, usual] = [slots(text).join(), slots(source.other ?? source)];
    // A form that stands for one number may spell it out.
    const isOneNumber = counts.filter((count) => plurals.select(count) === form).length === 1;
    const spelled = isOneNumber ? usual.filter((slot) => slot !== "{count}") : usual;
    // English may give a form a placeholder of its own, such as the one person's name.
    const own = slots(source[form] ?? "").some((slot) => !usual.includes(slot)) ? slots(source[form]) : usual;
    return [usual, spelled, own].some((wanted) => wanted.join() === given) ? [] : `${key} has ${given}, not ${usual}`;
  });
}

test("every folder of texts is a language that can be chosen", () => {
  const folders = readdirSync(TEXT).filter((name) => !name.includes("."));
  assert.deepEqual(folders.sort(), Object.keys(LANGUAGES).sort());
});

for (const language of Object.keys(LANGUAGES)) {
  test(`${language} has every text, placeholder and plural form`, async () => {
    for (const file of PARTS)
      assert.deepEqual(Object.keys(await read(language, file)).sort(), Object.keys(await read("en", file)).sort());
    const texts = Object.entries(await all(language));
    assert.deepEqual(
      texts.flatMap(([key, entry]) => faults(language, key, entry)),
      [],
    );
  });

  test(`${language} keeps made-up names apart`, async () => {
    const texts = Object.entries(await all(language));
    for (const kind of ["adjective.", "animal.", "snake."]) {
      const words = texts.filter(([key]) => key.startsWith(kind)).map(([, word]) => word.split(/[/:]/)[0]);
      assert.equal(new Set(words).size, words.length, kind);
    }
  });
}

test("a lost placeholder, a mistyped one and a missing form are found", () => {
  assert.equal(faults("de", "turn.theirs", "Du bist dran").length, 1);
  assert.equal(faults("de", "turn.theirs", "{nmae} ist dran").length, 1);
  assert.equal(faults("fr", "throws", { one: "Un lancer", other: "{count} lancers" }).length, 1);
  assert.equal(faults("ar", "throws", { one: "رمية", other: "{count} رمية" }).length, 4);
});

const rust = (path) => readFileSync(new URL(path, ROOT), "utf8");

test("every refusal, remark and made-up name of the server has a text", () => {
  const { $defs } = JSON.parse(rust("protocol/schema.json"));
  const codes = $defs.Code.oneOf.map((code) => `error.${code.const}`);
  const sources = readdirSync(new URL("src", ROOT), { recursive: true }).filter((path) => path.endsWith(".rs"));
  const explained = sources.flatMap((path) => [...rust(`src/${path}`).matchAll(/explain!\(\s*"(\w+)"/g)]);
  const reasons = explained.map(([, reason]) => `reason.${reason}`);
  const words = Object.entries({ adjective: "ADJECTIVES", animal: "ANIMALS", snake: "SNAKES" }).flatMap(
    ([kind, list]) => {
      const [, items] = rust("src/room/names.rs").match(new RegExp(`const ${list}: .*? = \\[([^\\]]*)`));
      return items.match(/\w+/g).map((word) => `${kind}.${word}`);
    },
  );
  assert.ok(codes.length > 30 && reasons.length > 60 && words.length > 60);
  assert.deepEqual(
    [...codes, ...reasons, ...words].filter((key) => !(key in english)),
    [],
  );
  assert.deepEqual(
    Object.keys(english).filter((key) => key.startsWith("reason.") && !reasons.includes(key)),
    [],
  );
});

test("the server gives each value that a reason's text needs", () => {
  const sources = readdirSync(new URL("src", ROOT), { recursive: true }).filter((path) => path.endsWith(".rs"));
  const call = /explain!\(\s*"(\w+)",\s*"(?:[^"\\]|\\[\s\S])*"((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)/g;
  const calls = sources.flatMap((path) => [...rust(`src/${path}`).matchAll(call)]);
  const lacking = calls.flatMap(([, reason, values]) =>
    slots(english[`reason.${reason}`])
      .filter((slot) => !new RegExp(`,\\s*${slot.slice(1, -1)}\\b`).test(values))
      .map((slot) => `${reason} ${slot}`),
  );
  assert.ok(calls.length > 60);
  assert.deepEqual(lacking, []);
});

test("digits typed on an Arabic, Hindi or Tamil keyboard are read", () => {
  assert.equal(withAsciiDigits("١٢، ४० ௭ 5"), "12, 40 7 5");
});
