use serde_json::{Value, json};

use crate::harness::{Table, TestServer, request};
use crate::requests::{Started, TOKEN, create, ladders};

#[tokio::test]
async fn metrics_follow_the_games() {
    let server = TestServer::with_only(&["--admin-token", TOKEN, "--rooms-per-hour", "1"]).await;
    let mut table = Table::playing(&server, 2, json!({"board": "quick"})).await;
    table.play_out().await;
    let mut third = server.socket().await;
    third.refused(create()).await;
    let bearer = format!("Bearer {TOKEN}");
    let metrics = request(server.address(), "GET", "/metrics", &[("authorization", &bearer)], b"").await.body;
    for line in [
        "ladders_sockets 3",
        "ladders_rooms 1",
        "# TYPE ladders_games_finished_total counter",
        "ladders_games_finished_total 1",
        "ladders_failed_rooms_total 0",
        "ladders_refusals_total{limit=\"rooms_per_hour\"} 1",
    ] {
        assert!(metrics.lines().any(|given| given == line), "{line} is not in {metrics}");
    }
}

#[tokio::test]
async fn a_second_listener_has_only_metrics_and_the_default_log_is_quiet() {
    let mut command =
        ladders(&["--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0", "--database=:memory:"]);
    let mut server = Started::by(command.stderr(std::process::Stdio::piped()));
    let (public, private) = (server.address().await, server.address().await);
    for (address, path, status) in
        [(private, "/metrics", 200), (private, "/", 404), (public, "/metrics", 403)]
    {
        assert_eq!(request(address, "GET", path, &[], b"").await.status, status);
    }
    server.child.start_kill().unwrap();
    assert_eq!(server.child.wait_with_output().await.unwrap().stderr, b"");
}

#[tokio::test]
async fn the_fullest_json_log_has_spans_and_no_secret() {
    let flags = ["--log-format=json", "--admin-token", TOKEN];
    let mut server = TestServer::with(&flags).await;
    let mut table = Table::playing(&server, 2, json!({"board": "quick"})).await;
    let finished = table.play_out().await;
    let close = format!("/api/admin/rooms/{}", table.room().as_str().unwrap());
    request(server.address(), "DELETE", &close, &[("authorization", &format!("Bearer {TOKEN}"))], b"").await;
    server.terminate().await;

    let log = server.log();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let spans: Vec<&Value> = lines.iter().filter_map(|line| line["spans"].as_array()).flatten().collect();
    assert!(spans.iter().any(|span| span["name"] == "socket" && span["client"] == "127.0.0.1"), "{log}");
    assert!(spans.iter().any(|span| span["name"] == "room"), "{log}");
    for secret in [&json!(TOKEN), &finished["seed"], &table.players[0].welcome["token"]] {
        assert!(!log.contains(secret.as_str().unwrap()), "{secret} is in the log");
    }
}
