//! The part of a fixture that has choices, questions and a tournament. Release 0.1's has none of them.

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Socket, Table, TestServer, Tournament, always_a_choice, asking, marks};

const EXPECTED: &str = "features.json";

/// What leads back to a room, and the state that must be found there.
fn way_back(members: &[Socket]) -> Value {
    let tokens: Vec<&Value> = members.iter().map(|member| &member.welcome["token"]).collect();
    json!({"room": members[0].room(), "tokens": tokens, "state": members[0].state})
}

async fn come_back(server: &TestServer, way: &Value) -> Vec<Socket> {
    let mut members = Vec::new();
    for token in way["tokens"].as_array().unwrap() {
        members.push(server.enter(json!({"type": "resume", "room": way["room"], "token": token})).await);
    }
    assert_eq!(members[0].state, serde_json::from_value(way["state"].clone()).unwrap());
    members
}

/// The thrower answers rightly on two turns of three.
async fn answer_to_the_end(table: &mut Table) -> Value {
    while let Some(next) = table.host().state.next.clone() {
        if table.host().state.asked.is_none() {
            table.open_question().await;
        }
        table.answer(next.seat, next.turn % 3 > 0).await;
    }
    table.host().until("finished").await
}

/// Leaves a finished game of each kind, and another that waits for a choice, an answer or the next round.
pub async fn write(server: &TestServer, folder: &Path) {
    let mut choosing = Table::lobby(server, 2, always_a_choice()).await;
    choosing.start_with_links(2).await;
    let chosen = choosing.play_out_choosing().await;
    choosing.start_with_links(2).await;
    choosing.open_throw().await;

    let mut settings = asking();
    (settings["board"], settings["title"]) = (json!({"cells": 12}), json!("Sums"));
    settings["rules"]["finish"] = json!("reach");
    let mut answering = Table::lobby(server, 2, settings).await;
    answering.start_asking(5).await;
    let answered = answer_to_the_end(&mut answering).await;
    answering.start().await;
    answering.open_question().await;

    let mut tournament = Tournament::lobby(server, 3, json!({"rounds": 2})).await;
    tournament.play_round(server).await;
    let at_a_table = json!(tournament.round().tables[0].game);

    for (kind, game) in
        [("choices", &chosen["game"]), ("questions", &answered["game"]), ("table", &at_a_table)]
    {
        let record = server.record(game).await.to_string();
        std::fs::write(folder.join(format!("record-{kind}.json")), record).unwrap();
    }
    let paths = [tournament.path(), format!("/api/games/{}/about", answered["game"].as_str().unwrap())];
    let mut answers = json!({});
    for path in paths {
        answers[&path] = server.get(&path).await.json();
    }
    let expected = json!({
        "choosing": way_back(&choosing.players),
        "answering": way_back(&answering.players),
        "marks": marks(server, answering.host(), "answers.csv").await.body,
        "tournament": way_back(&Vec::from_iter([tournament.host].into_iter().chain(tournament.entrants))),
        "answers": answers,
    });
    std::fs::write(folder.join(EXPECTED), expected.to_string()).unwrap();
}

/// A later version may answer with more fields.
fn assert_holds(found: &Value, stored: &Value) {
    match stored {
        Value::Object(fields) => fields.iter().for_each(|(key, field)| assert_holds(&found[key], field)),
        Value::Array(items) => {
            assert_eq!(found.as_array().unwrap().len(), items.len());
            items.iter().enumerate().for_each(|(index, item)| assert_holds(&found[index], item));
        }
        _ => assert_eq!(found, stored),
    }
}

pub async fn check(server: &TestServer, folder: &Path) {
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    for kind in ["choices", "questions", "table"] {
        let text = read(&format!("record-{kind}.json"));
        ladders::protocol::verify(&text).unwrap();
        let record: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(server.record(&record["header"]["game"]).await, record);
    }
    let expected: Value = serde_json::from_str(&read(EXPECTED)).unwrap();
    for (path, answer) in expected["answers"].as_object().unwrap() {
        assert_holds(&server.get(path).await.json(), answer);
    }

    let mut choosing = Table { players: come_back(server, &expected["choosing"]).await };
    server.record(&choosing.play_out_choosing().await["game"]).await;

    let mut answering = Table { players: come_back(server, &expected["answering"]).await };
    assert_eq!(marks(server, answering.host(), "answers.csv").await.body, expected["marks"]);
    server.record(&answer_to_the_end(&mut answering).await["game"]).await;

    let mut entrants = come_back(server, &expected["tournament"]).await;
    let mut tournament = Tournament { host: entrants.remove(0), entrants };
    tournament.play_round(server).await;
    assert_eq!(server.get(&tournament.path()).await.json()["phase"], "finished");
}
