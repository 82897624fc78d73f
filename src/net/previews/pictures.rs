//! The pictures of boards. Each request looks its link up anew, so what has been deleted is never shown.

use std::collections::VecDeque;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use axum::{Extension, Router};
use bytes::Bytes;
use ladders_protocol::{Board, Digest};
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use url::Url;

use super::{Link, Preview, Previews};
use crate::analysis::{Pool, png};
use crate::net::http_error::HttpResult;
use crate::net::limits::ClientLimits;
use crate::net::texts::Texts;

/// Most rooms have a built-in board, and share its picture.
const MOST_KEPT: usize = 32;

type Picture = Arc<OnceCell<Bytes>>;

/// Pictures by their board's fingerprint. The one that was asked for last comes first.
#[derive(Default)]
struct Cache(VecDeque<(Digest, Picture)>);

impl Cache {
    /// Empty if it has yet to be drawn. Those who ask meanwhile wait for the same one.
    fn picture(&mut self, board: Digest) -> Picture {
        let place = self.0.iter().position(|(kept, _)| *kept == board);
        let picture = place.and_then(|place| self.0.remove(place)).map(|(_, kept)| kept).unwrap_or_default();
        self.0.push_front((board, picture.clone()));
        self.0.truncate(MOST_KEPT);
        picture
    }
}

struct Pictures {
    previews: Arc<Previews>,
    drawing: Pool,
    cache: Mutex<Cache>,
}

pub(super) fn router(previews: Arc<Previews>) -> Router {
    let classic = async |State(pictures): State<Arc<Pictures>>| pictures.respond(Board::classic()).await;
    Router::new()
        .route("/api/preview.png", get(classic))
        .route("/api/rooms/{code}/preview.png", picture_of(Link::Invite))
        .route("/api/games/{game}/preview.png", picture_of(Link::Replay))
        .with_state(Arc::new(Pictures { previews, drawing: Pool::new(), cache: Mutex::default() }))
}

fn picture_of(link: fn(String) -> Link) -> MethodRouter<Arc<Pictures>> {
    get(
        move |State(pictures): State<Arc<Pictures>>,
              client: Extension<ClientLimits>,
              Path(id): Path<String>| async move {
            let preview = pictures.previews.find(&link(id), &client).await?;
            pictures.respond(preview.board).await
        },
    )
}

impl Pictures {
    async fn respond(&self, board: Board) -> HttpResult<Response> {
        let picture = self.cache.lock().picture(fingerprint(&board));
        let png =
            picture.get_or_try_init(|| self.drawing.run(move || Bytes::from(png::board(&board)))).await?;
        let headers = [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "private, max-age=3600")];
        Ok((headers, png.clone()).into_response())
    }
}

fn fingerprint(board: &Board) -> Digest {
    let cells = board.jumps().iter().flat_map(|jump| [jump.from, jump.to]).chain([board.cells()]);
    Digest::of(&[&cells.flat_map(u32::to_le_bytes).collect::<Vec<_>>()])
}

/// The Open Graph properties of a link's picture. Its address has only the code that the link has.
pub(super) fn properties(
    texts: &Texts,
    root: &Url,
    preview: Option<(&Link, &Preview)>,
) -> [(&'static str, String); 5] {
    let path = match preview {
        // Chats keep a picture by its address, and the host may choose another board.
        Some((Link::Invite(code) | Link::Watch(code), Preview { board, .. })) => {
            format!("rooms/{code}/preview.png?board={}", hex::encode(&fingerprint(board).as_bytes()[..4]))
        }
        Some((Link::Replay(game), _)) => format!("games/{game}/preview.png"),
        None => "preview.png".into(),
    };
    [
        ("og:image", format!("{root}api/{path}")),
        ("og:image:type", "image/png".into()),
        ("og:image:width", png::WIDTH.to_string()),
        ("og:image:height", png::HEIGHT.to_string()),
        ("og:image:alt", texts.get("server.picture").into()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_is_bounded_and_keeps_what_is_asked_for() {
        let (mut cache, board) = (Cache::default(), |number: usize| Digest::of(&[&number.to_le_bytes()]));
        let (popular, rare) = (cache.picture(board(0)), cache.picture(board(1)));
        for number in 2..3 * MOST_KEPT {
            cache.picture(board(number));
            assert!(Arc::ptr_eq(&cache.picture(board(0)), &popular));
        }
        assert_eq!(cache.0.len(), MOST_KEPT);
        assert!(!Arc::ptr_eq(&cache.picture(board(1)), &rare));
    }
}
