import { serverInfo } from "../page/api.js";
import { button, h, redraw } from "../page/dom.js";
import { form } from "../page/fields.js";
import { icon } from "../page/icons.js";
import { phrase, playerName } from "../page/markup.js";
import { announce } from "../page/toast.js";
import { isMutedHere, setShowsChat, showsChat } from "../session/quiet.js";
import { t } from "../text/text.js";
import { openLineMenu } from "./moderation.js";

const REACTIONS = ["👍", "👏", "😂", "😮", "😢", "🎉", "🐍", "🪜"];
/** Many spectators must not bury the board. */
const MOST_FLOATING = 8;
const LONGEST_LINE = 280;

/** One field for each room, so that a draft outlasts the start of a game and the taking of a seat.
 * @type {Map<string, HTMLInputElement>} */
const inputs = new Map();

/** Says that a line is too long, where `maxlength` would cut a pasted one short in silence. */
function chatInput() {
  const oninput = () =>
    input.setCustomValidity([...input.value].length > LONGEST_LINE ? t("chat.too_long", { most: LONGEST_LINE }) : "");
  const input = h("input", { autocomplete: "off", "aria-label": t("chat.say"), placeholder: t("chat.say"), oninput });
  return input;
}

/** Chat and reactions. A new line also floats over the screen for a moment, for those who cannot see the list.
 * @param {import("../session/session.js").Session} session @param {AbortSignal} signal */
export function chatPanel(session, signal) {
  const lines = h("div", { class: "lines", tabindex: 0, role: "group", "aria-label": t("chat.lines") });
  const input = inputs.get(session.watchCode) ?? chatInput();
  inputs.set(session.watchCode, input);
  const say = () => {
    if (input.value.trim() && session.send({ type: "chat", text: input.value })) input.value = "";
  };
  const send = h("button", { class: "icon-button", "aria-label": t("chat.send") }, icon("send"));
  const entry = form({ class: "input-row" }, say, input, send);
  const react = (/** @type {string} */ emoji) =>
    h("button", { onclick: () => session.send({ type: "react", emoji }) }, emoji);
  const reactions = h(
    "div",
    { class: "reactions", role: "group", "aria-label": t("chat.react") },
    REACTIONS.map(react),
  );
  const muted = h("p", { class: "hint" }, t("error.muted"));
  const floating = h("div", { class: "floating", "aria-hidden": "true" });
  const title = h("h2", {}, t(session.member ? "chat.title" : "chat.spectators"));
  const turnOn = button(t("quiet.chat_on"), () => setShowsChat(session, true), { class: "chip" });
  const panel = h("section", { class: "card chat" }, title, lines, reactions, entry, turnOn, muted, floating);
  let allowed = true;

  /** @param {Wire.ChatLine} line */
  const drawLine = (line) => {
    const { channel, from, name, text } = line;
    const spectator = channel === "spectators";
    const label = spectator && session.member ? phrase("chat.from_spectator", { name }) : playerName(name);
    const sender = from !== session.id ? h("button", { onclick: () => openLineMenu(session, line) }, label) : label;
    return h("p", {}, h("b", {}, sender), " ", h("bdi", {}, text));
  };

  /** @param {Wire.ChatLine} line @param {boolean} reaction */
  const float = ({ name, text }, reaction) => {
    if (floating.childElementCount >= MOST_FLOATING) return;
    const note = h(
      "p",
      { class: reaction ? "reaction" : "floating-message" },
      h("bdi", {}, text),
      h("small", {}, playerName(name)),
    );
    note.style.setProperty("--lane", String(Math.random()));
    floating.append(note);
    setTimeout(() => note.remove(), reaction ? 2600 : 4000);
  };

  const update = () => {
    const { chat } = session.state;
    const silenced = session.state.muted.includes(session.id);
    panel.hidden = chat === "off" || !allowed;
    const talks = chat === "on" && showsChat(session);
    const shown = talks ? session.chat.filter(({ from }) => !isMutedHere(session, from)) : [];
    lines.hidden = shown.length === 0;
    entry.hidden = !talks || silenced;
    turnOn.hidden = chat !== "on" || talks;
    reactions.hidden = silenced;
    muted.hidden = !silenced;
    redraw(lines, [shown, session.isHost], () => {
      const following = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 40;
      if (following) requestAnimationFrame(() => lines.scrollTo(0, lines.scrollHeight));
      return shown.map(drawLine);
    });
  };

  session.listen((message) => {
    update();
    if (message.type === "error" && message.refused?.type === "chat") input.value ||= message.refused.text;
    if (message.type === "reaction" && !isMutedHere(session, message.from)) float(message, true);
    if (message.type !== "chat" || message.from === session.id) return;
    if (!showsChat(session) || isMutedHere(session, message.from)) return;
    announce(t("chat.said", { name: message.name, text: message.text }));
    if (lines.getBoundingClientRect().bottom > innerHeight) float(message, false);
  }, signal);
  addEventListener("quiet", update, { signal });
  serverInfo().then((info) => {
    allowed = info?.chat ?? true;
    update();
  });
  update();
  return panel;
}
