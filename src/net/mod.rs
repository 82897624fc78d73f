//! HTTP and WebSocket.

mod accept;
mod addresses;
mod api;
mod boards_api;
mod connection;
mod http_error;
mod outlet;
mod pages;
mod socket;
mod upgrade;

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::routing::get;
use ladders_protocol::wire::Code;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub(crate) use self::accept::{accept, listen};
pub(crate) use self::addresses::lan_urls;
use self::http_error::HttpError;
use crate::room::Reception;

/// What every request and socket of one server shares.
pub(crate) struct Front {
    pub reception: Reception,
    pub public_url: Option<String>,
    /// Known once the server has a listener of its own.
    pub listening: OnceLock<SocketAddr>,
    pub stopping: CancellationToken,
    /// The HTTP connections and the sockets.
    pub tasks: TaskTracker,
}

pub(crate) fn router(front: Arc<Front>) -> Router {
    let boards = boards_api::router(crate::analysis::Pool::new(), front.reception.house().store.clone());
    api::router()
        .route("/ws", get(upgrade::upgrade))
        .with_state(front)
        .merge(pages::router())
        .merge(boards)
        .fallback(async || HttpError::new(Code::NotFound, "There is nothing at this address."))
}
