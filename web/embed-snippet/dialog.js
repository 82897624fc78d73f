// What to paste into a site, or into a streaming program, to show a game there. Fetched on first use.

import { addressScope, inviteRoots } from "../controls/invite-address.js";
import { serverInfo } from "../page/api.js";
import { openDialog } from "../page/dialog.js";
import { button, h } from "../page/dom.js";
import { field } from "../page/fields.js";
import { copy } from "../page/files.js";
import { ROOT } from "../page/navigation.js";
import { t } from "../text/text.js";

/** @param {string} path `w/CODE` or `g/GAME`. */
export async function openSnippet(path) {
  const [root] = inviteRoots(ROOT.href, await serverInfo());
  const url = `${root}embed/${path}`;
  const scope = addressScope(root);
  const size = 'width="720" height="480" style="border:0;max-width:100%"';
  const snippet = `<iframe src="${url}" title="${t("home.title")}" ${size} loading="lazy"></iframe>`;
  // Nobody can press Play on an overlay.
  const overlay = `${url}?background=transparent${path.startsWith("g/") ? "&autoplay=1" : ""}`;
  /** @param {string} text @param {number} rows */
  const box = (text, rows) =>
    h("textarea", { readonly: true, rows, dir: "ltr", onfocus: ({ target }) => target.select() }, text);
  const limits = [scope !== "anywhere" && t(`invite.${scope}`), root.startsWith("http:") && t("embed.needs_https")];

  // What is said after a copy appears in the first dialog that is open.
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  openDialog(
    t("invite.embed"),
    h("p", {}, t("embed.about")),
    field(t("embed.snippet"), box(snippet, 5)),
    button(t("embed.copy_snippet"), () => copy(snippet), { icon: "copy" }),
    field(t("embed.overlay"), box(overlay, 3)),
    button(t("embed.copy_overlay"), () => copy(overlay), { icon: "copy" }),
    limits.some(Boolean) && h("p", { class: "notice" }, limits.filter(Boolean).join(" ")),
  );
}
