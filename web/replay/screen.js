// A finished game, played again from its seed. What is shown is what this device computed.

import { allReceipts } from "#client/fair/receipts.js";
import { verdictFor } from "#client/fair/verdict.js";
import { Animator } from "../board/animator.js";
import { drawToken } from "../board/token.js";
import { loadChoices } from "../choices/lazy.js";
import { inviteRoots } from "../controls/invite-address.js";
import { embedButton } from "../embed-snippet/button.js";
import { headline } from "../game/narration.js";
import { playerList, revealActive, showStanding } from "../game/players.js";
import { ApiError, fetchJson, ignoreApiError, serverInfo } from "../page/api.js";
import { button, card, fill, h } from "../page/dom.js";
import { copy, fileButton } from "../page/files.js";
import { icon } from "../page/icons.js";
import { showFailure, showMessage, showWaiting } from "../page/message.js";
import { link, main, ROOT, setTitle, toolbar } from "../page/navigation.js";
import { storage } from "../page/storage.js";
import { rulesAndChances } from "../rules/warning.js";
import { roomPath } from "../session/member-tokens.js";
import { t } from "../text/text.js";
import { badge, downloadRecord } from "../verdict/badge.js";
import { fetchVerdict } from "../verdict/fetch.js";
import { withNames } from "../verdict/names.js";
import { gameCaption } from "./caption.js";
import { faceCounts, facesChart, oddsChart } from "./charts.js";
import { lazyCheckFiles } from "./lazy.js";
import { eventsAt, moveList, standingAt } from "./moves.js";
import { showOnScreen } from "./pairing.js";
import { Playback } from "./playback.js";

/** @param {string} game */
const copyLink = async (game) => copy(`${inviteRoots(ROOT.href, await serverInfo())[0]}g/${game}`);

/** A record and its verdict. `receipt` came from a file, and `game` is the id under which this server was asked.
 * @typedef {{verdict: import("#client/fair/verdict.js").Verdict, text: string, receipt?: Wire.Receipt, game?: string,
 *   onServer?: boolean, names?: string[]}} Checked */

/** The verdict, which is given anew when a receipt is added.
 * @param {Checked} checked @param {AbortSignal} signal */
function verdictPanel({ verdict: first, text, receipt: dropped, game, onServer, names }, signal) {
  const panel = h("div", { class: "stack" });
  /** @type {(verdict: Checked["verdict"], receipt?: Wire.Receipt) => void} */
  const draw = (verdict, receipt) => {
    showOnScreen({ receipt, paired: verdict.level !== "other_game", addReceipt }, signal);
    const actions = [
      game && onServer && button(t("invite.copy"), () => copyLink(game), { icon: "copy" }),
      button(t("verdict.save_record"), () => downloadRecord(text, verdict), { icon: "download" }),
      (verdict.fault || !verdict.receipt?.commitment) && fileButton(t("check.add_receipt"), lazyCheckFiles, true),
      game && onServer && embedButton(`g/${game}`),
    ];
    fill(panel, badge(verdict, text), h("div", { class: "row" }, actions));
  };
  /** @param {Wire.Receipt} receipt */
  const addReceipt = async (receipt) => {
    const verdict = await verdictFor(storage, text, { game, receipt, allowUnsigned: !onServer });
    if (signal.aborted) return;
    draw(withNames(verdict, names), receipt);
    panel.scrollIntoView({ block: "nearest" });
  };
  draw(first, dropped);
  return panel;
}

/** @param {Checked} checked @param {AbortSignal} signal */
export async function showReplay(checked, signal) {
  const { verdict, text, game, onServer } = checked;
  const { verified } = verdict;
  if (!verified) return showMessage(t("check.result"), badge(verdict, text));
  const { record, moves, rules, winner } = verified;
  const { board, players: names } = record.header;
  const outcome = { ending: record.ending, winner };
  const animator = new Animator(signal);
  const [players, count, lastMove] = [playerList(), h("h2"), h("p", { class: "last-move", "aria-live": "polite" })];
  const list = moveList(verified, (at) => playback.seek(at));
  /** @type {import("./charts.js").OddsPoint[]} */
  let points = [];
  let mark = (/** @type {number} */ _after) => {};
  /** @type {import("./moves.js").Marks | undefined} */
  let marks;

  const arrived = () => {
    const { at, positions } = playback;
    const move = moves[at - 1];
    const { layout } = animator.board.drawing;
    const standing = standingAt(verified, at, positions);
    const odds = points.filter((point) => point.after <= at).at(-1)?.win;
    fill(count, t("replay.position", { at, count: moves.length }));
    fill(
      lastMove,
      eventsAt(verified, at, marks).map(({ sentence }) => [sentence, " "]),
      !move && t("replay.hint"),
    );
    list.mark(at, marks);
    showStanding(players, { ...standing, cells: layout.cells, active: move?.seat, odds });
    revealActive(players);
    animator.board.mark(undefined, standing.resigned);
    animator.board.scrollToPoint(layout.anchor(move?.to ?? rules.start));
    mark(at);
  };
  const playback = new Playback(
    animator,
    moves,
    names.map(() => rules.start),
    arrived,
    signal,
  );

  const controls = h(
    "section",
    { class: "card" },
    h("div", { class: "turn-top" }, count, animator.dice.element),
    playback.element,
    // After the controls, so that a long sentence does not move them.
    lastMove,
  );
  const summary = h(
    "section",
    { class: "card result" },
    h("h1", {}, winner !== null && drawToken(winner, names.length), headline(outcome, names)),
    game && onServer && gameCaption(game),
    verdictPanel(checked, signal),
  );
  const [review, odds] = [h("div", { class: "contents" }), h("div", { class: "contents" })];
  const faces = card(
    t("replay.faces"),
    facesChart(faceCounts(moves, rules.dice)),
    h("p", { class: "hint" }, t("replay.faces_about")),
  );
  const room = allReceipts(storage).find((stored) => stored.game === game)?.room;
  const wayBack = room && roomPath(room);
  if (wayBack) fill(toolbar, link(wayBack, { class: "button chip" }, icon("back"), t("replay.to_room")));
  const side = h(
    "div",
    { class: "side" },
    // A file is dropped for its verdict, and a link is followed for the game.
    game ? [controls, summary] : [summary, controls],
    players,
    review,
    moves.length + record.resignations.length > 0 && card(t("log.title"), list.element),
    odds,
    faces,
    card(t("rules.title"), rulesAndChances(record.header, verdict.odds)),
  );
  fill(main, h("div", { class: "board-layout replay" }, animator.board.element, side));
  setTitle(t("replay.title", { title: headline(outcome, names).textContent }));
  animator.board.setUp(board, record.header.rules, names.length);
  playback.seek(0);

  if (rules.choice && moves.length > 0) {
    const reviewed = await (await loadChoices())?.reviewOf(verified, signal);
    fill(review, reviewed?.element ?? h("p", { class: "notice" }, t("load.failed")));
    marks = reviewed?.mark;
    if (!animator.busy) arrived();
  }

  const answer = onServer && moves.length > 0 && (await fetchJson(`games/${game}/odds`).catch(ignoreApiError));
  if (!answer) return;
  const chart = oddsChart(answer.points, moves.length, (throws) => playback.seek(throws));
  [points, mark] = [answer.points, chart.mark];
  const source = h("p", { class: "hint" }, t("replay.odds_source"), " ", !answer.exact && t("estimated"));
  fill(odds, card(t("replay.odds"), chart.picture, source));
  if (!animator.busy) arrived();
}

/** @param {string} game @param {string[]} [names] In place of the record's.
 * @returns {import("../page/navigation.js").Screen} */
export const replayScreen = (game, names) => async (_main, signal) => {
  showWaiting(t("verdict.checking"));
  try {
    const checked = await fetchVerdict(game);
    if (!signal.aborted)
      await showReplay({ ...checked, verdict: withNames(checked.verdict, names), game, names }, signal);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const reason = error.status === 404 ? t("replay.missing_why") : error.message;
    if (!signal.aborted) showFailure(t("replay.missing"), reason, !error.isLasting && `g/${game}`);
  }
};
