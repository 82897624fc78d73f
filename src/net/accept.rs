//! Listening, and serving HTTP on each connection.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::Front;

const HEADER_WITHIN: Duration = Duration::from_secs(20);
/// Room for every client of a large server to come back at once. The system may allow less.
const PENDING_CONNECTIONS: u32 = 16_384;
/// Left alone, the kernel lets a stalled socket's buffer grow to megabytes.
const SEND_BUFFER: u32 = 128 << 10;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let a second server take the same port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    socket.listen(PENDING_CONNECTIONS)
}

/// Accepts connections until the server stops.
pub(crate) async fn accept(listener: TcpListener, front: Arc<Front>, router: Router) {
    let mut failing = false;
    while let Some(accepted) = front.stopping.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => {
                failing = false;
                front.tasks.spawn(serve_http(stream, peer, front.clone(), router.clone()));
            }
            Err(error) => {
                if !std::mem::replace(&mut failing, true) {
                    tracing::warn!(%error, "new connections must wait");
                }
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
        }
    }
}

async fn serve_http(stream: TcpStream, peer: SocketAddr, front: Arc<Front>, router: Router) {
    if let Err(error) = stream.set_nodelay(true) {
        return tracing::debug!(%error, "a connection was lost at once");
    }
    let routes = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        routes.call(request)
    });
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_WITHIN);
    let mut connection = std::pin::pin!(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    let served = match front.stopping.run_until_cancelled(&mut connection).await {
        Some(served) => served,
        None => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    if let Err(error) = served {
        tracing::debug!(%error, "an HTTP connection failed");
    }
}
