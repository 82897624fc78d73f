use serde_json::{Value, json};
use tokio::process::Command;

use crate::harness::{Table, TestServer};
use crate::requests::{TOKEN, failure, ladders, success};

fn admin(server: &TestServer, token: &str, arguments: &[&str]) -> Command {
    let mut command = ladders(&["admin", "--server", &server.url()]);
    command.args(arguments).env("LADDERS_ADMIN_TOKEN", token);
    command
}

#[tokio::test]
async fn the_operator_lists_announces_closes_and_deletes() {
    let server = TestServer::with(&["--admin-token", TOKEN]).await;
    let mut table = Table::playing(&server, 2, json!({})).await;
    let (room, run) = (table.room(), |arguments: &[&str]| admin(&server, TOKEN, arguments));
    let room = room.as_str().unwrap();

    let listed = success(&mut run(&["rooms"])).await;
    let row: Vec<&str> = listed.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(row, [room, "playing", "100", "0", "P0,", "P1"]);
    let listed: Value = serde_json::from_str(&success(&mut run(&["rooms", "--json"])).await).unwrap();
    assert_eq!(listed[0]["room"], room);

    success(&mut run(&["announce", "Back\u{202e} at noon"])).await;
    assert_eq!(table.host().until("announcement").await["text"], "Back at noon");

    success(&mut run(&["close", room])).await;
    let finished = table.host().until("finished").await;
    assert_eq!((&finished["ending"], table.host().closed().await), (&json!("abandoned"), Some(4002)));
    assert!(failure(&mut run(&["close", room])).await.contains("No room has this code"));

    let game = finished["game"].as_str().unwrap();
    server.record(&finished["game"]).await;
    success(&mut run(&["delete-record", game])).await;
    assert_eq!(server.get(&format!("/api/games/{game}")).await.status, 404);
    assert!(failure(&mut run(&["delete-record", game])).await.contains("No finished game"));
}

#[tokio::test]
async fn nothing_is_done_without_the_token_or_on_a_server_that_has_none() {
    for (flags, said) in
        [(&["--admin-token", TOKEN][..], "not the server's"), (&[], "without an admin token")]
    {
        let server = TestServer::with(flags).await;
        let mut table = Table::lobby(&server, 1, json!({})).await;
        let room = table.room();
        for action in
            [&["rooms"][..], &["close", room.as_str().unwrap()], &["delete-record", "a"], &["announce", "a"]]
        {
            assert!(failure(&mut admin(&server, "another-token-for-tests", action)).await.contains(said));
        }
        assert!([401, 403].contains(&server.get("/metrics").await.status));
        table.host().settle().await;
        assert!(table.host().all("announcement").is_empty());
    }
}
