//! Errors, and the reasons for closing a socket.

use super::RequestId;
use crate::text::printable;

message! {
    /// A refused command. The socket stays open. Nothing has changed, unless the code is [`Code::Unavailable`].
    #[non_exhaustive]
    pub struct Refusal {
        /// What went wrong, for programs.
        pub code: Code,
        /// What went wrong, for people.
        pub message: String,
        /// Tells apart the causes of one `code`, for a client that has its own words for them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reason: Option<Box<str>>,
        /// The numbers and names that go with `reason`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub values: Option<Box<serde_json::Map<String, serde_json::Value>>>,
        /// Sending the same command again may work.
        pub retry: bool,
        /// How long to wait before that.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub retry_after_ms: Option<u64>,
        /// What the sender could do instead: `watch`, `next_game`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub offers: Vec<String>,
        /// The command's `id`, if it had one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<RequestId>,
    }

    /// Why a command was refused.
    #[derive(Copy, Eq, Hash)]
    #[serde(rename_all = "snake_case")]
    #[non_exhaustive]
    pub enum Code {
        /// Not JSON, an unknown type, or a field that is missing or out of range.
        BadMessage,
        /// The name is missing, empty or too long.
        InvalidName,
        /// The board is malformed or unknown.
        InvalidBoard,
        /// The rules or the settings are malformed, or make no game on this board.
        InvalidRules,
        /// No room has this code.
        RoomNotFound,
        /// Every seat is taken, or a game is on.
        RoomFull,
        /// The host has locked the room.
        RoomLocked,
        /// The host has turned spectators off.
        NoSpectators,
        /// The host has removed the holder of this token.
        Removed,
        /// The token is not a member's.
        BadToken,
        /// The socket has not entered a room.
        NotInRoom,
        /// The socket is in a room already.
        AlreadyInRoom,
        /// Only the host may do this.
        NotHost,
        /// The sender has no seat in this game.
        NotAPlayer,
        /// No game is on.
        NotPlaying,
        /// This must wait until the game is over.
        GameInProgress,
        /// The command was meant for another game, or another attempt at the shuffle.
        StaleGame,
        /// That turn was played.
        StaleTurn,
        /// The turn is someone else's, or has not come.
        NotYourTurn,
        /// The host has paused the game.
        Paused,
        /// A game needs two seats.
        TooFewPlayers,
        /// The player is here, and can throw for themselves.
        NotAway,
        /// No such member, spectator or seat.
        NotFound,
        /// The secret does not match the commitment.
        BadReveal,
        /// The host has muted the sender.
        Muted,
        /// The host or the operator has turned this off.
        Disabled,
        /// Too much, too fast; try again after `retry_after_ms`.
        RateLimited,
        /// A passing fault; send it again.
        Unavailable,
        /// What the server stored of this room or game is damaged, or was written by a later version.
        Unreadable = 29,
        /// The operator has banned the sender's address, until `retry_after_ms` has passed.
        Banned,
        /// The link is missing, is not the next of the seat's chain, or comes from a seat that has none.
        BadLink,
        /// That is not one of the throw's options, or no throw waits for a choice.
        BadChoice,
        /// The set of questions cannot be used.
        InvalidQuestions,
        /// That is not one of the question's options, or no question is open.
        BadAnswer,
        /// The server has a host password, and `password` is missing or wrong.
        PasswordNeeded,
        /// The code is a tournament's, and the sender's `features` lack `tournament`.
        FeatureNeeded,
        /// A code from a later version.
        // serde needs it last, and a program may have cast it to its number in release 0.1.
        #[serde(other)]
        #[cfg_attr(feature = "schemars", schemars(skip))]
        Unknown = 28,
    }
}

impl Refusal {
    /// A refusal. Messages quote input, so this one is cut short and made printable.
    pub fn new(code: Code, message: impl AsRef<str>) -> Self {
        const LONGEST: usize = 600;
        let message: String = message.as_ref().chars().take(LONGEST).collect();
        let retry = matches!(code, Code::RateLimited | Code::Unavailable);
        Self {
            code,
            message: printable(&message),
            reason: None,
            values: None,
            retry,
            retry_after_ms: None,
            offers: Vec::new(),
            id: None,
        }
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&printable(&self.message))
    }
}

impl std::error::Error for Refusal {}

/// WebSocket close codes.
pub mod close {
    /// The server or the room is restarting: resume.
    pub const RESTARTING: u16 = 1012;
    /// The socket fell too far behind, or went silent: resume.
    pub const TRY_AGAIN: u16 = 1013;
    /// The member left. Do not come back.
    pub const LEFT: u16 = 4000;
    /// The host removed this member or spectator, or turned spectators off. Do not come back.
    pub const REMOVED: u16 = 4001;
    /// The room has expired, or the operator closed it. Do not come back.
    pub const ROOM_CLOSED: u16 = 4002;
}
