import { t } from "./text.js";

/** A move as a sentence or two, for the log and for screen readers.
 * @param {Wire.Move} move @param {string[]} names @param {boolean} chutes */
export function narrate({ seat, dice, to, steps = [] }, names, chutes) {
  const values = { name: names[seat], dice: dice.join("+"), to };
  const onlyWalked = !steps.some(({ kind }) => ["stayed", "returned", "bounced", "climbed", "slid"].includes(kind));
  const told = steps.map((step) => {
    switch (step.kind) {
      case "stayed":
        return t(`step.${step.reason}`);
      case "slid":
        return t(chutes ? "step.chute" : "step.slid", { from: step.from, to: step.to });
      case "climbed":
      case "bounced":
      case "returned":
        return t(`step.${step.kind}`, { from: step.from, to: step.to });
      case "bumped":
      case "missed":
        return t(`step.${step.kind}`, { name: names[step.seat] });
      case "finished":
        return t(step.place === 1 ? "step.won" : "step.finished", { place: step.place });
      case "again":
      case "must_miss":
        return t(`step.${step.kind}`);
      default:
        return "";
    }
  });
  return [t(onlyWalked ? "move.walked" : "move.threw", values), ...told].filter(Boolean).join(" ");
}

/** @param {{ending: Wire.Ending, winner?: number | null}} outcome @param {string[]} names */
export const headline = ({ ending, winner }, names) =>
  typeof winner === "number"
    ? t("end.winner", { name: names[winner] })
    : t(ending === "capped" ? "end.capped" : "end.abandoned");
