//! The HTTP routes about the server, its rooms and its games.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use axum::extract::rejection::QueryRejection;
use axum::extract::{ConnectInfo, Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Json, Router};
use ladders_protocol::wire::{Code, GameSummary, Page, RoomSummary, ServerInfo};
use qrcode::render::svg;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::addresses;
use super::http_error::{HttpError, HttpResult};
use super::limits::{ClientLimits, Resource};
use crate::analysis::Pool;
use crate::moderation::WordList;
use crate::room::RoomRouter;
use crate::store::{List, Listed, Store, StoreResult};

const PAGE: usize = 30;
/// A page is empty only if the word list hides this many in a row.
const READS_A_PAGE: usize = 10;
const MAX_QR_BYTES: usize = 300;

pub(crate) struct ApiRoutes {
    pub info: ServerInfo,
    /// The scheme and the address, once the server has a listener of its own.
    pub listening: Arc<OnceLock<(&'static str, SocketAddr)>>,
    pub rooms: Arc<RoomRouter>,
    pub store: Arc<dyn Store>,
    pub qr_codes: Pool,
    pub word_list: Arc<WordList>,
}

type Api = State<Arc<ApiRoutes>>;

impl ApiRoutes {
    pub(crate) fn router(self) -> Router {
        Router::new()
            .route("/api/server", get(server))
            .route("/api/rooms", get(rooms))
            .route("/api/rooms/{code}", get(room))
            .route("/api/games", get(games))
            .route("/api/qr", get(qr))
            .with_state(self.into())
    }
}

async fn server(
    State(api): Api,
    peer: Option<Extension<ConnectInfo<SocketAddr>>>,
    headers: HeaderMap,
) -> Json<ServerInfo> {
    // A proxy or a tunnel on this machine also connects from loopback, for people who are elsewhere.
    let forwarded = headers.contains_key("x-forwarded-for") || headers.contains_key(header::FORWARDED);
    let local = !forwarded && peer.is_some_and(|peer| peer.0.0.ip().to_canonical().is_loopback());
    let mut info = api.info.clone();
    if local && let Some((scheme, at)) = api.listening.get() {
        info.lan_urls = addresses::lan_urls(scheme, *at);
    }
    Json(info)
}

#[derive(Deserialize)]
struct ListQuery {
    list: Option<String>,
    cursor: Option<u64>,
}

fn read<T>(query: Result<Query<T>, QueryRejection>) -> HttpResult<T> {
    query.map(|Query(query)| query).map_err(|error| HttpError::new(Code::BadMessage, error.body_text()))
}

fn check_lists(info: &ServerInfo) -> HttpResult<()> {
    info.lists.then_some(()).ok_or_else(|| HttpError::new(Code::Disabled, "This server has no public lists."))
}

/// `read` gives one more row than a page if there is a next. `keep` completes an item, or hides it.
async fn page<T: DeserializeOwned, F: Future<Output = StoreResult<Vec<Listed>>>>(
    mut cursor: Option<u64>,
    read: impl Fn(Option<u64>) -> F,
    keep: impl Fn(T, &Listed) -> Option<T>,
) -> HttpResult<Json<Page<T>>> {
    let mut items = Vec::new();
    for _ in 0..READS_A_PAGE {
        let rows = read(cursor).await?;
        cursor = (rows.len() > PAGE).then(|| rows[PAGE - 1].cursor);
        items.extend(rows.iter().take(PAGE).filter_map(|row| {
            let parsed = serde_json::from_str(&row.summary);
            keep(parsed.inspect_err(|error| tracing::error!(%error, "a listing is damaged")).ok()?, row)
        }));
        if cursor.is_none() || !items.is_empty() {
            break;
        }
    }
    Ok(Json(Page { items, next: cursor.map(|cursor| cursor.to_string()) }))
}

impl ApiRoutes {
    fn may_list(&self, title: &str, players: &[String]) -> bool {
        !self.word_list.matches(title) && !players.iter().any(|name| self.word_list.matches(name))
    }
}

async fn rooms(
    State(api): Api,
    query: Result<Query<ListQuery>, QueryRejection>,
) -> HttpResult<Json<Page<RoomSummary>>> {
    check_lists(&api.info)?;
    let query = read(query)?;
    let list = match query.list.as_deref() {
        None | Some("open") => List::Open,
        Some("live") => List::Live,
        Some(_) => return Err(HttpError::new(Code::BadMessage, "The lists are open and live.")),
    };
    let keep = |room: RoomSummary, _: &Listed| api.may_list(&room.title, &room.players).then_some(room);
    page(query.cursor, |before| api.store.rooms(list, before, PAGE + 1), keep).await
}

async fn room(
    State(api): Api,
    Extension(client): Extension<ClientLimits>,
    Path(code): Path<String>,
) -> HttpResult<Json<RoomSummary>> {
    client.check(Resource::WrongCodes)?;
    Ok(Json(api.rooms.describe(&code).await.inspect_err(|refusal| client.count_wrong_code(refusal))?))
}

async fn games(
    State(api): Api,
    query: Result<Query<ListQuery>, QueryRejection>,
) -> HttpResult<Json<Page<GameSummary>>> {
    check_lists(&api.info)?;
    let keep = |mut game: GameSummary, row: &Listed| {
        game.finished_at = row.stored_at;
        api.may_list(&game.title, &game.players).then_some(game)
    };
    page(read(query)?.cursor, |before| api.store.recent_games(before, PAGE + 1), keep).await
}

#[derive(Deserialize)]
struct QrQuery {
    text: String,
}

async fn qr(State(api): Api, query: Result<Query<QrQuery>, QueryRejection>) -> HttpResult<impl IntoResponse> {
    let text = read(query)?.text;
    let random_secret = move || {
        let code = (text.len() <= MAX_QR_BYTES).then(|| qrcode::QrCode::new(&text).ok())??;
        Some(code.render::<svg::Color>().build())
    };
    let too_long = || HttpError::new(Code::BadMessage, "A QR code here holds up to 300 bytes.");
    let headers = [(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "private, max-age=3600")];
    Ok((headers, api.qr_codes.run(random_secret).await?.ok_or_else(too_long)?))
}
