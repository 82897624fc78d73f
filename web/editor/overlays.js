// What the server worked out, drawn on the board.
import { tile } from "../board/drawing.js";
import { beside, between, distance } from "../board/layout.js";
import { svg } from "../page/dom.js";

/** @import { Layout } from "../board/layout.js" */
/** @typedef {{throw: number, from: number, landing: number, jumps: number[][], to: number}} Leg */

/** @param {Layout} layout @param {number[]} hits By cell. */
export function heatMap(layout, hits) {
  const most = hits.reduce((one, other) => Math.max(one, other), 1e-9);
  const cells = Array.from({ length: layout.cells }, (_, index) => index + 1);
  return [
    svg("path", { class: "cold", d: cells.map((cell) => tile(layout, cell)).join("") }),
    cells.map((cell) =>
      svg("path", { class: "heat", d: tile(layout, cell), "fill-opacity": (hits[cell] ?? 0) / most }),
    ),
  ];
}

/** @param {Layout} layout @param {number[]} cells */
export const flagged = (layout, cells) =>
  svg("path", { class: "flagged", d: cells.map((cell) => tile(layout, cell)).join("") });

/** An arc for each throw, with its place in the order where it lands.
 * @param {Layout} layout @param {Leg[]} route */
export function routeMarks(layout, route) {
  const arcs = route.map(({ from, landing, to }) => {
    const [start, end] = [layout.anchor(Math.max(1, from)), layout.anchor(landing)];
    const bend = beside(
      between(start, end, 0.5),
      start,
      end,
      (start[0] < end[0] ? -0.12 : 0.12) * distance(start, end),
    );
    return `M${start}Q${bend} ${end}L${layout.anchor(to)}`;
  });
  return svg(
    "g",
    { class: "route" },
    svg("path", { d: arcs.join("") }),
    route.map(({ landing }, index) =>
      svg(
        "g",
        { transform: `translate(${layout.anchor(landing)})` },
        svg("circle", { r: 22 }),
        svg("text", { y: 9 }, index + 1),
      ),
    ),
  );
}
