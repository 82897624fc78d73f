// Reporting a name, a title or a chat line to the operator, and choosing whom to mute. Fetched on first use.
import { ApiError, fetchText, serverInfo } from "../page/api.js";
import { confirmFirst, openDialog, openMenu, whileOpen } from "../page/dialog.js";
import { button, h, redraw } from "../page/dom.js";
import { nameList, phrase, untranslated } from "../page/markup.js";
import { toast } from "../page/toast.js";
import { isMutedHere, setMutedHere } from "../session/quiet.js";
import { boardTitle, listed, shownName, t } from "../text/text.js";

/** @import { Session } from "../session/session.js" */
/** @typedef {{room: string} | {game: string}} Place */
/** @typedef {{about: "title"} | {about: "name", who: string} | {about: "chat", who: string, text: string}} Subject */

/** Asks first.
 * @param {Place} place @param {Subject} subject @param {string} shown The words that are reported. */
export function report(place, subject, shown) {
  confirmFirst(t("report.send"), phrase("report.confirm", { text: shown }), async () => {
    try {
      await fetchText("reports", { ...place, ...subject });
      toast(t("report.sent"));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      toast(error.message);
    }
  });
}

/** A built-in board's title was typed by nobody.
 * @param {string | undefined} title @returns {title is string} */
const isTyped = (title) => !!title && boardTitle(title) === title;

/** The names and the title of a room or a game on a public list.
 * @param {Wire.RoomSummary | Wire.GameSummary} item */
function openEntry(item) {
  const { title, players } = item;
  const place = "game" in item ? { game: item.game } : { room: item.room };
  /** @param {Subject} subject @param {string} text */
  const choice = (subject, text) => ({ label: t("report.this", { text }), action: () => report(place, subject, text) });
  openMenu(t("report.title"), [
    ...players.map((who) => choice({ about: "name", who }, who)),
    isTyped(title) && choice({ about: "title" }, title),
  ]);
}

/** @param {(Wire.RoomSummary | Wire.GameSummary)[]} items */
export const openList = (items) =>
  openMenu(
    t("report.title"),
    items.map((item) => ({ label: listed(item.players) || boardTitle(item.title), action: () => openEntry(item) })),
  );

/** Everyone else who is at the table or has been heard, by id.
 * @param {Session} session */
function othersIn({ state, chat, id }) {
  /** @type {Map<string, string[]>} */
  const people = new Map();
  for (const { member, name } of [...state.players.filter((one) => !one.bot), ...(state.seatless ?? [])])
    people.set(member, [...(people.get(member) ?? []), name]);
  for (const { from, name } of chat) if (!people.has(from)) people.set(from, [name]);
  return [...people].filter(([who]) => who !== id);
}

/** @param {Session} session */
export async function openPeople(session) {
  const takesReports = (await serverInfo())?.reports;
  const [place, list] = [{ room: session.room }, h("div", { class: "stack" })];
  /** @param {Subject} subject @param {string} text */
  const reportButton = (subject, text) =>
    takesReports &&
    button(t("report.short"), () => report(place, subject, text), { "aria-label": t("report.this", { text }) });
  /** @param {import("../page/dom.js").Child} label @param {import("../page/dom.js").Child[]} buttons */
  const row = (label, ...buttons) =>
    h("div", { class: "input-row" }, h("span", { class: "name-and-tags" }, label), buttons);
  /** @param {[string, string[]]} person */
  const personRow = ([who, names]) => {
    const muted = isMutedHere(session, who);
    const mute = button(t("menu.mute"), () => setMutedHere(session, who, !muted), {
      class: muted ? "primary" : "",
      "aria-label": t("quiet.mute_name", { name: names[0] }),
      "aria-pressed": `${muted}`,
    });
    // Someone who has left is known to the server by their name alone.
    const here = session.state.players.some((one) => one.member === who && one.gone) ? names[0] : who;
    const label = h("b", {}, nameList(names), muted && [" ", h("small", {}, t("tag.muted"))]);
    return row(label, mute, reportButton({ about: "name", who: here }, listed(names.map(shownName))));
  };
  const update = () => {
    const [people, { title }] = [othersIn(session), session.state];
    redraw(list, [people, title, people.map(([who]) => isMutedHere(session, who))], () => [
      people.length > 0 ? people.map(personRow) : h("p", {}, t("quiet.nobody")),
      takesReports && isTyped(title) && row(untranslated(title), reportButton({ about: "title" }, title)),
    ]);
  };
  const about = h("p", { class: "hint" }, t("quiet.about"), takesReports && [" ", t("report.about_lines")]);
  const signal = whileOpen(openDialog(t(takesReports ? "quiet.title_report" : "quiet.title"), about, list));
  session.listen(update, signal);
  addEventListener("quiet", update, { signal });
  update();
}
