use ladders::client::{Error, fetch_record};
use serde_json::json;
use tokio::io::{AsyncReadExt as _, AsyncWriteExt as _};
use tokio::net::TcpListener;

use crate::harness::{Table, TestServer};

/// A link to a game on a server that gives every request this head, and then zeros without end.
async fn answering(head: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let link = format!("http://{}/g/game", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            assert!(stream.read(&mut [0; 4096]).await.unwrap() > 0);
            stream.write_all(format!("HTTP/1.1 {head}\r\n\r\n").as_bytes()).await.unwrap();
            while !head.contains("content-length") && stream.write_all(&[0; 1 << 16]).await.is_ok() {}
        }
    });
    link
}

fn redirect(to: &str) -> String {
    format!("302 Found\r\nlocation: {to}\r\ncontent-length: 0")
}

#[tokio::test]
async fn a_record_is_fetched_by_either_link_and_through_a_redirect() {
    let server = TestServer::start().await;
    let finished = Table::playing(&server, 2, json!({"board": "quick"})).await.play_out().await;
    let (url, game) = (server.url(), finished["game"].as_str().unwrap());
    let direct = format!("{url}/api/games/{game}");
    for link in [format!("{url}/g/{game}"), answering(redirect(&direct)).await, direct] {
        let record = fetch_record(&link).await.unwrap();
        assert_eq!(ladders::protocol::verify(&record).unwrap().record().header.game, game);
    }
    assert!(matches!(fetch_record(&format!("{url}/g/none")).await, Err(Error::Http { status: 404, .. })));
    assert!(matches!(fetch_record(&format!("{url}/r/K7M2QX")).await, Err(Error::Link(_))));
}

#[tokio::test]
async fn redirects_end_and_never_lead_to_another_host() {
    let elsewhere = answering("200 OK\r\ncontent-length: 0".into()).await.replace("127.0.0.1", "localhost");
    for target in ["/again", &elsewhere] {
        let link = answering(redirect(target)).await;
        assert!(matches!(fetch_record(&link).await, Err(Error::Http { status: 302, .. })), "{target}");
    }
}

#[tokio::test]
async fn an_answer_without_end_is_cut_off() {
    let error = fetch_record(&answering("200 OK".into()).await).await.unwrap_err();
    assert!(error.to_string().contains("larger than"), "{error}");
}

#[tokio::test(start_paused = true)]
async fn a_server_that_never_answers_is_given_up_on() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let link = format!("{}/g/game", listener.local_addr().unwrap());
    assert!(matches!(fetch_record(&link).await, Err(Error::Connection { .. })));
}
