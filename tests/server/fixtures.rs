//! What earlier versions stored. A fixture is never changed or removed; a new format adds one.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::fixture_features;
use crate::harness::{BINARY, Table, TestServer, random_hex};
use crate::shuffling::{commit, reveal};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

fn versions() -> Vec<PathBuf> {
    let versions: Vec<_> =
        std::fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!versions.is_empty());
    versions
}

/// The same data as the SQLite file in `folder`, after that version had migrated and served it.
#[cfg(unix)]
fn postgres_dump(folder: &Path) -> PathBuf {
    Path::new("tests/released").join(folder.file_name().unwrap()).join("postgres.sql")
}

#[tokio::test]
async fn every_stored_database_opens_whole_and_every_record_verifies() {
    for version in versions() {
        check(&version).await;
    }
}

#[cfg(unix)]
#[tokio::test]
async fn every_stored_postgres_database_opens_whole() {
    for version in versions() {
        let Some(postgres) = crate::services::Postgres::start(Default::default()) else { return };
        postgres.restore(&postgres_dump(&version));
        check_database(&postgres.url(), &version).await;
    }
}

/// With `LADDERS_NEW_FIXTURE` set to a name, the result is kept as the fixture of this version.
#[tokio::test]
async fn what_this_version_stores_would_pass_as_a_fixture() {
    let scratch = tempfile::tempdir().unwrap();
    let folder =
        std::env::var("LADDERS_NEW_FIXTURE").map_or(scratch.path().join("new"), |name| fixtures().join(name));
    std::fs::create_dir(&folder).unwrap();
    write(&folder).await;
    #[cfg(unix)]
    if folder.starts_with(fixtures()) {
        write_postgres_dump(&folder, &scratch.path().join("copy.db")).await;
    }
    check(&folder).await;
}

#[cfg(unix)]
async fn write_postgres_dump(folder: &Path, copy: &Path) {
    let postgres = crate::services::Postgres::start(Default::default()).expect("a release needs PostgreSQL");
    std::fs::copy(folder.join("ladders.db"), copy).unwrap();
    let mut migrate = std::process::Command::new(BINARY);
    assert!(
        migrate.args(["migrate", "--to", &postgres.url(), "--from"]).arg(copy).status().unwrap().success()
    );
    assert!(TestServer::with(&["--database", &postgres.url()]).await.terminate().await.success());
    std::fs::create_dir_all(postgres_dump(folder).parent().unwrap()).unwrap();
    postgres.dump_for_an_empty_database(&postgres_dump(folder));
}

async fn write(folder: &Path) {
    let mut server = TestServer::start().await;
    fixture_features::write(&server, folder).await;
    let rules = json!({"bump": true, "again_on_six": true, "places": 2, "safe_cells": [9]});
    let mut table = Table::lobby(&server, 2, json!({"shuffle": true, "rules": rules, "public": true})).await;
    table.host().ask(json!({"type": "add_seat", "name": "Zoë 🐍"}), "joined").await;
    let heckler = json!({"type": "watch", "room": table.room(), "token": random_hex()});
    let id = server.enter(heckler.clone()).await;
    table.host().ask(json!({"type": "remove", "who": id.id()}), "left").await;
    let mut record = Value::Null;
    // Enough games for a checkpoint, and one more that is left running.
    loop {
        let shuffling = table.host().ask(json!({"type": "start"}), "shuffling").await;
        let shuffles = table.players.iter_mut().map(async |player| {
            let secret = commit(player, &shuffling).await;
            player.until("sealed").await;
            player.ask(reveal(&shuffling, &secret), "started").await;
        });
        futures::future::join_all(shuffles).await;
        if table.host().seq > 512 {
            break;
        }
        record = server.record(&table.play_out().await["game"]).await;
    }
    let mut earlier = table.host().way_back();
    for _ in 0..4 {
        table.throw().await;
    }
    table.host().ask(json!({"type": "resign", "seat": 2}), "resigned").await;
    earlier["missed"] = json!(table.players[0].events_after(earlier["after"].as_u64().unwrap()));
    let tokens: Vec<&Value> = table.players.iter().map(|player| &player.welcome["token"]).collect();
    let expected =
        json!({"tokens": tokens, "state": table.players[0].state, "earlier": earlier, "removed": heckler});
    assert!(server.terminate().await.success());
    // A shutdown does not wait long for a slow disk, and then leaves part of the data in the write-ahead log.
    rusqlite::Connection::open(server.database()).unwrap().execute_batch("PRAGMA wal_checkpoint").unwrap();
    std::fs::copy(server.database(), folder.join("ladders.db")).unwrap();
    std::fs::write(folder.join("expected.json"), expected.to_string()).unwrap();
    std::fs::write(folder.join("record.json"), record.to_string()).unwrap();
}

async fn check(folder: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    let database = scratch.path().join("ladders.db");
    std::fs::copy(folder.join("ladders.db"), &database).unwrap();
    check_database(database.to_str().unwrap(), folder).await;
}

/// Whether `database` holds all that the fixture in `folder` says it does.
async fn check_database(database: &str, folder: &Path) {
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    ladders::protocol::verify(&read("record.json")).unwrap();
    let [record, expected]: [Value; 2] =
        ["record.json", "expected.json"].map(|name| serde_json::from_str(&read(name)).unwrap());
    let server = TestServer::with(&["--database", database]).await;

    assert_eq!(server.record(&record["header"]["game"]).await, record);
    assert_eq!(server.get("/api/games").await.json()["items"][0]["game"], record["header"]["game"]);
    assert_eq!(server.socket().await.refused(expected["removed"].clone()).await, "removed");
    let mut behind = server.enter(expected["earlier"].clone()).await;
    // A restored dump starts a new generation, in which a client gets the whole state instead.
    if database.starts_with("postgres") && !folder.ends_with("0.1") {
        assert_eq!(behind.state, serde_json::from_value(expected["state"].clone()).unwrap());
    } else {
        for missed in expected["earlier"]["missed"].as_array().unwrap() {
            assert_eq!(behind.receive().await, *missed);
        }
    }
    let mut table = Table { players: Vec::new() };
    for token in expected["tokens"].as_array().unwrap() {
        table
            .players
            .push(server.enter(json!({"type": "resume", "room": behind.room(), "token": token})).await);
    }
    assert_eq!(table.host().state, serde_json::from_value(expected["state"].clone()).unwrap());
    assert_eq!(server.record(&table.play_out().await["game"]).await["public_key"], record["public_key"]);
    if !folder.ends_with("0.1") {
        fixture_features::check(&server, folder).await;
    }
}
