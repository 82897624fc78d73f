use crate::harness::{TestServer, request};
use crate::requests::{create, socket_with};

#[tokio::test]
async fn a_foreign_page_is_refused_unless_it_is_allowed() {
    let server = TestServer::with(&["--allow-origins", "https://friend.example/"]).await;
    let ask = async |method, origin| {
        request(server.address(), method, "/api/server", &[("origin", origin)], b"").await
    };
    for origin in ["https://foe.example", "http://friend.example", "null"] {
        assert_eq!(socket_with(&server, &[("origin", origin)]).await.err().unwrap().status(), 403);
        let answer = ask("GET", origin).await;
        assert!(answer.status == 403 && !answer.headers.contains_key("access-control-allow-origin"));
    }
    for origin in ["https://friend.example", &server.url()] {
        socket_with(&server, &[("origin", origin)]).await.unwrap().enter(create()).await;
    }
    for (method, status) in [("GET", 200), ("OPTIONS", 204)] {
        let answer = ask(method, "https://friend.example").await;
        assert_eq!(answer.status, status);
        assert_eq!(answer.headers["access-control-allow-origin"], "https://friend.example");
        assert_eq!(answer.headers["vary"], "origin");
    }
}

#[tokio::test]
async fn a_tunnel_needs_no_flags_whether_or_not_it_keeps_the_host() {
    let server = TestServer::with_only(&[]).await;
    for host in ["host", "x-forwarded-host"] {
        let headers = [(host, "a.tunnel.example"), ("origin", "https://a.tunnel.example")];
        socket_with(&server, &headers).await.unwrap().enter(create()).await;
    }
}
