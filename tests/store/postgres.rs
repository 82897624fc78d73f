use serde_json::json;

use crate::harness::{Table, TestServer, eventually};
use crate::services::{PASSWORD, Postgres, Security};
use crate::{ladders, text};

async fn wait_for_room(server: &TestServer, table: &Table) {
    let path = format!("/api/rooms/{}", table.room().as_str().unwrap());
    eventually("the room is loaded", async || (server.get(&path).await.status == 200).then_some(())).await;
}

#[tokio::test]
async fn one_node_outlives_its_own_crash_and_the_databases() {
    let Some(mut postgres) = Postgres::start(Security { tls: true, password: true }) else { return };
    let mut server = TestServer::with(&["--database", &postgres.url()]).await;
    let mut table = Table::playing(&server, 3, json!({})).await;
    let first = table.throw().await;
    server.restart().await;
    wait_for_room(&server, &table).await;
    table.resume(&server).await;
    let second = table.throw().await;

    postgres.stop();
    let player = table.players.iter_mut().find(|player| player.my_turn().is_some()).unwrap();
    let refusal = player.ask(json!({"type": "roll", "turn": player.my_turn()}), "error").await;
    assert_eq!(refusal["retry"], true, "{refusal}");
    assert_ne!(server.get("/healthz").await.status, 200);
    postgres.restart();
    eventually("it is ready", async || (server.get("/healthz").await.status == 200).then_some(())).await;
    wait_for_room(&server, &table).await;
    table.resume(&server).await;

    let record = server.record(&table.play_out().await["game"]).await;
    assert_eq!([&record["moves"][0]["dice"], &record["moves"][1]["dice"]], [&first["dice"], &second["dice"]]);
    assert!(server.terminate().await.success());
    assert!(!server.log().contains(PASSWORD));
}

#[tokio::test]
async fn a_game_begun_on_sqlite_ends_on_postgres() {
    let Some(postgres) = Postgres::start(Security { tls: false, password: true }) else { return };
    let mut old = TestServer::start().await;
    let finished = Table::playing(&old, 2, json!({})).await.play_out().await;
    let record = old.record(&finished["game"]).await;
    let mut table = Table::playing(&old, 2, json!({})).await;
    table.throw().await;

    let (file, url) = (old.database(), postgres.url());
    let migrate = ["migrate", "--from", text(&file), "--to", &url];
    assert!(ladders(&migrate).await.unwrap_err().contains("another server is using it"));
    old.kill().await;
    let swapped = ladders(&["migrate", "--from", &url, "--to", text(&file)]).await.unwrap_err();
    assert!(swapped.contains("--from is a SQLite file") && !swapped.contains(PASSWORD), "{swapped}");
    assert!(ladders(&migrate).await.unwrap().contains("rooms (2) and records (1)"));

    let new = TestServer::with(&["--database", &url]).await;
    assert_eq!(new.record(&finished["game"]).await, record);
    table.resume(&new).await;
    assert!(table.host().welcome.get("state").is_none(), "the history is the same one");
    assert_eq!(new.record(&table.play_out().await["game"]).await["public_key"], record["public_key"]);
}
