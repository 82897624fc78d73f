// The latest round's tables as small live boards, a page at a time.
import { drawToken } from "../board/token.js";
import { fill, h, iconButton, redraw } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { playerName } from "../page/markup.js";
import { preferences } from "../page/preferences.js";
import { t } from "../text/text.js";
import { namesIn } from "./entrants.js";
import { endTableButton } from "./host.js";
import { drawSmallBoard, smallBoard } from "./small-board.js";

/** @import { TableBoard, Tournament } from "#client/session/tournament.js" */
/** @import { Table } from "#client/session/tournament-state.js" */

const PAGE_TURN_MS = 12_000;

/** As many as a 720p projector shows with every name readable.
 * @param {number} seats */
const tablesPerPage = (seats) => (seats <= 4 ? 16 : 9);

/** @param {Table} table @param {TableBoard | undefined} board @param {boolean} paused */
function statusText({ ended, winner, stopped }, board, paused) {
  if (ended && !winner) return t("list.no_winner");
  if (ended) return t(stopped === "time" ? "tournament.time_up" : "tournament.table_over");
  if (paused) return t("turn.paused");
  return !board || board.positions.length === 0 ? t("phase.shuffling") : "";
}

/** @param {Tournament} tournament @param {number} number @param {ReturnType<typeof drawSmallBoard>} drawing
 * @param {(number: number) => void} watch */
function tableTile(tournament, number, drawing, watch) {
  const { session, round } = tournament;
  const current = () => tournament.state.tournament.dealt[round - 1].tables[number];
  const { members } = current();
  const [small, heading, seats] = [smallBoard(drawing, members.length), h("h2"), h("ol")];
  const controls = h("div", { class: "contents" });
  const element = h("li", { class: "table-tile" }, small.element, h("div", {}, heading, seats), controls);

  /** @param {(member: string) => string} nameOf */
  const update = (nameOf) => {
    const [{ state }, table, board] = [tournament, current(), tournament.boards.get(number)];
    const [status, names] = [statusText(table, board, state.paused), members.map(nameOf)];
    small.place(board?.positions ?? []);
    element.classList.toggle("ended", !!table.ended);
    redraw(heading, status, () => [t("tournament.table", { number: number + 1 }), " ", h("small", {}, status)]);
    redraw(seats, [names, table.winner], () =>
      names.map((name, seat) => {
        const won =
          members[seat] === table.winner &&
          h("span", { role: "img", "aria-label": t("tournament.winner") }, icon("check"));
        return h("li", { class: won && "won" }, drawToken(seat, names.length), playerName(name), won);
      }),
    );
    for (const [seat, row] of [...seats.children].entries()) {
      const running = !table.ended && board;
      row.classList.toggle("due", !!running && board.seat === seat);
      row.classList.toggle("absent", !!running && (board.away.includes(members[seat]) || board.out.includes(seat)));
    }
    const mayWatch = state.spectators && state.tournament.dealt[round - 1].ready && (!table.ended || !!table.game);
    redraw(controls, [mayWatch, table.ended], () => [
      mayWatch &&
        h("button", {
          class: "watch",
          "aria-label": t("tournament.watch", { number: number + 1 }),
          onclick: () => watch(number),
        }),
      session.isHost && !table.ended && endTableButton(tournament, number),
    ]);
  };
  return { element, update };
}

/** @param {Tournament} tournament @param {(number: number) => void} watch
 * @param {boolean} turnsItself For a wall, until someone turns a page by hand. @param {AbortSignal} signal */
export function tableGrid(tournament, watch, turnsItself, signal) {
  const [element, label] = [h("ol", { class: "tables" }), h("span")];
  const drawing = drawSmallBoard(tournament.state);
  const { tables } = tournament.state.tournament.dealt[tournament.round - 1];
  const seats = Math.max(...tables.map(({ members }) => members.length), 2);
  const pages = Math.max(1, Math.ceil(tables.length / tablesPerPage(seats)));
  // Seventeen tables are nine and eight, not sixteen and one.
  const size = Math.ceil(tables.length / pages);
  const columns = Math.ceil(Math.sqrt(size));
  const shape = { "--seats": seats, "--across": columns, "--down": Math.ceil(size / columns) };
  for (const [name, value] of Object.entries(shape)) element.style.setProperty(name, String(value));

  let page = 0;
  /** @type {ReturnType<typeof tableTile>[]} */
  let tiles = [];
  const update = () => {
    const nameOf = namesIn(tournament.state);
    for (const tile of tiles) tile.update(nameOf);
  };
  /** @param {number} by */
  const turn = (by) => {
    page = (page + by + pages) % pages;
    const numbers = [...tables.keys()].slice(page * size, (page + 1) * size);
    tiles = numbers.map((number) => tableTile(tournament, number, drawing, watch));
    fill(
      element,
      tiles.map((tile) => tile.element),
    );
    fill(label, t("tournament.page", { page: page + 1, pages }));
    tournament.follow(page * size, size);
    update();
  };
  const timer = turnsItself && pages > 1 && !preferences.calm ? setInterval(() => turn(1), PAGE_TURN_MS) : undefined;
  signal.addEventListener("abort", () => clearInterval(timer));
  const byHand = (/** @type {number} */ by) => () => {
    clearInterval(timer);
    turn(by);
  };
  const pager =
    pages > 1 &&
    h(
      "div",
      { class: "pager" },
      iconButton("back", t("tournament.page_back"), byHand(-1)),
      label,
      iconButton("next", t("tournament.page_next"), byHand(1)),
    );
  turn(0);
  return { element, pager, update };
}
