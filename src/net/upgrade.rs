//! Turns a request for `/ws` into a WebSocket.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use ladders_protocol::wire::Code;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tracing::Instrument as _;

use super::Front;
use super::connection::Connection;
use super::http_error::HttpError;
use super::outlet::Transport;
use super::socket::Socket;

/// Enough for the largest board that can be played.
const MAX_MESSAGE: usize = 256 << 10;

pub(super) async fn upgrade(
    State(front): State<Arc<Front>>,
    mut request: Request,
) -> Result<Response, HttpError> {
    let response = create_response_with_body(&request, Body::empty).map_err(|error| {
        HttpError::new(Code::BadMessage, format!("This address takes WebSocket connections: {error}."))
            .with_status(StatusCode::UPGRADE_REQUIRED)
    })?;
    let upgrade = hyper::upgrade::on(&mut request);
    front.tasks.clone().spawn(async move {
        match upgrade.await {
            Ok(upgraded) => {
                let (transport, early) = unwrap(upgraded);
                let socket = Socket::accept(transport, early, MAX_MESSAGE).await;
                // A task of its own, which does not keep the room that the handshake took.
                let tasks = front.tasks.clone();
                tasks.spawn(Connection::new(front, socket).run().instrument(tracing::debug_span!("socket")));
            }
            Err(error) => tracing::debug!(%error, "a WebSocket handshake was cut short"),
        }
    });
    Ok(response)
}

/// Takes a plain socket out of hyper's wrapping, which frees hyper's buffer.
fn unwrap(upgraded: Upgraded) -> (Box<dyn Transport>, Vec<u8>) {
    match upgraded.downcast::<TokioIo<TcpStream>>() {
        Ok(parts) => (Box::new(parts.io.into_inner()), parts.read_buf.to_vec()),
        Err(upgraded) => (Box::new(TokioIo::new(upgraded)), Vec::new()),
    }
}
