import { BoardView } from "../board/view.js";
import { serverInfo } from "../page/api.js";
import { button, card, fill, h } from "../page/dom.js";
import { field, form, submitButton } from "../page/fields.js";
import { icon } from "../page/icons.js";
import { go, link } from "../page/navigation.js";
import { nameInput } from "../page/preferences.js";
import { toast } from "../page/toast.js";
import { plainCode } from "../room/passes.js";
import { t } from "../text/text.js";
import { showOwnGames, showPublicGames } from "./lists.js";
import { createRoom, hostOnly, playBot, playHere, quickMatch } from "./start.js";

/** A watch-only code is longer. */
const JOIN_CODE_LENGTH = 6;
const WAIT_FOR_LISTS_MS = 1500;

/** @type {Wire.Board} */
const COVER = {
  cells: 25,
  snakes: [
    [23, 10],
    [16, 4],
  ],
  ladders: [
    [2, 13],
    [14, 24],
  ],
};

/** @param {AbortSignal} signal */
function cover(signal) {
  const view = new BoardView(signal);
  view.setUp(COVER, { start: 1 }, 3);
  view.place([20, 6, 1]);
  return h("div", { class: "cover", "aria-hidden": "true" }, view.element);
}

function codeForm() {
  const input = h("input", {
    required: true,
    placeholder: t("home.code"),
    "aria-label": t("home.code"),
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  // A whole link may be pasted too.
  const enter = () => {
    const code = plainCode(input.value.replace(/.*\/[rw]\//, "")).replace(/\W/g, "");
    if (code) go(`${code.length > JOIN_CODE_LENGTH ? "w" : "r"}/${code}`);
    else toast(t("error.room_not_found"));
  };
  return form({ class: "say code-form" }, enter, input, submitButton(t("home.join"), ""));
}

/** @type {import("../page/navigation.js").Screen} */
export async function homeScreen(main, signal) {
  const [current, past, others] = [0, 1, 2].map(() => h("div", { class: "contents" }));
  const quick = button(t("home.quick"), quickMatch, { icon: "bolt" });
  const ways = h(
    "div",
    { class: "stack" },
    field(t("name.label"), nameInput()),
    button(t("home.friends"), () => createRoom(), { class: "primary big", icon: "friends" }),
    h(
      "div",
      { class: "ways" },
      button(t("home.bot"), playBot, { icon: "bot" }),
      button(t("home.here"), playHere, { icon: "device" }),
      quick,
    ),
    codeForm(),
  );
  const more = card(
    t("home.more"),
    h(
      "div",
      { class: "menu" },
      link("editor", { class: "button" }, icon("pencil"), t("home.editor")),
      button(t("home.host"), hostOnly, { icon: "friends" }),
      link("check", { class: "button" }, icon("shield"), t("check.title")),
    ),
  );
  const pitch = h("div", { class: "pitch" }, h("h1", {}, t("home.title")), h("p", {}, t("home.tagline")));
  const home = h("div", { class: "home" }, h("div", { class: "hero" }, pitch, cover(signal), ways));
  fill(main, home);

  const publicGames = serverInfo().then((info) => {
    quick.hidden = info?.quick_match === false;
    return showPublicGames(others, info?.lists ?? false);
  });
  const lists = [showOwnGames(current, past), publicGames];
  // The cards come together if they can, as one that comes later moves the others under a finger.
  await Promise.race([Promise.allSettled(lists), new Promise((resolve) => setTimeout(resolve, WAIT_FOR_LISTS_MS))]);
  home.append(h("div", { class: "shelves" }, current, others, past, more));
  await Promise.all(lists);
}
