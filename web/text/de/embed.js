// Model-translated from ../en/embed.js. docs/languages.md says how to correct it.
export default {
  "embed.open": "Im Leiterspiel öffnen",
  "embed.waiting": "Warte auf den Spielbeginn",
  "embed.unavailable": "Hier gibt es nichts zu sehen",
  "embed.needs_watch_code": "Dafür ist der Zuschauercode eines Raums nötig, nicht sein Code zum Mitspielen.",
  "embed.tournament": "Das ist ein Turnier. Öffne es, um seine Tische zu verfolgen.",
  "embed.bad_record": "Das Protokoll dieses Spiels hat die Prüfung nicht bestanden.",
  "embed.about": "Besucher sehen das Brett und die Namen der Spieler. Mitspielen können sie dort nicht.",
  "embed.snippet": "HTML für einen Blog oder eine Website",
  "embed.copy_snippet": "HTML kopieren",
  "embed.overlay": "Für einen Stream nimm diesen Link als Browserquelle. Sein Hintergrund ist durchsichtig.",
  "embed.copy_overlay": "Overlay-Link kopieren",
  "embed.needs_https": "Eine Website mit https kann das nicht zeigen, weil die Adresse dieses Servers nur http ist.",
};
