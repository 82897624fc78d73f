// A finished game, played again from its seed. What is shown is what this device computed.
import { Stage } from "../board/stage.js";
import { drawToken } from "../board/token.js";
import { badge, saveRecord } from "../fair/badge.js";
import { allReceipts } from "../fair/receipts.js";
import { judge } from "../fair/verdict.js";
import { inviteRoots } from "../lobby/reach.js";
import { rulesInWords } from "../lobby/rules.js";
import { ApiError, doWithout, fetchJson, fetchText, serverInfo } from "../page/api.js";
import { button, card, fill, h } from "../page/dom.js";
import { copy } from "../page/files.js";
import { icon } from "../page/icons.js";
import { showMessage, showWaiting } from "../page/message.js";
import { link, main, ROOT, setTitle, show, toolbar } from "../page/navigation.js";
import { preferences } from "../page/preferences.js";
import { findPass } from "../room/passes.js";
import { playerList, revealActive, showStanding } from "../table/players.js";
import { headline, narrate } from "../text/narration.js";
import { t } from "../text/text.js";
import { faceCounts, facesChart, oddsChart } from "./charts.js";
import { Transport } from "./transport.js";

/** @param {string} game */
const copyLink = async (game) => copy(`${inviteRoots(ROOT.href, await serverInfo())[0]}g/${game}`);

/** @param {import("../fair/verdict.js").Verdict} verdict @param {string} text The record.
 * @param {AbortSignal} signal @param {string} [game] Its id on this server, if it came from here. */
export async function showReplay(verdict, text, signal, game) {
  if (!verdict.verified) return showMessage(t("check.result"), badge(verdict, text));
  const { record, moves, rules, winner } = verdict.verified;
  const { board, players: names } = record.header;
  const title = headline({ ending: record.ending, winner }, names);
  const stage = new Stage(signal);
  const [players, count, story] = [playerList(), h("h2"), h("p", { class: "story", "aria-live": "polite" })];
  /** @type {import("./charts.js").OddsPoint[]} */
  let points = [];
  let mark = (/** @type {number} */ _after) => {};

  const arrived = () => {
    const { at, positions } = transport;
    const move = moves[at - 1];
    const { layout } = stage.board.drawing;
    const resigned = record.resignations.filter((one) => one.before_turn <= at + 1).map((one) => one.seat);
    const ranking = record.ranking.filter((seat) => positions[seat] === layout.cells);
    const odds = points.filter((point) => point.after <= at).at(-1)?.win;
    fill(count, t("replay.position", { at, count: moves.length }));
    fill(story, move ? narrate(move, names, preferences.chutes) : t("replay.hint"));
    showStanding(players, { names, positions, ranking, resigned, cells: layout.cells, active: move?.seat, odds });
    revealActive(players);
    stage.board.mark(undefined, resigned);
    stage.board.lookAt(layout.anchor(move?.to ?? rules.start));
    mark(at);
  };
  const transport = new Transport(
    stage,
    moves,
    names.map(() => rules.start),
    arrived,
    signal,
  );

  const controls = h(
    "section",
    { class: "card" },
    h("div", { class: "turn-top" }, h("div", {}, count, story), stage.dice.element),
    transport.element,
  );
  const summary = h(
    "section",
    { class: "card result" },
    h("h1", {}, winner !== null && drawToken(winner, names.length), h("bdi", {}, title)),
    badge(verdict, text),
    h(
      "div",
      { class: "row" },
      game && button(t("invite.copy"), () => copyLink(game), { icon: "copy" }),
      button(t("verdict.save_record"), () => saveRecord(text, verdict), { icon: "download" }),
    ),
  );
  const odds = h("div", { class: "contents" });
  const faces = card(
    t("replay.faces"),
    facesChart(faceCounts(moves, rules.dice)),
    h("p", { class: "hint" }, t("replay.faces_about")),
  );
  const { max_throws: _cap, ...chosenRules } = record.header.rules;
  const room = allReceipts().find((kept) => kept.game === game)?.room;
  if (room && findPass(room))
    fill(toolbar, link(`r/${room}`, { class: "button chip" }, icon("back"), t("replay.to_room")));
  const side = h(
    "div",
    { class: "side" },
    controls,
    players,
    summary,
    odds,
    faces,
    card(t("rules.title"), rulesInWords(chosenRules)),
  );
  fill(main, h("div", { class: "table replay" }, stage.board.element, side));
  setTitle(t("replay.title", { title }));
  stage.board.setUp(board, record.header.rules, names.length);
  transport.seek(0);

  const answer = game && moves.length > 0 && (await fetchJson(`games/${game}/odds`).catch(doWithout));
  if (!answer) return;
  const chart = oddsChart(answer.points, moves.length, (throws) => transport.seek(throws));
  [points, mark] = [answer.points, chart.mark];
  fill(odds, card(t("replay.odds"), chart.picture, !answer.exact && h("p", { class: "hint" }, t("estimated"))));
  if (!stage.busy) arrived();
}

/** @param {string} game @returns {import("../page/navigation.js").Screen} */
export const replayScreen = (game) => async (_main, signal) => {
  showWaiting(t("verdict.checking"));
  try {
    const text = await fetchText(`games/${game}`);
    const verdict = await judge(text, { game });
    if (!signal.aborted) await showReplay(verdict, text, signal, game);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (signal.aborted) return;
    const again = button(t("retry"), () => show(replayScreen(game)));
    showMessage(t("replay.missing"), h("p", {}, error.status === 404 ? t("replay.missing_why") : error.message), again);
  }
};
