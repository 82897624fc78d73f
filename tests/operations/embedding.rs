use std::net::SocketAddr;
use std::time::Duration;

use ladders::protocol::wire::{Code, Command, Notice, ServerMessage, SettingsChange};
use ladders::server::{Limits, Server, listen};
use serde_json::json;
use tokio::time::timeout;

use crate::harness::{PATIENCE, Socket, request};
use crate::requests::{TOKEN, create};

fn serve(server: &Server) -> SocketAddr {
    let listener = listen("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = listener.local_addr().unwrap();
    server.serve(listener).unwrap();
    address
}

#[tokio::test]
async fn a_host_that_reads_nothing_for_a_long_game_still_learns_its_result() {
    let server = Server::builder(":memory:").bot_delay(Duration::ZERO).start().await.unwrap();
    let settings = json!({"board": {"cells": 2200}, "rules": {"dice": {"sides": 1}}});
    let mut room = server.create_room(serde_json::from_value(settings).unwrap()).await.unwrap();
    let mut spectator = Socket::connect(serve(&server)).await;
    spectator.enter(json!({"type": "watch", "room": room.watch_code()})).await;
    for command in [Command::AddBot, Command::AddBot, Command::Start] {
        room.send(command).await.unwrap();
    }
    spectator.until("finished").await;

    while !matches!(room.next().await.unwrap(), ServerMessage::Notice(Notice::Welcome(_))) {
        assert!(room.state().outcome.is_none(), "the game was short enough to be queued whole");
    }
    assert_eq!(room.state().outcome.as_ref().unwrap().winner, Some(0));
}

#[tokio::test]
async fn a_host_is_told_of_a_refusal_and_of_the_end_of_its_room() {
    let server = Server::builder(":memory:").admin_token(TOKEN).start().await.unwrap();
    let mut room = server.create_room(SettingsChange::default()).await.unwrap();
    room.send(Command::Start).await.unwrap();
    assert_eq!(timeout(PATIENCE, room.finished()).await.unwrap().unwrap_err().code, Code::TooFewPlayers);

    let (path, bearer) = (format!("/api/admin/rooms/{}", room.code()), format!("Bearer {TOKEN}"));
    request(serve(&server), "DELETE", &path, &[("authorization", &bearer)], b"").await;
    assert_eq!(timeout(PATIENCE, room.finished()).await.unwrap().unwrap_err().code, Code::RoomNotFound);
}

#[tokio::test]
async fn a_router_without_addresses_puts_nobody_under_a_shared_limit_and_shuts_down() {
    let mut limits = Limits::default();
    limits.rooms_per_hour = 1;
    let server = Server::builder(":memory:").limits(limits).start().await.unwrap();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, server.router()).into_future());
    let (mut first, mut second) = (Socket::connect(address).await, Socket::connect(address).await);
    first.enter(create()).await;
    second.enter(create()).await;
    assert_eq!(
        tokio::join!(first.closed(), second.closed(), server.shutdown()),
        (Some(1012), Some(1012), ())
    );
}
