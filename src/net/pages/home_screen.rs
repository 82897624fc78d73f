//! What a browser needs to put the page on a home screen, and to show a notification.
//!
//! A browser keeps these addresses for as long as the page is installed, so they hold no version.

use axum::extract::Path;
use axum::http::header;
use axum::http::request::Parts;
use axum::response::Response;
use serde_json::json;

use super::bundle::Asset;
use super::{BUNDLE, Mount, REVALIDATE, VARIES_BY_LANGUAGE, no_such_file, respond};
use crate::net::texts::Texts;

pub(super) async fn manifest(request: Parts) -> Response {
    let (home, texts) = (Mount::of(&request).home, Texts::for_request(&request));
    let icon = |name: &str, size: u32, purpose: &str| {
        let (src, sizes) = (format!("{name}-{size}.png"), format!("{size}x{size}"));
        json!({"src": src, "sizes": sizes, "type": "image/png", "purpose": purpose})
    };
    let manifest = json!({
        "name": texts.get("app.name"),
        "short_name": texts.get("app.name"),
        "description": texts.get("server.play"),
        "lang": texts.get("lang"),
        "dir": texts.get("dir"),
        "start_url": home,
        "scope": home,
        "display": "standalone",
        "background_color": "#fbf6ea",
        "theme_color": "#fbf6ea",
        "icons": [icon("icon", 192, "any"), icon("icon", 512, "any"), icon("square", 512, "maskable")],
    });
    let manifest = Asset::new("application/manifest+json", manifest.to_string().into());
    let mut response = respond(&manifest, REVALIDATE, &request.headers);
    response.headers_mut().insert(header::VARY, VARIES_BY_LANGUAGE);
    response
}

/// A file of `web/app/`.
pub(super) async fn file(Path(name): Path<String>, request: Parts) -> Response {
    let asset = BUNDLE.asset(&format!("app-{name}"));
    asset.map_or_else(no_such_file, |asset| respond(asset, REVALIDATE, &request.headers))
}
