import { svg } from "../page/dom.js";

const COLOURS = 8;
const SHAPES = [
  "M0-20a20 20 0 1 0 .01 0z",
  "M-11-18h22q7 0 7 7v22q0 7-7 7h-22q-7 0-7-7v-22q0-7 7-7z",
  "M-5-19q5-7 10 0l16 29q3 8-5 8h-32q-8 0-5-8z",
  "M-4-21q4-3 8 0L21-4q3 4 0 8L4 21q-4 3-8 0L-21 4q-3-4 0-8z",
  "M0-12C8-26 26-18 21-2 18 8 8 16 0 21-8 16-18 8-21-2-26-18-8-26 0-12z",
  "m0-22 8 12 14 4-8 12v14L0 15l-14 5V6l-8-12 14-4z",
  "M-19-20-8-12H8l11-8V4c0 22-38 22-38 0z",
  "M-11-19h22L22 0 11 19h-22L-22 0z",
];

/** The class that gives an element its seat's colour.
 * @param {number} seat */
export const seatClass = (seat) => `seat-${seat % COLOURS}`;

/** No two of 32 seats share both shape and colour. Beyond eight, a number stands in for the face.
 * @param {number} seat @param {number} seats */
export function drawToken(seat, seats) {
  const d = SHAPES[(seat + 3 * Math.floor(seat / COLOURS)) % SHAPES.length];
  return svg(
    "svg",
    { class: `token ${seatClass(seat)}`, viewBox: "-26 -26 52 52", "aria-hidden": "true" },
    svg("path", { class: "token-rim", d }),
    svg("path", { class: "token-body", d }),
    seats > COLOURS
      ? svg("text", { y: 8 }, seat + 1)
      : svg("path", { class: "token-face", d: "M-6-3v2.5M6-3v2.5M-4.5 6q4.5 4.5 9 0" }),
  );
}
