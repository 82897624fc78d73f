//! Where rooms and records are kept. A store keeps entries without looking inside them.

mod admin;
mod backups;
mod batch;
mod encoding;
mod packed_record;
#[cfg(feature = "cluster")]
pub(crate) mod postgres;
pub(crate) mod sqlite;
#[cfg(all(test, unix))]
mod tests;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use ladders_protocol::Secret;

pub(crate) use self::admin::{AdminStore, Note, NoteKind, RecordRow};
pub(crate) use self::backups::{BackupFolder, BackupStatus, BackupWatch};
pub(crate) use self::packed_record::PackedRecord;
#[cfg(feature = "cluster")]
pub(crate) use self::postgres::PostgresStore;

/// How long a slow database may take to close.
pub(crate) const CLOSES_WITHIN: Duration = Duration::from_secs(3);

/// A room's own number. Codes get reused; this never is.
pub(crate) type RoomId = u64;

/// Goes up with every claim of a room, so that an earlier owner's writes fail.
pub(crate) type Epoch = u64;

/// What a database is given when it is made.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    /// The private half of the key that signs records.
    pub signing_key: Secret,
    /// Names this copy of the history. A restored backup gets a new one.
    pub generation: String,
}

impl Identity {
    fn random() -> Result<Self, getrandom::Error> {
        let (mut key, mut generation) = ([0; 32], [0; 8]);
        getrandom::fill(&mut key)?;
        getrandom::fill(&mut generation)?;
        Ok(Self { signing_key: key.into(), generation: hex::encode(generation) })
    }
}

/// One step in a room's history. Entries are numbered by `seq`, from 1, without gaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LogEntry {
    /// The event, as it is sent.
    pub event: Bytes,
    /// What only the room may know; mostly empty.
    pub private: Bytes,
    /// The room can be rebuilt from this entry on. Its first entry always is one.
    pub checkpoint: bool,
}

/// All that one command changes. It is stored whole or not at all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Append {
    pub entries: Vec<LogEntry>,
    /// The record of the game that these entries finish.
    pub record: Option<NewRecord>,
    /// What others are to be told of that game.
    pub notice: Option<Box<NewNotice>>,
    /// Entries before this `seq` will not be asked for again, and may go.
    pub prune_before: Option<u64>,
    /// Delete the records of the room's games.
    pub delete_records: bool,
    /// An alias that the room gives up, if it has it.
    pub drop_alias: Option<String>,
    /// An alias that the room takes, also from another room.
    pub take_alias: Option<String>,
    pub attachments: Option<Box<AttachmentChange>>,
}

/// An attachment is a numbered value that goes when its room does. It is no part of the room's history, so
/// loading the room does not read it, and any server can.
pub(crate) type Attachment = (u64, Bytes);

#[derive(Clone, Debug, Default)]
pub(crate) struct AttachmentChange {
    /// Whose they are, if not the appending room's. If that room is gone, they are dropped.
    pub room: Option<RoomId>,
    /// Each replaces any with its number.
    pub put: Vec<Attachment>,
    /// None of these numbers may be in `put`.
    pub delete: Range<u64>,
}

impl LogEntry {
    pub(crate) fn bytes(&self) -> usize {
        self.event.len() + self.private.len()
    }
}

impl Append {
    pub(crate) fn bytes(&self) -> usize {
        let record = self.record.as_ref().map_or(0, |record| record.packed.stored_bytes());
        let attached = self.attachments.iter().flat_map(|change| &change.put).map(|(_, body)| body.len());
        record + attached.sum::<usize>() + self.entries.iter().map(LogEntry::bytes).sum::<usize>()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NewRecord {
    pub game: String,
    pub packed: PackedRecord,
    /// What the list of recent games shows. A private game has none, and is in no list.
    pub summary: Option<String>,
    /// Its room's. It is kept beside the record, whose signed form has no place for it.
    pub title: Option<String>,
}

/// That a game has ended. Each recipient gets a copy, which stays until it is settled, also if the game's
/// record is deleted. So it must hold no name.
#[derive(Clone, Debug)]
pub(crate) struct NewNotice {
    pub game: String,
    pub body: String,
    pub recipients: Vec<&'static str>,
}

/// One recipient's copy of a [`NewNotice`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DueNotice {
    pub game: String,
    pub body: String,
    /// How often it has been put off.
    pub failures: u32,
}

/// A room that this server now owns.
#[derive(Debug)]
pub(crate) struct Claim {
    pub room: RoomId,
    pub epoch: Epoch,
    /// The `seq` of the last entry.
    pub seq: u64,
    /// From the latest checkpoint to the end. Empty if they are damaged: such a room can still be
    /// released or deleted.
    pub entries: Vec<LogEntry>,
    /// What was left of the wait set by the last release; zero if it has passed. `None` if the room was not
    /// released: it is new, or was held by this server or by one that has since stopped.
    pub due_in: Option<Duration>,
}

impl Claim {
    fn of_new_room(room: RoomId, epoch: Epoch, mut entries: Vec<LogEntry>) -> Self {
        let seq = entries.len() as u64;
        entries.drain(..entries.iter().rposition(|entry| entry.checkpoint).unwrap_or(0));
        Self { room, epoch, seq, entries, due_in: None }
    }
}

/// The public lists of rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum List {
    Open,
    Live,
}

/// One row of a list. The next page holds the rows with a lower `cursor`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Listed {
    pub cursor: u64,
    pub summary: String,
    /// When a game's record was stored, in seconds since 1970; 0 for a room.
    pub stored_at: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("another room has the alias {0}")]
    AliasTaken(String),
    #[error("there is no such room")]
    NoRoom,
    /// Only a store that several servers share says this.
    #[cfg(feature = "cluster")]
    #[error("the room belongs to node {0}")]
    OwnedBy(String),
    /// The epoch or the previous `seq` is not the room's.
    #[error("the room has changed since it was claimed")]
    Conflict,
    /// A full disk, a lost connection. A write may or may not have happened.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    /// Trying again does not help.
    #[error("{0} is damaged")]
    Damaged(String),
}

impl StoreError {
    fn closed() -> Self {
        Self::Unavailable("it has been closed".into())
    }

    fn damaged(what: &str) -> Self {
        Self::Damaged(what.into())
    }
}

pub(crate) type StoreResult<T> = Result<T, StoreError>;

/// A write that has returned `Ok` is durable, and every later read sees it.
#[async_trait]
pub(crate) trait Store: Send + Sync + 'static {
    /// As it was when the store was opened.
    fn identity(&self) -> &Identity;

    fn admin(&self) -> &dyn AdminStore;

    /// The generation now. A database server can be restored, or fail over, while the store is open.
    fn generation(&self) -> Arc<str> {
        self.identity().generation.as_str().into()
    }

    /// Waits until the generation is another. No room that was loaded before may go on then.
    async fn generation_changed(&self, _from: &str) {
        std::future::pending().await
    }

    /// The rooms that this server owns, for a while after it may have lost some or got some back.
    async fn rooms_in_doubt(&self) -> StoreResult<Option<Vec<RoomId>>> {
        Ok(None)
    }

    /// Makes and claims a room with its first entries. An alias is a name to find it by, such as a
    /// code; no two rooms share one.
    async fn create_room(&self, aliases: Vec<String>, entries: Vec<LogEntry>) -> StoreResult<Claim>;

    async fn find_room(&self, alias: &str) -> StoreResult<Option<RoomId>>;

    /// Takes the room in a new epoch, also when this server has it already. It sees the outcome of
    /// every earlier append, and works on a full disk, so that people can still look at their game.
    async fn claim(&self, room: RoomId) -> StoreResult<Claim>;

    /// Adds to the room's history, if `epoch` and `previous_seq` are still the room's.
    async fn append(&self, room: RoomId, epoch: Epoch, previous_seq: u64, append: Append) -> StoreResult<()>;

    /// Gives the room up and takes it off the lists. It is due after `wake_in`.
    async fn release(&self, room: RoomId, epoch: Epoch, wake_in: Duration) -> StoreResult<()>;

    /// Deletes the room, its aliases, its entries, its attachments and its listing, but not its records.
    async fn delete_room(&self, room: RoomId, epoch: Epoch) -> StoreResult<()>;

    /// Rooms to claim: those whose time to wake has come, and those whose owner died holding them.
    async fn due_rooms(&self, limit: usize) -> StoreResult<Vec<RoomId>>;

    /// The events that follow `after`, in order: at least one, and no more once `max_bytes` is
    /// reached. None if there are none, or if the one after `after` has been pruned.
    async fn events(&self, room: RoomId, after: u64, max_bytes: usize) -> StoreResult<Vec<Bytes>>;

    /// Up to `limit` of the room's attachments with these numbers, lowest first. A room that is gone has none.
    async fn attachments(
        &self,
        room: RoomId,
        numbers: Range<u64>,
        limit: usize,
    ) -> StoreResult<Vec<Attachment>>;

    /// Puts a claimed room on one list, or on none. This need not be durable.
    async fn publish(&self, room: RoomId, listing: Option<(List, String)>) -> StoreResult<()>;

    /// Listed rooms, newest first.
    async fn rooms(&self, list: List, before: Option<u64>, limit: usize) -> StoreResult<Vec<Listed>>;

    /// A game's record, byte for byte as it was appended.
    async fn record(&self, game: &str) -> StoreResult<Option<PackedRecord>>;

    /// The games that have a summary, newest first.
    async fn recent_games(&self, before: Option<u64>, limit: usize) -> StoreResult<Vec<Listed>>;

    /// Whether there was such a record.
    async fn delete_record(&self, game: &str) -> StoreResult<bool>;

    /// Deletes up to `limit` records that are older than `age`, and says how many.
    async fn delete_old_records(&self, age: Duration, limit: usize) -> StoreResult<usize>;

    /// Up to `limit` of the recipient's notices, longest due first. Settle them before asking again. Where
    /// servers share the store, no other gets them for the length of `lease`.
    async fn take_notices(
        &self,
        recipient: &str,
        limit: usize,
        lease: Duration,
    ) -> StoreResult<Vec<DueNotice>>;

    /// Deletes a notice or, with `retry_in`, counts a failure and puts it off.
    async fn settle_notice(&self, recipient: &str, game: &str, retry_in: Option<Duration>)
    -> StoreResult<()>;

    /// Whether the database answers. After a write has failed, it also makes a trial write each time,
    /// until one works.
    async fn check(&self) -> StoreResult<()>;

    /// Finishes pending writes and lets go of the database; allow it [`CLOSES_WITHIN`]. Later calls are `Unavailable`.
    async fn close(&self);
}

/// Why a database could not be opened, in words for the operator. It holds no password.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct OpenError(String);

#[cfg(feature = "cluster")]
impl OpenError {
    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

/// Opens `:memory:`, a SQLite file or a `postgres://` URL, making and migrating it as needed.
pub(crate) async fn open(database: &str) -> Result<Arc<dyn Store>, OpenError> {
    #[cfg(not(feature = "cluster"))]
    if is_url(database) {
        return Err(OpenError("PostgreSQL needs the cluster feature, which this build lacks".into()));
    }
    #[cfg(feature = "cluster")]
    if is_url(database) {
        return Ok(Arc::new(postgres::PostgresStore::open(database).await?));
    }
    Ok(Arc::new(sqlite::SqliteStore::open(database).await?))
}

/// Whether this is meant for a database server. A mistyped URL counts: as a file name, its password would be shown.
pub(crate) fn is_url(database: &str) -> bool {
    let start = database.trim_start().to_ascii_lowercase();
    start.starts_with("postgres:")
        || start.starts_with("postgresql:")
        || start.contains("://")
        || start.contains("password=")
}
