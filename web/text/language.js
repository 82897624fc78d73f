// Which language the page speaks: that of `?lang=`, else the one chosen on this device, else the browser's.
import { directionOf, LANGUAGES } from "./languages.js";

const STORED = "ladders-language";

/** The first of `tags` that the page speaks, whatever its region: `pt-BR` is `pt`.
 * @param {(string | null)[]} tags */
const firstSpoken = (tags) =>
  tags.map((tag) => tag?.toLowerCase().split(/[-_]/)[0] ?? "").find((tag) => Object.hasOwn(LANGUAGES, tag));

function chosen() {
  // Any site may frame an embed, so it touches no storage.
  if (document.querySelector("meta[name=embed]")) return null;
  try {
    return localStorage.getItem(STORED);
  } catch {
    return null;
  }
}

const inAddress = firstSpoken([new URLSearchParams(globalThis.location?.search).get("lang")]);
/** The admin page has no translation, and neither have the unit tests. */
const isTranslated = globalThis.document && !/\/admin\/?$/i.test(location.pathname);

export const language = (isTranslated && (inAddress ?? firstSpoken([chosen(), ...navigator.languages]))) || "en";
export const direction = directionOf(language);

/** What the page's own address must end in, so that a reload keeps the language. */
export const languageQuery = inAddress ? `?lang=${inAddress}` : "";

export const markDocumentLanguage = () => Object.assign(document.documentElement, { lang: language, dir: direction });

/** Reloads the page in that language. Where nothing can be stored, the address keeps the choice.
 * @param {string} tag */
export function chooseLanguage(tag) {
  const address = new URL(location.href);
  try {
    localStorage.setItem(STORED, tag);
    address.searchParams.delete("lang");
  } catch {
    address.searchParams.set("lang", tag);
  }
  history.replaceState(history.state, "", address);
  location.reload();
}

/** One part of the texts, in the page's language.
 * @param {string} part A file's name in `en/`.
 * @returns {Promise<Record<string, string | Partial<Record<Intl.LDMLPluralRule, string>>>>} */
export async function fetchTexts(part) {
  // web/dist/ has no folders.
  const file = import.meta.url.endsWith("/text/language.js") ? `${language}/${part}` : `text-${language}-${part}`;
  return (await import(`./${file}.js`)).default;
}
