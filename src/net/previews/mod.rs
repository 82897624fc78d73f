//! What a link shows when it is pasted into a chat: Open Graph tags, and a picture of the board.

#[cfg(feature = "previews")]
mod pictures;
mod tags;

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::routing::get;
use axum::{Extension, Json, Router};
use ladders_protocol::Board;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

pub(super) use self::tags::tags;
use super::http_error::HttpResult;
use super::limits::{ClientLimits, Resource};
use super::records::{GamePath, READS_AT_ONCE, no_record, well_formed_game};
use crate::analysis::Pool;
use crate::moderation::{SoughtName, WordList};
use crate::room::{FRESH, RoomRouter, room_not_found};
use crate::store::{RecordRow, Store};

/// What a link leads to, with its code or id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Link {
    Invite(String),
    Watch(String),
    Replay(String),
}

/// What may be shown of a link. It holds nobody's name.
pub(super) struct Preview {
    /// The one that the host typed, if it may be shown.
    title: Option<String>,
    #[cfg_attr(not(feature = "previews"), expect(dead_code, reason = "only the picture needs it"))]
    board: Board,
    tournament: bool,
    /// In seconds since 1970.
    finished_at: Option<u64>,
}

pub(crate) struct Previews {
    rooms: Arc<RoomRouter>,
    store: Arc<dyn Store>,
    word_list: Arc<WordList>,
    reads: Semaphore,
    unpacking: Pool,
}

/// The part of a record's header that a preview needs.
#[derive(Deserialize)]
struct BoardAndPlayers {
    board: Board,
    players: Vec<String>,
}

impl Previews {
    pub(crate) fn new(
        rooms: Arc<RoomRouter>,
        store: Arc<dyn Store>,
        word_list: Arc<WordList>,
        unpacking: Pool,
    ) -> Arc<Self> {
        Arc::new(Self { rooms, store, word_list, reads: Semaphore::new(READS_AT_ONCE), unpacking })
    }

    pub(crate) fn router(self: &Arc<Self>) -> Router {
        let router = Router::new().route("/api/games/{game}/about", get(about)).with_state(self.clone());
        #[cfg(feature = "previews")]
        let router = router.merge(pictures::router(self.clone()));
        router
    }

    /// A code counts as a guess, as it does everywhere else. Nobody enters the room.
    pub(super) async fn find(&self, link: &Link, client: &ClientLimits) -> HttpResult<Preview> {
        match link {
            Link::Invite(code) | Link::Watch(code) => {
                client.check(Resource::WrongCodes)?;
                let found = self.rooms.snapshot(code).await;
                let state = *found.inspect_err(|refusal| client.count_wrong_code(refusal))?;
                if matches!(link, Link::Watch(_)) && !state.settings.spectators {
                    return Err(room_not_found().into());
                }
                let players = state.players.into_iter().map(|player| player.name);
                let names: Vec<_> = players.chain(state.seatless.into_iter().map(|one| one.name)).collect();
                Ok(Preview {
                    title: self.title_to_show(state.settings.title, &names),
                    board: state.settings.board,
                    tournament: state.tournament.is_some(),
                    finished_at: None,
                })
            }
            Link::Replay(game) => {
                let row = self.read(game, client).await?;
                let (title, finished_at) = (row.room_title(), Some(row.stored_at));
                let BoardAndPlayers { board, players } =
                    self.unpacking.run(move || row.packed.header::<BoardAndPlayers>()).await??;
                Ok(Preview {
                    title: self.title_to_show(title, &players),
                    board,
                    tournament: false,
                    finished_at,
                })
            }
        }
    }

    async fn read(&self, game: &str, client: &ClientLimits) -> HttpResult<RecordRow> {
        let game = well_formed_game(game)?;
        let _permit = self.reads.acquire().await;
        let row = self.store.admin().record_row(game).await?.ok_or_else(no_record)?;
        client.charge_transfer(row.packed.stored_bytes());
        Ok(row)
    }

    fn title_to_show(&self, title: String, names: &[String]) -> Option<String> {
        let is_typed = !title.is_empty() && title != FRESH && !Board::NAMES.contains(&&*title);
        let mentions = |name: &String| SoughtName::new(name).is_ok_and(|name| name.may_be_meant_in(&title));
        (is_typed && !self.word_list.matches(&title) && !names.iter().any(mentions)).then_some(title)
    }
}

/// What is kept beside a record. It is not signed, so the operator can take a title down.
async fn about(
    State(previews): State<Arc<Previews>>,
    Extension(client): Extension<ClientLimits>,
    game: GamePath,
) -> HttpResult<Json<Value>> {
    let Path(game) = game.map_err(|_| no_record())?;
    let row = previews.read(&game, &client).await?;
    let title = Some(row.room_title()).filter(|title| !previews.word_list.matches(title));
    Ok(Json(json!({"game": game, "title": title.unwrap_or_default(), "finished_at": row.stored_at})))
}
