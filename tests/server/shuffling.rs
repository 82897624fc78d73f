//! The commit-and-reveal shuffle.

use ladders::protocol::{SealedHeader, Secret};
use serde::Deserialize as _;
use serde_json::{Value, json};

use crate::harness::{Socket, Table, TestServer, eventually, random_hex};

pub fn commitment(secret: &str) -> String {
    secret.parse::<Secret>().unwrap().commitment().to_string()
}

pub async fn commit(socket: &mut Socket, shuffling: &Value) -> String {
    let secret = random_hex();
    let (game, attempt) = (&shuffling["game"], &shuffling["attempt"]);
    socket
        .send(json!({"type": "commit", "game": game, "attempt": attempt, "commitment": commitment(&secret)}))
        .await;
    secret
}

pub fn reveal(shuffling: &Value, secret: &str) -> Value {
    json!({"type": "reveal", "game": shuffling["game"], "attempt": shuffling["attempt"], "secret": secret})
}

/// Plays one attempt by the rules, for a member who is about to be sent its `shuffling`.
async fn take_part(socket: &mut Socket) -> String {
    let shuffling = socket.until("shuffling").await;
    let secret = commit(socket, &shuffling).await;
    socket.until("sealed").await;
    socket.send(reveal(&shuffling, &secret)).await;
    secret
}

async fn two(server: &TestServer) -> (Socket, Socket) {
    let mut table = Table::lobby(server, 2, json!({"shuffle": true, "board": "quick"})).await;
    (table.players.remove(0), table.players.remove(0))
}

#[tokio::test]
async fn each_member_commits_once_at_their_lowest_seat() {
    let server = TestServer::start().await;
    let (mut host, mut guest) = two(&server).await;
    host.ask(json!({"type": "add_seat", "name": "Child"}), "joined").await;
    let mut tab = server.resume(&host).await;
    let shuffling = host.ask(json!({"type": "start"}), "shuffling").await;
    let first = commit(&mut host, &shuffling).await;
    assert_eq!(host.refused(reveal(&shuffling, &first)).await, "bad_message");
    commit(&mut tab, &shuffling).await;
    tab.settle().await;
    let second = take_part(&mut guest).await;

    let header = host.until("sealed").await["header"].clone();
    assert_eq!(header["commitments"], json!([commitment(&first), commitment(&second), null]));
    assert_eq!(
        (&header["server_commitment"], &header["first"]),
        (&shuffling["server_commitment"], &json!(0))
    );
    assert!(header["rules"]["max_throws"].is_u64());
    let started = host.ask(reveal(&shuffling, &first), "started").await;
    assert_eq!((&started["secrets"], &started["header"]), (&json!([first, second, null]), &header));
    host.send(reveal(&shuffling, &first)).await;
    let (finished, _) = tokio::join!(host.play_out(), guest.play_out());
    assert_eq!(server.record(&finished["game"]).await["header"], header);
}

#[tokio::test]
async fn a_member_who_does_not_commit_is_left_out() {
    let server = TestServer::start().await;
    let (mut host, _asleep) = two(&server).await;
    host.send(json!({"type": "start"})).await;
    let secret = take_part(&mut host).await;
    assert_eq!(host.until("started").await["secrets"], json!([secret, null]));
    assert!(host.all("voided").is_empty());
}

#[tokio::test]
async fn a_member_who_commits_and_never_reveals_is_left_out_of_the_next_attempt() {
    let server = TestServer::start().await;
    let (mut host, mut spoiler) = two(&server).await;
    host.send(json!({"type": "start"})).await;
    let spoil = async |spoiler: &mut Socket| {
        let shuffling = spoiler.until("shuffling").await;
        commit(spoiler, &shuffling).await;
        shuffling
    };
    let (_, shuffling) = tokio::join!(take_part(&mut host), spoil(&mut spoiler));
    let voided = host.until("voided").await;
    assert_eq!((&voided["reason"], &voided["missing"]), (&json!("timeout"), &json!([1])));
    assert_eq!(commitment(voided["seed"].as_str().unwrap()), shuffling["server_commitment"]);

    let (secret, again) = tokio::join!(take_part(&mut host), spoil(&mut spoiler));
    assert_ne!(again["server_commitment"], shuffling["server_commitment"]);
    let started = host.until("started").await;
    assert_eq!((&started["secrets"], &started["header"]["attempt"]), (&json!([secret, null]), &json!(2)));
    assert_eq!(spoiler.refused(reveal(&shuffling, &secret)).await, "stale_game");
}

#[tokio::test]
async fn three_wrong_reveals_lead_back_to_the_lobby_and_attempts_keep_counting() {
    let server = TestServer::start().await;
    let mut table = Table::lobby(&server, 3, json!({"shuffle": true})).await;
    table.host().send(json!({"type": "start"})).await;
    for liar in 0..3 {
        let mut shuffling = Value::Null;
        for player in &mut table.players[liar..] {
            shuffling = player
                .until_that(|message| message["type"] == "shuffling" && message["attempt"] == liar + 1)
                .await;
            commit(player, &shuffling).await;
        }
        table.players[liar].until("sealed").await;
        assert_eq!(table.players[liar].refused(reveal(&shuffling, &random_hex())).await, "bad_reveal");
    }
    let last = table.players[2].all("voided")[2].clone();
    assert_eq!(
        (&last["reason"], &last["missing"], &last["lobby"]),
        (&json!("bad_reveal"), &json!([2]), &json!(true))
    );
    table.catch_up().await;
    assert_eq!(table.host().ask(json!({"type": "start"}), "shuffling").await["attempt"], 4);
}

#[tokio::test]
async fn only_seated_members_who_said_so_take_part() {
    let server = TestServer::start().await;
    let (mut host, _guest) = two(&server).await;
    let mut plain = server.enter(json!({"type": "join", "room": host.room(), "name": "Plain"})).await;
    let mut spectator = server.enter(json!({"type": "watch", "room": host.room(), "shuffle": true})).await;
    let shuffling = host.ask(json!({"type": "start"}), "shuffling").await;
    for outsider in [&mut plain, &mut spectator] {
        commit(outsider, &shuffling).await;
        assert_eq!(outsider.until("error").await["code"], "not_a_player");
    }
}

#[tokio::test]
async fn a_kill_in_the_middle_of_a_shuffle_voids_that_attempt() {
    let mut server = TestServer::start().await;
    let (mut host, mut guest) = two(&server).await;
    let shuffling = host.ask(json!({"type": "start"}), "shuffling").await;
    commit(&mut host, &shuffling).await;
    take_part(&mut guest).await;
    server.restart().await;

    let (mut host, mut guest) = (server.resume(&host).await, server.resume(&guest).await);
    let voided = host.until("voided").await;
    tokio::join!(take_part(&mut host), take_part(&mut guest));
    assert_eq!((&voided["attempt"], &voided["reason"]), (&json!(1), &json!("reloaded")));
    assert_eq!(commitment(voided["seed"].as_str().unwrap()), shuffling["server_commitment"]);
    host.until("started").await;
    assert_eq!(host.all("sealed").iter().map(|sealed| &sealed["attempt"]).collect::<Vec<_>>(), [1, 2]);
}

#[tokio::test]
async fn the_seed_and_the_key_are_in_no_frame_reply_or_log_line_before_the_end() {
    let mut server = TestServer::start().await;
    let (mut host, mut guest) = two(&server).await;
    host.send(json!({"type": "start"})).await;
    tokio::join!(take_part(&mut host), take_part(&mut guest));
    let mut table = Table { players: vec![host, guest] };
    let started = table.host().until("started").await;
    table.catch_up().await;
    table.throw().await;
    server.restart().await;
    table.resume(&server).await;
    let mut spectator = server.enter(json!({"type": "watch", "room": table.room(), "odds": true})).await;
    let (game, room) = (started["game"].as_str().unwrap(), table.room());
    let mut said = String::new();
    for path in
        [format!("games/{game}"), format!("games/{game}/odds"), format!("rooms/{}", room.as_str().unwrap())]
    {
        said += &server.get(&format!("/api/{path}")).await.body;
    }
    let finished = table.play_out().await;
    spectator.until("finished").await;
    for socket in table.players.iter().chain([&spectator]) {
        said.extend(socket.seen.iter().take_while(|message| **message != finished).map(Value::to_string));
    }

    spectator.close().await;

    let seed = Secret::deserialize(&finished["seed"]).unwrap();
    let secrets = Vec::<Option<Secret>>::deserialize(&started["secrets"]).unwrap();
    let key = SealedHeader::deserialize(&started["header"]).unwrap().dice_key(&seed, &secrets);
    assert!(said.contains(&seed.commitment().to_string()));
    eventually("something is logged", async || (!server.log().is_empty()).then_some(())).await;
    said += &server.log();
    for secret in [seed, key] {
        let as_numbers = format!("{:?}", &secret.expose()[..8]);
        assert!(!said.contains(&secret.expose_hex()) && !said.contains(as_numbers.trim_matches(['[', ']'])));
    }
    let token = table.host().welcome["token"].as_str().unwrap().to_owned();
    assert!(!server.log().contains(&token));
    server.terminate().await;
    let stored = String::from_utf8_lossy(&std::fs::read(server.database()).unwrap()).into_owned();
    assert!(!stored.contains(&token), "only a token's hash is stored");
}
