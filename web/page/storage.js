// What this device remembers. Where storage is blocked or full, values go into the history entry instead,
// which outlives a reload and never shows in the address.

const { pathname } = new URL(
  globalThis.document?.documentElement.dataset.root ?? "/",
  globalThis.location?.href ?? "file:",
);
/** Servers under different path prefixes share one origin's storage. */
const PREFIX = `ladders${pathname}`;

/** @type {Record<string, string>} */
export const unstored = { ...globalThis.history?.state?.unstored };

/** The server says so in a page that any site may frame. Such a page reads and stores nothing. */
export const isEmbed = !!globalThis.document?.querySelector("meta[name=embed]");

/** @template T @param {() => T} use @returns {T | undefined} `undefined` if the browser refuses. */
function ifAllowed(use) {
  if (isEmbed) return undefined;
  try {
    return use();
  } catch {
    return undefined;
  }
}

let saveTimer = 0;

export function saveInHistory() {
  clearTimeout(saveTimer);
  saveTimer = 0;
  ifAllowed(() => history.replaceState({ unstored }, ""));
}

/** @param {string} key @param {unknown} value */
export function saveItem(key, value) {
  const text = JSON.stringify(value);
  const isNew = !(key in unstored);
  const stored = ifAllowed(() => {
    localStorage.setItem(PREFIX + key, text);
    return true;
  });
  if (stored && isNew) return;
  unstored[key] = text;
  // Safari limits how often history may be rewritten, so changes to a known value are gathered.
  if (isNew) saveInHistory();
  else saveTimer ||= setTimeout(saveInHistory, 400);
}

/** For what must outlive a reload that follows at once.
 * @param {string} key @param {unknown} value */
export function saveItemNow(key, value) {
  saveItem(key, value);
  if (saveTimer) saveInHistory();
}

/** @param {string} key @returns {any} */
export function loadItem(key) {
  return ifAllowed(() => JSON.parse(unstored[key] ?? localStorage.getItem(PREFIX + key))) ?? undefined;
}

/** @param {string} start @returns {any[]} The values whose keys begin with `start`. */
export function loadItems(start) {
  const stored = (ifAllowed(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(PREFIX));
  const keys = new Set([...stored.map((key) => key.slice(PREFIX.length)), ...Object.keys(unstored)]);
  return [...keys].filter((key) => key.startsWith(start)).flatMap((key) => loadItem(key) ?? []);
}

/** @param {string} key */
export function removeItem(key) {
  ifAllowed(() => localStorage.removeItem(PREFIX + key));
  if (key in unstored && delete unstored[key]) saveInHistory();
}

/** The same, for the client package.
 * @type {import("#client/storage.js").Storage} */
export const storage = { load: loadItem, loadAll: loadItems, save: saveItem, saveNow: saveItemNow, remove: removeItem };

/** Reads, after writing if there is a `value`, what only this tab remembers.
 * @param {string} key @param {string} [value] */
export function tabItem(key, value) {
  if (value !== undefined) ifAllowed(() => sessionStorage.setItem(PREFIX + key, value));
  return ifAllowed(() => sessionStorage.getItem(PREFIX + key)) ?? undefined;
}
