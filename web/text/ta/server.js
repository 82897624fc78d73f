// Model-translated from ../en/server.js. docs/languages.md says how to correct it.
export default {
  "server.not_loaded": "பரமபதம் இன்னும் ஏறவில்லை",
  "server.not_loaded_why": "இணைப்பு மெதுவாகவோ நெரிசலாகவோ இருக்கலாம்.",
  "server.no_script": "ஆட்டத்துக்கு JavaScript தேவை. முனையத்தில் “ladders play” அது இன்றியே இயங்கும்.",
  "server.play": "எதையும் நிறுவாமல், சேர்ந்து பரமபதம் விளையாடுங்கள்.",
  "server.join": "ஆட்டத்தில் சேருங்கள். எதையும் நிறுவ வேண்டாம்.",
  "server.join_tournament": "போட்டியில் சேருங்கள். எதையும் நிறுவ வேண்டாம்.",
  "server.watch": "நேரலையில் பாருங்கள்.",
  "server.replay": "{date} அன்று ஆடிய ஆட்டத்தின் மறுகாட்சி.",
  "server.picture": "பாம்புகளும் ஏணிகளும் உள்ள பலகை",
  "server.start": "தொடக்கம்",
  "server.finish": "முடிவு",
  "server.heat": "ஓர் ஆட்டத்தில் ஒரு காயின் வருகைகள்",
  "server.route": "விரைவான வழி:",
};
