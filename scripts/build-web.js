// Bundles the page from web/ into web/dist/, which the server embeds. With --check, only says whether that is stale.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "lightningcss";
import { build } from "rolldown";
import { directionOf, LANGUAGES } from "../web/text/languages.js";

const WEB = fileURLToPath(new URL("../web", import.meta.url));
const CLIENT = join(WEB, "../packages/javascript/src");
const DIST = join(WEB, "dist");
const COPIED = ["index.html", "icon.svg", "fonts/nunito-600.woff2", "fonts/nunito-800.woff2"];
const OLDEST_BROWSERS = { safari: 16, firefox: 115, chrome: 109 };

/** A file's name in web/dist/, and its contents.
 * @typedef {[string, string | Uint8Array]} Output */

/** `editor/screen.js` becomes `editor-screen.js`. Names hold no hash, since the server puts a version in the address.
 * @param {import("rolldown").PreRenderedChunk} chunk */
const chunkName = ({ facadeModuleId, name }) =>
  facadeModuleId
    ? relative(facadeModuleId.startsWith(CLIENT) ? CLIENT : WEB, facadeModuleId).replace(/[\\/]/g, "-")
    : `shared-${name}.js`;

/** `main.js`, and a file for each `import()`.
 * @returns {Promise<Output[]>} */
async function scripts() {
  const { output } = await build({
    cwd: WEB,
    input: "main.js",
    write: false,
    preserveEntrySignatures: false,
    transform: { target: Object.entries(OLDEST_BROWSERS).map(([name, version]) => name + version) },
    onLog: (level, log, handle) => handle(level === "warn" ? "error" : level, log),
    output: { dir: DIST, chunkFileNames: chunkName, minify: true, minifyInternalExports: false, sourcemap: true },
  });
  return output.map((file) => [file.fileName, file.type === "chunk" ? file.code : file.source]);
}

/** `style/main.css` becomes `main.css`, and a folder's own `style.css` is named after the folder.
 * @returns {Output[]} */
function styles() {
  const targets = Object.fromEntries(Object.entries(OLDEST_BROWSERS).map(([name, version]) => [name, version << 16]));
  const own = readdirSync(WEB).map((folder) => [`${folder}.css`, join(WEB, folder, "style.css")]);
  const sheets = [["main.css", join(WEB, "style/main.css")], ...own].filter(([, path]) => existsSync(path));
  return sheets.map(([name, filename]) => {
    // No source map: its files would come in whichever order the bundler's threads read them.
    const { code, warnings } = bundle({ filename, minify: true, targets });
    if (warnings.length > 0) throw new Error(`${warnings[0].loc.filename}: ${warnings[0].message}`);
    return [name, code];
  });
}

/** @param {string} language @param {string} file @returns {Promise<Record<string, unknown>>} */
const readTexts = async (language, file) => (await import(`../web/text/${language}/${file}`)).default;

/** `text/hi/editor.js` becomes `text-hi-editor.js`.
 * @returns {Promise<Output[]>} */
function texts() {
  const outputs = Object.keys(LANGUAGES).flatMap((language) =>
    readdirSync(join(WEB, "text", language))
      .filter((file) => file !== "server.js")
      .map(async (file) => {
        const part = JSON.stringify(await readTexts(language, file));
        return /** @type {Output} */ ([`text-${language}-${file}`, `export default ${part};\n`]);
      }),
  );
  return Promise.all(outputs);
}

/** What `src/net/texts.rs` reads.
 * @returns {Promise<Output>} */
async function serverTexts() {
  const languages = Object.keys(LANGUAGES).map(async (lang) => {
    const main = await readTexts(lang, "main.js");
    const shared = Object.fromEntries(["app.name", "home.title", "retry"].map((key) => [key, main[key]]));
    return [lang, { lang, dir: directionOf(lang), ...shared, ...(await readTexts(lang, "server.js")) }];
  });
  return ["server-texts.json", `${JSON.stringify(Object.fromEntries(await Promise.all(languages)))}\n`];
}

const copies = COPIED.map((path) => /** @type {Output} */ ([basename(path), readFileSync(join(WEB, path))]));
const app = readdirSync(join(WEB, "app")).map(
  (name) => /** @type {Output} */ ([`app-${name}`, readFileSync(join(WEB, "app", name))]),
);
const wanted = new Map([...(await scripts()), ...app, ...styles(), ...(await texts()), await serverTexts(), ...copies]);
const present = existsSync(DIST) ? readdirSync(DIST) : [];
const surplus = present.filter((name) => !wanted.has(name));
const changed = [...wanted].filter(
  ([name, contents]) => !present.includes(name) || !readFileSync(join(DIST, name)).equals(Buffer.from(contents)),
);

if (process.argv.includes("--check")) {
  const stale = [...surplus, ...changed.map(([name]) => name)];
  if (stale.length > 0) {
    console.error(`web/dist is stale (${stale.join(", ")}). Run "npm run build", and commit the result.`);
    process.exitCode = 1;
  }
} else {
  // A file that is left alone keeps its date, so that cargo has nothing to compile.
  mkdirSync(DIST, { recursive: true });
  for (const name of surplus) rmSync(join(DIST, name));
  for (const [name, contents] of changed) writeFileSync(join(DIST, name), contents);
}
