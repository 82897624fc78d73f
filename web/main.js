import { editorScreen } from "./editor/screen.js";
import { homeScreen } from "./home/screen.js";
import { h, iconButton } from "./page/dom.js";
import { link, main, startNavigation, toolbar } from "./page/navigation.js";
import { applyPreferences, openPreferences } from "./page/preferences.js";
import { spoken, toasts } from "./page/toast.js";
import { checkFiles, checkScreen } from "./replay/check.js";
import { replayScreen } from "./replay/screen.js";
import { doorScreen } from "./room/door.js";
import { language, t } from "./text/text.js";

/** @param {string} path @returns {import("./page/navigation.js").Screen} */
function screenAt(path) {
  const [kind, id] = path.split("/");
  if (kind === "r" || kind === "w") return doorScreen(id, kind === "w");
  if (kind === "g") return replayScreen(id);
  if (kind === "editor") return editorScreen;
  return kind === "check" ? checkScreen : homeScreen;
}

document.documentElement.lang = language;
applyPreferences();

// A relative link would be looked up again, from the wrong place, whenever the address changes.
const iconAddress = new URL("icon.svg", import.meta.url).href;
document.querySelector("link[rel=icon]")?.setAttribute("href", iconAddress);

const brand = link("", { class: "brand" }, h("img", { src: iconAddress, alt: "" }), h("span", {}, t("app.name")));
const bar = h("header", {}, brand, toolbar, iconButton("sliders", t("prefer.title"), openPreferences));
document.body.append(bar, main, toasts, spoken);

addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length === 0 || event.defaultPrevented) return;
  event.preventDefault();
  checkFiles(files);
});

startNavigation(screenAt);
