//! Every release must open what earlier ones wrote. Never change a fixture: add one for each new format.
//!
//! `NAME.db` is the file of a server that was stopped during a rematch, with moves both in chunks and in the
//! journal. `NAME.json` has the commands with which its players resume and the events that they saw, and
//! `NAME-record.json` the record of their first game.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::harness::{Table, TestServer};
use crate::text;

async fn goes_on_from(name: &str) {
    let fixture =
        |ending| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/store/fixtures/{name}{ending}"));
    let saved: Value = serde_json::from_slice(&fs::read(fixture(".json")).unwrap()).unwrap();
    let record = fs::read_to_string(fixture("-record.json")).unwrap();
    ladders::protocol::verify(&record).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("ladders.db");
    fs::copy(fixture(".db"), &database).unwrap();
    let server = TestServer::with(&["--database", text(&database)]).await;
    assert_eq!(server.get(&format!("/api/games/{}", saved["game"].as_str().unwrap())).await.body, record);

    let events = saved["events"].as_array().unwrap();
    let mut returning = server.enter(saved["catch_up"].clone()).await;
    let after = returning.seq;
    returning.reach(events.last().unwrap()["seq"].as_u64().unwrap()).await;
    assert!(returning.events_after(after).into_iter().eq(events));

    let mut table = Table { players: Vec::new() };
    for resume in saved["resume"].as_array().unwrap() {
        table.players.push(server.enter(resume.clone()).await);
    }
    let rematch = server.record(&table.play_out().await["game"]).await;
    assert_eq!(rematch["public_key"], serde_json::from_str::<Value>(&record).unwrap()["public_key"]);
}

#[tokio::test]
async fn the_first_format_still_opens() {
    goes_on_from("v1").await;
}
