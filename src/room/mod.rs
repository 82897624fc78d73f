//! Rooms. A command goes `session` (or `router`, to enter), `mailbox`, `actor`, `machine`, the store, `fanout`.

mod actor;
mod background;
mod choices;
mod codes;
mod damage;
mod delivery;
mod directory;
mod fanout;
mod finished_game;
mod game_result;
mod input;
mod listing_writer;
mod loading;
mod log;
mod machine;
mod mailbox;
mod moderation;
mod names;
mod odds_updater;
mod questions;
mod quick_match;
mod refusals;
mod router;
mod services;
mod session;
mod settings;
#[cfg(test)]
pub(crate) mod simulation;
mod spectators;
mod state_machine;
mod subscriber;
mod sweeper;
#[cfg(test)]
mod tests;
mod tournament;

pub(crate) use damage::check_loadable;
pub(crate) use delivery::{CloseReason, EnterResponse, encode};
pub(crate) use directory::{Directory, LocalRooms};
pub use game_result::GameResult;
pub(crate) use moderation::{Ban, Moderation, Person, RoomDetails, StoredRoom, read_notes};
pub(crate) use questions::{Mark, MarkPage, MarkReader, check_questions};
pub(crate) use refusals::room_not_found;
pub(crate) use refusals::{store_failed, unavailable};
pub(crate) use router::{RoomRouter, is_entering};
pub(crate) use services::{BestOption, Odds, OddsCalculator, RoomConfig, Timings, WorkKind, Workers};
pub(crate) use session::Session;
pub(crate) use settings::FRESH;
pub(crate) use subscriber::{QueueSubscriber, Subscriber};
pub(crate) use sweeper::sweep;
pub(crate) use tournament::MAX_ENTRANTS;
#[cfg(feature = "cluster")]
pub(crate) use {
    delivery::{Delivery, Participant, SessionId},
    fanout::Fanout,
    input::Input,
    mailbox::{Mailbox, PendingEnter, Relayed, RemoteFanout, Reply, RoomGone, RoomHandle, RoomMessage},
};
