//! Snakes and Ladders: everything that a server, a client and a verifier must agree on.
//!
//! A [`Board`] and its [`Rules`] make a [`Course`], on which a [`Game`] is played with any [`Dice`].
//! A [`Header`] fixes the fair dice of a game, a [`Record`] keeps it, and [`verify`] checks it.
//! [`wire`] has the messages. Nothing here does IO or reads a clock. The specification is this
//! crate's `README.md`.

mod board;
mod builtin;
mod bytes;
mod course;
mod dice;
mod game;
mod header;
mod position;
mod record;
mod rules;
mod step;
mod strict_json;
pub mod text;
mod throw;
mod verify;
pub mod wire;

pub use board::{Board, BoardBuilder, BoardError, BoardProblem, Cell, Jump};
pub use bytes::{Digest, HexError, PublicKey, Secret};
pub use course::{Advance, Course, Standing, Then, Travel};
pub use dice::{Dice, DiceRule, ScriptedDice, SeededDice};
pub use game::Game;
pub use header::{Header, SealedHeader};
pub use position::{Ending, Position, Resignation, Seat};
pub use record::{Happening, Record, RecordedMove, Replay, SigningKey};
pub use rules::{Enter, Finish, Rules, RulesError};
pub use step::{Move, StayReason, Step};
pub use throw::Throw;
pub use verify::{Receipt, Verified, VerifyError, verify};
