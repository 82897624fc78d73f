// Model-translated from ../en/server.js. docs/languages.md says how to correct it.
export default {
  "server.not_loaded": "O jogo ainda não carregou",
  "server.not_loaded_why": "A conexão pode estar lenta ou ocupada.",
  "server.no_script": "O jogo precisa de JavaScript. Em um terminal, “ladders play” funciona sem ele.",
  "server.play": "Joguem Cobras e Escadas juntos, sem instalar nada.",
  "server.join": "Entre na partida. Não é preciso instalar nada.",
  "server.join_tournament": "Entre no torneio. Não é preciso instalar nada.",
  "server.watch": "Assista ao vivo.",
  "server.replay": "Replay de uma partida jogada em {date}.",
  "server.picture": "O tabuleiro, com suas cobras e escadas",
  "server.start": "INÍCIO",
  "server.finish": "CHEGADA",
  "server.heat": "Chegadas de um peão em uma partida",
  "server.route": "O caminho mais rápido:",
};
