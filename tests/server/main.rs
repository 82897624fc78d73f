//! The server, through its real binary and real sockets.

#[path = "../harness/mod.rs"]
pub mod harness;

mod playing;
