//! The SQL for rooms, chunks and records.

use std::time::{Duration, SystemTime};

use bytes::Bytes;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row};

use super::DELETIONS_A_COMMIT;
use crate::store::encoding::{self, EntryRange, int};
use crate::store::{Listed, LogEntry, NewRecord, PackedRecord, RoomId, StoreError, StoreResult};

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt) => Self::damaged("a page of the database"),
            _ => Self::Unavailable(error.to_string()),
        }
    }
}

pub(super) fn now_ms() -> i64 {
    int(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis())
}

pub(super) fn execute(connection: &Connection, sql: &str, values: impl Params) -> StoreResult<usize> {
    Ok(connection.prepare_cached(sql)?.execute(values)?)
}

fn unsigned(row: &Row) -> rusqlite::Result<u64> {
    row.get(0).map(i64::cast_unsigned)
}

fn number(connection: &Connection, sql: &str, values: impl Params) -> StoreResult<Option<u64>> {
    Ok(connection.prepare_cached(sql)?.query_row(values, unsigned).optional()?)
}

pub(super) fn check(connection: &Connection) -> StoreResult<()> {
    number(connection, "SELECT id FROM identity", [])?.map(drop).ok_or_else(|| StoreError::damaged("the key"))
}

pub(super) fn find_room(connection: &Connection, alias: &str) -> StoreResult<Option<RoomId>> {
    number(connection, "SELECT room FROM aliases WHERE alias = ?", [alias])
}

/// Writes nothing if an alias is taken.
pub(super) fn insert_room(
    connection: &Connection,
    aliases: &[String],
    entries: &[LogEntry],
) -> StoreResult<RoomId> {
    for alias in aliases {
        if find_room(connection, alias)?.is_some() {
            return Err(StoreError::AliasTaken(alias.clone()));
        }
    }
    execute(connection, "INSERT INTO rooms DEFAULT VALUES", [])?;
    let room = connection.last_insert_rowid();
    for alias in aliases {
        execute(connection, "INSERT OR IGNORE INTO aliases VALUES (?, ?)", (alias, room))?;
    }
    insert_chunk(connection, room.cast_unsigned(), entries.len() as u64, &encoding::chunk(entries))?;
    Ok(room.cast_unsigned())
}

pub(super) fn put_alias(connection: &Connection, room: RoomId, alias: &str) -> StoreResult<usize> {
    execute(connection, "INSERT OR REPLACE INTO aliases VALUES (?, ?)", (alias, int(room)))
}

pub(super) fn delete_alias(connection: &Connection, room: RoomId, alias: &str) -> StoreResult<usize> {
    execute(connection, "DELETE FROM aliases WHERE alias = ? AND room = ?", (alias, int(room)))
}

pub(super) fn delete_room(connection: &Connection, room: RoomId) -> StoreResult<usize> {
    execute(connection, "DELETE FROM chunks WHERE room = ?", [int(room)])?;
    execute(connection, "DELETE FROM attachments WHERE room = ?", [int(room)])?;
    execute(connection, "DELETE FROM aliases WHERE room = ?", [int(room)])?;
    execute(connection, "DELETE FROM rooms WHERE id = ?", [int(room)])
}

/// `None` marks the room as held.
pub(super) fn set_wake(
    connection: &Connection,
    room: RoomId,
    wake_in: Option<Duration>,
) -> StoreResult<usize> {
    let wake_at = wake_in.map(|wait| now_ms().saturating_add(int(wait.as_millis())));
    execute(connection, "UPDATE rooms SET wake_at = ? WHERE id = ?", (wake_at, int(room)))
}

pub(super) fn due_in(connection: &Connection, room: RoomId) -> StoreResult<Option<Duration>> {
    let sql = "SELECT max(0, wake_at - ?) FROM rooms WHERE id = ? AND wake_at IS NOT NULL";
    Ok(number(connection, sql, (now_ms(), int(room)))?.map(Duration::from_millis))
}

pub(super) fn held_rooms(connection: &Connection) -> StoreResult<Vec<RoomId>> {
    let mut statement = connection.prepare("SELECT id FROM rooms WHERE wake_at IS NULL")?;
    Ok(statement.query_map([], unsigned)?.collect::<Result<_, _>>()?)
}

pub(super) fn waking_rooms(connection: &Connection, limit: usize) -> StoreResult<Vec<RoomId>> {
    let sql = "SELECT id FROM rooms WHERE wake_at <= ? ORDER BY wake_at LIMIT ?";
    Ok(connection
        .prepare_cached(sql)?
        .query_map((now_ms(), int(limit)), unsigned)?
        .collect::<Result<_, _>>()?)
}

pub(super) fn insert_chunk(
    connection: &Connection,
    room: RoomId,
    last_seq: u64,
    chunk: &[u8],
) -> StoreResult<()> {
    let sql = "INSERT INTO chunks (room, last_seq, entries) VALUES (?, ?, ?)";
    execute(connection, sql, (int(room), int(last_seq), chunk)).map(drop)
}

/// Deletes the oldest few of the chunks that end before `before`.
pub(super) fn delete_chunks(connection: &Connection, room: RoomId, before: u64) -> StoreResult<usize> {
    let sql = "DELETE FROM chunks WHERE id IN (
        SELECT id FROM chunks WHERE room = ? AND last_seq < ? ORDER BY last_seq LIMIT ?)";
    execute(connection, sql, (int(room), int(before), int(DELETIONS_A_COMMIT)))
}

/// Where the room's chunks end. A room always has a chunk, so `None` means that there is no such room.
pub(super) fn compacted_seq(connection: &Connection, room: RoomId) -> StoreResult<Option<u64>> {
    number(
        connection,
        "SELECT last_seq FROM chunks WHERE room = ? ORDER BY last_seq DESC LIMIT 1",
        [int(room)],
    )
}

fn range(row: &Row) -> StoreResult<EntryRange> {
    EntryRange::of_chunk(row.get(0)?, row.get(1)?)
}

pub(super) fn since_checkpoint(
    connection: &Connection,
    room: RoomId,
    tail: Option<EntryRange>,
) -> StoreResult<EntryRange> {
    let sql = "SELECT last_seq, entries FROM chunks WHERE room = ? ORDER BY last_seq DESC";
    let mut statement = connection.prepare_cached(sql)?;
    let mut ranges = tail.map(Ok).into_iter().chain(statement.query_and_then([int(room)], range)?).peekable();
    if ranges.peek().is_none() {
        number(connection, "SELECT id FROM rooms WHERE id = ?", [int(room)])?.ok_or(StoreError::NoRoom)?;
    }
    EntryRange::since_checkpoint(ranges)
}

pub(super) fn aliases(connection: &Connection, room: RoomId) -> StoreResult<Vec<String>> {
    let mut statement =
        connection.prepare("SELECT alias FROM aliases WHERE room = ? ORDER BY length(alias)")?;
    Ok(statement.query_map([int(room)], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// The tail must have been taken first. If it has been compacted since, the chunks only repeat it.
pub(super) fn events(
    connection: &Connection,
    room: RoomId,
    tail: Option<EntryRange>,
    after: u64,
    max_bytes: usize,
) -> StoreResult<Vec<Bytes>> {
    let sql = "SELECT last_seq, entries FROM chunks WHERE room = ? AND last_seq > ? ORDER BY last_seq";
    let mut statement = connection.prepare_cached(sql)?;
    let chunks = statement.query_and_then((int(room), int(after)), range)?;
    EntryRange::events(chunks.chain(tail.map(Ok)), after, max_bytes)
}

pub(super) fn has_record(connection: &Connection, game: &str) -> StoreResult<bool> {
    Ok(number(connection, "SELECT id FROM records WHERE game = ?", [game])?.is_some())
}

pub(super) fn insert_record(connection: &Connection, room: RoomId, record: &NewRecord) -> StoreResult<usize> {
    let sql = "INSERT INTO records (game, room, stored_at, summary, title, record) VALUES (?, ?, ?, ?, ?, ?)";
    execute(
        connection,
        sql,
        (&record.game, int(room), now_ms(), &record.summary, &record.title, &*record.packed.0),
    )
}

pub(super) fn record(connection: &Connection, game: &str) -> StoreResult<Option<PackedRecord>> {
    let mut statement = connection.prepare_cached("SELECT record FROM records WHERE game = ?")?;
    let packed: Option<Vec<u8>> = statement.query_row([game], |row| row.get(0)).optional()?;
    Ok(packed.map(|packed| PackedRecord(packed.into())))
}

pub(super) fn recent_games(
    connection: &Connection,
    before: Option<u64>,
    limit: usize,
) -> StoreResult<Vec<Listed>> {
    let mut statement = connection.prepare_cached(
        "SELECT id, summary, stored_at / 1000 FROM records INDEXED BY records_listed
         WHERE summary IS NOT NULL AND id < ? ORDER BY id DESC LIMIT ?",
    )?;
    let rows = statement.query_map((before.map_or(i64::MAX, int), int(limit)), |row| {
        let stored_at = row.get::<_, i64>(2)?.cast_unsigned();
        Ok(Listed { cursor: unsigned(row)?, summary: row.get(1)?, stored_at })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub(super) fn delete_record(connection: &Connection, game: &str) -> StoreResult<usize> {
    execute(connection, "DELETE FROM records WHERE game = ?", [game])
}

pub(super) fn delete_records_of(connection: &Connection, room: RoomId, limit: usize) -> StoreResult<usize> {
    let sql = "DELETE FROM records WHERE id IN (SELECT id FROM records WHERE room = ? LIMIT ?)";
    execute(connection, sql, (int(room), int(limit)))
}

pub(super) fn delete_old_records(connection: &Connection, age: Duration, limit: usize) -> StoreResult<usize> {
    let sql = "DELETE FROM records WHERE id IN (SELECT id FROM records WHERE stored_at <= ? ORDER BY stored_at LIMIT ?)";
    execute(connection, sql, (now_ms().saturating_sub(int(age.as_millis())), int(limit)))
}
