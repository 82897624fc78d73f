// Model-translated from ../en/choices.js. docs/languages.md says how to correct it.
export default {
  "choice.options": "Vos choix",
  "choice.announce": "Vous avez fait {dice}. Choisissez avec la flèche gauche ou droite.",
  "choice.opponent": "Niveau du robot",
  "choice.hurry_throw": {
    one: "Lancez vite\u00a0! Dans {count} seconde, vous quittez la partie.",
    other: "Lancez vite\u00a0! Dans {count} secondes, vous quittez la partie.",
  },
  "choice.hurry_choose": {
    one: "Dans {count} seconde, le serveur choisit pour vous.",
    other: "Dans {count} secondes, le serveur choisit pour vous.",
  },
  "choice.overdue": "Lancez vite\u00a0! Les autres attendent et peuvent continuer sans vous.",
  "choice.lost":
    "Ce navigateur ne peut pas lancer pour vous\u00a0: vos lancers demandent un secret gardé là où vous avez commencé cette partie. Retournez sur ce navigateur-là. S’il est perdu ou a été vidé, abandonnez\u00a0; vous pourrez jouer la partie suivante.",
  "choice.refused":
    "Le serveur demande un lancer qui ne peut pas être attendu\u00a0: rien n’a été envoyé. Il cherche peut-être à prévoir vos dés. Si recharger ne change rien, abandonnez.",
  "option.die": "Prendre {by}",
  "option.back": "Reculer",
  "option.forwards": "Avancer",
  "option.to": "en {cell}",
  "option.ladder": "échelle vers {to}",
  "option.snake": "serpent vers {to}",
  "option.chute": "toboggan vers {to}",
  "option.home": "arrivée\u00a0!",
  "option.stays": "sur place",
  "option.returned": "trois de suite",
  "option.misses": "passer un tour",
  "option.again": "rejouer",
  "strength.random": "Facile\u00a0: choisit au hasard",
  "strength.furthest": "Moyen\u00a0: va le plus loin",
  "strength.best": "Fort\u00a0: joue au mieux",
  "review.title": "Chance et jeu",
  "review.basis":
    "Tout est en lancers. Le meilleur jeu en demande {expected} en moyenne, d’après le calcul de cet appareil.",
  "review.traps":
    "Sur ce plateau, même le meilleur jeu peut finir dans un piège\u00a0: la chance n’a donc pas de chiffre.",
  "review.too_large": "Avec ce plateau et ces dés, la page ne peut pas calculer le meilleur jeu.",
  "review.throws": { one: "{count} lancer.", other: "{count} lancers." },
  "review.unfinished": {
    one: "{count} lancer, et encore {left} à faire.",
    other: "{count} lancers, et encore {left} à faire.",
  },
  "review.lucky": "La chance a fait gagner {luck}, et les choix ont coûté {cost}.",
  "review.unlucky": "La malchance a coûté {luck}, et les choix {cost}.",
  "review.best": "Meilleurs choix\u00a0: {best} sur {count}.",
  "review.was_best": "Meilleur choix.",
  "review.cost": "«\u00a0{option}\u00a0» était meilleur (écart en lancers\u00a0: {cost}).",
  "review.slightly": "«\u00a0{option}\u00a0» était un peu meilleur.",
  "review.riskier": "«\u00a0{option}\u00a0» évitait les pièges.",
};
