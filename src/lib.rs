//! A real-time multiplayer Snakes and Ladders server with provably fair dice.

pub mod analysis;
pub mod boardfile;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod client;
#[cfg(feature = "cluster")]
mod cluster;
mod net;
mod room;
pub mod server;
#[cfg(all(test, unix))]
#[path = "../tests/services/mod.rs"]
pub mod services;
mod store;

pub use ladders_protocol as protocol;
