//! Starting, stopping and being killed.

use std::collections::HashSet;

use serde_json::json;

use crate::harness::{BINARY, Table, TestServer};

#[tokio::test]
async fn a_move_that_was_shown_survives_a_kill() {
    let mut server = TestServer::start().await;
    let mut table = Table::playing(&server, 2, json!({"turn_seconds": 600})).await;
    let from = table.host().seq;
    let shown = [table.throw().await, table.throw().await, table.throw().await];
    server.restart().await;

    let mut spectator = server.enter(json!({"type": "watch", "room": table.room(), "after": from})).await;
    spectator.reach(from + 3).await;
    assert!(spectator.events_after(from).into_iter().eq(&shown));
    table.resume(&server).await;
    assert_eq!(
        table.host().until("clock").await,
        json!({"type": "clock", "turn": 4, "remaining_ms": 600_000})
    );
    let record = server.record(&table.play_out().await["game"]).await;
    assert_eq!(record["moves"][2]["dice"], shown[2]["dice"]);
}

#[tokio::test]
async fn a_long_game_comes_back_from_its_latest_checkpoint() {
    let mut server = TestServer::start().await;
    let rules = json!({"dice": {"faces": [0, 1]}, "bump": true, "miss_cells": [7, 300]});
    let mut table = Table::playing(&server, 3, json!({"board": {"cells": 330}, "rules": rules})).await;
    table.players[2].ask(json!({"type": "resign"}), "resigned").await;
    table.catch_up().await;
    while table.host().seq < 530 {
        table.throw().await;
    }
    server.restart().await;
    let spectator = server.enter(json!({"type": "watch", "room": table.room()})).await;
    assert_eq!(spectator.state, table.host().state);
    table.resume(&server).await;
    table.throw().await;
    server.record(&table.host().ask(json!({"type": "abandon"}), "finished").await["game"]).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_signal_closes_every_socket_with_the_code_for_resuming() {
    let mut server = TestServer::start().await;
    let mut table = Table::playing(&server, 2, json!({})).await;
    for signal in ["TERM", "INT"] {
        let mut spectator = server.enter(json!({"type": "watch", "room": table.room()})).await;
        let mut outside = server.socket().await;
        outside.ask(json!({"type": "ping"}), "pong").await;
        table.throw().await;
        server.signal(signal).await;
        // Nobody answers the close yet, and the server must not wait for that.
        assert!(server.exit().await.success());
        for socket in table.players.iter_mut().chain([&mut spectator, &mut outside]) {
            assert_eq!(socket.closed().await, Some(1012));
        }
        assert_eq!(spectator.seq, table.host().seq);
        server.restart().await;
        table.resume(&server).await;
    }
    assert_eq!(table.throw().await["turn"], 3);
}

#[tokio::test]
async fn every_seed_is_new_across_rematches_and_restarts() {
    let mut server = TestServer::start().await;
    let mut table = Table::lobby(&server, 2, json!({"board": "quick"})).await;
    let mut drawn = HashSet::new();
    for game in 0..6 {
        assert_eq!(table.start().await["header"]["first"], game % 2);
        let finished = table.play_out().await;
        assert!(drawn.insert(finished["seed"].to_string()) && drawn.insert(finished["game"].to_string()));
        if game % 3 == 1 {
            server.restart().await;
            table.resume(&server).await;
        }
    }
    let snapshot = server.enter(json!({"type": "watch", "room": table.room()})).await.state;
    assert_eq!(snapshot.players.iter().map(|player| player.wins).sum::<u32>(), 6);
}

#[tokio::test]
async fn a_server_in_memory_keeps_nothing() {
    let mut server = TestServer::with(&["--database", ":memory:"]).await;
    let mut table = Table::playing(&server, 2, json!({})).await;
    server.restart().await;
    assert_eq!(server.socket().await.refused(table.host().way_back()).await, "room_not_found");
}

#[tokio::test]
async fn a_port_in_use_gets_a_clear_message() {
    let server = TestServer::start().await;
    let arguments = ["--listen", &server.address().to_string(), "--database", ":memory:"];
    let second = tokio::process::Command::new(BINARY).args(arguments).output().await.unwrap();
    let said = String::from_utf8(second.stderr).unwrap();
    assert_eq!(second.status.code(), Some(2));
    assert!(
        said.contains(&format!("port {} is in use", server.address().port())) && said.contains("--listen"),
        "{said}"
    );
}
