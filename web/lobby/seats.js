// The lobby's list of who is in the room.
import { drawToken } from "../board/token.js";
import { openModeration, seatButton } from "../controls/moderation.js";
import { memberTags, seatTags } from "../controls/tags.js";
import { dotted, h, iconButton } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { playerName } from "../page/markup.js";
import { t } from "../text/text.js";

/** @import { Session } from "../session/session.js" */

/** From this many on, seats are set in columns. */
export const CROWD = 9;

/** @param {Session} session @param {Wire.SeatlessMember} seatless */
function seatlessRow(session, { member, name }) {
  const tags = h("small", {}, dotted([...memberTags(session, member), t("tag.seatless")]));
  const moderate = () => openModeration(session, member, name);
  return h(
    "li",
    {},
    icon("eye"),
    h("span", { class: "name-and-tags" }, playerName(name), tags),
    session.isHost && member !== session.member && iconButton("more", t("menu.for", { name }), moderate),
  );
}

/** The members who do not play, in the lobby and beside a game.
 * @param {Session} session */
export function seatlessList(session) {
  const rows = (session.state.seatless ?? []).map((one) => seatlessRow(session, one));
  return rows.length > 0 && h("ul", { class: "seatless" }, rows);
}

/** @param {Session} session */
export function seating(session) {
  const { players, max_seats = 32, quick } = session.state;
  const seats = players.map((player, seat) =>
    h(
      "li",
      {},
      drawToken(seat, players.length),
      h("span", { class: "name-and-tags" }, playerName(player.name), seatTags(session, seat)),
      seatButton(session, seat, player.name),
    ),
  );
  const wanted = Math.max(0, (quick ? max_seats : 2) - players.length);
  const empty = Array.from({ length: wanted }, () => h("li", { class: "empty" }, t("lobby.empty_seat")));
  const count = max_seats < 32 ? t("lobby.of", { count: players.length, max_seats }) : players.length;
  return [
    h("h2", {}, t("lobby.players"), " ", h("small", {}, count)),
    h("ol", { class: "seats" }, seats, empty),
    seatlessList(session),
  ];
}
