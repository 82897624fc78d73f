//! One game, from the lobby to its record.

use serde_json::json;

use crate::harness::{Table, TestServer};

#[tokio::test]
async fn players_and_spectators_see_the_same_game_and_its_record_verifies() {
    let server = TestServer::start().await;
    let mut table = Table::lobby(&server, 3, json!({})).await;
    let mut early = server.enter(json!({"type": "watch", "room": table.room()})).await;
    let from = early.seq;
    table.start().await;
    table.throw().await;
    table.throw().await;
    let mut late = server.enter(json!({"type": "watch", "room": table.room()})).await;
    assert_eq!(late.state, table.host().state);

    let finished = table.play_out().await;
    early.until("finished").await;
    late.until("finished").await;
    for player in &table.players {
        assert_eq!(player.events_after(from), early.events_after(from));
        assert_eq!(player.state, late.state);
    }
    let record = server.record(&finished["game"]).await;
    assert_eq!((&record["seed"], &record["ending"]), (&finished["seed"], &json!("won")));
    let shown = early.all("moved").into_iter().map(|moved| (&moved["dice"], &moved["to"]));
    assert!(shown.eq(record["moves"].as_array().unwrap().iter().map(|moved| (&moved["dice"], &moved["to"]))));
    assert_eq!(record["public_key"], server.get("/api/server").await.json()["public_key"]);
}

#[tokio::test]
async fn a_roll_before_the_start_is_refused_and_the_game_starts_with_those_who_came() {
    let server = TestServer::start().await;
    let mut table = Table::lobby(&server, 3, json!({"max_seats": 6})).await;
    assert_eq!(table.host().refused(json!({"type": "roll", "turn": 1})).await, "not_playing");
    let started = table.start().await;
    assert_eq!(started["header"]["players"], json!(["P0", "P1", "P2"]));
    assert_eq!(started["next"], json!({"turn": 1, "seat": 0, "member": table.host().id()}));
}

#[tokio::test]
async fn wrong_rolls_are_refused_in_the_stated_order_and_change_nothing() {
    let server = TestServer::start().await;
    let mut table = Table::playing(&server, 2, json!({})).await;
    table.throw().await;
    let seq = table.host().seq;
    let mut spectator = server.enter(json!({"type": "watch", "room": table.room()})).await;
    assert_eq!(spectator.refused(json!({"type": "roll", "turn": 1, "game": "old"})).await, "not_a_player");
    assert_eq!(table.host().refused(json!({"type": "roll", "turn": 1, "game": "old"})).await, "stale_game");
    assert_eq!(table.host().refused(json!({"type": "roll", "turn": 1})).await, "stale_turn");
    assert_eq!(table.host().refused(json!({"type": "roll", "turn": 2})).await, "not_your_turn");
    let error = table.players[1].ask(json!({"type": "roll", "turn": 3, "id": "mine"}), "error").await;
    assert_eq!(
        (&error["code"], &error["id"], &error["retry"]),
        (&json!("not_your_turn"), &json!("mine"), &json!(false))
    );
    assert_eq!(table.throw().await["seq"], seq + 1);
}

#[tokio::test]
async fn only_the_host_starts_and_only_with_two_players() {
    let server = TestServer::start().await;
    let mut host = server.enter(json!({"type": "create", "name": "Teacher", "seat": false})).await;
    assert_eq!(host.welcome["seats"], json!([]));
    let mut first = server.enter(json!({"type": "join", "room": host.room(), "name": "A"})).await;
    assert_eq!(host.refused(json!({"type": "start"})).await, "too_few_players");
    let mut second = server.enter(json!({"type": "join", "room": host.room(), "name": "B"})).await;
    assert_eq!(first.refused(json!({"type": "start"})).await, "not_host");
    host.ask(json!({"type": "start"}), "started").await;
    assert_eq!(host.refused(json!({"type": "start"})).await, "game_in_progress");
    assert_eq!(host.refused(json!({"type": "roll", "turn": 1})).await, "not_a_player");
    let (finished, _) = tokio::join!(first.play_out(), second.play_out());
    assert_eq!(host.until("finished").await, finished);
}

#[tokio::test]
async fn a_room_is_refused_with_the_cause_named() {
    let server = TestServer::start().await;
    let mut socket = server.socket().await;
    let cases = [
        (json!({"board": {"snakes": [[5, 9]]}}), "invalid_board", "5"),
        (json!({"board": "hexagonal"}), "invalid_board", "classic"),
        (json!({"rules": {"flying": true}}), "invalid_rules", "flying"),
        (json!({"rules": {"start": 1}}), "invalid_rules", "off the board"),
        (json!({"board": {"cells": 9}, "rules": {"dice": {"faces": [2]}}}), "invalid_rules", "8"),
        (json!({"board": {"cells": 9999}, "rules": {"dice": {"faces": [2, 4, 6]}}}), "invalid_rules", "9998"),
        (json!({"board": [10]}), "invalid_board", "list"),
        (json!({"turn_seconds": 4}), "invalid_rules", "turn_seconds"),
        (json!({"max_seats": 33}), "invalid_rules", "max_seats"),
        (json!({"name": " \u{202e} "}), "invalid_name", "visible"),
        (json!({"name": "x".repeat(25)}), "invalid_name", "24"),
        (json!({"token": "abc"}), "bad_token", "64"),
    ];
    for (mut command, code, named) in cases {
        command["type"] = json!("create");
        command.as_object_mut().unwrap().entry("name").or_insert(json!("A"));
        let error = socket.ask(command, "error").await;
        assert_eq!(error["code"], code, "{error}");
        assert!(error["message"].as_str().unwrap().contains(named), "{error}");
    }
    assert_eq!(
        socket.refused(json!({"type": "join", "room": "AAAAAA", "name": "A"})).await,
        "room_not_found"
    );
    assert_eq!(socket.refused(json!({"type": "start"})).await, "not_in_room");
    socket.enter(json!({"type": "create", "name": "A"})).await;
    assert_eq!(socket.refused(json!({"type": "create", "name": "A"})).await, "already_in_room");
}

#[tokio::test]
async fn every_ending_discloses_the_seed_and_leaves_a_record() {
    let server = TestServer::start().await;
    let mut table = Table::playing(&server, 3, json!({"rules": {"max_throws": 4}})).await;
    let mut endings = vec![table.play_out().await];

    table.start().await;
    table.throw().await;
    table.players[2].ask(json!({"type": "resign"}), "resigned").await;
    assert_eq!(table.players[2].refused(json!({"type": "resign"})).await, "not_playing");
    endings.push(table.host().ask(json!({"type": "resign"}), "finished").await);
    assert_eq!(endings[1]["winner"], 1);

    table.start().await;
    endings.push(table.host().ask(json!({"type": "abandon"}), "finished").await);

    for (finished, ending) in endings.iter().zip(["capped", "resigned", "abandoned"]) {
        let record = server.record(&finished["game"]).await;
        assert_eq!((&record["ending"], &finished["ending"]), (&json!(ending), &json!(ending)));
        assert_eq!(record["seed"], finished["seed"]);
    }
}

#[tokio::test]
async fn a_game_has_no_record_until_it_is_over() {
    let server = TestServer::start().await;
    let mut table = Table::lobby(&server, 2, json!({})).await;
    let started = table.start().await;
    let answer = server.get(&format!("/api/games/{}", started["game"].as_str().unwrap())).await;
    assert_eq!((answer.status, &answer.json()["code"]), (404, &json!("not_found")));
}

#[tokio::test]
async fn odds_go_to_those_who_ask_for_them() {
    let server = TestServer::start().await;
    let mut table = Table::playing(&server, 2, json!({"board": "fresh"})).await;
    assert_eq!(table.host().state.settings.title, "fresh");
    let mut spectator = server.enter(json!({"type": "watch", "room": table.room(), "odds": true})).await;
    let before = spectator.until("odds").await;
    assert!(before["win"][0].as_f64() > before["win"][1].as_f64(), "going first is an advantage: {before}");
    table.throw().await;
    let after = spectator.until("odds").await;
    assert_eq!((&before["turn"], &after["turn"], &after["exact"]), (&json!(1), &json!(2), &json!(true)));
    let total: f64 = after["win"].as_array().unwrap().iter().map(|chance| chance.as_f64().unwrap()).sum();
    assert!((total - 1.0).abs() < 1e-3, "{after}");
    table.host().settle().await;
    assert!(table.host().all("odds").is_empty());
}
