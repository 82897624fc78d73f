//! The operator's reads, the notes, and overwriting what was deleted.

use std::time::Duration;

use async_trait::async_trait;
use rusqlite::{Connection, OptionalExtension as _, Row};

use super::SqliteStore;
use super::queries::now_ms;
use super::writer::Writer;
use crate::store::admin::{AdminStore, Note, NoteKind, RecordRow, numbered};
use crate::store::encoding::{EntryRange, int};
use crate::store::{LogEntry, PackedRecord, RoomId, StoreError, StoreResult};

const CHUNKS_A_READ: i64 = 16;
const RECORD_ROW: &str = "SELECT id, game, stored_at / 1000, summary, record, title FROM records";
/// A larger database is rewritten through a temporary file.
const REWRITTEN_IN_MEMORY_UP_TO: i64 = 64 << 20;
/// A reader, such as a backup, keeps the write-ahead log from being emptied. Writes go on between the tries.
const LOG_TRIES: u32 = 60;
const BETWEEN_LOG_TRIES: Duration = Duration::from_millis(500);
const NOTICE_OVERDUE_AFTER: Duration = Duration::from_hours(30 * 24);

fn record_row(row: &Row) -> rusqlite::Result<RecordRow> {
    Ok(RecordRow {
        cursor: row.get::<_, i64>(0)?.cast_unsigned(),
        game: row.get(1)?,
        stored_at: row.get::<_, i64>(2)?.cast_unsigned(),
        summary: row.get(3)?,
        title: row.get(5)?,
        packed: PackedRecord(row.get::<_, Vec<u8>>(4)?.into()),
    })
}

/// Notes hold addresses, which must not linger in free pages.
fn delete_notes(connection: &Connection, condition: &str, values: impl rusqlite::Params) -> StoreResult<()> {
    connection.pragma_update(None, "secure_delete", true)?;
    let deleted = connection.execute(&format!("DELETE FROM notes WHERE {condition}"), values);
    connection.pragma_update(None, "secure_delete", false)?;
    Ok(deleted.map(drop)?)
}

/// Deleted text stays in journal rows that other rooms still need, and in the unused parts of pages.
fn rewrite(writer: &mut Writer) -> StoreResult<()> {
    while writer.compact_some() {}
    if !writer.is_compacted() {
        return Err(StoreError::Unavailable("the journal cannot be emptied".into()));
    }
    let connection = writer.connection();
    let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    if connection.query_row(size, [], |row| row.get::<_, i64>(0))? > REWRITTEN_IN_MEMORY_UP_TO {
        connection.pragma_update(None, "temp_store", "FILE")?;
    }
    let rewritten = connection.execute_batch("DELETE FROM journal; VACUUM");
    connection.pragma_update(None, "temp_store", "MEMORY")?;
    Ok(rewritten?)
}

/// False if something is still reading it.
fn empty_log(writer: &mut Writer) -> StoreResult<bool> {
    let connection = writer.connection();
    let patience: u32 = connection.pragma_query_value(None, "busy_timeout", |row| row.get(0))?;
    connection.busy_timeout(Duration::from_millis(20))?;
    let busy = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
    connection.busy_timeout(Duration::from_millis(patience.into()))?;
    Ok(!busy?)
}

#[async_trait]
impl AdminStore for SqliteStore {
    async fn all_rooms(&self, before: Option<u64>, limit: usize) -> StoreResult<Vec<(RoomId, Vec<String>)>> {
        let sql =
            "SELECT id, coalesce((SELECT group_concat(alias, ' ') FROM aliases WHERE room = rooms.id), '')
            FROM rooms WHERE id < ? ORDER BY id DESC LIMIT ?";
        let read = move |connection: &Connection| {
            let mut statement = connection.prepare_cached(sql)?;
            let rooms = statement.query_map((before.map_or(i64::MAX, int), int(limit)), |row| {
                let aliases = row.get::<_, String>(1)?.split(' ').map(String::from).collect();
                Ok((row.get::<_, i64>(0)?.cast_unsigned(), aliases))
            })?;
            Ok(rooms.collect::<Result<_, _>>()?)
        };
        self.threads.read(read).await
    }

    async fn history(&self, room: RoomId, after: u64) -> StoreResult<Vec<(u64, LogEntry)>> {
        // The tail comes first: if it is compacted meanwhile, the chunks have it.
        let tail = self.threads.call(move |writer| writer.tail(room)).await?;
        let sql =
            "SELECT last_seq, entries FROM chunks WHERE room = ? AND last_seq > ? ORDER BY last_seq LIMIT ?";
        let read = move |connection: &Connection| {
            let mut statement = connection.prepare_cached(sql)?;
            let values = (int(room), int(after), CHUNKS_A_READ);
            let chunks =
                statement.query_and_then(values, |row| EntryRange::of_chunk(row.get(0)?, row.get(1)?))?;
            let chunks = chunks.collect::<StoreResult<Vec<_>>>()?;
            Ok(numbered(if chunks.is_empty() { Vec::from_iter(tail) } else { chunks }, after))
        };
        self.threads.read(read).await
    }

    async fn all_records(&self, before: Option<u64>, limit: usize) -> StoreResult<Vec<RecordRow>> {
        let read = move |connection: &Connection| {
            let sql = format!("{RECORD_ROW} WHERE id < ? ORDER BY id DESC LIMIT ?");
            let mut statement = connection.prepare_cached(&sql)?;
            let rows = statement.query_map((before.map_or(i64::MAX, int), int(limit)), record_row)?;
            Ok(rows.collect::<Result<_, _>>()?)
        };
        self.threads.read(read).await
    }

    async fn record_row(&self, game: &str) -> StoreResult<Option<RecordRow>> {
        let (sql, game) = (format!("{RECORD_ROW} WHERE game = ?"), game.to_owned());
        self.threads
            .read(move |connection| Ok(connection.query_row(&sql, [game], record_row).optional()?))
            .await
    }

    async fn unlist_game(&self, game: &str) -> StoreResult<bool> {
        let (sql, game) = ("UPDATE records SET summary = NULL, title = NULL WHERE game = ?", game.to_owned());
        self.threads.call(move |writer| Ok(writer.connection().execute(sql, [game])? > 0)).await
    }

    async fn unlist_games_of(&self, room: RoomId) -> StoreResult<()> {
        let sql = "UPDATE records SET summary = NULL, title = NULL WHERE room = ?";
        self.threads.call(move |writer| Ok(writer.connection().execute(sql, [int(room)]).map(drop)?)).await
    }

    async fn add_note(&self, kind: NoteKind, note: Note, most: usize) -> StoreResult<()> {
        let add = move |writer: &mut Writer| {
            let expires_at = now_ms().saturating_add(int(note.lifetime.as_millis()));
            let values = (kind.name(), note.key, expires_at, note.body);
            writer.connection().execute("INSERT OR IGNORE INTO notes VALUES (?, ?, ?, ?)", values)?;
            let surplus = "kind = ?1 AND key IN (
                SELECT key FROM notes WHERE kind = ?1 ORDER BY expires_at DESC LIMIT -1 OFFSET ?2)";
            delete_notes(writer.connection(), surplus, (kind.name(), int(most)))
        };
        self.threads.call(add).await
    }

    async fn notes(&self, kind: NoteKind) -> StoreResult<Vec<String>> {
        let read = move |connection: &Connection| {
            let sql = "SELECT body FROM notes WHERE kind = ? AND expires_at > ? ORDER BY expires_at DESC";
            let mut statement = connection.prepare_cached(sql)?;
            Ok(statement.query_map((kind.name(), now_ms()), |row| row.get(0))?.collect::<Result<_, _>>()?)
        };
        self.threads.read(read).await
    }

    async fn delete_note(&self, kind: NoteKind, key: &str) -> StoreResult<()> {
        let values = (kind.name(), key.to_owned());
        self.threads
            .call(move |writer| delete_notes(writer.connection(), "kind = ? AND key = ?", values))
            .await
    }

    async fn delete_expired_notes(&self) -> StoreResult<()> {
        let delete = |writer: &mut Writer| {
            let overdue = now_ms() - int(NOTICE_OVERDUE_AFTER.as_millis());
            writer.connection().execute("DELETE FROM notices WHERE due_at < ?", [overdue])?;
            delete_notes(writer.connection(), "expires_at <= ?", [now_ms()])
        };
        self.threads.call(delete).await
    }

    async fn scrub(&self) -> StoreResult<()> {
        self.threads.call(rewrite).await?;
        for _ in 0..LOG_TRIES {
            if self.threads.call(empty_log).await? {
                return Ok(());
            }
            tokio::time::sleep(BETWEEN_LOG_TRIES).await;
        }
        Err(StoreError::Unavailable("something else is reading it, such as a backup".into()))
    }
}
