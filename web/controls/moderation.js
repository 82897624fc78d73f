// What can be done about one seat, member or spectator.

import { inGame } from "#client/session/state.js";
import { withReporting } from "../moderation/lazy.js";
import { takesReports } from "../page/api.js";
import { openDialog, whileOpen } from "../page/dialog.js";
import { dotted, fill, h, iconButton, redraw } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { nameList, phrase, playerName } from "../page/markup.js";
import { isMember, memberName, namesOf } from "../session/members.js";
import { setMutedHere } from "../session/quiet.js";
import { t } from "../text/text.js";
import { commandItem, openLiveMenu } from "./live-menu.js";
import { canRename, rename } from "./names.js";

/** @import { MenuItem } from "../page/dialog.js" */
/** @import { Session } from "../session/session.js" */

/** @param {Session} session @param {number} seat */
export function stillPlaying({ state }, seat) {
  const out = state.ranking.includes(seat) || state.resignations.some((one) => one.seat === seat);
  return state.phase === "playing" && seat < state.members.length && !out;
}

/** @param {Session} session @param {string} member @param {string} name */
function handOver(session, member, name) {
  const { away, state } = session;
  const key = !away.includes(member) ? "warning" : state.paused ? "paused" : "away";
  return commandItem(
    session,
    t("menu.hand_over"),
    { type: "hand_over", member },
    phrase(`menu.hand_over_${key}`, { name }),
  );
}

/** What the host can do about a member or a spectator. It goes for everyone at their device.
 * @param {Session} session @param {string} who @param {string} name @returns {(MenuItem | false)[]} */
function moderation(session, who, name) {
  const { state, isHost, removed } = session;
  if (!isHost || who === session.member || removed.includes(who)) return [];
  const [member, muted, names] = [isMember(state, who), !state.muted.includes(who), namesOf(state, who)];
  const playing = state.players.some((one, seat) => one.member === who && stillPlaying(session, seat));
  const key = playing ? "menu.remove_game_warning" : "menu.remove_warning";
  const warning = phrase(key, { name: names.length > 0 ? nameList(names) : name });
  return [
    member && handOver(session, who, memberName(state, who) ?? name),
    commandItem(session, t(muted ? "menu.mute" : "menu.unmute"), { type: "mute", who, muted }),
    commandItem(session, t("menu.remove"), { type: "remove", who }, warning),
  ];
}

/** @param {Session} session @param {string} who @param {string} name */
export const openModeration = (session, who, name) =>
  openLiveMenu(session, playerName(name), () => moderation(session, who, name));

/** What anyone can do about a line of the chat, after what the host can do about its sender.
 * @param {Session} session @param {Wire.ChatLine} line */
export function openLineMenu(session, { from: who, name, text }) {
  const reportLine = () =>
    withReporting(({ report }) => report({ room: session.room }, { about: "chat", who, text }, text));
  openLiveMenu(session, playerName(name), () => [
    ...moderation(session, who, name),
    { label: t("quiet.mute"), action: () => setMutedHere(session, who, true) },
    takesReports && { label: t("report.line"), action: reportLine },
  ]);
}

/** What this person can do about one seat.
 * @param {Session} session @param {number} seat @returns {MenuItem[]} */
function seatMenuItems(session, seat) {
  const { state, isHost } = session;
  const player = state.players[seat];
  if (!player || player.gone) return [];
  const { member, name, bot, auto } = player;
  const [own, between, names] = [member === session.member, !inGame(state), namesOf(state, member)];
  const swap = (/** @type {number} */ other) => ({
    type: /** @type {const} */ ("reorder"),
    order: state.players.map((_, index) => (index === seat ? other : index === other ? seat : index)),
  });
  const spare = names.length > 1 ? own || isHost : isHost && (own || bot);
  const resign = { type: /** @type {const} */ ("resign"), seat, game: state.game };
  const extras = phrase("menu.free_extra_warning", { name: names[0], count: names.length - 1 });
  return [
    own && canRename(session) && { label: t("name.change_seat"), action: () => rename(session, name) },
    isHost && between && seat > 0 && commandItem(session, t("menu.earlier"), swap(seat - 1)),
    isHost && between && seat < state.players.length - 1 && commandItem(session, t("menu.later"), swap(seat + 1)),
    own && commandItem(session, t(auto ? "menu.auto_off" : "menu.auto_on"), { type: "auto_throw", seat, on: !auto }),
    own &&
      stillPlaying(session, seat) &&
      commandItem(session, t("menu.resign"), resign, phrase("menu.resign_warning", { name })),
    between && spare && commandItem(session, t("menu.free_seat"), { type: "remove_seat", seat }),
    isHost &&
      between &&
      names.length > 2 &&
      commandItem(session, t("menu.free_extra"), { type: "remove_extra_seats", member }, extras),
    ...(bot ? [] : moderation(session, member, name)),
  ].filter((item) => item !== false);
}

/** @param {Session} session @param {number} seat @param {string} name */
export function seatButton(session, seat, name) {
  if (seatMenuItems(session, seat).length === 0) return false;
  // Seats are numbered anew whenever someone leaves or is moved.
  const player = session.state.players[seat];
  const seatNow = () =>
    session.state.players.findIndex((one) => one.member === player.member && one.name === player.name);
  const open = () => {
    const names = namesOf(session.state, player.member);
    const shared = names.length > 1 && player.member !== session.member;
    const hint = shared && h("p", { class: "hint" }, phrase("menu.shared", { names: nameList(names) }));
    openLiveMenu(session, playerName(name), () => seatMenuItems(session, seatNow()), hint);
  };
  return iconButton("more", t("menu.for", { name }), open);
}

/** Everyone who is in the room without a seat, for the host.
 * @param {Session} session */
export function openSpectators(session) {
  const list = h("div", { class: "menu spectator-list" });
  const dialog = openDialog(t("menu.spectators"), list);

  /** @param {string} who @param {string} name @param {import("../page/dom.js").Child} label @param {string | Node} [note] */
  const row = (who, name, label, note) => {
    const onclick = () => {
      dialog.close();
      openModeration(session, who, name);
    };
    const notes = dotted([note, session.state.muted.includes(who) && t("tag.muted")]);
    const words = h("span", { class: "name-and-tags" }, label, notes.length > 0 && h("small", {}, notes));
    return who === session.member ? h("p", {}, words) : h("button", { class: "button", onclick }, words, icon("more"));
  };
  /** @param {Wire.Spectator} spectator */
  const spectatorRow = ({ id, name, unnamed }) => {
    if (id === session.member) return row(id, name, h("b", {}, t("menu.own_screen")));
    const owner = memberName(session.state, id);
    if (owner) return row(id, owner, h("b", {}, t("menu.screen")), phrase("tag.device", { name: owner }));
    if (unnamed) return row(id, name, h("b", {}, t("menu.screen")), phrase("menu.in_chat", { name }));
    return row(id, name, playerName(name));
  };

  fill(list, h("div", { class: "spinner" }));
  session.listen((message) => {
    if (message.type === "presence") session.send({ type: "list_spectators" });
    if (message.type !== "spectators") return;
    const seatless = session.state.seatless?.filter(({ member }) => member !== session.member) ?? [];
    redraw(list, [message.spectators, seatless], () => [
      seatless.map(({ member, name }) => row(member, name, playerName(name), t("tag.seatless"))),
      message.spectators.map(spectatorRow),
      seatless.length + message.spectators.length === 0 && t("menu.no_spectators"),
    ]);
  }, whileOpen(dialog));
  session.send({ type: "list_spectators" });
}
