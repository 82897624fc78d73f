import { button } from "../page/dom.js";
import { toast } from "../page/toast.js";
import { loadTexts, t } from "../text/text.js";

/** @param {string} path `w/CODE` or `g/GAME`. */
export function embedButton(path) {
  const open = async () => {
    const [loaded] = await Promise.all([import("./dialog.js"), loadTexts("embed")]).catch(() => []);
    if (loaded) await loaded.openSnippet(path);
    else toast(t("load.failed"));
  };
  return button(t("invite.embed"), open);
}
