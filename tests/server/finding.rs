//! Codes, public lists and quick match.

use std::collections::HashSet;

use futures::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Socket, Table, TestServer, eventually, random_hex};

async fn listed(server: &TestServer, path: &str) -> Vec<Value> {
    server.get(path).await.json()["items"].as_array().unwrap().clone()
}

async fn quick(server: &TestServer, players: usize, name: &str) -> Socket {
    server.enter(json!({"type": "quick_match", "players": players, "name": name})).await
}

#[tokio::test]
async fn a_code_can_be_typed_any_way_and_the_watch_code_never_tells_it() {
    let server = TestServer::start().await;
    let mut table = Table::lobby(&server, 1, json!({"board": "quick"})).await;
    let (code, watch_code) =
        (table.room().as_str().unwrap().to_owned(), table.host().welcome["watch_code"].clone());
    assert!(code.len() == 6 && !code.contains(['0', 'O', '1', 'I', 'L', '5', 'S', '8', 'B']), "{code}");
    let mut viewer = server.enter(json!({"type": "watch", "room": watch_code})).await;
    let typed = format!(" {}-{} ", &code[..3], &code[3..]).to_lowercase();
    table.players.push(server.enter(json!({"type": "join", "room": typed, "name": "B"})).await);
    assert_eq!(
        viewer.refused(json!({"type": "join", "room": watch_code, "name": "C"})).await,
        "room_not_found"
    );
    table.start().await;
    let record = server.record(&table.play_out().await["game"]).await;
    viewer.until("finished").await;
    let summary = server.get(&format!("/api/rooms/{}", watch_code.as_str().unwrap())).await.json();
    assert_eq!((&summary["room"], &summary["open"]), (&watch_code, &json!(false)));
    assert!(!json!([viewer.seen, summary, record]).to_string().contains(&format!("\"{code}\"")));
}

#[tokio::test]
async fn public_rooms_and_games_are_listed_and_private_ones_never() {
    let mut server = TestServer::start().await;
    let mut private = Table::lobby(&server, 2, json!({"board": "quick"})).await;
    let mut public = Table::lobby(&server, 2, json!({"board": "quick", "public": true})).await;
    let open = listed(&server, "/api/rooms?list=open").await;
    assert_eq!(
        (open.len(), &open[0]["room"], &open[0]["players"]),
        (1, &public.room(), &json!(["P0", "P1"]))
    );

    tokio::join!(private.start(), public.start());
    server.restart().await;
    tokio::join!(private.resume(&server), public.resume(&server));
    let _spectator = server.enter(json!({"type": "watch", "room": public.room()})).await;
    let live = eventually("the audience is listed", async || {
        Some(listed(&server, "/api/rooms?list=live").await).filter(|live| live[0]["spectators"] == 1)
    })
    .await;
    assert_eq!((live.len(), &live[0]["room"]), (1, &public.host().welcome["watch_code"]));
    assert!(listed(&server, "/api/rooms?list=open").await.is_empty());

    let (hidden, finished) = tokio::join!(private.play_out(), public.play_out());
    let games = listed(&server, "/api/games").await;
    assert_eq!(
        (games.len(), &games[0]["game"], &games[0]["winner"]),
        (1, &finished["game"], &finished["winner"])
    );
    assert!(games[0]["finished_at"].as_u64() > Some(0) && hidden["game"].as_str().unwrap().len() == 32);
    assert!(listed(&server, "/api/rooms?list=live").await.is_empty());
}

#[tokio::test]
async fn lists_come_in_pages() {
    let server = TestServer::start().await;
    let hosts =
        join_all((0..35).map(|_| server.enter(json!({"type": "create", "name": "A", "public": true})))).await;
    let first = server.get("/api/rooms").await.json();
    let second = server.get(&format!("/api/rooms?cursor={}", first["next"].as_str().unwrap())).await.json();
    assert!(second["next"].is_null());
    let rooms: Vec<&Value> =
        [&first, &second].iter().flat_map(|page| page["items"].as_array().unwrap()).collect();
    assert!(
        rooms.len() == 35 && hosts.iter().all(|host| rooms.iter().any(|room| room["room"] == host.room()))
    );
    assert_eq!(server.get("/api/rooms?cursor=x").await.json()["code"], "bad_message");
}

#[tokio::test]
async fn a_crowd_that_asks_for_quick_matches_is_seated_by_size() {
    let server = TestServer::start().await;
    let sizes = [2, 3, 4].into_iter().flat_map(|size| std::iter::repeat_n(size, size * 4));
    let games = join_all(sizes.map(async |size| {
        let mut player = quick(&server, size, "Sam").await;
        let started = player.until("started").await;
        assert_eq!((started["members"].as_array().unwrap().len(), &player.state.host), (size, &None));
        (started["game"].to_string(), player)
    }))
    .await;
    assert_eq!(games.iter().map(|(game, _)| game).collect::<HashSet<_>>().len(), 12);
}

#[tokio::test]
async fn nobody_is_matched_with_someone_who_left_and_a_lone_player_is_offered_bots() {
    let server = TestServer::start().await;
    quick(&server, 2, "Gone").await.close().await;
    let mut player = quick(&server, 2, "Waiting").await;
    assert_eq!(player.names(), ["Waiting"]);
    assert_eq!(player.refused(json!({"type": "fill_with_bots"})).await, "disabled");
    player.until("bots_offered").await;
    player.ask(json!({"type": "fill_with_bots"}), "started").await;
    assert!(player.state.players[1].bot);
    assert_ne!(quick(&server, 2, "Next").await.room(), player.room());
    player.play_out().await;
    player.ask(json!({"type": "rematch"}), "started").await;
}

#[tokio::test]
async fn repeating_a_quick_match_with_its_token_finds_the_game_that_has_begun() {
    let server = TestServer::start().await;
    let asks =
        [(); 2].map(|()| json!({"type": "quick_match", "players": 2, "name": "Sam", "token": random_hex()}));
    let (mut first, _second) = (server.enter(asks[0].clone()).await, server.enter(asks[1].clone()).await);
    first.until("started").await;
    for (seat, ask) in asks.into_iter().enumerate() {
        let again = server.enter(ask).await;
        assert_eq!((again.room(), &again.welcome["seats"]), (first.room(), &json!([seat])));
    }
}

#[tokio::test]
async fn an_operator_can_turn_off_lists_quick_match_and_chat() {
    let server = TestServer::with(&["--no-lists", "--no-quick-match", "--no-chat"]).await;
    let info = server.get("/api/server").await.json();
    assert_eq!([&info["lists"], &info["quick_match"], &info["chat"]], [false; 3]);
    for path in ["/api/rooms", "/api/games"] {
        assert_eq!(server.get(path).await.json()["code"], "disabled");
    }
    let mut socket = server.socket().await;
    assert_eq!(socket.refused(json!({"type": "quick_match", "players": 2, "name": "A"})).await, "disabled");
    assert_eq!(socket.refused(json!({"type": "create", "name": "A", "public": true})).await, "disabled");
    socket.enter(json!({"type": "create", "name": "A"})).await;
    assert_eq!(socket.refused(json!({"type": "chat", "text": "hello"})).await, "disabled");
    assert_eq!(socket.refused(json!({"type": "react", "emoji": "👍"})).await, "disabled");
}
