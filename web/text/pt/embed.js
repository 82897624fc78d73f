// Model-translated from ../en/embed.js. docs/languages.md says how to correct it.
export default {
  "embed.open": "Abrir o jogo",
  "embed.waiting": "Esperando a partida começar",
  "embed.unavailable": "Nada para mostrar aqui",
  "embed.needs_watch_code": "É preciso o código para assistir de uma sala, e não o de entrar.",
  "embed.tournament": "Isto é um torneio. Abra-o para acompanhar as mesas.",
  "embed.bad_record": "O registro desta partida não passou na conferência.",
  "embed.about": "Os visitantes veem o tabuleiro e os nomes dos jogadores. Não dá para jogar por lá.",
  "embed.snippet": "HTML para um blog ou site",
  "embed.copy_snippet": "Copiar o HTML",
  "embed.overlay": "Para uma live, use este link como fonte de navegador. O fundo é transparente.",
  "embed.copy_overlay": "Copiar o link para lives",
  "embed.needs_https": "Um site em https não pode mostrar isto, porque o endereço deste servidor é http.",
};
