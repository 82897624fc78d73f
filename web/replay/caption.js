import { fetchJson, ignoreApiError } from "../page/api.js";
import { dotted, fill, h } from "../page/dom.js";
import { markedTitle } from "../page/markup.js";
import { when } from "../text/text.js";

/** The title of a game's room, and when the game ended. The server keeps them beside the record.
 * @param {string} game */
export function gameCaption(game) {
  const caption = h("p", { class: "hint caption" });
  /** @param {{title: string, finished_at: number}} about */
  const show = ({ title, finished_at }) => {
    const ended = new Date(finished_at * 1000);
    fill(caption, dotted([title && markedTitle(title), h("time", { datetime: ended.toISOString() }, when(ended))]));
  };
  fetchJson(`games/${game}/about`).then(show, ignoreApiError);
  return caption;
}
