// The board as a file or a picture.

import { orToast } from "../board/upload.js";
import { fetchText } from "../page/api.js";
import { openMenu } from "../page/dialog.js";
import { download } from "../page/files.js";
import { preferences } from "../page/preferences.js";
import { t } from "../text/text.js";

/** The reader turns these into plain spaces and signs, unless they are escaped. */
const NORMALIZED = /[\u0085\u2212\uff01-\uff5e\ufffd]|[^\S ]/g;

/** @param {import("../board/saved.js").TitledBoard} titled */
function boardFile({ board, title }) {
  const escaped = (/** @type {string} */ character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify({ title: title || undefined, ...board }).replace(NORMALIZED, escaped)}\n`;
}

/** @param {import("../board/saved.js").TitledBoard} titled @param {import("./analysis.js").Overlays} shown */
export function openDownloads({ board, title }, { heat, route, start }) {
  const name = title.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "board";
  const picture = async () => {
    const wishes = { board, title: title || undefined, heat, route, route_start: start, chutes: preferences.chutes };
    const svg = await orToast(fetchText("boards/render", { ...wishes, lang: document.documentElement.lang }));
    if (svg) download(`${name}.svg`, svg, "image/svg+xml");
  };
  openMenu(t("editor.download"), [
    { label: t("editor.as_file"), action: () => download(`${name}.json`, boardFile({ board, title })) },
    { label: t("editor.as_picture"), action: picture },
  ]);
}
