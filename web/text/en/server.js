// What the server puts into a page before any script runs, and into a link's preview in a chat.
export default {
  "server.not_loaded": "Ladders has not loaded yet",
  "server.not_loaded_why": "The connection may be slow or busy.",
  "server.no_script": "Ladders needs JavaScript. In a terminal, “ladders play” works without it.",
  "server.play": "Play Snakes and Ladders together, with nothing to install.",
  "server.join": "Join the game. There is nothing to install.",
  "server.join_tournament": "Join the tournament. There is nothing to install.",
  "server.watch": "Watch it live.",
  "server.replay": "Replay a game that was played on {date}.",
  "server.picture": "The board, with its snakes and ladders",
  "server.start": "START",
  "server.finish": "FINISH",
  "server.heat": "Arrivals of one token in a game",
  "server.route": "The quickest way up:",
};
