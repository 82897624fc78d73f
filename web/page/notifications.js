// The system's notifications. This is fetched only once someone has asked for them.
import { t } from "../text/text.js";
import { address } from "./navigation.js";

/** The page's policy lets a script's address through only by way of this. */
const scripts = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("worker", { createScriptURL: String });

/** The worker's registration, once it can show a notification, and the id by which it knows this tab. */
export async function startWorker() {
  const url = address("app/worker.js");
  const registration = await navigator.serviceWorker.register(scripts?.createScriptURL(url) ?? url);
  while (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    if (!worker) throw new Error("the service worker did not start");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  const { port1, port2 } = new MessageChannel();
  registration.active.postMessage("tab", [port2]);
  /** @type {MessageEvent<string>} */
  const answer = await new Promise((resolve) => Object.assign(port1, { onmessage: resolve }));
  return { registration, tab: answer.data };
}

/** @type {ReturnType<typeof startWorker> | undefined} */
let started;
/** Changes happen in order, so that a notification that is withdrawn at once does not stay. */
let latest = Promise.resolve();

/** Shows `text` in place of the earlier notification with this `tag`. An empty one only takes that away.
 * @param {string} tag @param {string} text */
export function notify(tag, text) {
  const options = { tag, body: t("home.title"), icon: address("app/icon-192.png") };
  const change = async () => {
    started ??= startWorker();
    const { registration, tab } = await started;
    for (const earlier of await registration.getNotifications({ tag })) earlier.close();
    if (text) await registration.showNotification(text, { ...options, data: { tab, url: location.href } });
  };
  latest = latest.then(change).catch((error) => {
    started = undefined;
    console.warn(error);
  });
}
