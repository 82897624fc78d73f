//! A client for a Ladders server.

mod error;
pub(crate) mod http;
mod link;
pub(crate) mod transport;

pub use error::Error;
pub use http::fetch_record;
pub use link::Link;
