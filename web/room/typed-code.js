import { readRoute } from "../page/route.js";
import { isWatchCode } from "../session/member-tokens.js";
import { withAsciiDigits } from "../text/digits.js";

/** Where a typed code leads, or a pasted link with whatever a chat or a mail has put around it.
 * @param {string} typed */
export function pathOf(typed) {
  // Some keyboards give full-width letters.
  const text = withAsciiDigits(typed.normalize("NFKC"));
  const link = text.match(/.*\/([rwg]\/[^\s/?#]+)/is)?.[1];
  if (!link && text.includes("://")) return undefined;
  const { kind, id } = link ? readRoute(link) : { kind: "r", id: text.replace(/[^a-z\d]/gi, "") };
  if (!id) return undefined;
  return kind === "g" ? `g/${id.toLowerCase()}` : `${isWatchCode(id) ? "w" : "r"}/${id.toUpperCase()}`;
}
