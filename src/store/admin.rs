//! What only the operator's tools ask of a store: everything in it, in pages, and notes that expire.

use std::time::Duration;

use async_trait::async_trait;
use ladders_protocol::wire::GameSummary;

use super::encoding::EntryRange;
use super::{LogEntry, PackedRecord, RoomId, StoreResult};

/// A note is a JSON text under a key. The store does not look inside it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NoteKind {
    Report,
    Ban,
}

impl NoteKind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Report => "report",
            Self::Ban => "ban",
        }
    }
}

pub(crate) struct Note {
    pub key: String,
    pub body: String,
    pub lifetime: Duration,
}

/// A record, with what is stored beside it.
pub(crate) struct RecordRow {
    pub cursor: u64,
    pub game: String,
    /// In seconds since 1970.
    pub stored_at: u64,
    pub summary: Option<String>,
    pub title: Option<String>,
    pub packed: PackedRecord,
}

impl RecordRow {
    /// Empty if it has none. Release 0.1 kept only a public game's, in its summary.
    pub(crate) fn room_title(&self) -> String {
        let listed = || Some(serde_json::from_str::<GameSummary>(self.summary.as_ref()?).ok()?.title);
        self.title.clone().or_else(listed).unwrap_or_default()
    }
}

#[async_trait]
pub(crate) trait AdminStore: Send + Sync {
    /// Rooms with their aliases, newest first, whether or not anyone holds them.
    async fn all_rooms(&self, before: Option<u64>, limit: usize) -> StoreResult<Vec<(RoomId, Vec<String>)>>;

    /// Some of the entries that are kept after `after`, each with its `seq`. None if there are no more.
    async fn history(&self, room: RoomId, after: u64) -> StoreResult<Vec<(u64, LogEntry)>>;

    /// Records, newest first, private ones too.
    async fn all_records(&self, before: Option<u64>, limit: usize) -> StoreResult<Vec<RecordRow>>;

    async fn record_row(&self, game: &str) -> StoreResult<Option<RecordRow>>;

    /// Takes a game off the list of recent ones, forgets its title, and says whether there is such a game.
    async fn unlist_game(&self, game: &str) -> StoreResult<bool>;

    async fn unlist_games_of(&self, room: RoomId) -> StoreResult<()>;

    /// Adds a note unless its key is taken. Beyond `most` of its kind, those that expire first go.
    async fn add_note(&self, kind: NoteKind, note: Note, most: usize) -> StoreResult<()>;

    /// The bodies of the notes that have not expired, those that last longest first.
    async fn notes(&self, kind: NoteKind) -> StoreResult<Vec<String>>;

    async fn delete_note(&self, kind: NoteKind, key: &str) -> StoreResult<()>;

    /// Notices that have been due for 30 days go too: their recipient is no longer configured.
    async fn delete_expired_notes(&self) -> StoreResult<()>;

    /// Overwrites what has been deleted, where the store's files are ours. Other writes wait meanwhile.
    async fn scrub(&self) -> StoreResult<()>;
}

/// What [`AdminStore::history`] answers, from runs given oldest first.
pub(super) fn numbered(ranges: Vec<EntryRange>, after: u64) -> Vec<(u64, LogEntry)> {
    let entries = ranges.into_iter().flat_map(|EntryRange { last_seq, entries }| {
        ((last_seq + 1).saturating_sub(entries.len() as u64)..).zip(entries)
    });
    entries.filter(|(seq, _)| *seq > after).collect()
}
