// The figures and problems of the board being edited, which follow it as it changes.
import { ApiError, doWithout, fetchJson } from "../page/api.js";
import { fill, h } from "../page/dom.js";
import { numberField, toggle } from "../page/fields.js";
import { t } from "../text/text.js";
import { flagged, heatMap, routeMarks } from "./overlays.js";
import { remarkList } from "./upload.js";

/** @import { Leg } from "./overlays.js" */
/** @import { Remark } from "./upload.js" */
/** @typedef {{min_throws: number, mean: number | null, minutes: number | null, hits: number[], simulation: unknown}} Analysis */

const SETTLE_MS = 150;

export class Insight {
  #figures = h("div", { class: "stack", "aria-live": "polite" });
  #marks = document.createElementNS("http://www.w3.org/2000/svg", "g");
  #players = 4;
  #shown = { heat: false, route: false };
  #asked = 0;
  /** @type {{hits?: number[], route?: Leg[], faulty?: number[]}} */
  #known = {};
  /** A puzzle starts on cell 1, and a game off the board, so their quickest routes can differ. */
  #fromCellOne = false;

  /** @param {import("../board/view.js").BoardView} view @param {import("./draft.js").Draft} draft */
  constructor(view, draft) {
    this.view = view;
    this.draft = draft;
    const [heat, route] = /** @type {const} */ (["heat", "route"]).map((name) =>
      toggle(t(`editor.${name}`), false, (on) => {
        this.#shown[name] = on;
        this.draw();
      }),
    );
    this.routeSwitch = route;
    const players = numberField(t("lobby.players"), this.#players, { min: 2, max: 32 }, (count) => {
      this.#players = count;
      this.refresh(this.#fromCellOne);
    });
    players.classList.add("inline");
    this.element = h(
      "section",
      { class: "card" },
      h("h2", {}, t("editor.figures")),
      this.#figures,
      players,
      route,
      heat,
    );
  }

  showPuzzleRoute() {
    if (!this.#shown.route) this.routeSwitch.click();
    this.refresh(true);
  }

  refresh(fromCellOne = false) {
    this.#fromCellOne = fromCellOne;
    this.#known = {};
    this.#figures.setAttribute("aria-busy", "true");
    const question = ++this.#asked;
    setTimeout(() => question === this.#asked && this.#ask(question), SETTLE_MS);
  }

  draw() {
    const { layout, under, over } = this.view.drawing;
    const { hits, route, faulty = [] } = this.#known;
    fill(under, this.#shown.heat && hits && heatMap(layout, hits));
    fill(this.#marks, flagged(layout, faulty), this.#shown.route && route && routeMarks(layout, route));
    over.prepend(this.#marks);
  }

  /** @param {number} question */
  async #ask(question) {
    const { board } = this.draft.now;
    const start = this.#fromCellOne ? 1 : 0;
    /** @type {import("../page/dom.js").Child} */
    let report;
    try {
      const [{ problems, warnings, analysis }, solved] = await Promise.all([
        fetchJson("boards/analyze", { board, players: this.#players }),
        fetchJson("boards/solve", { board, start }).catch(doWithout),
      ]);
      if (question !== this.#asked) return;
      const faulty = problems.flatMap((/** @type {Remark} */ remark) => remark.cells ?? []);
      this.#known = { hits: analysis?.hits, route: solved?.route, faulty };
      const fewest = solved?.min_throws ?? analysis?.min_throws;
      report = [analysis && this.#table(analysis, fewest), remarkList(problems, "alarm"), remarkList(warnings)];
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (question !== this.#asked) return;
      report = remarkList([error], "alarm");
    }
    fill(this.#figures, report);
    this.#figures.removeAttribute("aria-busy");
    this.draw();
  }

  /** @param {Analysis} analysis @param {number} fewest */
  #table({ mean, minutes, simulation }, fewest) {
    /** @type {(label: string, value: number | null) => HTMLElement} */
    const figure = (label, value) =>
      h("div", {}, h("dt", {}, label), h("dd", {}, value === null || value < 0 ? "–" : t("number", { value })));
    return [
      h(
        "dl",
        { class: "figures" },
        figure(t("editor.minutes"), minutes),
        figure(t("editor.mean"), mean),
        figure(t(this.#fromCellOne ? "editor.fewest_from_one" : "editor.fewest"), fewest),
      ),
      !!simulation && h("p", { class: "hint" }, t("estimated")),
    ];
  }
}
