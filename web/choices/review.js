// A finished game beside the best play: what each choice cost, and how much was luck. All of it is counted in throws.

import { Game } from "#client/fair/game.js";
import { replay } from "#client/fair/replay.js";
import { advance, standingAt } from "#client/fair/travel.js";
import { drawToken } from "../board/token.js";
import { card, h } from "../page/dom.js";
import { playerName } from "../page/markup.js";
import { t } from "../text/text.js";
import { optionName } from "./options.js";

/** @import { Verified } from "#client/fair/verify.js" */

/** A choice that costs less than this is as good as the best. */
const NO_COST = 1e-6;

/** A seat's throws and those still to go add up to the best play's, plus what its choices cost, less its luck.
 * @param {Verified} verified @param {import("#client/fair/policy.js").Policy} policy */
function figures({ record, moves, hadOptions }, { best, toGo }) {
  const { board, rules: written, players, first } = record.header;
  const game = new Game(board, written, players.length, first, { mustBeWinnable: false });
  const { course, rules } = game;
  const start = standingAt(rules.start);
  const seats = players.map(() => ({ throws: 0, choices: 0, bestChoices: 0, cost: 0, end: start }));
  /** @type {Map<number, {best: number, cost: number}>} */
  const choices = new Map();
  /** @param {number[]} dice */
  const choose = (dice) => {
    const [{ standing, turn }, seat] = [game, seats[game.seat]];
    const [by, ideal] = [Number(moves[turn - 1].by), best(standing, dice)];
    const [after, idealAfter] = [by, ideal].map((option) => advance(course, rules, standing, dice, option).after);
    [seat.end, seat.throws] = [after, seat.throws + 1];
    // Where even the best option may end in a trap, there is nothing to measure against.
    if (!hadOptions[turn - 1] || toGo(idealAfter) === Infinity) return by;
    const cost = toGo(after) - toGo(idealAfter) < NO_COST ? 0 : toGo(after) - toGo(idealAfter);
    choices.set(turn, { best: ideal, cost });
    [seat.choices, seat.bestChoices, seat.cost] = [
      seat.choices + 1,
      seat.bestChoices + Number(!cost),
      seat.cost + cost,
    ];
    return by;
  };
  for (const _ of replay(game, { dice: () => moves[game.turn - 1].dice, choose }, record.resignations, moves.length));
  const expected = toGo(start);
  const totals = seats.map(({ end, ...seat }, index) => {
    // A token that is not where its last throw left it was bumped.
    const left = toGo(end.cell === game.positions[index] ? end : standingAt(game.positions[index]));
    return { ...seat, left, luck: expected + seat.cost - seat.throws - left };
  });
  return { expected, choices, totals };
}

/** @param {ReturnType<typeof figures>["totals"][number]} seat */
function seatSentences({ throws, left, luck, cost, choices, bestChoices }) {
  const known = Number.isFinite(luck);
  return [
    known && left > 0 ? t("review.unfinished", { count: throws, left }) : t("review.throws", { count: throws }),
    known && t(luck <= -0.05 ? "review.unlucky" : "review.lucky", { luck: Math.abs(luck), cost }),
    t("review.best", { best: bestChoices, count: choices }),
  ].filter(Boolean);
}

/** A card for the whole game, and a mark for each throw that had a choice. Nothing once `signal` has stopped it.
 * @param {Verified} verified @param {AbortSignal} signal */
export async function reviewOf(verified, signal) {
  const { course, rules, record } = verified;
  // The verdict has fetched it already.
  const { bestPlay } = await import("#client/fair/policy.js");
  const policy = await bestPlay(course, rules, signal);
  if (!policy) return undefined;
  const { expected, choices, totals } = figures(verified, policy);
  const names = record.header.players;
  const rows = totals.map((seat, index) =>
    h(
      "li",
      {},
      drawToken(index, names.length),
      h("span", {}, h("b", {}, playerName(names[index])), " · ", seatSentences(seat).join(" ")),
    ),
  );
  const basis = expected < Infinity ? t("review.basis", { expected }) : t("review.traps");
  const content = policy.solved
    ? [h("ul", { class: "review" }, rows), h("p", { class: "hint" }, basis)]
    : h("p", { class: "hint" }, t("review.too_large"));
  /** @param {number} turn */
  const mark = (turn) => {
    const { best, cost } = choices.get(turn) ?? {};
    if (best === undefined || cost === undefined) return undefined;
    if (cost === 0) return h("span", { class: "mark best" }, t("review.was_best"));
    const option = optionName({ way: rules.choice === "die" ? "die" : "", by: best });
    const key = cost === Infinity ? "review.riskier" : cost < 0.05 ? "review.slightly" : "review.cost";
    return h("span", { class: "mark" }, t(key, { option, cost }));
  };
  return { element: card(t("review.title"), content), mark };
}
