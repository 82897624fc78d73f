// Model-translated from ../en/embed.js. docs/languages.md says how to correct it.
export default {
  "embed.open": "Abrir el juego",
  "embed.waiting": "Esperando a que empiece la partida",
  "embed.unavailable": "Aquí no hay nada que ver",
  "embed.needs_watch_code": "Hace falta el código para mirar de una sala, no el de entrar.",
  "embed.tournament": "Esto es un torneo. Ábrelo para seguir sus mesas.",
  "embed.bad_record": "El registro de esta partida no pasó la comprobación.",
  "embed.about": "Los visitantes ven el tablero y los nombres de los jugadores. Allí no pueden jugar.",
  "embed.snippet": "HTML para un blog o una web",
  "embed.copy_snippet": "Copiar el HTML",
  "embed.overlay": "Para un directo, usa este enlace como fuente de navegador. Su fondo es transparente.",
  "embed.copy_overlay": "Copiar el enlace para directos",
  "embed.needs_https": "Una web con https no puede mostrar esto, porque la dirección de este servidor es http.",
};
