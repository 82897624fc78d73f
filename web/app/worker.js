// The service worker, without which Android shows no notification. It controls no page and caches nothing.

const { clients } = /** @type {any} */ (globalThis);

// A tab cannot be found by its address, since a worker knows only the one with which it was opened.
addEventListener("message", (/** @type {any} */ { ports, source }) => ports[0].postMessage(source.id));

/** Brings the game's tab to the front, or opens it again.
 * @param {{tab: string, url: string}} game */
async function showTab({ tab, url }) {
  const open = await clients.get(tab);
  await (open ? open.focus() : clients.openWindow(url));
}

addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(showTab(event.notification.data));
});
