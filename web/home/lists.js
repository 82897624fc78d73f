// Games to come back to, to join and to watch.
import { saveReceipt } from "../fair/badge.js";
import { allReceipts, amendReceipt } from "../fair/receipts.js";
import { judge } from "../fair/verdict.js";
import { ApiError, doWithout, fetchJson, fetchText } from "../page/api.js";
import { button, card, fill, h } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { link } from "../page/navigation.js";
import { allPasses, forgetPass } from "../room/passes.js";
import { inGame } from "../room/state.js";
import { boardTitle, someNames, t, when } from "../text/text.js";
import { watchBots } from "./start.js";

/** @import { Kept } from "../fair/receipts.js" */

const SHOWN = 6;

/** @param {string} path @param {string[]} names @param {(string | false)[]} details */
function entry(path, names, details) {
  const title = h("bdi", {}, someNames(names) || t("list.nobody"));
  return h(
    "li",
    {},
    link(
      path,
      {},
      h("span", { class: "who" }, title, h("small", {}, details.filter(Boolean).join(" · "))),
      icon("next"),
    ),
  );
}

/** @param {number | null | undefined} winner @param {string[]} names */
const winnerText = (winner, names) => typeof winner === "number" && t("list.won", { name: names[winner] });

/** A card that hides while its list is empty. `more` gives the next page, or nothing after the last.
 * @param {string} title @param {HTMLElement[]} rows @param {() => Promise<HTMLElement[]>} [more] */
function listCard(title, rows, more) {
  const list = h("ul", { class: "entries" }, rows.splice(0, SHOWN));
  const extend = async () => {
    list.append(...rows.splice(0, 3 * SHOWN));
    if (rows.length === 0 && more) rows.push(...(await more()));
    moreButton.hidden = rows.length === 0;
  };
  const moreButton = button(t("list.more"), extend, { hidden: rows.length === 0 });
  return list.childElementCount > 0 && card(title, list, moreButton);
}

/** @param {string} title @param {string} query @param {(item: any) => HTMLElement} draw */
async function publicList(title, query, draw) {
  /** @type {string | null} */
  let cursor = "";
  const more = async () => {
    if (cursor === null) return [];
    const after = cursor && `${query.includes("?") ? "&" : "?"}cursor=${encodeURIComponent(cursor)}`;
    const page = await fetchJson(query + after).catch(doWithout);
    cursor = page?.next ?? null;
    return page?.items.map(draw) ?? [];
  };
  return listCard(title, await more(), more);
}

/** @param {unknown} error */
const isGone = (error) => error instanceof ApiError && error.status === 404;

/** The rooms in which this device is a member.
 * @returns {Promise<Wire.RoomSummary[]>} */
async function ownRooms() {
  const passes = allPasses().filter((pass) => pass.role === "member");
  const asked = passes
    .slice(0, 2 * SHOWN)
    .map(({ room }) =>
      fetchJson(`rooms/${room}`).catch((error) => (isGone(error) ? forgetPass(room) : doWithout(error))),
    );
  return (await Promise.all(asked)).filter(Boolean);
}

/** Whether a receipt has led to no finished game. If this device only missed the end, it checks the game now.
 * @param {Kept} kept */
async function cameToNothing({ receipt, room, game, reportedIn }) {
  if (reportedIn) return true;
  try {
    const isLatest = allReceipts().find((kept) => kept.room === room)?.receipt === receipt;
    const gone = (/** @type {unknown} */ error) => (isGone(error) ? undefined : Promise.reject(error));
    const summary = isLatest && (await fetchJson(`rooms/${room}`).catch(gone));
    if (summary && inGame(summary)) return false;
    const { verified } = await judge(await fetchText(`games/${game}`), { game });
    if (verified?.receipt !== receipt) return true;
    amendReceipt(receipt, { stage: "finished", winner: verified.winner });
    return false;
  } catch (error) {
    doWithout(error);
    return isGone(error);
  }
}

/** @param {HTMLElement} current @param {HTMLElement} past */
export async function showOwnGames(current, past) {
  const rooms = (await ownRooms()).filter((room) => room.phase !== "finished");
  const rows = rooms.map(({ room, players, phase, title }) =>
    entry(`r/${room}`, players, [t(`phase.${phase}`), boardTitle(title)]),
  );
  fill(current, listCard(t("list.mine"), rows));

  const lost = [];
  for (const kept of allReceipts())
    if (kept.seated && kept.stage !== "finished" && (await cameToNothing(kept))) lost.push(kept);
  const finished = allReceipts().filter((kept) => kept.seated && kept.stage === "finished");
  const lostRow = (/** @type {Kept} */ kept) =>
    h(
      "li",
      {},
      h("span", { class: "who" }, h("bdi", {}, someNames(kept.players)), h("small", {}, when(kept.at))),
      button(t("verdict.save_receipt"), () => saveReceipt(kept)),
    );
  const lostCard = listCard(t("list.lost"), lost.map(lostRow));
  if (lostCard) lostCard.firstElementChild?.after(h("p", { class: "hint" }, t("list.lost_about")));
  fill(
    past,
    listCard(
      t("list.past"),
      finished.map(({ game, players, winner, wrong, at }) =>
        entry(`g/${game}`, players, [wrong ? t("verdict.wrong") : winnerText(winner, players), when(at)]),
      ),
    ),
    lostCard,
  );
}

/** @param {HTMLElement} place @param {boolean} listed Whether the server has public lists. */
export async function showPublicGames(place, listed) {
  /** @param {Wire.RoomSummary} room */
  const live = ({ room, players, title, spectators }) =>
    entry(`w/${room}`, players, [boardTitle(title), spectators > 0 && t("room.audience", { count: spectators })]);
  /** @param {Wire.RoomSummary} room */
  const open = ({ room, players, title, max_seats }) =>
    entry(`r/${room}`, players, [boardTitle(title), t("lobby.of", { count: players.length, max_seats })]);
  /** @param {Wire.GameSummary} game */
  const recent = ({ game, players, winner, throws }) =>
    entry(`g/${game}`, players, [winnerText(winner, players), t("throws", { count: throws })]);
  const [watch, ...others] = await Promise.all([
    listed && publicList(t("list.live"), "rooms?list=live", live),
    listed && publicList(t("list.open"), "rooms?list=open", open),
    listed && publicList(t("list.recent"), "games", recent),
  ]);
  const bots = button(t("list.watch_bots"), watchBots, { icon: "eye" });
  fill(place, watch || card(t("list.live"), h("p", { class: "hint" }, t("list.no_live")), bots), others);
}
