//! The operator's reads, and the notes.

use async_trait::async_trait;
use tokio_postgres::Row;

use super::{PostgresStore, column, seconds, unsigned};
use crate::store::admin::{AdminStore, Note, NoteKind, RecordRow, numbered};
use crate::store::encoding::{EntryRange, int};
use crate::store::{LogEntry, PackedRecord, RoomId, StoreResult};

const CHUNKS_A_READ: i64 = 256;
const RECORD_ROW: &str = "
    SELECT id, game, floor(extract(epoch FROM stored_at))::bigint, summary, record, title FROM ladders.records";

fn record_row(row: &Row) -> StoreResult<RecordRow> {
    Ok(RecordRow {
        cursor: unsigned(row, 0)?,
        game: column(row, 1)?,
        stored_at: unsigned(row, 2)?,
        summary: column(row, 3)?,
        title: column(row, 5)?,
        packed: PackedRecord(column::<Vec<u8>>(row, 4)?.into()),
    })
}

#[async_trait]
impl AdminStore for PostgresStore {
    async fn all_rooms(&self, before: Option<u64>, limit: usize) -> StoreResult<Vec<(RoomId, Vec<String>)>> {
        let sql = "
            SELECT r.id, ARRAY(SELECT alias FROM ladders.aliases WHERE room = r.id) FROM ladders.rooms r
            WHERE r.id < $1 ORDER BY r.id DESC LIMIT $2";
        let rows = self.pool.query(sql, &[&before.map_or(i64::MAX, int), &int(limit)]).await?;
        rows.iter().map(|row| Ok((unsigned(row, 0)?, column(row, 1)?))).collect()
    }

    async fn history(&self, room: RoomId, after: u64) -> StoreResult<Vec<(u64, LogEntry)>> {
        let sql = "
            SELECT last_seq, entries FROM ladders.chunks WHERE room = $1 AND last_seq > $2
            ORDER BY last_seq LIMIT $3";
        let rows = self.pool.query(sql, &[&int(room), &int(after), &CHUNKS_A_READ]).await?;
        let chunks = rows.iter().map(|row| EntryRange::of_chunk(column(row, 0)?, column(row, 1)?));
        Ok(numbered(chunks.collect::<StoreResult<_>>()?, after))
    }

    async fn all_records(&self, before: Option<u64>, limit: usize) -> StoreResult<Vec<RecordRow>> {
        let sql = format!("{RECORD_ROW} WHERE id < $1 ORDER BY id DESC LIMIT $2");
        self.pool
            .query(&sql, &[&before.map_or(i64::MAX, int), &int(limit)])
            .await?
            .iter()
            .map(record_row)
            .collect()
    }

    async fn record_row(&self, game: &str) -> StoreResult<Option<RecordRow>> {
        self.by_key(&format!("{RECORD_ROW} WHERE game = $1"), game)
            .await?
            .as_ref()
            .map(record_row)
            .transpose()
    }

    async fn unlist_game(&self, game: &str) -> StoreResult<bool> {
        let sql = "UPDATE ladders.records SET summary = NULL, title = NULL WHERE game = $1 RETURNING id";
        Ok(self.by_key(sql, game).await?.is_some())
    }

    async fn unlist_games_of(&self, room: RoomId) -> StoreResult<()> {
        let sql = "UPDATE ladders.records SET summary = NULL, title = NULL WHERE room = $1";
        Ok(self.pool.query(sql, &[&int(room)]).await.map(drop)?)
    }

    async fn add_note(&self, kind: NoteKind, note: Note, most: usize) -> StoreResult<()> {
        let add = "
            INSERT INTO ladders.notes VALUES ($1, $2, now() + make_interval(secs => $3), $4)
            ON CONFLICT DO NOTHING";
        self.pool.query(add, &[&kind.name(), &note.key, &seconds(note.lifetime), &note.body]).await?;
        let trim = "
            DELETE FROM ladders.notes WHERE kind = $1 AND key = ANY (ARRAY(
                SELECT key FROM ladders.notes WHERE kind = $1 ORDER BY expires_at DESC OFFSET $2
            ))";
        Ok(self.pool.query(trim, &[&kind.name(), &int(most)]).await.map(drop)?)
    }

    async fn notes(&self, kind: NoteKind) -> StoreResult<Vec<String>> {
        let sql =
            "SELECT body FROM ladders.notes WHERE kind = $1 AND expires_at > now() ORDER BY expires_at DESC";
        self.pool.query(sql, &[&kind.name()]).await?.iter().map(|row| column(row, 0)).collect()
    }

    async fn delete_note(&self, kind: NoteKind, key: &str) -> StoreResult<()> {
        let sql = "DELETE FROM ladders.notes WHERE kind = $1 AND key = $2";
        Ok(self.pool.query(sql, &[&kind.name(), &key]).await.map(drop)?)
    }

    async fn delete_expired_notes(&self) -> StoreResult<()> {
        let overdue = "DELETE FROM ladders.notices WHERE due_at < now() - interval '30 days'";
        self.pool.query(overdue, &[]).await?;
        Ok(self.pool.query("DELETE FROM ladders.notes WHERE expires_at <= now()", &[]).await.map(drop)?)
    }

    /// PostgreSQL's files are its own, and autovacuum clears them.
    async fn scrub(&self) -> StoreResult<()> {
        Ok(())
    }
}
