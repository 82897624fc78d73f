//! The server, through its real binary and real sockets.

#[path = "../harness/mod.rs"]
pub mod harness;
#[cfg(unix)]
#[path = "../services/mod.rs"]
pub mod services;

mod chatting;
mod choices;
mod connections;
mod crashes;
mod features;
mod finding;
mod fixture_features;
mod fixtures;
mod hosting;
mod marks;
mod people;
mod playing;
mod question_sets;
mod questions;
mod released;
mod resending;
mod restarts;
mod room_life;
mod seating;
mod shuffling;
mod timers;
mod tournaments;
mod waiting;
