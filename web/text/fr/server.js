// Model-translated from ../en/server.js. docs/languages.md says how to correct it.
export default {
  "server.not_loaded": "Le jeu n’est pas encore chargé",
  "server.not_loaded_why": "La connexion est peut-être lente ou encombrée.",
  "server.no_script": "Le jeu a besoin de JavaScript. Dans un terminal, «\u00a0ladders play\u00a0» s’en passe.",
  "server.play": "Jouez ensemble à Serpents et échelles, sans rien installer.",
  "server.join": "Rejoignez la partie. Rien à installer.",
  "server.join_tournament": "Rejoignez le tournoi. Rien à installer.",
  "server.watch": "Regardez en direct.",
  "server.replay": "Revoyez une partie jouée le {date}.",
  "server.picture": "Le plateau, avec ses serpents et ses échelles",
  "server.start": "DÉPART",
  "server.finish": "ARRIVÉE",
  "server.heat": "Passages d’un pion par partie",
  "server.route": "Le chemin le plus rapide :",
};
