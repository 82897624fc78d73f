/** Each has a folder here, and is listed under its own name for itself. */
export const LANGUAGES = {
  en: "English",
  id: "Bahasa Indonesia",
  de: "Deutsch",
  es: "Español",
  fr: "Français",
  pt: "Português",
  ar: "العربية",
  hi: "हिन्दी",
  ta: "தமிழ்",
};

/** @param {string} language */
export const directionOf = (language) => (language === "ar" ? "rtl" : "ltr");
