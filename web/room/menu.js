// The top bar's controls in a room, and the menus behind them.
import { saveReceipt } from "../fair/badge.js";
import { findReceipt } from "../fair/receipts.js";
import { inviteCard } from "../lobby/invite.js";
import { rulesInWords } from "../lobby/rules.js";
import { openSettings } from "../lobby/settings.js";
import { openDialog, openMenu, whileOpen } from "../page/dialog.js";
import { button, h, iconButton, redraw } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { go, show } from "../page/navigation.js";
import { prefer, preferences } from "../page/preferences.js";
import { t } from "../text/text.js";
import { joinScreen } from "./door.js";
import { forgetPass } from "./passes.js";
import { inGame } from "./state.js";

/** @import { Choice } from "../page/dialog.js" */
/** @import { Session } from "./session.js" */

/** @param {Session} session @param {string} label @param {Wire.Request} command @param {string} [warning]
 * @returns {Choice} */
const sending = (session, label, command, warning) => ({ label, warning, action: () => session.send(command) });

/** @param {Session} session @param {number} seat */
function stillPlaying({ state }, seat) {
  const out = state.ranking.includes(seat) || state.resignations.some((one) => one.seat === seat);
  return state.phase === "playing" && seat < state.members.length && !out;
}

/** What the host can do about a member or a spectator.
 * @param {Session} session @param {string} who @param {string} name @param {boolean} removable */
export function moderation(session, who, name, removable) {
  const muted = !session.state.muted.includes(who);
  return [
    sending(session, t(muted ? "menu.mute" : "menu.unmute"), { type: "mute", who, muted }),
    removable && sending(session, t("menu.remove"), { type: "remove", who }, t("menu.remove_warning", { name })),
  ];
}

/** What this person can do about one seat.
 * @param {Session} session @param {number} seat @returns {Choice[]} */
export function seatChoices(session, seat) {
  const { state, isHost } = session;
  const player = state.players[seat];
  if (!player || player.gone) return [];
  const { member, name, bot, auto } = player;
  const [own, between] = [member === session.member, !inGame(state)];
  const swap = (/** @type {number} */ other) => ({
    type: /** @type {const} */ ("reorder"),
    order: state.players.map((_, index) => (index === seat ? other : index === other ? seat : index)),
  });
  const spare = own ? isHost || session.seats.length > 1 : isHost && bot;
  const guest = isHost && !own && !bot;
  const resign = { type: /** @type {const} */ ("resign"), seat, game: state.game };
  return [
    isHost && between && seat > 0 && sending(session, t("menu.earlier"), swap(seat - 1)),
    isHost && between && seat < state.players.length - 1 && sending(session, t("menu.later"), swap(seat + 1)),
    own && sending(session, t(auto ? "menu.auto_off" : "menu.auto_on"), { type: "auto_throw", seat, on: !auto }),
    own &&
      stillPlaying(session, seat) &&
      sending(session, t("menu.resign"), resign, t("menu.resign_warning", { name })),
    between && spare && sending(session, t("menu.free_seat"), { type: "remove_seat", seat }),
    guest &&
      sending(session, t("menu.hand_over"), { type: "hand_over", member }, t("menu.hand_over_warning", { name })),
    ...(guest ? moderation(session, member, name, between) : []),
  ].filter((choice) => choice !== false);
}

/** @param {Session} session @param {number} seat @param {string} name */
export function seatButton(session, seat, name) {
  const open = () => openMenu(name, seatChoices(session, seat));
  return seatChoices(session, seat).length > 0 && iconButton("more", t("menu.for", { name }), open);
}

/** @param {Session} session */
function openAudience(session) {
  const list = h("div", { class: "menu" });
  const dialog = openDialog(t("menu.audience"), list);
  session.listen((news) => {
    if (news.type !== "spectators") return;
    const rows = news.spectators.map(({ id, name }) =>
      button(name, () => {
        dialog.close();
        openMenu(name, moderation(session, id, name, true));
      }),
    );
    list.replaceChildren(...(rows.length > 0 ? rows : [t("menu.no_audience")]));
  }, whileOpen(dialog));
  session.send({ type: "list_spectators" });
}

/** @param {Session} session */
function openInvite(session) {
  const body = h("div");
  body.append(inviteCard(session, whileOpen(openDialog(t("invite.title"), body))));
}

/** @param {Session} session */
function openRoomMenu(session) {
  const { state, isHost, member, room, seats } = session;
  const { game, paused } = state;
  const running = state.phase === "playing";
  const receipt = findReceipt(session.witness.receipt);
  const auto = seats.every((seat) => state.players[seat].auto);
  const playing = seats.some((seat) => stillPlaying(session, seat));
  const stopWatching = () => {
    forgetPass(room);
    go("");
  };
  const rules = () => openDialog(t("rules.title"), rulesInWords(state.rules));
  const sit = () => show(joinScreen(room, true));
  openMenu(t("menu.title"), [
    !member && room !== session.watchCode && { label: t(running ? "door.next_game" : "door.join"), action: sit },
    { label: t("invite.title"), action: () => openInvite(session) },
    { label: t("rules.title"), action: rules },
    playing && sending(session, t(auto ? "menu.auto_off" : "menu.auto_on"), { type: "auto_throw", on: !auto }),
    isHost && running && sending(session, t(paused ? "menu.resume" : "menu.pause"), { type: "pause", paused: !paused }),
    isHost && { label: t("settings.title"), action: () => openSettings(session) },
    isHost && { label: t("menu.audience"), action: () => openAudience(session) },
    !!receipt && { label: t("verdict.save_receipt"), action: () => saveReceipt(receipt) },
    playing && sending(session, t("menu.resign"), { type: "resign", game }, t("menu.resign_all_warning")),
    isHost && running && sending(session, t("menu.abandon"), { type: "abandon", game }, t("menu.abandon_warning")),
    isHost && sending(session, t("menu.delete"), { type: "delete_records" }, t("menu.delete_warning")),
    member
      ? sending(
          session,
          t("menu.leave"),
          { type: "leave" },
          t(playing ? "menu.leave_game_warning" : "menu.leave_warning"),
        )
      : { label: t("menu.stop_watching"), action: stopWatching },
  ]);
}

/** @param {Session} session @param {AbortSignal} signal */
export function roomTools(session, signal) {
  // Drawn apart, so that a changing audience replaces no button under a finger.
  const [invite, crowd, mute] = [0, 1, 2].map(() => h("div", { class: "contents" }));
  const update = () => {
    const { sound, hideCode } = preferences;
    const { audience, room, watchCode, state } = session;
    const code = room !== watchCode && !state.quick && state.phase !== "lobby";
    const watching = t("room.audience", { count: audience });
    const chip = { class: "chip", title: t("invite.title") };
    const figure = { class: "audience", role: "img", "aria-label": watching, title: watching };
    const label = hideCode ? t("invite.short") : room;
    redraw(invite, [label, code], () => code && button(label, () => openInvite(session), chip));
    redraw(crowd, audience, () => audience > 0 && h("span", figure, icon("eye"), audience));
    redraw(mute, sound, () =>
      iconButton(sound ? "sound" : "muted", t("prefer.sound"), () => prefer({ sound: !sound }), {
        "aria-pressed": `${sound}`,
      }),
    );
  };
  session.listen(update, signal);
  addEventListener("preferences", update, { signal });
  update();
  const menu = iconButton("more", t("menu.title"), () => openRoomMenu(session));
  return h("div", { class: "toolbar" }, crowd, invite, mute, menu);
}
