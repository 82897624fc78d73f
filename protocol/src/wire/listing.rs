//! What the HTTP API says about the server, its rooms and its games.

use super::Phase;
use crate::{Cell, Ending, PublicKey, Seat};

message! {
    /// The answer to `GET /api/server`.
    pub struct ServerInfo {
        /// The server's version.
        pub version: String,
        /// The key that signs its records.
        pub public_key: PublicKey,
        /// The address to put in invites, if the operator named one. It ends with `/`.
        pub public_url: Option<String>,
        /// Its addresses on the local network, best first. Only told to a client on the same machine.
        pub lan_urls: Vec<String>,
        /// Public lists are on.
        pub lists: bool,
        /// Quick match is on.
        pub quick_match: bool,
        /// Chat is on.
        pub chat: bool,
    }

    /// A room, as a list or an invite shows it.
    pub struct RoomSummary {
        /// The code to enter with. For a live game in a list, the watch-only code.
        pub room: String,
        /// What is going on.
        pub phase: Phase,
        /// The board's title.
        pub title: String,
        /// The board's size.
        pub cells: Cell,
        /// Names, by seat.
        pub players: Vec<String>,
        /// The most seats.
        pub max_seats: usize,
        /// `join` with this code would get a seat.
        pub open: bool,
        /// Names are made up by the server, so there is no need to ask for one.
        pub generated_names: bool,
        /// The size of the audience.
        pub spectators: usize,
    }

    /// A finished game, as a list shows it.
    pub struct GameSummary {
        /// Its id.
        pub game: String,
        /// The board's title.
        pub title: String,
        /// The board's size.
        pub cells: Cell,
        /// Names, by seat.
        pub players: Vec<String>,
        /// How it ended.
        pub ending: Ending,
        /// Who won.
        pub winner: Option<Seat>,
        /// How many throws it took.
        pub throws: u32,
        /// When it ended, in seconds since 1970.
        #[serde(default)]
        pub finished_at: u64,
    }
}

/// One page of a list.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "{T}Page"))]
pub struct Page<T> {
    /// Newest first.
    pub items: Vec<T>,
    /// Pass it as `cursor` for the next page; `null` on the last.
    pub next: Option<String>,
}
