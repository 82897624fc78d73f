import { homeScreen } from "./home/screen.js";
import { h, iconButton } from "./page/dom.js";
import { assetAddress, lazyScreen, loadStyle, showLoadFailure } from "./page/lazy.js";
import { showMessage } from "./page/message.js";
import { link, main, startNavigation, toolbar } from "./page/navigation.js";
import { applyPreferences, openPreferences } from "./page/preferences.js";
import { guardPresses } from "./page/presses.js";
import { readRoute } from "./page/route.js";
import { isEmbed } from "./page/storage.js";
import { liveRegion, toasts } from "./page/toast.js";
import { lazyCheckFiles, lazyCheckScreen, lazyReplayScreen } from "./replay/lazy.js";
import { joinScreen } from "./room/join-screen.js";
import { language, markDocumentLanguage } from "./text/language.js";
import { loadTexts, t } from "./text/text.js";

/** @import { Screen } from "./page/navigation.js" */

const loadEditor = async () =>
  (await Promise.all([import("./editor/screen.js"), loadTexts("remarks")]))[0].editorScreen;

/** @param {string} path @returns {Screen} */
function screenAt(path) {
  const { kind, id } = readRoute(path);
  if (kind === "") return homeScreen;
  if (id && (kind === "r" || kind === "w")) return joinScreen(id.toUpperCase(), kind === "w");
  if (id && kind === "g") return lazyReplayScreen(id.toLowerCase());
  if (kind === "check") return lazyCheckScreen;
  if (kind === "editor") return lazyScreen("editor", loadEditor);
  if (kind === "admin") return lazyScreen("admin", async () => (await import("./admin/screen.js")).adminScreen);
  return () => showMessage(t("load.nowhere"), h("p", {}, t("load.nowhere_why")));
}

markDocumentLanguage();
applyPreferences();
guardPresses();

// A relative link would be looked up again, from the wrong place, whenever the address changes.
for (const tag of document.querySelectorAll("link")) {
  if (tag.rel.endsWith("icon")) tag.href = String(tag.href);
  else if (tag.rel === "manifest") tag.href += `?lang=${language}`;
}

function start() {
  const brand = link(
    "",
    { class: "brand" },
    h("img", { src: assetAddress("icon.svg"), alt: "" }),
    h("span", {}, t("app.name")),
  );
  const bar = h("header", {}, brand, toolbar, iconButton("sliders", t("prefer.title"), openPreferences));
  document.body.replaceChildren(bar, main, toasts, liveRegion);

  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0 || event.defaultPrevented) return;
    event.preventDefault();
    lazyCheckFiles(files);
  });

  // The sheet may have been refused on the way, by a busy tunnel for example.
  if (getComputedStyle(document.documentElement).getPropertyValue("--paper")) startNavigation(screenAt);
  else loadStyle("main").then(() => startNavigation(screenAt), showLoadFailure);
}

// Until then, and if they do not come, index.html says that the page has not loaded.
loadTexts("main").then(isEmbed ? async () => (await import("./embed/screen.js")).showEmbed() : start, console.error);
