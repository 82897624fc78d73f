import { chooseLanguage, language } from "../text/language.js";
import { LANGUAGES } from "../text/languages.js";
import { t } from "../text/text.js";
import { openDialog } from "./dialog.js";
import { nameBox, selectField, toggle } from "./fields.js";
import { loadItem, saveItem } from "./storage.js";
import { toast } from "./toast.js";

const DEFAULTS = {
  theme: "auto",
  chutes: false,
  sound: true,
  calm: false,
  counting: false,
  notify: false,
  hideCode: false,
  name: "",
};
/** @type {typeof DEFAULTS} */
export const preferences = { ...DEFAULTS, ...loadItem("preferences") };

const dark = matchMedia("(prefers-color-scheme: dark)");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export const motionIsReduced = () => preferences.calm || reducedMotion.matches;

export function applyPreferences() {
  const { classList } = document.documentElement;
  classList.toggle("dark", preferences.theme === "auto" ? dark.matches : preferences.theme === "dark");
  classList.toggle("reduced-motion", motionIsReduced());
  dispatchEvent(new Event("preferences"));
}
for (const query of [dark, reducedMotion]) query.addEventListener("change", applyPreferences);

/** @param {Partial<typeof DEFAULTS>} change */
export function setPreferences(change) {
  saveItem("preferences", Object.assign(preferences, change));
  applyPreferences();
}

/** Plain http has no service workers. An iPhone offers notifications to an installed page, but stops it when hidden. */
const canNotify = () =>
  "serviceWorker" in navigator &&
  "Notification" in window &&
  Notification.permission !== "denied" &&
  !("standalone" in navigator && navigator.maxTouchPoints > 0);

export const notifies = () => preferences.notify && canNotify() && Notification.permission === "granted";

function notifyToggle() {
  const change = async (/** @type {boolean} */ wanted) => {
    // Safari lets a page ask only at once after a press.
    const allowed = wanted && (await Notification.requestPermission()) === "granted";
    const works =
      allowed && (await import("./notifications.js").then((loaded) => loaded.startWorker()).catch(() => {}));
    // The switch may have been turned off again meanwhile.
    if (input.checked && !works) toast(t("prefer.notify_failed"));
    input.checked &&= !!works;
    setPreferences({ notify: input.checked });
  };
  const element = toggle(t("prefer.notify"), notifies(), change, t("prefer.notify_hint"));
  const input = /** @type {HTMLInputElement} */ (element.lastChild);
  return element;
}

export function openPreferences() {
  const themes = /** @type {const} */ (["auto", "light", "dark"]);
  const languages = selectField(t("prefer.language"), Object.entries(LANGUAGES), language, chooseLanguage);
  for (const [index, tag] of Object.keys(LANGUAGES).entries()) languages.querySelectorAll("option")[index].lang = tag;
  openDialog(
    t("prefer.title"),
    languages,
    selectField(
      t("prefer.theme"),
      themes.map((theme) => [theme, t(`prefer.${theme}`)]),
      preferences.theme,
      (theme) => setPreferences({ theme }),
    ),
    toggle(t("prefer.chutes"), preferences.chutes, (chutes) => setPreferences({ chutes })),
    toggle(t("prefer.sound"), preferences.sound, (sound) => setPreferences({ sound })),
    toggle(t("prefer.calm"), preferences.calm, (calm) => setPreferences({ calm })),
    toggle(
      t("prefer.counting"),
      preferences.counting,
      (counting) => setPreferences({ counting }),
      t("prefer.counting_about"),
    ),
    canNotify() && notifyToggle(),
  );
}

export function madeUpName() {
  const names = t("name.ideas").split(",");
  return names[Math.floor(Math.random() * names.length)];
}

let suggested = "";
const suggestion = () => (suggested ||= madeUpName());

/** What this person is called. Nobody has to type a name to play. */
export const ownName = () => preferences.name || suggestion();

export function nameInput() {
  const oninput = () => setPreferences({ name: input.value.trim() });
  const input = nameBox({ value: preferences.name, placeholder: suggestion(), autocomplete: "nickname", oninput });
  return input;
}
