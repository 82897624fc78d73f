// One page holds every screen. Each address is relative to wherever the server is mounted.
import { languageQuery } from "../text/language.js";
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

/** Shows the screen of `path` anew, and leaves the address alone.
 * @param {string} path */
export const showPath = (path) => show(screenAt(path));

const showAddress = () => showPath(location.pathname.slice(ROOT.pathname.length));

/** @param {string} path @param {Screen} [screen] In place of the one that `path` would show. */
export function go(path, screen) {
  history.pushState({ unstored }, "", address(path) + languageQuery);
  show(screen ?? screenAt(path));
}

/** @param {string} path */
export const replaceAddress = (path) => history.replaceState({ unstored }, "", address(path) + languageQuery);

/** A listener for a link, which leaves a click that asks for a new tab to the browser.
 * @param {() => void} action */
export const onPlainClick = (action) => (/** @type {MouseEvent} */ event) => {
  if (event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  action();
};

/** @param {string} path @param {import("./dom.js").Attributes} attributes @param {import("./dom.js").Child[]} children */
export const link = (path, attributes, ...children) =>
  h("a", { href: address(path), onclick: onPlainClick(() => go(path)), ...attributes }, children);

/** @param {typeof screenAt} routes */
export function startNavigation(routes) {
  screenAt = routes;
  addEventListener("popstate", () => {
    saveInHistory();
    showAddress();
  });
  showAddress();
}
