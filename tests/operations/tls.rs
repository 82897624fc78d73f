use std::fs;
use std::sync::Arc;

use futures::{SinkExt as _, StreamExt as _};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject as _;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_tungstenite::tungstenite::Message;

use crate::harness::{PATIENCE, TestServer, eventually};
use crate::requests::{TOKEN, create, failure, ladders, success, until_closed};
use crate::services::Certificates;

fn certificates() -> (tempfile::TempDir, Certificates) {
    let folder = tempfile::tempdir().unwrap();
    let certificates = Certificates::create(folder.path());
    (folder, certificates)
}

async fn serve(files: &Certificates, flag: &str) -> TestServer {
    let (cert, key) = (files.certificate.to_str().unwrap(), files.key.to_str().unwrap());
    TestServer::with(&["--tls-cert", cert, "--tls-key", key, flag]).await
}

async fn connect(server: &TestServer, trusted: &Certificates) -> Option<TlsStream<TcpStream>> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(&trusted.root).unwrap()).unwrap();
    #[expect(deprecated, reason = "ring is the only provider that is built")]
    let provider = rustls::crypto::ring::default_provider().into();
    let config = rustls::ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_root_certificates(roots).with_no_client_auth();
    let stream = TcpStream::connect(server.address()).await.unwrap();
    TlsConnector::from(Arc::new(config)).connect("localhost".try_into().unwrap(), stream).await.ok()
}

#[tokio::test]
async fn a_game_over_wss_outlasts_a_broken_and_a_renewed_certificate() {
    let ((_a, first), (_b, renewed)) = (certificates(), certificates());
    let server = serve(&first, &format!("--admin-token={TOKEN}")).await;
    let stream = connect(&server, &first).await.unwrap();
    let (mut socket, _) = tokio_tungstenite::client_async("wss://localhost/ws", stream).await.unwrap();
    let mut ask = async |commands: &[Value], awaited: &str| {
        for command in commands {
            socket.send(Message::text(command.to_string())).await.unwrap();
        }
        let awaited = format!("\"type\":\"{awaited}\"");
        let answered =
            async { while !socket.next().await.unwrap().unwrap().to_string().contains(&awaited) {} };
        tokio::time::timeout(PATIENCE, answered).await.unwrap();
    };
    ask(&[create(), json!({"type": "add_bot"}), json!({"type": "start"})], "started").await;

    fs::copy(&renewed.certificate, &first.certificate).unwrap();
    server.signal("HUP").await;
    eventually("it complains", async || server.log().contains("is not the key of").then_some(())).await;
    assert!(connect(&server, &first).await.is_some());
    fs::copy(&renewed.key, &first.key).unwrap();
    eventually("it is renewed", async || connect(&server, &renewed).await).await;

    let url = format!("wss://{}", server.address());
    let mut admin = ladders(&["admin", "rooms", "--server", &url, "--admin-token", TOKEN]);
    assert!(success(admin.env("SSL_CERT_FILE", &renewed.root)).await.contains("playing"));
    ask(&[json!({"type": "auto_throw", "on": true})], "finished").await;
}

#[tokio::test]
async fn a_handshake_has_a_deadline_and_plain_http_gets_nothing() {
    let (_folder, files) = certificates();
    let server = serve(&files, "--deadline-seconds=1").await;
    assert_eq!(until_closed(server.address().port(), b"\x16\x03\x01").await, "");
    assert!(
        !until_closed(server.address().port(), b"GET / HTTP/1.1\r\nhost: a\r\n\r\n").await.contains("HTTP")
    );
}

#[tokio::test]
async fn files_that_do_not_fit_stop_the_start() {
    let ((_a, one), (_b, other)) = (certificates(), certificates());
    for (cert, key, said) in [
        (&one.certificate, &other.key, "is not the key of"),
        (&one.key, &one.key, "holds no certificate"),
        (&one.certificate, &one.root, "holds no unencrypted private key"),
    ] {
        let mut command = ladders(&["serve", "--listen=127.0.0.1:0", "--database=:memory:", "--tls-cert"]);
        assert!(failure(command.arg(cert).arg("--tls-key").arg(key)).await.contains(said));
    }
}
