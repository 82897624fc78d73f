// The page inside someone else's site. It shows one game, leads to no other screen, and has no storage.
import { loadStyleAndTexts } from "../page/lazy.js";
import { main, ROOT } from "../page/navigation.js";
import { setPreferences } from "../page/preferences.js";
import { readRoute } from "../page/route.js";
import { showLiveGame } from "./live.js";
import { showReplay } from "./replay.js";

export async function showEmbed() {
  const { kind, id } = readRoute(location.pathname.slice(ROOT.pathname.length).replace(/^\/*[^/]*/, ""));
  const query = new URLSearchParams(location.search);
  await Promise.all([loadStyleAndTexts("embed"), kind === "g" && loadStyleAndTexts("replay")]);
  setPreferences({ sound: false, theme: query.get("theme") ?? "auto" });
  document.documentElement.classList.toggle("transparent", query.get("background") === "transparent");
  document.body.replaceChildren(main);
  if (kind === "g") await showReplay(id.toLowerCase(), query.get("autoplay") === "1");
  else showLiveGame(id.toUpperCase());
}
