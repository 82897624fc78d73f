//! The routes of a finished game: its record, and its odds.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use futures::stream;
use ladders_protocol::verify;
use ladders_protocol::wire::Code;
use tokio::sync::Semaphore;

use super::http_error::{HttpError, HttpResult};
use super::limits::{ClientLimits, meter_download};
use crate::analysis::{self, Pool};
use crate::store::{PackedRecord, Store, StoreError};

const MAX_BYTES_FOR_ODDS: usize = 4 << 20;
/// Entering a room reads the database too, and never waits behind more records than this.
pub(super) const READS_AT_ONCE: usize = 2;

struct Records {
    store: Arc<dyn Store>,
    reads: Semaphore,
    analyses: Pool,
    downloads: Pool,
}

pub(super) type GamePath = Result<Path<String>, PathRejection>;

pub(crate) fn router(store: Arc<dyn Store>, analyses: Pool, downloads: Pool) -> Router {
    Router::new()
        .route("/api/games/{game}", get(record))
        .route("/api/games/{game}/odds", get(odds))
        .with_state(Arc::new(Records { store, reads: Semaphore::new(READS_AT_ONCE), analyses, downloads }))
}

pub(super) fn no_record() -> HttpError {
    HttpError::new(Code::NotFound, "No finished game has this id. Its record may have been deleted.")
}

pub(super) fn well_formed_game(game: &str) -> HttpResult<&str> {
    game.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some(game).ok_or_else(no_record)
}

impl Records {
    async fn read(&self, game: &GamePath) -> HttpResult<PackedRecord> {
        let game = well_formed_game(game.as_ref().map_err(|_| no_record())?)?;
        let _permit = self.reads.acquire().await;
        self.store.record(game).await?.ok_or_else(no_record)
    }
}

async fn record(
    State(records): State<Arc<Records>>,
    Extension(client): Extension<ClientLimits>,
    game: GamePath,
) -> HttpResult<Response> {
    let json = [(header::CONTENT_TYPE, "application/json")];
    if let Some(short) = Some(records.read(&game).await?).filter(|record| !record.is_long()) {
        return Ok((json, short.into_json(usize::MAX)?.unwrap_or_default()).into_response());
    }
    // It is read again, so that those who wait for their turn hold nothing.
    let permit = client.costly_request_permit().await?;
    let record = records.read(&game).await?;
    let parts = records.downloads.run(|| record.into_parts()).await??;
    let body = stream::try_unfold((parts, records), async |(mut parts, records)| {
        let next = records.downloads.run(move || (parts.next(), parts)).await;
        let (part, parts) = next.map_err(|busy| StoreError::Unavailable(busy.to_string()))?;
        let part = part.transpose().inspect_err(|error| tracing::warn!(%error, "a record was cut short"))?;
        Ok::<_, StoreError>(part.map(|part| (part, (parts, records))))
    });
    Ok(meter_download((json, Body::from_stream(body)).into_response(), client, permit))
}

async fn odds(State(records): State<Arc<Records>>, game: GamePath) -> HttpResult<Response> {
    let too_large = || {
        let message = format!("Odds are computed for records of up to {} MiB.", MAX_BYTES_FOR_ODDS >> 20);
        HttpError::new(Code::BadMessage, message).with_status(StatusCode::PAYLOAD_TOO_LARGE)
    };
    let record = records.read(&game).await?;
    let compute = move || {
        let json = record.into_json(MAX_BYTES_FOR_ODDS)?.ok_or_else(too_large)?;
        let verified = verify(&json).map_err(|error| {
            tracing::error!(%error, "a stored record does not verify");
            HttpError::new(Code::NotFound, "This game's record cannot be read.")
                .with_status(StatusCode::INTERNAL_SERVER_ERROR)
        })?;
        Ok(Json(analysis::odds_of_game(&verified)).into_response())
    };
    records.analyses.run(compute).await?
}
