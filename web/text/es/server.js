// Model-translated from ../en/server.js. docs/languages.md says how to correct it.
export default {
  "server.not_loaded": "El juego aún no se ha cargado",
  "server.not_loaded_why": "Puede que la conexión esté lenta u ocupada.",
  "server.no_script": "El juego necesita JavaScript. En una terminal, «ladders play» funciona sin él.",
  "server.play": "Serpientes y escaleras en compañía, sin instalar nada.",
  "server.join": "Únete a la partida. No hay que instalar nada.",
  "server.join_tournament": "Únete al torneo. No hay que instalar nada.",
  "server.watch": "Míralo en directo.",
  "server.replay": "Repetición de una partida jugada el {date}.",
  "server.picture": "El tablero, con sus serpientes y escaleras",
  "server.start": "SALIDA",
  "server.finish": "META",
  "server.heat": "Llegadas de una ficha en una partida",
  "server.route": "El camino más rápido:",
};
