// A finished game, played again from its seed.
import { headline } from "../game/narration.js";
import { ApiError } from "../page/api.js";
import { fill } from "../page/dom.js";
import { gameCaption } from "../replay/caption.js";
import { eventsAt, standingAt } from "../replay/moves.js";
import { Playback } from "../replay/playback.js";
import { t } from "../text/text.js";
import { fetchVerdict } from "../verdict/fetch.js";
import { EmbedView, showNote, signal } from "./view.js";

/** @param {string} game @param {import("#client/fair/verify.js").Verified} verified @param {boolean} autoplay */
function play(game, verified, autoplay) {
  const { record, moves, rules, winner } = verified;
  const { board, players: names } = record.header;
  const view = new EmbedView();
  const arrived = () => {
    const { at, positions } = playback;
    const over = at === moves.length;
    const sentences = eventsAt(verified, at).map(({ sentence }) => [sentence, " "]);
    fill(view.lastMove, sentences);
    view.update(
      over ? headline({ ending: record.ending, winner }, names) : t("replay.position", { at, count: moves.length }),
      {
        ...standingAt(verified, at, positions),
        active: over ? (winner ?? undefined) : moves[at - 1]?.seat,
      },
    );
  };
  const start = names.map(() => rules.start);
  const playback = new Playback(view.animator, moves, start, arrived, signal);
  view.show(`g/${game}`, playback.element, gameCaption(game));
  view.animator.board.setUp(board, record.header.rules, names.length);
  playback.seek(0);
  if (autoplay) playback.playOrPause();
}

/** @param {string} game @param {boolean} autoplay */
export async function showReplay(game, autoplay) {
  showNote(t("verdict.checking"));
  try {
    const { verified, fault } = (await fetchVerdict(game)).verdict;
    if (verified && !fault) play(game, verified, autoplay);
    else showNote(t("embed.unavailable"), t("embed.bad_record"), `g/${game}`);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    showNote(t("replay.missing"), error.status === 404 ? t("replay.missing_why") : error.message);
  }
}
