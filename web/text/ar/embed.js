// Model-translated from ../en/embed.js. docs/languages.md says how to correct it.
export default {
  "embed.open": "افتح اللعبة",
  "embed.waiting": "في انتظار بدء المباراة",
  "embed.unavailable": "لا شيء لعرضه هنا",
  "embed.needs_watch_code": "يلزم رمز المشاهدة للغرفة، لا رمز الانضمام.",
  "embed.tournament": "هذه بطولة. افتحها لمتابعة طاولاتها.",
  "embed.bad_record": "لم يجتز سجل هذه المباراة الفحص.",
  "embed.about": "يرى الزوار اللوحة وأسماء اللاعبين، ولا يستطيعون اللعب هناك.",
  "embed.snippet": "شيفرة HTML لمدونة أو موقع",
  "embed.copy_snippet": "نسخ الشيفرة",
  "embed.overlay": "للبث، استخدم هذا الرابط مصدرَ متصفح. خلفيته شفافة.",
  "embed.copy_overlay": "نسخ رابط البث",
  "embed.needs_https": "لا يستطيع موقع https عرض هذا، لأن عنوان هذا الخادم http عادي.",
};
