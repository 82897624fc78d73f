// Model-translated from ../en/server.js. docs/languages.md says how to correct it.
export default {
  "server.not_loaded": "Das Spiel ist noch nicht geladen",
  "server.not_loaded_why": "Vielleicht ist die Verbindung langsam oder ausgelastet.",
  "server.no_script": "Das Spiel braucht JavaScript. Im Terminal geht „ladders play“ auch ohne.",
  "server.play": "Spielt zusammen das Leiterspiel, ohne etwas zu installieren.",
  "server.join": "Spiel mit. Du musst nichts installieren.",
  "server.join_tournament": "Mach beim Turnier mit. Du musst nichts installieren.",
  "server.watch": "Schau live zu.",
  "server.replay": "Wiederholung eines Spiels vom {date}.",
  "server.picture": "Das Spielbrett mit seinen Schlangen und Leitern",
  "server.start": "START",
  "server.finish": "ZIEL",
  "server.heat": "Besuche einer Figur in einem Spiel",
  "server.route": "Der schnellste Weg:",
};
