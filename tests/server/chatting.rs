//! Chat and reactions.

use futures::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Socket, Table, TestServer};

fn say(text: &str) -> Value {
    json!({"type": "chat", "text": text})
}

async fn heard(socket: &mut Socket) -> Vec<String> {
    socket.settle().await;
    let history =
        socket.all("chat_history").into_iter().flat_map(|history| history["lines"].as_array().unwrap());
    history.chain(socket.all("chat")).map(|line| line["text"].as_str().unwrap().into()).collect()
}

#[tokio::test]
async fn players_and_spectators_talk_apart_and_arrivals_get_the_history() {
    let server = TestServer::start().await;
    let mut table = Table::playing(&server, 2, json!({"board": "quick"})).await;
    let watch = json!({"type": "watch", "room": table.room(), "name": "Fan"});
    let mut spectator = server.enter(watch.clone()).await;
    let line = table.players[1].ask(say(" good\u{202e}\u{7} luck "), "chat").await;
    assert_eq!(
        line,
        json!({"type": "chat", "channel": "players", "from": table.players[1].id(), "name": "P1", "text": "good luck"})
    );
    assert_eq!(spectator.ask(say("go on"), "chat").await["name"], "Fan");
    table.host().send(json!({"type": "react", "emoji": "🐍"})).await;
    assert_eq!(spectator.until("reaction").await["text"], "🐍");

    assert_eq!(heard(table.host()).await, ["good luck"]);
    assert_eq!(heard(&mut table.players[1]).await, ["good luck"]);
    assert_eq!(heard(&mut spectator).await, ["go on"]);
    assert_eq!(heard(&mut server.enter(table.players[1].way_back()).await).await, ["good luck"]);
    assert_eq!(heard(&mut server.enter(watch).await).await, ["go on"]);
    assert!(!server.record(&table.play_out().await["game"]).await.to_string().contains("luck"));
}

#[tokio::test]
async fn the_host_can_mute_allow_reactions_only_or_turn_chat_off() {
    let mut server = TestServer::start().await;
    let mut table = Table::lobby(&server, 2, json!({})).await;
    let (guest, react) = (table.players[1].id(), json!({"type": "react", "emoji": "👍"}));
    table.host().ask(json!({"type": "mute", "who": guest, "muted": true}), "muted").await;
    server.restart().await;
    table.resume(&server).await;
    assert_eq!(table.players[1].refused(say("hello")).await, "muted");
    assert_eq!(table.players[1].refused(react.clone()).await, "muted");
    table.host().ask(json!({"type": "mute", "who": guest, "muted": false}), "muted").await;
    table.players[1].ask(say("sorry"), "chat").await;

    table.host().ask(json!({"type": "configure", "chat": "reactions"}), "settings").await;
    assert_eq!(table.players[1].refused(say("hello")).await, "disabled");
    assert_eq!(table.players[1].refused(json!({"type": "react", "emoji": "hello"})).await, "bad_message");
    table.players[1].ask(react.clone(), "reaction").await;
    table.host().ask(json!({"type": "configure", "chat": "off"}), "settings").await;
    assert_eq!(table.players[1].refused(react).await, "disabled");
}

#[tokio::test]
async fn a_host_without_a_seat_hears_the_spectators_and_a_muted_one_stays_muted() {
    let server = TestServer::start().await;
    let mut host = server.enter(json!({"type": "create", "seat": false})).await;
    let watch = json!({"type": "watch", "room": host.room()});
    let mut spectator = server.enter(watch.clone()).await;
    spectator.send(say("boo")).await;
    let who = host.until("chat").await["from"].clone();
    host.ask(json!({"type": "mute", "who": who, "muted": true}), "muted").await;
    spectator.enter(watch).await;
    assert_eq!(spectator.refused(say("boo")).await, "muted");
}

#[tokio::test]
async fn a_flood_of_chat_is_refused_with_the_time_to_wait() {
    let server = TestServer::start().await;
    let mut host = server.enter(json!({"type": "create", "name": "A"})).await;
    assert_eq!(host.refused(say(&"x".repeat(281))).await, "bad_message");
    for _ in 0..20 {
        host.send(say("again")).await;
    }
    let error = host.until("error").await;
    assert_eq!((&error["code"], &error["retry"]), (&json!("rate_limited"), &json!(true)));
    assert!((1..=5001).contains(&error["retry_after_ms"].as_u64().unwrap()));
}

#[tokio::test]
async fn an_audience_that_all_chats_shares_one_small_budget_and_the_game_goes_on() {
    const AUDIENCE: usize = 150;
    let server = TestServer::start().await;
    let mut table = Table::playing(&server, 2, json!({"board": "quick"})).await;
    let mut audience =
        join_all((0..AUDIENCE).map(|_| server.enter(json!({"type": "watch", "room": table.room()})))).await;
    let chatter = join_all(audience.iter_mut().map(async |spectator| {
        let id = spectator.id();
        spectator.send(say("hello")).await;
        spectator.until_that(|message| message["code"] == "rate_limited" || message["from"] == id).await
    }));
    let (answers, finished) = tokio::join!(chatter, table.play_out());
    assert!(answers.iter().filter(|answer| answer["type"] == "chat").count() < AUDIENCE / 2);
    assert!(finished["ending"] == "won" && table.players[1].all("chat").is_empty());
    assert!(table.players[1].all("presence").len() < AUDIENCE / 2, "arrivals are told together");
}
