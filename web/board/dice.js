import { fill, h, svg } from "../page/dom.js";

/** For each face, its places in a grid of three by three. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

/** @param {number} face */
export function drawDie(face) {
  const pip = (/** @type {string} */ place) =>
    svg("circle", { cx: 27 + 23 * (Number(place) % 3), cy: 27 + 23 * Math.floor(Number(place) / 3), r: 9 });
  return svg(
    "svg",
    { class: "die", viewBox: "0 0 100 100", "aria-hidden": "true" },
    svg("rect", { x: 3, y: 3, width: 94, height: 94, rx: 22 }),
    face >= 1 && face <= 6 ? [...PIPS[face]].map(pip) : svg("text", { x: 50, y: 67 }, face),
  );
}

export class DiceTray {
  element = h("div", { class: "dice" });

  /** @param {number[]} dice */
  show(dice) {
    fill(this.element, dice.map(drawDie));
    this.element.classList.toggle("many", dice.length > 2);
    this.element.style.removeProperty("--tumble");
  }

  /** One frame of a throw that comes to rest on `dice`.
   * @param {number[]} dice @param {number} share */
  tumble(dice, share) {
    const flips = Math.floor(5 * (1 - share));
    this.show(dice.map((face, die) => (flips ? 1 + ((face + 2 * flips * flips + die) % 6) : face)));
    const [left, hop] = [(1 - share) ** 2, Math.abs(Math.sin(share * 2 * Math.PI))];
    this.element.style.setProperty("--tumble", `translateY(${-70 * left * hop}%) rotate(${-400 * left}deg)`);
  }
}
