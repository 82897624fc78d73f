//! Looks through every stored room and record. Names are not indexed, so that erasing them leaves no copy.

use std::time::Duration;

use ladders_protocol::wire::{GameSummary, Page, Phase};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::names::folded;
use crate::room::StoredRoom;
use crate::store::{RecordRow, Store, StoreError, StoreResult};

const ROWS_A_READ: usize = 32;
/// A page ends after the read that brings it to this many matches, or that takes it past this time.
const MATCHES_A_PAGE: usize = 20;
const TIME_A_PAGE: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
pub(crate) struct RoomRow {
    pub room: String,
    /// `unknown` if the room cannot be loaded.
    pub phase: Phase,
    pub title: String,
    pub players: Vec<String>,
    pub public: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct GameRow {
    pub game: String,
    pub title: String,
    /// Empty if the record is damaged.
    pub players: Vec<String>,
    pub public: bool,
    pub finished_at: u64,
}

impl GameRow {
    /// It unpacks the record, so it is not for a runtime thread.
    pub(super) fn of(row: RecordRow) -> Self {
        let summary = row.summary.as_deref().and_then(|json| serde_json::from_str::<GameSummary>(json).ok());
        let players =
            summary.map_or_else(|| row.packed.players().unwrap_or_default(), |summary| summary.players);
        let title = row.room_title();
        Self { game: row.game, title, players, public: row.summary.is_some(), finished_at: row.stored_at }
    }
}

/// A few rows, and the cursor for the next few if there may be more.
pub(super) type Batch<T> = StoreResult<(Vec<T>, Option<u64>)>;

pub(super) async fn read_rooms(store: &dyn Store, before: Option<u64>) -> Batch<StoredRoom> {
    let rows = store.admin().all_rooms(before, ROWS_A_READ).await?;
    let mut rooms = Vec::new();
    for (room, aliases) in &rows {
        rooms.extend(StoredRoom::read(store, *room, aliases).await?);
    }
    Ok((rooms, rows.get(ROWS_A_READ - 1).map(|(room, _)| *room)))
}

pub(super) async fn read_games(store: &dyn Store, before: Option<u64>) -> Batch<GameRow> {
    let rows = store.admin().all_records(before, ROWS_A_READ).await?;
    let next = rows.get(ROWS_A_READ - 1).map(|row| row.cursor);
    let games = tokio::task::spawn_blocking(|| rows.into_iter().map(GameRow::of).collect()).await;
    Ok((games.map_err(|error| StoreError::Unavailable(error.to_string()))?, next))
}

async fn page<T, U, F: Future<Output = Batch<T>>>(
    mut cursor: Option<u64>,
    read: impl Fn(Option<u64>) -> F,
    keep: impl Fn(T) -> Option<U>,
) -> StoreResult<Page<U>> {
    let (mut items, began) = (Vec::new(), Instant::now());
    loop {
        let (rows, next) = read(cursor).await?;
        items.extend(rows.into_iter().filter_map(&keep));
        if next.is_none() || items.len() >= MATCHES_A_PAGE || began.elapsed() >= TIME_A_PAGE {
            return Ok(Page { items, next: next.map(|next| next.to_string()) });
        }
        cursor = next;
    }
}

/// The rooms that have `text` in a code, in their title, or in any name that they ever had.
pub(crate) async fn search_rooms(
    store: &dyn Store,
    text: &str,
    cursor: Option<u64>,
) -> StoreResult<Page<RoomRow>> {
    let text = folded(text.trim());
    let keep = |StoredRoom { code, watch_code, names, state, .. }| {
        let title = state.as_ref().map(|state| state.settings.title.clone()).unwrap_or_default();
        let found =
            [&code, &watch_code, &title].into_iter().chain(&names).any(|one| folded(one).contains(&text));
        found.then(|| RoomRow {
            room: code,
            phase: state.as_ref().map_or(Phase::Unknown, |state| state.phase),
            title,
            public: state.as_ref().is_some_and(|state| state.settings.public),
            players: state.into_iter().flat_map(|state| state.players).map(|player| player.name).collect(),
        })
    };
    page(cursor, |before| read_rooms(store, before), keep).await
}

/// The games that have `text` in their title or a name, or whose id it is.
pub(crate) async fn search_games(
    store: &dyn Store,
    text: &str,
    cursor: Option<u64>,
) -> StoreResult<Page<GameRow>> {
    let text = folded(text.trim());
    let keep = |game: GameRow| {
        let found = game.players.iter().chain([&game.title]).any(|one| folded(one).contains(&text));
        (found || game.game == text).then_some(game)
    };
    page(cursor, |before| read_games(store, before), keep).await
}
