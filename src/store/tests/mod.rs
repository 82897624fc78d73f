//! The conformance suite, which both stores pass, and the tests of each store's own promises.

mod attachments;
mod files;
mod import;
mod journal;
mod nodes;
mod notices;
mod plans;
mod records;
mod rooms;
mod security;

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;

use super::{Append, Claim, LogEntry, NewRecord, PackedRecord, Store, StoreError, StoreResult, open};
use crate::services::{Postgres, Security};

const HOUR: Duration = Duration::from_secs(3600);

/// `any` cases get an open store. `durable` ones get a location, to open as often as they like.
macro_rules! conformance {
    (any: [$($module:ident::$case:ident,)*] durable: [$($durable_module:ident::$durable:ident,)*]) => {
        mod in_memory {$(
            #[tokio::test]
            async fn $case() {
                super::$module::$case(&*super::opened(":memory:").await).await;
            }
        )*}

        mod in_a_file {$(
            #[tokio::test]
            async fn $case() {
                let (_folder, file) = super::new_file();
                super::$module::$case(&*super::opened(&file).await).await;
            }
        )* $(
            #[tokio::test]
            async fn $durable() {
                let (_folder, file) = super::new_file();
                super::$durable_module::$durable(&file).await;
            }
        )*}

        /// One server for all cases, because starting it takes longer than they do.
        #[tokio::test]
        async fn postgres_conforms() {
            let Some(postgres) = Postgres::start(Security::default()) else { return };
            $(
                let store = opened(&postgres.create_database(stringify!($case))).await;
                $module::$case(&*store).await;
                store.close().await;
            )*
            $($durable_module::$durable(&postgres.create_database(stringify!($durable))).await;)*
        }
    };
}

conformance! {
    any: [
        rooms::an_alias_names_one_room,
        rooms::a_claim_loads_from_the_latest_checkpoint,
        rooms::a_stale_append_changes_nothing,
        rooms::of_racing_appends_one_wins,
        rooms::a_failing_append_spares_the_others,
        rooms::a_claim_settles_an_abandoned_append,
        rooms::events_come_in_bounded_pages,
        rooms::pruning_spares_what_is_still_needed,
        rooms::a_long_history_is_deleted_in_parts,
        rooms::released_rooms_are_due_in_time,
        rooms::a_deleted_room_leaves_only_its_records,
        rooms::lists_page_newest_first,
        rooms::a_closed_store_is_unavailable,
        records::records_come_back_byte_for_byte,
        records::recent_games_leave_out_private_ones,
        records::a_title_is_kept_until_its_game_is_unlisted,
        records::records_can_be_deleted,
        records::old_records_go_oldest_first,
        notices::a_notice_is_stored_with_its_append_or_not_at_all,
        attachments::attachments_change_with_their_append_and_go_with_their_room,
    ]
    durable: [
        rooms::everything_outlives_the_server,
        rooms::closing_finishes_pending_appends,
        notices::each_recipient_settles_its_own_copy,
    ]
}

fn new_file() -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("ladders.db").to_str().unwrap().to_owned();
    (folder, file)
}

async fn opened(location: &str) -> Arc<dyn Store> {
    open(location).await.unwrap()
}

async fn refusal(location: &str) -> String {
    open(location).await.err().expect("it should be refused").to_string()
}

fn entry(event: impl Into<Bytes>) -> LogEntry {
    LogEntry { event: event.into(), private: Bytes::new(), checkpoint: false }
}

fn checkpoint(event: impl Into<Bytes>) -> LogEntry {
    LogEntry { event: event.into(), private: Bytes::from_static(b"\0seed\xff"), checkpoint: true }
}

fn adding(entries: impl IntoIterator<Item = LogEntry>) -> Append {
    Append { entries: entries.into_iter().collect(), ..Append::default() }
}

fn finishing(game: &str, summary: Option<&str>) -> Append {
    let record = NewRecord {
        game: game.into(),
        packed: PackedRecord::pack(Vec::new(), [format!("{{\"game\":\"{game}\"}}").into()]),
        summary: summary.map(Into::into),
        title: Some(format!("title of {game}")),
    };
    Append { record: Some(record), ..adding([entry("finished")]) }
}

async fn new_room(store: &dyn Store, alias: &str) -> Claim {
    store.create_room(vec![alias.into()], vec![checkpoint("created")]).await.unwrap()
}

/// Appends as the room's owner would, keeping its `seq`.
async fn play(store: &dyn Store, claim: &mut Claim, append: Append) -> StoreResult<()> {
    let count = append.entries.len() as u64;
    store.append(claim.room, claim.epoch, claim.seq, append).await.map(|()| claim.seq += count)
}

async fn history(store: &dyn Store, claim: &Claim, after: u64) -> Vec<Bytes> {
    store.events(claim.room, after, usize::MAX).await.unwrap()
}

fn is_unavailable<T>(outcome: &StoreResult<T>) -> bool {
    matches!(outcome, Err(StoreError::Unavailable(_)))
}

async fn until<T>(what: &str, mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(value) = attempt().await {
            return value;
        }
        assert!(Instant::now() < deadline, "still waiting until {what}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
