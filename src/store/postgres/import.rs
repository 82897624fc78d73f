//! Moves a SQLite database into an empty PostgreSQL one, in one transaction.

use std::path::Path;
use std::pin::pin;
use std::time::{Duration, SystemTime};

use deadpool_postgres::Transaction;
use tokio_postgres::binary_copy::BinaryCopyInWriter;
use tokio_postgres::types::{ToSql, Type};

use super::address::Address;
use super::error::PostgresError;
use super::pool;
use super::schema;
use crate::store::encoding::int;
use crate::store::sqlite::Export;
use crate::store::{OpenError, StoreError};

/// How much was moved.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Moved {
    pub rooms: u64,
    pub records: u64,
    /// Where to, without credentials.
    pub target: String,
}

/// A table with the same name and columns in both stores.
struct Table {
    name: &'static str,
    columns: &'static str,
    types: &'static [Type],
}

const IDENTITY: Table = Table {
    name: "identity",
    columns: "id, signing_key, generation",
    types: &[Type::INT4, Type::BYTEA, Type::TEXT],
};
const ALIASES: Table = Table { name: "aliases", columns: "alias, room", types: &[Type::TEXT, Type::INT8] };
const CHUNKS: Table = Table {
    name: "chunks",
    columns: "room, last_seq, entries",
    types: &[Type::INT8, Type::INT8, Type::BYTEA],
};
const ATTACHMENTS: Table = Table {
    name: "attachments",
    columns: "room, number, body",
    types: &[Type::INT8, Type::INT8, Type::BYTEA],
};
const RECORDS: Table = Table {
    name: "records",
    columns: "id, game, room, stored_at, summary, title, record",
    types: &[Type::INT8, Type::TEXT, Type::INT8, Type::TIMESTAMPTZ, Type::TEXT, Type::TEXT, Type::BYTEA],
};
const NOTICES: Table = Table {
    name: "notices",
    columns: "recipient, game, body, failures, due_at",
    types: &[Type::TEXT, Type::TEXT, Type::TEXT, Type::INT4, Type::TIMESTAMPTZ],
};

const NOTES: Table = Table {
    name: "notes",
    columns: "kind, key, expires_at, body",
    types: &[Type::TEXT, Type::TEXT, Type::TIMESTAMPTZ, Type::TEXT],
};

/// Only PostgreSQL keeps where a room's history ends in the room's own row.
const ROOMS: Table = Table {
    name: "rooms",
    columns: "id, seq, checkpoint, wake_at, owner",
    types: &[Type::INT8, Type::INT8, Type::INT8, Type::TIMESTAMPTZ, Type::TEXT],
};

/// Rooms that the SQLite server held pass to a node of this name, which has shut down.
const FORMER_SERVER: &str = "sqlite";

/// Copies the file's rooms, records and key. The file keeps them too. `progress` is told of each record.
pub(crate) async fn import(file: &Path, url: &str, progress: impl Fn()) -> Result<Moved, OpenError> {
    let address = super::parse(url)?;
    let export = Export::open(file)?;
    let moved = copy_all(&export, &address, progress).await;
    moved.map_err(|reason| OpenError(format!("cannot move {} to {address}: {reason}", file.display())))
}

async fn copy_all(export: &Export, address: &Address, progress: impl Fn()) -> Result<Moved, PostgresError> {
    let rooms = export.rooms()?;
    let mut client = pool::first_connection(address).await?;
    let transaction = schema::migrated(&mut client).await?;
    check_empty(&transaction).await?;
    IDENTITY.copy(export, &transaction, || ()).await?;

    let former = "INSERT INTO ladders.nodes VALUES ($1, '-infinity') ON CONFLICT DO NOTHING";
    transaction.execute(former, &[&FORMER_SERVER]).await?;
    let mut writer = pin!(ROOMS.writer(&transaction).await?);
    for room in &rooms {
        let owner = room.wake_at.is_none().then_some(FORMER_SERVER);
        writer
            .as_mut()
            .write(&[&int(room.id), &int(room.seq), &int(room.checkpoint), &room.wake_at.map(time), &owner])
            .await?;
    }
    let moved_rooms = writer.finish().await?;

    let mut writer = pin!(CHUNKS.writer(&transaction).await?);
    for room in rooms.iter().filter(|room| room.tail.is_some()) {
        writer.as_mut().write(&[&int(room.id), &int(room.seq), &room.tail]).await?;
    }
    writer.finish().await?;
    CHUNKS.copy(export, &transaction, || ()).await?;
    ALIASES.copy(export, &transaction, || ()).await?;
    ATTACHMENTS.copy(export, &transaction, || ()).await?;
    NOTICES.copy(export, &transaction, || ()).await?;
    NOTES.copy(export, &transaction, || ()).await?;
    let records = RECORDS.copy(export, &transaction, progress).await?;

    // Numbers of deleted rooms stay used: their records still name them.
    for table in [ROOMS.name, RECORDS.name] {
        let used = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?";
        let used: i64 = export.connection().query_row(used, [table], |row| row.get(0))?;
        let restart = format!("ALTER TABLE ladders.{table} ALTER id RESTART WITH {}", used + 1);
        transaction.batch_execute(&restart).await?;
    }
    transaction.commit().await?;
    Ok(Moved { rooms: moved_rooms, records, target: address.to_string() })
}

/// A key that has signed nothing that is kept, and that no node is using, can be replaced.
async fn check_empty(transaction: &Transaction<'_>) -> Result<(), PostgresError> {
    let survey = "
        SELECT EXISTS (SELECT FROM ladders.rooms) OR EXISTS (SELECT FROM ladders.records),
            EXISTS (SELECT FROM ladders.nodes WHERE expires_at > clock_timestamp())";
    let found = transaction.query_one(survey, &[]).await?;
    if found.try_get(0)? {
        return Err(PostgresError::new("it holds rooms or records already; use an empty database"));
    }
    if found.try_get(1)? {
        return Err(PostgresError::new("a server is using it; stop that first"));
    }
    let clear = "SET LOCAL idle_in_transaction_session_timeout = '60s'; DELETE FROM ladders.identity";
    Ok(transaction.batch_execute(clear).await?)
}

impl Table {
    async fn writer(&self, transaction: &Transaction<'_>) -> Result<BinaryCopyInWriter, PostgresError> {
        let copy = format!("COPY ladders.{} ({}) FROM STDIN BINARY", self.name, self.columns);
        Ok(BinaryCopyInWriter::new(transaction.copy_in(&copy).await?, self.types))
    }

    async fn copy(
        &self,
        export: &Export,
        transaction: &Transaction<'_>,
        progress: impl Fn(),
    ) -> Result<u64, PostgresError> {
        let mut writer = pin!(self.writer(transaction).await?);
        let mut statement =
            export.connection().prepare(&format!("SELECT {} FROM {}", self.columns, self.name))?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let values = self.types.iter().enumerate().map(|(index, kind)| value(row, index, kind));
            writer.as_mut().write_raw(values.collect::<Result<Vec<_>, _>>()?).await?;
            progress();
        }
        Ok(writer.finish().await?)
    }
}

fn value(row: &rusqlite::Row, index: usize, kind: &Type) -> rusqlite::Result<Box<dyn ToSql + Sync>> {
    Ok(match *kind {
        Type::INT4 => Box::new(row.get::<_, i32>(index)?),
        Type::INT8 => Box::new(row.get::<_, i64>(index)?),
        Type::TIMESTAMPTZ => Box::new(time(row.get(index)?)),
        Type::TEXT => Box::new(row.get::<_, Option<String>>(index)?),
        _ => Box::new(row.get::<_, Vec<u8>>(index)?),
    })
}

fn time(milliseconds: i64) -> SystemTime {
    let since_1970 = Duration::from_millis(milliseconds.max(0).cast_unsigned());
    SystemTime::UNIX_EPOCH + Duration::from_secs_f64(super::seconds(since_1970))
}

impl From<StoreError> for PostgresError {
    fn from(error: StoreError) -> Self {
        Self::new(format!("in the file: {error}"))
    }
}

impl From<rusqlite::Error> for PostgresError {
    fn from(error: rusqlite::Error) -> Self {
        StoreError::from(error).into()
    }
}
