// The top bar's controls in a room, and the menus behind them.

import { findReceipt } from "#client/fair/receipts.js";
import { inviteCard } from "../controls/invite.js";
import { joinItem } from "../controls/join-button.js";
import { commandItem, openLiveMenu } from "../controls/live-menu.js";
import { openSpectators, stillPlaying } from "../controls/moderation.js";
import { canRename, rename } from "../controls/names.js";
import { openSettings } from "../controls/settings.js";
import { embedButton } from "../embed-snippet/button.js";
import { withReporting } from "../moderation/lazy.js";
import { takesReports } from "../page/api.js";
import { openDialog, whileOpen } from "../page/dialog.js";
import { button, h, iconButton, redraw } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { untranslated } from "../page/markup.js";
import { go } from "../page/navigation.js";
import { preferences, setPreferences } from "../page/preferences.js";
import { storage } from "../page/storage.js";
import { rulesInWords } from "../rules/sentences.js";
import { findToken, updateToken } from "../session/member-tokens.js";
import { canTakeSeat, hasGuests, isSecondScreen } from "../session/members.js";
import { setShowsChat, showsChat } from "../session/quiet.js";
import { t } from "../text/text.js";
import { downloadReceipt } from "../verdict/badge.js";

/** @import { Session } from "../session/session.js" */

/** @param {Session} session */
function openInvite(session) {
  const body = h("div");
  const embed = session.state.spectators && embedButton(`w/${session.watchCode}`);
  body.append(inviteCard(session, whileOpen(openDialog(t("invite.title"), body, embed))));
}

/** @param {Session} session */
function roomMenuItems(session) {
  const { state, isHost, member, room, seats } = session;
  const { game, paused } = state;
  const running = state.phase === "playing";
  const receipt = findReceipt(storage, session.observed.receipt);
  const auto = seats.every((seat) => state.players[seat].auto);
  const playing = seats.some((seat) => stillPlaying(session, seat));
  const stopWatching = () => {
    if (findToken(room)?.role === "spectator") updateToken(room, { role: "caller" });
    go("");
  };
  const successor = isHost && hasGuests(session);
  const leaving = [t(playing ? "menu.leave_game_warning" : "menu.leave_warning"), successor && t("menu.leave_host")];
  const rules = () => openDialog(t("rules.title"), rulesInWords(state.rules));
  const people = () => withReporting(({ openPeople }) => openPeople(session));
  return [
    canTakeSeat(session) && joinItem(session),
    { label: t("invite.title"), action: () => openInvite(session) },
    canRename(session) && !isSecondScreen(session) && { label: t("name.change"), action: () => rename(session) },
    { label: t("rules.title"), action: rules },
    playing && commandItem(session, t(auto ? "menu.auto_off" : "menu.auto_on"), { type: "auto_throw", on: !auto }),
    isHost &&
      running &&
      commandItem(session, t(paused ? "menu.resume" : "menu.pause"), { type: "pause", paused: !paused }),
    isHost && { label: t("settings.title"), action: () => openSettings(session) },
    isHost && { label: t("menu.spectators"), action: () => openSpectators(session) },
    state.quick && showsChat(session) && { label: t("quiet.chat_off"), action: () => setShowsChat(session, false) },
    (hasGuests(session) || session.chat.some(({ from }) => from !== session.id)) && {
      label: t(takesReports ? "quiet.title_report" : "quiet.title"),
      action: people,
    },
    !!receipt && { label: t("verdict.save_receipt"), action: () => downloadReceipt(receipt) },
    playing && commandItem(session, t("menu.resign"), { type: "resign", game }, t("menu.resign_all_warning")),
    isHost && running && commandItem(session, t("menu.abandon"), { type: "abandon", game }, t("menu.abandon_warning")),
    isHost && commandItem(session, t("menu.delete"), { type: "delete_records" }, t("menu.delete_warning")),
    member
      ? commandItem(session, t("menu.leave"), { type: "leave" }, leaving.filter(Boolean).join(" "))
      : { label: t("menu.stop_watching"), action: stopWatching },
  ];
}

/** @param {Session} session @param {AbortSignal} signal */
export function roomTools(session, signal) {
  // Drawn apart, so that a changing count of spectators replaces no button under a finger.
  const [invite, spectatorBadge, mute] = [0, 1, 2].map(() => h("div", { class: "contents" }));
  const update = () => {
    const { sound, hideCode } = preferences;
    const { spectatorCount, room, watchCode, state } = session;
    const code = room !== watchCode && !state.quick && state.phase !== "lobby";
    const watching = t("room.watching", { count: spectatorCount });
    const chip = { class: "chip", title: t("invite.title") };
    const figure = { class: "spectator-count", role: "img", "aria-label": watching, title: watching };
    const label = () => (hideCode ? t("invite.short") : untranslated(room));
    redraw(invite, [hideCode, code], () => code && button(label(), () => openInvite(session), chip));
    redraw(spectatorBadge, spectatorCount, () => spectatorCount > 0 && h("span", figure, icon("eye"), spectatorCount));
    redraw(mute, sound, () =>
      iconButton(sound ? "sound" : "muted", t("prefer.sound"), () => setPreferences({ sound: !sound }), {
        "aria-pressed": `${sound}`,
      }),
    );
  };
  session.listen(update, signal);
  addEventListener("preferences", update, { signal });
  update();
  const open = () => openLiveMenu(session, t("menu.title"), () => roomMenuItems(session));
  const menu = iconButton("more", t("menu.title"), open);
  return h("div", { class: "toolbar" }, spectatorBadge, invite, mute, menu);
}
