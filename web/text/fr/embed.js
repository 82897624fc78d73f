// Model-translated from ../en/embed.js. docs/languages.md says how to correct it.
export default {
  "embed.open": "Ouvrir le jeu",
  "embed.waiting": "En attente du début de la partie",
  "embed.unavailable": "Rien à afficher ici",
  "embed.needs_watch_code": "Il faut le code spectateur d’un salon, et non son code pour jouer.",
  "embed.tournament": "C’est un tournoi. Ouvrez-le pour suivre ses tables.",
  "embed.bad_record": "Le relevé de cette partie a échoué à la vérification.",
  "embed.about": "Les visiteurs voient le plateau et les noms des joueurs. Ils ne peuvent pas y jouer.",
  "embed.snippet": "HTML pour un blog ou un site",
  "embed.copy_snippet": "Copier le HTML",
  "embed.overlay": "Pour un direct, utilisez ce lien comme source navigateur. Son fond est transparent.",
  "embed.copy_overlay": "Copier le lien d’incrustation",
  "embed.needs_https": "Un site en https ne peut pas afficher ceci, car l’adresse de ce serveur est en simple http.",
};
