import { LaddersError, refusedError } from "./error.js";

const ANSWER_MS = 30_000;

/** Asks again while the server is busy, and for `offlineSeconds` while it is away.
 * @param {string} url @param {number} offlineSeconds @returns {Promise<string>} */
export async function fetchText(url, offlineSeconds) {
  const began = performance.now();
  for (;;) {
    const { status, text, wait } = await fetch(url, { signal: AbortSignal.timeout(ANSWER_MS) })
      .then(async (answer) => ({
        status: answer.status,
        text: await answer.text(),
        wait: answer.headers.get("retry-after"),
      }))
      .catch((error) => ({ status: 0, text: String(error.cause?.message || error.message), wait: null }));
    if (status === 200) return text;
    const mayPass = status === 0 || status === 429 || status >= 500;
    const waitMs = 1000 * (Number(wait) || 1);
    const patience = Math.max(1000 * offlineSeconds, wait ? ANSWER_MS : 0);
    if (!mayPass || performance.now() + waitMs - began > patience) throw errorFor(url, status, text);
    await new Promise((resolve) => setTimeout(resolve, waitMs));
  }
}

/** @param {string} url @param {number} status @param {string} text */
function errorFor(url, status, text) {
  if (text.startsWith('{"code"')) return refusedError(JSON.parse(text));
  return new LaddersError("unreachable", `Cannot fetch ${url}: ${status ? `status ${status}` : text}`);
}
