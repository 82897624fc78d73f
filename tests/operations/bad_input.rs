use futures::SinkExt as _;
use serde_json::json;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;

use crate::harness::{BINARY, Socket, Table, TestServer, eventually, request};
use crate::requests::{Started, create, until_closed};

#[tokio::test]
async fn a_bad_message_costs_only_its_sender() {
    let server = TestServer::with(&["--max-message-kib", "2", "--max-nesting", "8"]).await;
    let mut table = Table::playing(&server, 2, json!({"board": "quick"})).await;
    let mut sender = server.resume(&table.players[0]).await;
    let deep = format!(r#"{{"type":"ping","more":{}{}}}"#, "[".repeat(8), "]".repeat(8));
    for (text, cause) in [("{\"type\":", "EOF"), (r#"{"type":"dance"}"#, "dance"), (&deep, "at most 8 deep")]
    {
        sender.stream.send(Message::text(text)).await.unwrap();
        let error = sender.until("error").await;
        assert!(error["code"] == "bad_message" && error["message"].to_string().contains(cause), "{error}");
    }
    for (message, code) in [(Message::binary(vec![1]), 1003), (Message::text(" ".repeat(2049)), 1009)] {
        let mut sender = server.resume(&table.players[0]).await;
        sender.stream.send(message).await.unwrap();
        assert_eq!(sender.closed().await, Some(code));
    }
    assert_eq!(table.play_out().await["ending"], "won");
}

#[tokio::test]
async fn boards_uploads_and_headers_have_a_size() {
    let server = TestServer::with(&["--max-board-cells", "100", "--max-upload-kib", "1"]).await;
    let mut host = server.socket().await;
    assert_eq!(
        host.refused(json!({"type": "create", "name": "Ana", "board": "long"})).await,
        "invalid_board"
    );
    host.enter(create()).await;
    assert_eq!(host.refused(json!({"type": "configure", "board": {"cells": 101}})).await, "invalid_board");

    for (length, status) in [(1024, 200), (1025, 413)] {
        let body = format!("{:length$}", r#"{"board":"classic"}"#);
        assert_eq!(
            request(server.address(), "POST", "/api/boards/solve", &[], body.as_bytes()).await.status,
            status
        );
    }
    let port = server.address().port();
    let promised = b"POST /api/boards/solve HTTP/1.1\r\nhost: a\r\ncontent-length: 9999999999\r\n\r\n";
    assert!(until_closed(port, promised).await.starts_with("HTTP/1.1 413"));
    let padded = format!("GET / HTTP/1.1\r\nhost: a\r\npadding: {}\r\n\r\n", "a".repeat(33_000));
    assert!(until_closed(port, padded.as_bytes()).await.starts_with("HTTP/1.1 431"));
}

#[tokio::test]
async fn a_header_an_upload_and_a_first_message_have_a_deadline() {
    let server = TestServer::with(&["--deadline-seconds", "2"]).await;
    let port = server.address().port();
    let only_pings = async {
        let mut socket = server.socket().await;
        socket.stream.send(Message::Ping(Vec::new().into())).await.unwrap();
        socket.closed().await
    };
    let (silent, _, upload, code) = tokio::join!(
        until_closed(port, b""),
        until_closed(port, b"GET / HTTP/1.1\r\nhost:"),
        until_closed(port, b"POST /api/boards/solve HTTP/1.1\r\nhost: a\r\ncontent-length: 9\r\n\r\n{"),
        only_pings,
    );
    assert_eq!((silent.as_str(), code), ("", Some(1008)));
    assert!(upload.starts_with("HTTP/1.1 408"), "{upload}");
}

#[tokio::test]
async fn running_out_of_descriptors_stops_no_game_and_passes() {
    let folder = tempfile::tempdir().unwrap();
    let script = "ulimit -n 48 && exec \"$0\" serve --listen 127.0.0.1:0 --database games.db 2>log";
    let mut server =
        Started::by(tokio::process::Command::new("sh").args(["-c", script, BINARY]).current_dir(&folder));
    let address = server.address().await;
    let mut player = Socket::connect(address).await;
    player.enter(create()).await;

    let crowd = futures::future::try_join_all((0..60).map(|_| TcpStream::connect(address))).await.unwrap();
    let log = || std::fs::read_to_string(folder.path().join("log")).unwrap();
    eventually("they run out", async || log().contains("new connections must wait").then_some(())).await;
    player.send(json!({"type": "add_seat", "name": "Bo"})).await;
    player.send(json!({"type": "start"})).await;
    assert_eq!(player.play_out().await["ending"], "won");

    drop(crowd);
    assert_eq!(request(address, "GET", "/healthz", &[], b"").await.status, 200);
}

#[tokio::test]
async fn a_wrong_method_is_refused_in_json_and_told_the_right_one() {
    let server = TestServer::with(&[]).await;
    let answer = request(server.address(), "DELETE", "/api/server", &[], b"").await;
    assert_eq!((answer.status, &answer.json()["code"]), (405, &json!("bad_message")));
    assert_eq!(answer.headers["allow"], "GET,HEAD");
}
