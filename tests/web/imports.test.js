import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { test } from "node:test";

const WEB = new URL("../../web/", import.meta.url);
/** Each folder may use only those before it. `.` holds `main.js`. */
const FOLDERS =
  "text page session board rules verdict moderation controls embed-snippet choices questions counting lobby game replay tournament room home editor admin embed app .".split(
    " ",
  );

const CLIENT = "../packages/javascript/src/";

const modulesIn = (folder) =>
  readdirSync(new URL(folder, WEB), { recursive: true })
    .map((path) => folder + path.replaceAll(sep, "/"))
    .filter((path) => path.endsWith(".js") && !path.startsWith("dist"));
const paths = modulesIn("");

/** The modules that `path` names where `pattern` matches. */
const namedIn = (path, pattern) =>
  [...readFileSync(new URL(path, WEB), "utf8").matchAll(pattern)].map(([, to]) => posix.join(posix.dirname(path), to));

test("a folder uses only the folders below it, in types and in import() too", () => {
  const rank = (path) => FOLDERS.indexOf(path.includes("/") ? path.split("/")[0] : ".");
  for (const path of paths) {
    assert.notEqual(rank(path), -1, `${path} is in a folder that has no place in FOLDERS`);
    for (const used of namedIn(path, /"(\.[^"]*\.js)"/g)) assert.ok(rank(used) <= rank(path), `${path} uses ${used}`);
  }
});

test("no module imports itself, by any detour", () => {
  const cleared = new Set();
  const visit = (path, trail) => {
    assert.ok(!trail.includes(path), [...trail, path].join(" → "));
    if (cleared.has(path)) return;
    for (const used of namedIn(path, /from "(\.[^"]*)";/g)) visit(used, [...trail, path]);
    cleared.add(path);
  };
  for (const path of [...paths, ...modulesIn(CLIENT)]) visit(path, []);
  assert.ok(cleared.size > 80);
});
