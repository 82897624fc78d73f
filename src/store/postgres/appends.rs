//! Stores all waiting appends with one statement, which also checks each one's epoch and `seq`.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use futures::future::join_all;
use tokio::sync::{mpsc, oneshot};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;
use tokio_util::sync::CancellationToken;

use super::error::PostgresError;
use super::pool::Pool;
use crate::store::encoding::{self, int};
use crate::store::{Append, Epoch, RoomId, StoreError, StoreResult, batch};

/// One statement is one transaction, so a node that freezes holds no lock. Of two appends to one room,
/// the update takes one. Pruning never reaches the latest checkpoint, and takes a long history in parts.
const APPEND: &str = "
    WITH accepted AS (
        UPDATE ladders.rooms r SET seq = a.last_seq, checkpoint = coalesce(a.new_checkpoint, r.checkpoint)
        FROM unnest(
            $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bytea[],
            $8::bigint[], $9::boolean[], $10::text[], $11::text[], $12::text[], $13::bytea[], $14::text[],
            $15::text[]
        ) WITH ORDINALITY AS a(
            room, epoch, previous_seq, last_seq, new_checkpoint, entries,
            prune_before, delete_records, drop_alias, game, summary, record, take_alias, title, number
        )
        WHERE r.id = a.room AND r.epoch = a.epoch AND r.seq = a.previous_seq AND r.owner IS NOT DISTINCT FROM $1
        RETURNING a.*, r.checkpoint
    ), stored AS (
        INSERT INTO ladders.chunks SELECT room, last_seq, entries FROM accepted WHERE last_seq > previous_seq
    ), pruned AS (
        DELETE FROM ladders.chunks c USING accepted a
        WHERE a.prune_before IS NOT NULL AND c.room = a.room AND c.last_seq < least(
            a.prune_before, a.checkpoint, 2048 + (SELECT min(last_seq) FROM ladders.chunks WHERE room = a.room)
        )
    ), renamed AS (
        DELETE FROM ladders.aliases s USING accepted a WHERE s.alias = a.drop_alias AND s.room = a.room
    ), named AS (
        INSERT INTO ladders.aliases SELECT DISTINCT ON (take_alias) take_alias, room FROM accepted
        WHERE take_alias IS NOT NULL ON CONFLICT (alias) DO UPDATE SET room = excluded.room
    ), forgotten AS (
        DELETE FROM ladders.records g USING accepted a WHERE a.delete_records AND g.room = a.room
    ), recorded AS (
        INSERT INTO ladders.records (game, room, summary, title, record)
        SELECT game, room, summary, title, record FROM accepted WHERE game IS NOT NULL
    )
    SELECT number FROM accepted";

/// A statement of its own, so that a batch without notices or attachments pays nothing for them.
static APPEND_WITH_EXTRAS: LazyLock<String> = LazyLock::new(|| {
    let (writes, answer) = APPEND.rsplit_once('\n').expect("the last line gives the answer");
    format!(
        "{writes}, noticed AS (
            INSERT INTO ladders.notices (recipient, game, body) SELECT n.recipient, n.game, n.body
            FROM unnest($16::bigint[], $17::text[], $18::text[], $19::text[]) AS n(number, recipient, game, body)
            JOIN accepted USING (number) ON CONFLICT DO NOTHING
        ), attached AS (
            INSERT INTO ladders.attachments SELECT t.room, t.key, t.body
            FROM unnest($20::bigint[], $21::bigint[], $22::bigint[], $23::bytea[]) AS t(number, room, key, body)
            JOIN accepted USING (number) WHERE (SELECT true FROM ladders.rooms WHERE id = t.room)
            ON CONFLICT (room, number) DO UPDATE SET body = excluded.body
        ), detached AS (
            DELETE FROM ladders.attachments t
            USING unnest($24::bigint[], $25::bigint[], $26::bigint[], $27::bigint[]) AS d(number, room, first, beyond)
            JOIN accepted USING (number) WHERE t.room = d.room AND t.number >= d.first AND t.number < d.beyond
        ) {answer}"
    )
});

/// A plan made for a table of one or two rooms reads every room for each append. PostgreSQL would keep it
/// until it next analyses the table, which can be a minute into a rush.
const PLAN_LIFETIME: Duration = Duration::from_secs(2);

pub(super) struct Pending {
    pub room: RoomId,
    pub epoch: Epoch,
    pub previous_seq: u64,
    pub append: Append,
    pub reply: oneshot::Sender<StoreResult<()>>,
}

pub(super) async fn run_batches(
    pool: Pool,
    node: String,
    mut queue: mpsc::Receiver<Pending>,
    closing: CancellationToken,
) {
    let (mut pending, mut planned_at) = (Vec::new(), Instant::now());
    while batch::gather(&mut queue, &closing, &mut pending).await {
        // Whoever has stopped waiting will claim the room again, and needs nothing stored.
        pending.retain(|waiting| !waiting.reply.is_closed());
        if pending.len() > 1 && planned_at.elapsed() > PLAN_LIFETIME {
            pool.forget_plans();
            planned_at = Instant::now();
        }
        let outcomes = match store(&pool, &node, &pending).await {
            Ok(outcomes) => outcomes,
            Err(error) if is_about_one_row(&error) => {
                join_all(pending.iter().map(|one| store_alone(&pool, &node, one))).await
            }
            Err(error) => {
                tracing::warn!(error = %error, appends = pending.len(), "cannot write to the database");
                vec![Err(error.into()); pending.len()]
            }
        };
        for (waiting, outcome) in pending.drain(..).zip(outcomes) {
            let _ = waiting.reply.send(outcome);
        }
    }
    pool.close();
}

/// Bad data, a broken constraint, a deadlock, a value too large or a locked row. Nothing was stored.
fn is_about_one_row(error: &PostgresError) -> bool {
    let classes = ["22", "23", "40", "54", "55"];
    error.code.as_ref().is_some_and(|code| classes.iter().any(|class| code.code().starts_with(class)))
}

async fn store_alone(pool: &Pool, node: &str, one: &Pending) -> StoreResult<()> {
    match store(pool, node, std::slice::from_ref(one)).await {
        Ok(mut outcomes) => outcomes.remove(0),
        Err(error) if error.code == Some(SqlState::UNIQUE_VIOLATION) => Err(StoreError::Conflict),
        Err(error) => Err(error.into()),
    }
}

async fn store(pool: &Pool, node: &str, batch: &[Pending]) -> Result<Vec<StoreResult<()>>, PostgresError> {
    fn column<'a, T>(batch: &'a [Pending], value: impl Fn(&'a Pending) -> T) -> Vec<T> {
        batch.iter().map(value).collect()
    }
    let appends: &[&(dyn ToSql + Sync)] = &[
        &node,
        &column(batch, |one| int(one.room)),
        &column(batch, |one| int(one.epoch)),
        &column(batch, |one| int(one.previous_seq)),
        &column(batch, |one| int(one.previous_seq + one.append.entries.len() as u64)),
        &column(batch, |one| encoding::last_checkpoint(one.previous_seq, &one.append.entries).map(int)),
        &column(batch, |one| encoding::chunk(&one.append.entries)),
        &column(batch, |one| one.append.prune_before.map(int)),
        &column(batch, |one| one.append.delete_records),
        &column(batch, |one| one.append.drop_alias.as_deref()),
        &column(batch, |one| one.append.record.as_ref().map(|record| &record.game)),
        &column(batch, |one| one.append.record.as_ref().and_then(|record| record.summary.as_ref())),
        &column(batch, |one| one.append.record.as_ref().map(|record| &*record.packed.0)),
        &column(batch, |one| one.append.take_alias.as_deref()),
        &column(batch, |one| one.append.record.as_ref().and_then(|record| record.title.as_ref())),
    ];
    let notices =
        (1_i64..).zip(batch).filter_map(|(number, one)| Some((number, one.append.notice.as_ref()?)));
    let (numbers, recipients, games, bodies): (Vec<i64>, Vec<&str>, Vec<&str>, Vec<&str>) = notices
        .flat_map(|(number, notice)| {
            notice.recipients.iter().map(move |&to| (number, to, &*notice.game, &*notice.body))
        })
        .collect();
    let changes = (1_i64..).zip(batch).filter_map(|(number, one)| {
        let change = one.append.attachments.as_deref()?;
        Some((number, int(change.room.unwrap_or(one.room)), change))
    });
    let put: (Vec<i64>, Vec<i64>, Vec<i64>, Vec<Vec<u8>>) = changes
        .clone()
        .flat_map(|(number, room, change)| {
            change.put.iter().map(move |(key, body)| (number, room, int(*key), encoding::with_checksum(body)))
        })
        .collect();
    let delete: (Vec<i64>, Vec<i64>, Vec<i64>, Vec<i64>) = changes
        .map(|(number, room, change)| (number, room, int(change.delete.start), int(change.delete.end)))
        .collect();
    let accepted = if numbers.is_empty() && delete.0.is_empty() {
        pool.query(APPEND, appends).await?
    } else {
        let notices: &[&(dyn ToSql + Sync)] = &[&numbers, &recipients, &games, &bodies];
        let attachments: &[&(dyn ToSql + Sync)] =
            &[&put.0, &put.1, &put.2, &put.3, &delete.0, &delete.1, &delete.2, &delete.3];
        pool.query(&APPEND_WITH_EXTRAS, &[appends, notices, attachments].concat()).await?
    };
    let mut outcomes = vec![Err(StoreError::Conflict); batch.len()];
    for row in accepted {
        outcomes[row.try_get::<_, i64>(0)? as usize - 1] = Ok(());
    }
    Ok(outcomes)
}
