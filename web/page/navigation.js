// One page holds every screen. Each address is relative to wherever the server is mounted.
import { t } from "../text/text.js";
import { fill, h } from "./dom.js";
import { saveInHistory, unstored } from "./storage.js";

/** Draws into `main`, and stops all that it began when `signal` aborts.
 * @typedef {(main: HTMLElement, signal: AbortSignal) => void | Promise<void>} Screen */

const { dataset } = document.documentElement;
export const ROOT = new URL(dataset.root ?? "./", location.href);
export const HOME = new URL(dataset.home ?? "./", location.href);

/** @param {string} path */
export const address = (path) => (path ? new URL(path, ROOT) : HOME).href;

export const main = h("main", { tabindex: -1 });
/** The place in the top bar for a screen's own controls. */
export const toolbar = h("div", { class: "toolbar" });

/** @type {(path: string) => Screen} */
let screenAt;
let current = new AbortController();

/** @param {string} [title] */
export function setTitle(title) {
  const text = title ? t("app.title", { title }) : t("app.name");
  if (document.title !== text) document.title = text;
}

/** Changes the screen and leaves the address alone.
 * @param {Screen} screen */
export function show(screen) {
  current.abort();
  current = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  fill(main);
  fill(toolbar);
  setTitle();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  screen(main, current.signal);
}

const showAddress = () => show(screenAt(location.pathname.slice(ROOT.pathname.length)));

/** @param {string} path @param {Screen} [screen] In place of the one that `path` would show. */
export function go(path, screen) {
  history.pushState({ unstored }, "", address(path));
  show(screen ?? screenAt(path));
}

/** @param {string} path */
export const replaceAddress = (path) => history.replaceState({ unstored }, "", address(path));

/** @param {string} path @param {import("./dom.js").Attributes} attributes @param {import("./dom.js").Child[]} children */
export function link(path, attributes, ...children) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(path);
  };
  return h("a", { href: address(path), onclick, ...attributes }, children);
}

/** @param {typeof screenAt} routes */
export function startNavigation(routes) {
  screenAt = routes;
  addEventListener("popstate", () => {
    saveInHistory();
    showAddress();
  });
  showAddress();
}
