// Games to come back to, to join and to watch.
import { saveReceipt } from "../fair/badge.js";
import { allReceipts, amendReceipt } from "../fair/receipts.js";
import { judge } from "../fair/verdict.js";
import { ApiError, doWithout, fetchJson, fetchText } from "../page/api.js";
import { button, card, fill, h } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { link } from "../page/navigation.js";
import { allPasses, forgetPass } from "../room/passes.js";
import { boardTitle, someNames, t, when } from "../text/text.js";
import { watchBots } from "./start.js";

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

/** Looks up the games whose end this device missed, and gives the receipts that led to no finished game.
 * @param {string[]} busyRooms */
async function unfinished(busyRooms) {
  const open = allReceipts().filter((kept) => kept.seated && kept.stage !== "finished");
  const lost = open.filter((kept) => kept.reportedIn);
  const latestIn = (/** @type {string} */ room) => allReceipts().find((kept) => kept.room === room)?.receipt;
  const unknown = open.filter(
    (kept) => !kept.reportedIn && !(busyRooms.includes(kept.room) && latestIn(kept.room) === kept.receipt),
  );
  for (const kept of unknown) {
    try {
      const { verified } = await judge(await fetchText(`games/${kept.game}`), { game: kept.game });
      if (verified?.receipt === kept.receipt)
        amendReceipt(kept.receipt, { stage: "finished", winner: verified.winner });
      else lost.push(kept);
    } catch (error) {
      if (isGone(error)) lost.push(kept);
      else doWithout(error);
    }
  }
  return lost;
}

/** @param {HTMLElement} current @param {HTMLElement} past */
export async function showOwnGames(current, past) {
  const rooms = (await ownRooms()).filter((room) => room.phase !== "finished");
  const rows = rooms.map(({ room, players, phase, title }) =>
    entry(`r/${room}`, players, [t(`phase.${phase}`), boardTitle(title)]),
  );
  fill(current, listCard(t("list.mine"), rows));

  const lost = await unfinished(rooms.filter((room) => room.phase !== "lobby").map((room) => room.room));
  const finished = allReceipts().filter((kept) => kept.seated && kept.stage === "finished");
  const lostRow = (/** @type {import("../fair/receipts.js").Kept} */ kept) =>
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
      finished.map(({ game, players, winner, at }) =>
        entry(`g/${game}`, players, [winnerText(winner, players), when(at)]),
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
