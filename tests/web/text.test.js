import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { moveSentences } from "../../web/game/narration.js";
import { loadTexts, percentages, t } from "../../web/text/text.js";

await loadTexts("main");

const WEB = new URL("../../web/", import.meta.url);
const sources = readdirSync(WEB, { recursive: true })
  .filter((path) => path.endsWith(".js") && !path.startsWith("dist") && !/^text.\w+[\\/]/.test(path))
  .map((path) => [path, readFileSync(new URL(path, WEB), "utf8").replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*/gm, "")]);

const FAIR = new URL("../../packages/javascript/src/fair/", import.meta.url);
const verifier = readdirSync(FAIR).map((path) => readFileSync(new URL(path, FAIR), "utf8"));
const server = ["web/index.html", "src/net/texts.rs", "src/net/previews/tags.rs", "src/net/previews/pictures.rs"].map(
  (path) => readFileSync(new URL(`../${path}`, WEB), "utf8").replace(/\{\{|\}\}/g, '"'),
);

test("every text in the catalogue is used, and every fault of the verifier has one", async () => {
  const parts = await Promise.all(readdirSync(new URL("text/en", WEB)).map((file) => import(`${WEB}text/en/${file}`)));
  const code = [...sources.map(([, source]) => source), ...verifier, ...server].join("\n");
  const families = [...code.matchAll(/`(\w+\.\w*)\$\{/g)].map((match) => match[1]);
  const unused = parts
    .flatMap((part) => Object.keys(part.default))
    .filter((key) => !code.includes(`"${key}"`) && !families.some((start) => key.startsWith(start)));
  assert.deepEqual(unused, []);
  for (const [, key] of code.matchAll(/"(fault\.\w+)"/g))
    assert.ok(
      parts.some((part) => key in part.default),
      key,
    );
});

test("a text that loads with one folder is used in no other", async () => {
  for (const file of readdirSync(new URL("text/en", WEB)).filter((name) => name !== "main.js")) {
    const keys = Object.keys((await import(`${WEB}text/en/${file}`)).default);
    const loadsIt = (path) => path.startsWith(file.replace(".js", "")) || path === `embed/${file}`;
    const others = sources.filter(([path]) => !loadsIt(path) || path.endsWith("lazy.js"));
    const misplaced = others.flatMap(([path, source]) =>
      keys.filter((key) => source.includes(`"${key}"`)).map((key) => `${key} in ${path}`),
    );
    assert.deepEqual(misplaced, []);
  }
});

test("no module has words of its own for people, or turns a string into markup", () => {
  assert.ok(sources.length > 40);
  for (const [path, source] of sources) {
    assert.doesNotMatch(source, /["`][A-Z][a-z]+( [a-z]+|[.!…]["`])/, path);
    assert.doesNotMatch(source, /innerHTML|outerHTML|insertAdjacentHTML|DOMParser/, path);
  }
});

test("a value is filled in once, as it is", () => {
  assert.equal(t("chat.said", { name: "{text} $&", text: "hi" }), "{text} $& says: hi");
  assert.deepEqual(
    [1, 1200].map((count) => t("throws", { count })),
    ["1 throw", "1,200 throws"],
  );
});

test("a move is told step by step, and a step from a later version is skipped", () => {
  const steps = [
    { kind: "walked", from: 10, to: 16 },
    { kind: "slid", from: 16, to: 6 },
    { kind: "teleported" },
    { kind: "bumped", seat: 1, from: 6, to: 0 },
  ];
  assert.equal(
    moveSentences({ seat: 0, dice: [2, 4], to: 6, steps }, ["Ana", "Bo"], false)
      .map((sentence) => t(...sentence))
      .join(" "),
    "Ana throws 2+4. Down the snake from 16 to 6! Bo is bumped back to the start.",
  );
});

test("chances that are shown together add up as they do", () => {
  assert.deepEqual(
    percentages([0.505, 0.495])
      .map(Number.parseFloat)
      .reduce((a, b) => a + b),
    100,
  );
  assert.deepEqual(percentages([0.346, 0.337, 0.317]), ["34%", "34%", "32%"]);
  assert.deepEqual(percentages([0.29, 0.57, 0.14, 0]), ["29%", "57%", "14%", "0%"]);
  assert.deepEqual(percentages([0.667, 0]), ["67%", "0%"]);
});
