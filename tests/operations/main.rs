//! The server as an operator runs it, and as strangers treat it.
#![cfg(unix)]

#[path = "../harness/mod.rs"]
pub mod harness;
#[path = "../services/mod.rs"]
pub mod services;

mod acme;
mod admin;
mod bad_input;
mod embedding;
mod erasing;
mod finished_games;
mod host_password;
mod isolation;
mod limits;
mod moderating;
mod observing;
mod origins;
mod previews;
mod proxy;
mod requests;
mod settings;
mod tls;
