use std::fs;
use std::net::SocketAddr;
use std::time::Duration;

use futures::{SinkExt as _, StreamExt as _};
use ladders::client::{Client, Update, fetch_record};
use ladders::protocol::wire::{Command, SettingsChange};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::{PATIENCE, TestServer, eventually, request};
use crate::previews::tag;
use crate::requests::create;
use crate::services::skip;

const LOCATION: &str = include_str!("../../deploy/nginx.conf");

/// A real nginx with `location` in its only server.
struct Nginx {
    address: SocketAddr,
    _process: tokio::process::Child,
    _folder: tempfile::TempDir,
}

impl Nginx {
    async fn start(server: &TestServer, location: &str) -> Option<Self> {
        let installed = |program: &&str| std::process::Command::new(program).arg("-v").output().is_ok();
        let program = ["nginx", "/usr/sbin/nginx"].into_iter().find(installed).or_else(|| skip("nginx"))?;
        let location = location.replace("127.0.0.1:8080", &server.address().to_string());
        let temporary =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path .;"));
        // Another test may take the port before nginx does.
        for _ in 0..5 {
            let folder = tempfile::tempdir().unwrap();
            let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
            let config = format!(
                "daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
                 http {{ access_log off; {} server {{ listen {address}; {location} }} }}",
                temporary.concat()
            );
            fs::write(folder.path().join("nginx.conf"), config).unwrap();
            let mut command = tokio::process::Command::new(program);
            command.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path());
            let mut process = command.kill_on_drop(true).spawn().unwrap();
            let listens = || folder.path().join("nginx.pid").exists();
            eventually("nginx starts", async || {
                (listens() || process.try_wait().unwrap().is_some()).then_some(())
            })
            .await;
            if listens() {
                return Some(Self { address, _process: process, _folder: folder });
            }
        }
        panic!("nginx does not start");
    }
}

async fn assert_everything_works_under_the_prefix(address: SocketAddr) {
    let get = async |path: &str| request(address, "GET", path, &[], b"").await;
    let root = format!("http://{address}/games/ladders/");
    let builder = |link| Client::builder(link).name("Ana");
    let mut host = builder(root.parse().unwrap()).create(SettingsChange::default()).await.unwrap();
    let mut guest = builder(host.invite().clone()).join().await.unwrap();
    host.send(Command::Start).unwrap();
    let play = async |client: &mut Client| loop {
        client.throw().unwrap();
        if let Update::Checked { game, verdict, .. } = client.next().await.unwrap() {
            verdict.unwrap();
            return game;
        }
    };
    let both = async { tokio::join!(play(&mut host), play(&mut guest)) };
    let replay = format!("{root}g/{}", tokio::time::timeout(PATIENCE, both).await.unwrap().0);
    fetch_record(&replay).await.unwrap();

    for link in [root.clone(), host.invite().to_string(), replay] {
        let link: url::Url = link.parse().unwrap();
        let page = get(link.path()).await.body;
        let script = page.split("src=\"").nth(1).unwrap().split('"').next().unwrap();
        let script = link.join(script).unwrap();
        assert!(script.as_str().starts_with(&root), "{script}");
        assert_eq!(get(script.path()).await.status, 200, "{script}");
    }
    assert!(get("/games/ladders").await.headers["location"].to_str().unwrap().ends_with("ladders/"));
}

#[tokio::test]
async fn page_socket_invites_and_replays_work_behind_the_nginx_of_the_docs() {
    assert!(include_str!("../../docs/server.md").contains(LOCATION));
    let server = TestServer::with_only(&["--config=deploy/ladders.toml", "--wrong-codes-per-hour=1"]).await;
    let Some(nginx) = Nginx::start(&server, LOCATION).await else { return };
    assert_everything_works_under_the_prefix(nginx.address).await;
    let page = request(nginx.address, "GET", "/games/ladders/", &[], b"").await;
    assert_eq!(tag(&page, "og:image"), format!("http://{}/games/ladders/api/preview.png", nginx.address));

    let origin = format!("http://{}", nginx.address);
    for (claimed, status) in [("192.0.2.1", 404), ("192.0.2.2", 429)] {
        let headers = [("x-forwarded-for", claimed), ("origin", &origin)];
        assert_eq!(
            request(nginx.address, "GET", "/games/ladders/api/rooms/AAAAAA", &headers, b"").await.status,
            status
        );
    }
}

#[tokio::test]
async fn the_pages_own_origin_is_known_under_http_3_and_behind_a_forwarded_port() {
    let server = TestServer::with_only(&[]).await;
    // Under HTTP/3 nginx leaves this variable empty. Behind a forwarded port it does not know the browser's.
    for (variable, value) in [("$http_host;", "\"\";"), ("$server_port;", "8443;")] {
        assert!(LOCATION.contains(variable));
        let Some(nginx) = Nginx::start(&server, &LOCATION.replace(variable, value)).await else { return };
        for (origin, admitted) in
            [(format!("http://{}", nginx.address), true), ("http://a.example".into(), false)]
        {
            let headers = [("origin", origin.as_str())];
            let answer =
                request(nginx.address, "POST", "/games/ladders/api/boards/solve", &headers, b"").await;
            assert_eq!(answer.status != 403, admitted, "{origin} without {variable} {answer:?}");
        }
    }
}

#[tokio::test]
async fn they_work_where_a_proxy_leaves_the_prefix_on() {
    for flag in ["--path-prefix=/games/ladders", "--public-url=https://example.org/games/ladders"] {
        let server = TestServer::with_only(&[flag]).await;
        assert_everything_works_under_the_prefix(server.address()).await;
        assert_eq!(server.get("/healthz").await.status, 200);
    }
}

/// A proxy that allows 55 s of silence is more patient than this one.
#[tokio::test]
async fn an_idle_lobby_outlasts_a_proxy_that_cuts_quiet_sockets() {
    let server = TestServer::with_only(&[]).await;
    let Some(nginx) = Nginx::start(&server, &format!("proxy_read_timeout 15s; {LOCATION}")).await else {
        return;
    };
    let url = format!("ws://{}/games/ladders/ws", nginx.address);
    let (mut socket, _) = tokio_tungstenite::connect_async(url).await.unwrap();
    socket.send(Message::text(create().to_string())).await.unwrap();
    let closed = async {
        while socket.next().await.is_some_and(|frame| frame.is_ok_and(|frame| !frame.is_close())) {}
    };
    assert!(tokio::time::timeout(Duration::from_secs(18), closed).await.is_err());
}
