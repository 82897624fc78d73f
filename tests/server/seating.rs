//! Names, shared devices, bots, latecomers and rematches.

use futures::future::join_all;
use serde_json::json;

use crate::harness::{Table, TestServer};

#[tokio::test]
async fn names_and_titles_are_cleaned_and_equal_names_told_apart() {
    let server = TestServer::start().await;
    let mut host =
        server.enter(json!({"type": "create", "name": " Zoe\u{308}\u{202e} ", "title": "3b\u{1b}[2J"})).await;
    for name in ["zoë", "さくら 🐍", "\u{1b}[31mRed\n"] {
        host.ask(json!({"type": "add_seat", "name": name}), "joined").await;
    }
    assert_eq!(host.names(), ["Zoë", "zoë 2", "さくら 🐍", "[31mRed"]);
    assert_eq!(host.state.settings.title, "3b[2J");
}

#[tokio::test]
async fn one_device_holds_several_seats_in_a_game_with_a_remote_player() {
    let mut server = TestServer::start().await;
    let mut table = Table::lobby(&server, 2, json!({"board": "quick"})).await;
    for child in ["Elder", "Visitor", "Younger"] {
        table.host().ask(json!({"type": "add_seat", "name": child}), "joined").await;
    }
    assert_eq!(table.host().refused(json!({"type": "remove_seat", "seat": 1})).await, "not_a_player");
    table.host().ask(json!({"type": "remove_seat", "seat": 3}), "seats").await;
    server.restart().await;
    table.resume(&server).await;
    assert_eq!(table.host().welcome["seats"], json!([0, 2, 3]));

    assert_eq!(table.start().await["header"]["players"], json!(["P0", "P1", "Elder", "Younger"]));
    assert_eq!(table.host().ask(json!({"type": "resign", "seat": 2}), "resigned").await["seat"], 2);
    let record = server.record(&table.play_out().await["game"]).await;
    assert_eq!(
        record["moves"].as_array().unwrap()[..3].iter().map(|moved| &moved["seat"]).collect::<Vec<_>>(),
        [0, 1, 3]
    );
}

#[tokio::test]
async fn one_person_and_a_bot_is_a_game_and_a_seat_can_throw_by_itself() {
    let mut server = TestServer::start().await;
    let mut table = Table::lobby(&server, 1, json!({})).await;
    let bot = table.host().ask(json!({"type": "add_bot"}), "joined").await;
    assert!(bot["bot"] == true && bot["name"].as_str().unwrap().ends_with("Bot"));
    table.start().await;
    table.throw().await;
    assert_eq!(table.host().until("moved").await["auto"], true);
    table.host().ask(json!({"type": "auto_throw", "on": true}), "seats").await;
    server.restart().await;
    table.resume(&server).await;
    assert_eq!(server.record(&table.host().until("finished").await["game"]).await["ending"], "won");
}

#[tokio::test]
async fn bots_take_their_time_and_play_alone_for_whoever_watches() {
    let server = TestServer::with_only(&[]).await;
    let mut host = server.enter(json!({"type": "create", "seat": false})).await;
    for _ in 0..2 {
        host.ask(json!({"type": "add_bot"}), "joined").await;
    }
    assert_eq!(host.ask(json!({"type": "start"}), "clock").await["remaining_ms"], 1500);
    assert_eq!(host.until("moved").await["turn"], 1);
}

#[tokio::test]
async fn a_latecomer_is_offered_a_view_and_a_seat_for_the_next_game() {
    let server = TestServer::start().await;
    let mut table = Table::playing(&server, 2, json!({"board": "quick", "max_seats": 3})).await;
    let mut join = json!({"type": "join", "room": table.room(), "name": "Late"});
    let mut late = server.socket().await;
    let error = late.ask(join.clone(), "error").await;
    assert_eq!((&error["code"], &error["offers"]), (&json!("room_full"), &json!(["watch", "next_game"])));
    late.enter(json!({"type": "watch", "room": table.room()})).await;
    table.throw().await;
    join["next_game"] = json!(true);
    assert_eq!(late.enter(join.clone()).await["seats"], json!([2]));
    assert_eq!(late.refused(json!({"type": "roll", "turn": 2})).await, "not_a_player");
    assert_eq!(server.socket().await.ask(join, "error").await["offers"], json!(["watch"]));
    table.host().until_that(|message| message["name"] == "Late").await;
    table.host().until_that(|message| message["type"] == "presence" && message["spectators"] == 0).await;

    table.play_out().await;
    table.players.push(late);
    assert_eq!(table.start().await["header"]["players"], json!(["P0", "P1", "Late"]));
    table.play_out().await;
}

#[tokio::test]
async fn a_player_who_leaves_resigns_and_their_seat_is_freed_after_the_game() {
    let server = TestServer::start().await;
    let mut table = Table::playing(&server, 3, json!({"board": "quick"})).await;
    table.throw().await;
    table.players.remove(1).send(json!({"type": "leave"})).await;
    assert_eq!(table.host().until("resigned").await["next"]["seat"], 2);
    let record = server.record(&table.play_out().await["game"]).await;
    assert_eq!(record["resignations"], json!([{"seat": 1, "before_turn": 2}]));
    table.host().until("seats").await;
    assert_eq!(table.host().names(), ["P0", "P2"]);
    assert_eq!(table.host().state.players.iter().map(|player| player.wins).sum::<u32>(), 1);
}

#[tokio::test]
async fn four_requests_for_a_rematch_make_one_game_with_the_same_table() {
    let server = TestServer::start().await;
    let mut table = Table::playing(&server, 4, json!({"board": "quick", "rules": {"bump": true}})).await;
    let mut spectator = server.enter(json!({"type": "watch", "room": table.room()})).await;
    let before = table.host().all("started")[0]["header"].clone();
    let finished = table.play_out().await;
    let ask = json!({"type": "rematch", "game": finished["game"]});
    table.host().ask(ask.clone(), "rematch").await;
    table.host().send(ask.clone()).await;
    table.host().settle().await;
    join_all(table.players[1..].iter_mut().map(|player| player.ask(ask.clone(), "started"))).await;

    let header = spectator.until("started").await["header"].clone();
    for key in ["players", "board", "rules"] {
        assert_eq!(header[key], before[key]);
    }
    assert_eq!((&header["first"], spectator.all("rematch").len()), (&json!(1), 4));
    assert_ne!(header["server_commitment"], before["server_commitment"]);
    assert_eq!(spectator.state.players[finished["winner"].as_u64().unwrap() as usize].wins, 1);

    for kind in ["roll", "resign", "abandon", "rematch"] {
        let late = json!({"type": kind, "turn": 1, "game": finished["game"]});
        assert_eq!(table.host().refused(late).await, "stale_game", "{kind}");
    }
    assert_eq!(table.throw().await["seq"], spectator.seq + 1);
}
