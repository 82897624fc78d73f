// A storage in a folder, so that a program that is started again can finish its game.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Keeps one player's tokens, secrets and receipts in `folder`, in files that only this user can read.
 * @param {string} folder @returns {import("../storage.js").Storage} */
export function fileStorage(folder) {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const pathOf = (/** @type {string} */ key) => join(folder, `${encodeURIComponent(key)}.json`);
  const read = (/** @type {string} */ path) => JSON.parse(readFileSync(path, "utf8"));
  /** @param {string} key @param {unknown} value @param {boolean} flush */
  const write = (key, value, flush) => {
    writeFileSync(`${pathOf(key)}.new`, JSON.stringify(value), { mode: 0o600, flush });
    renameSync(`${pathOf(key)}.new`, pathOf(key));
  };
  return {
    load: (key) => (existsSync(pathOf(key)) ? read(pathOf(key)) : undefined),
    loadAll: (start) =>
      readdirSync(folder)
        .filter((name) => name.startsWith(encodeURIComponent(start)) && name.endsWith(".json"))
        .map((name) => read(join(folder, name))),
    save: (key, value) => write(key, value, false),
    saveNow: (key, value) => write(key, value, true),
    remove: (key) => rmSync(pathOf(key), { force: true }),
  };
}
