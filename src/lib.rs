//! A real-time multiplayer Snakes and Ladders server with provably fair dice.
//!
//! Most people want the `ladders` binary. This library is what it is made of:
//!
//! | To | Start at |
//! | --- | --- |
//! | Run the server inside your own program | [`server::Server`] |
//! | Write a player or a bot | [`client::Client`] |
//! | Play offline, or check a record | [`protocol::Game`], [`protocol::verify`] |
//! | Solve, measure or generate a board | [`analysis`] |
//! | Read a board from a file | [`boardfile::read`] |
//! | Read questions from a file | [`questionfile::read`] |
//!
//! The server and the client need a tokio runtime. If [`protocol`] is all you use, depend on the much
//! smaller crate `ladders-protocol`.
//!
//! # Features
//!
//! All are on by default.
//!
//! - `acme`: the binary's `--domain`, which gets certificates. It brings `cli`.
//! - `cli`: the `ladders` binary. It adds nothing to the library.
//! - `cluster`: PostgreSQL and NATS.
//! - `spreadsheets`: question sets in `.xlsx` files.

pub mod analysis;
pub mod boardfile;
// Public only so that `main.rs` can call it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod client;
mod clock;
#[cfg(feature = "cluster")]
mod cluster;
mod explanation;
mod moderation;
mod net;
mod private_files;
pub mod questionfile;
mod room;
pub mod server;
#[cfg(all(test, unix))]
#[path = "../tests/services/mod.rs"]
pub mod services;
mod store;
mod text_file;
mod wording;

pub use ladders_protocol as protocol;
