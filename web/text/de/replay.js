// Model-translated from ../en/replay.js. docs/languages.md says how to correct it.
export default {
  "replay.title": "Wiederholung: {title}",
  "replay.position": "Wurf {at} von {count}",
  "replay.to_room": "Zurück zum Raum",
  "replay.hint": "Drücke auf Abspielen oder ziehe den Regler.",
  "replay.play": "Abspielen",
  "replay.pause": "Pause",
  "replay.back": "Einen Wurf zurück",
  "replay.forward": "Einen Wurf vor",
  "replay.scrub": "Wurf",
  "replay.speed": "Tempo",
  "replay.times": "{times}×",
  "replay.odds": "Siegchance",
  "replay.odds_described":
    "Die Siegchance jedes Spielers im Verlauf des Spiels. Die Zahlen stehen in der Spielerliste.",
  "replay.faces": "Wie die Würfel fielen",
  "replay.odds_source": "Diese Chancen hat der Server berechnet; dieses Gerät hat sie nicht geprüft.",
  "replay.earlier": "Frühere Züge",
  "replay.later": "Spätere Züge",
  "replay.face": "Augenzahl {face}: {count}-mal gefallen, erwartet {expected}",
  "replay.faces_about":
    "Die gestrichelte Linie zeigt den erwarteten Schnitt. Ein einzelnes Spiel weicht stark davon ab.",
  "replay.missing": "Hier gibt es keine Wiederholung",
  "replay.missing_why": "Das Spiel läuft noch, sein Protokoll wurde gelöscht, oder der Link ist vertippt.",

  "check.about":
    "Dieses Gerät rechnet das ganze Spiel nach. Füge deinen Beleg hinzu, um zu beweisen, dass niemand die Würfe bestimmt hat.",
  "check.drop": "Ziehe die Dateien hierher, oder",
  "check.choose": "Dateien wählen",
  "check.add_receipt": "Beleg hinzufügen",
  "check.add_record": "Protokoll hinzufügen",
  "check.have_receipt": "Das ist ein Beleg. Füge jetzt das Protokoll seines Spiels hinzu.",
  "check.bad_receipt": "Dieser Beleg ist beschädigt: „{field}“ ist fehlerhaft.",
  "check.unread": "Diese Datei ließ sich nicht lesen.",
  "check.result": "Ergebnis der Prüfung",
  "check.one_record": "Wähle ein Protokoll und dazu seinen Beleg, falls du einen hast.",
};
