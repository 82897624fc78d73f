//! Listening, and serving HTTP on each connection.

use std::io::{self, Write as _};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use ladders_protocol::wire::Refusal;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::Instrument as _;

use super::Guard;
use super::http_error::HttpError;
use super::limits::Place;
use super::transport::Stream;

/// Room for every client of a large server to come back at once. The system may allow less.
const PENDING_CONNECTIONS: u32 = 16_384;
/// Left alone, the kernel lets a stalled socket's buffer grow to megabytes.
const SEND_BUFFER: u32 = 128 << 10;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
/// Other programs on the same host name may have left many cookies.
const MAX_HEADER: usize = 32 << 10;
/// After this an HTTP connection takes no new request, and after as long again it is cut. That frees
/// one whose peer has stopped reading.
const HTTP_LIFETIME: Duration = Duration::from_mins(5);

/// A listener that is tuned for many sockets, for [`Server::serve`](crate::server::Server::serve).
/// It must be made within a tokio runtime.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let a second server take the same port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    socket.listen(PENDING_CONNECTIONS)
}

/// What is done with the connections of one listener.
pub(crate) struct Acceptor {
    pub router: Router,
    pub tls: Option<TlsAcceptor>,
    pub guard: Arc<Guard>,
    pub stopping: CancellationToken,
    pub tasks: TaskTracker,
}

impl Acceptor {
    /// Accepts connections until the server stops.
    pub(crate) fn spawn(self, listener: TcpListener) {
        self.tasks.clone().spawn(Arc::new(self).accept(listener));
    }

    async fn accept(self: Arc<Self>, listener: TcpListener) {
        let mut failing = false;
        while let Some(accepted) = self.stopping.run_until_cancelled(listener.accept()).await {
            match accepted {
                Ok((stream, peer)) => {
                    failing = false;
                    self.admit(stream, peer);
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

    fn admit(self: &Arc<Self>, stream: TcpStream, peer: SocketAddr) {
        let span = tracing::debug_span!("connection", %peer);
        match span.in_scope(|| self.guard.connect(peer.ip())) {
            Ok(place) => _ = self.tasks.spawn(self.clone().serve(stream, peer, place).instrument(span)),
            // Over TLS, saying why would cost the very handshake that is being refused.
            Err(_) if self.tls.is_some() => {}
            Err(refusal) => turn_away(stream, refusal),
        }
    }

    async fn serve(self: Arc<Self>, stream: TcpStream, peer: SocketAddr, _place: Place) {
        let served = async {
            stream.set_nodelay(true)?;
            let Some(tls) = &self.tls else { return self.serve_http(stream, peer).await };
            // Boxed, so that a plain connection does not carry the room for TLS.
            Box::pin(async {
                let handshake = timeout(self.guard.limits.deadline(), tls.accept(stream));
                match self.stopping.run_until_cancelled(handshake).await {
                    Some(secured) => self.serve_http(secured??, peer).await,
                    None => Ok(()),
                }
            })
            .await
        };
        if let Err(error) = served.await {
            tracing::debug!(%error, "an HTTP connection failed");
        }
    }

    async fn serve_http(&self, stream: impl Stream + 'static, peer: SocketAddr) -> io::Result<()> {
        let routes = TowerToHyperService::new(self.router.clone());
        let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request)
        });
        let mut http = hyper::server::conn::http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(self.guard.limits.deadline());
        http.max_header_size(MAX_HEADER);
        let mut connection =
            std::pin::pin!(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
        let served = match self.stopping.run_until_cancelled(timeout(HTTP_LIFETIME, &mut connection)).await {
            Some(Ok(served)) => served,
            _ => {
                connection.as_mut().graceful_shutdown();
                timeout(HTTP_LIFETIME, connection).await?
            }
        };
        served.map_err(io::Error::other)
    }
}

/// Answers without waiting for the request, so that the descriptor is free again at once.
fn turn_away(stream: TcpStream, refusal: Refusal) {
    let answer = HttpError::from(refusal).into_bytes();
    if let Err(error) = stream.into_std().and_then(|mut stream| stream.write_all(&answer)) {
        tracing::debug!(%error, "a refusal could not be sent");
    }
}
