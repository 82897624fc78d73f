/** Keeps one player's tokens, secrets and receipts in a browser's `localStorage` or `sessionStorage`.
 * @param {{getItem(key: string): string | null, setItem(key: string, text: string): void, removeItem(key: string): void}} items
 * @returns {import("../storage.js").Storage} */
export function webStorage(items, prefix = "ladders-client/") {
  const read = (/** @type {string} */ key) => JSON.parse(items.getItem(key) ?? "null") ?? undefined;
  /** @param {string} key @param {unknown} value */
  const save = (key, value) => items.setItem(prefix + key, JSON.stringify(value));
  return {
    load: (key) => read(prefix + key),
    loadAll: (start) =>
      Object.keys(items)
        .filter((key) => key.startsWith(prefix + start))
        .map(read),
    save,
    saveNow: save,
    remove: (key) => items.removeItem(prefix + key),
  };
}
