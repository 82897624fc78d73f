// Model-translated from ../en/server.js. docs/languages.md says how to correct it.
export default {
  "server.not_loaded": "لم تُحمَّل اللعبة بعد",
  "server.not_loaded_why": "قد يكون الاتصال بطيئًا أو مزدحمًا.",
  "server.no_script": "تحتاج اللعبة إلى JavaScript. في الطرفية يعمل «ladders play» دونها.",
  "server.play": "العبوا السلم والثعبان معًا، دون تثبيت أي شيء.",
  "server.join": "انضم إلى المباراة. لا حاجة إلى تثبيت شيء.",
  "server.join_tournament": "انضم إلى البطولة. لا حاجة إلى تثبيت شيء.",
  "server.watch": "شاهدها مباشرة.",
  "server.replay": "إعادة مباراة لُعبت في {date}.",
  "server.picture": "اللوحة بثعابينها وسلالمها",
  "server.start": "البداية",
  "server.finish": "النهاية",
  "server.heat": "مرات وصول قطعة واحدة في المباراة",
  "server.route": "أسرع مسار:",
};
