//! The browser client, embedded in the binary.

mod bundle;
mod home_screen;
mod screen;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::Router;
use axum::extract::{NestedPath, OriginalUri, Path, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bundle::{Asset, Bundle};
use futures::future::OptionFuture;
use ladders_protocol::wire::Code;
use screen::Screen;
use tokio::time::timeout;

use super::http_error::{HttpError, HttpResult};
use super::limits::{Limiter, Resource};
use super::middleware::ClientAddress;
use super::previews::{Link, Preview, Previews, tags};
use super::public_address::PublicAddress;
use super::texts::Texts;
use crate::room::unavailable;

static BUNDLE: LazyLock<Bundle> = LazyLock::new(Bundle::load);

/// Every screen is the same page, which reads its address.
const SCREENS: [&str; 9] = [
    "/",
    "/editor",
    "/check",
    "/admin",
    "/r/{room}",
    "/w/{code}",
    "/g/{game}",
    "/embed/w/{code}",
    "/embed/g/{game}",
];

/// Each slash in a path lengthens every link in the page.
const DEEPEST: usize = 16;

/// A player who opens a link waits no longer for what only a chat would show.
const PREVIEW_WITHIN: Duration = Duration::from_secs(2);

/// Tells the page that a stranger may have framed it, so that it only shows a game, and touches no storage.
const EMBED_TAG: &str = r#"<meta name="embed">"#;

/// An embed's policy. That of any other page also says who may frame it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; \
    require-trusted-types-for 'script'";

const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    // For a file. The page replaces it with its own.
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'self'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The address of a page holds its room's code.
    (header::REFERRER_POLICY, "no-referrer"),
    (HeaderName::from_static("permissions-policy"), "camera=(), microphone=(), geolocation=()"),
];

const VARIES_BY_LANGUAGE: HeaderValue = HeaderValue::from_static("accept-encoding, accept-language");

const FOR_EVER: &str = "public, max-age=31536000, immutable";
const REVALIDATE: &str = "no-cache";

pub(crate) struct Pages {
    pub previews: Arc<Previews>,
    pub limiter: Arc<Limiter>,
    pub address: PublicAddress,
    /// Who may frame a page that is no embed.
    pub frame_ancestors: String,
}

impl Pages {
    /// The page at each of its addresses, the files that it loads, and the answer where no route has one.
    pub(crate) fn router(self) -> Router {
        let files = Router::new()
            .route("/assets/{version}/{*path}", get(asset))
            .route("/app/manifest.json", get(home_screen::manifest))
            .route("/app/{name}", get(home_screen::file));
        let routes = SCREENS.into_iter().fold(files, |router, path| router.route(path, get(page)));
        routes.fallback(fallback).with_state(Arc::new(self))
    }

    /// It counts as a request of the API. Beyond a limit, the page is still sent, but says nothing of the link.
    async fn preview(&self, link: &Link, request: &Parts) -> HttpResult<Preview> {
        let ClientAddress(address) = ClientAddress::of(&self.limiter, &request.extensions, &request.headers);
        let client = self.limiter.client(address);
        client.take(Resource::Requests, 1)?;
        timeout(PREVIEW_WITHIN, self.previews.find(link, &client)).await.map_err(|_| unavailable())?
    }
}

/// Where the routes are, seen from a request's address.
struct Mount {
    /// What the router has taken off the front of the path.
    path: String,
    /// A proxy may have removed a prefix that we never see, so this link to the routes is relative.
    root: String,
    /// The same, to the first screen.
    home: String,
}

impl Mount {
    fn of(Parts { uri, extensions, .. }: &Parts) -> Self {
        let original = extensions.get::<OriginalUri>().map_or(uri.path(), |original| original.path());
        let depth = uri.path().matches('/').count().saturating_sub(1);
        let up = if depth > 0 { "../".repeat(depth) } else { "./".to_owned() };
        let path = original.strip_suffix(uri.path()).unwrap_or(original);
        let name = path.rsplit('/').next().unwrap_or_default();
        let at_bare_mount = uri.path() == "/" && !original.ends_with('/');
        let root = if at_bare_mount { format!("./{name}/") } else { up };
        // An app nested at `/games` answers there, and not at `/games/`.
        let home = match extensions.get::<NestedPath>() {
            Some(nested) if !nested.as_str().ends_with('/') => format!("{root}../{name}"),
            _ => root.clone(),
        };
        Self { path: path.into(), root, home }
    }
}

/// Answers where no route does: with the page if that is what was meant, and otherwise in JSON.
async fn fallback(pages: State<Arc<Pages>>, request: Parts) -> Response {
    let path = request.uri.path();
    let accept = request.headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok());
    let is_api = path.split('/').find(|segment| !segment.is_empty()) == Some("api");
    // Such as `/R/CODE` or `/r/CODE/`, which the page reads as what was meant.
    let wants_page =
        Screen::at(path).is_some() || (accept.unwrap_or_default().contains("text/html") && !is_api);
    if !wants_page
        || !matches!(request.method, Method::GET | Method::HEAD)
        || path.matches('/').count() > DEEPEST
    {
        return HttpError::new(Code::NotFound, "There is nothing at this address.").into_response();
    }
    page(pages, request).await
}

async fn page(State(pages): State<Arc<Pages>>, mut request: Parts) -> Response {
    let (screen, mount) = (Screen::at(request.uri.path()), Mount::of(&request));
    let texts = Texts::for_request(&request);
    let (link, embed) = match &screen {
        Some(Screen::Link(link)) => (Some(link), false),
        // An embed has no preview, and its game is looked up only to learn whether there is one.
        Some(Screen::Embed(link)) => (matches!(link, Link::Replay(_)).then_some(link), true),
        _ => (None, false),
    };
    let found = OptionFuture::from(link.map(|link| pages.preview(link, &request))).await.transpose();
    let no_game = matches!(link, Some(Link::Replay(_))) && found.as_ref().is_err_and(HttpError::is_not_found);
    let (head, policy) = if embed {
        (EMBED_TAG.into(), POLICY.into())
    } else {
        let root = pages.address.root(&request.headers, &mount.path);
        let head = tags(texts, root.as_ref(), request.uri.path(), link.zip(found.ok().flatten().as_ref()));
        (head, format!("{POLICY}; frame-ancestors {}", pages.frame_ancestors))
    };
    let missing = screen.is_none() || no_game;
    if missing {
        // Or a browser would go on using the copy that it got with a 200.
        request.headers.remove(header::IF_NONE_MATCH);
    }
    let mut response =
        respond(&BUNDLE.page(&mount.root, &mount.home, texts, &head), REVALIDATE, &request.headers);
    let policy = HeaderValue::try_from(policy).expect("an origin is ASCII");
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, policy);
    response.headers_mut().insert(header::VARY, VARIES_BY_LANGUAGE);
    if missing {
        *response.status_mut() = StatusCode::NOT_FOUND;
        // Nor may the game, once it has ended, be answered with "still as it was".
        response.headers_mut().remove(header::ETAG);
    }
    response
}

fn no_such_file() -> Response {
    HttpError::new(Code::NotFound, "The page has no such file.").into_response()
}

async fn asset(Path((version, path)): Path<(String, String)>, request: HeaderMap) -> Response {
    // During a rolling upgrade another node may have sent the page: answer, but not for keeps. What is loaded
    // later would not fit the script that is running, and the page offers a reload when it is refused.
    let current = version == BUNDLE.version();
    let Some(asset) = BUNDLE.asset(&path).filter(|_| current || BUNDLE.is_named_in_page(&path)) else {
        return no_such_file();
    };
    respond(asset, if current { FOR_EVER } else { REVALIDATE }, &request)
}

fn respond(asset: &Asset, caching: &'static str, request: &HeaderMap) -> Response {
    let listed = |name| {
        let lines = request.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
        lines.flat_map(|line| line.split(',')).map(str::trim)
    };
    let mut response = if listed(header::IF_NONE_MATCH).any(|tag| tag == asset.etag) {
        StatusCode::NOT_MODIFIED.into_response()
    } else if let Some(gzip) = listed(header::ACCEPT_ENCODING).any(is_gzip).then(|| asset.gzip()).flatten() {
        ([(header::CONTENT_TYPE, asset.media_type), (header::CONTENT_ENCODING, "gzip")], gzip).into_response()
    } else {
        ([(header::CONTENT_TYPE, asset.media_type)], asset.plain.clone()).into_response()
    };
    let headers = response.headers_mut();
    let caching = [(header::CACHE_CONTROL, caching), (header::VARY, "accept-encoding")];
    for (name, value) in SECURITY_HEADERS.into_iter().chain(caching) {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers.insert(header::ETAG, asset.etag.clone());
    response
}

fn is_gzip(coding: &str) -> bool {
    let (name, weight) = coding.split_once(';').unwrap_or((coding, ""));
    let weight = weight.trim().strip_prefix("q=").and_then(|weight| weight.parse::<f32>().ok());
    name.trim().eq_ignore_ascii_case("gzip") && weight.is_none_or(|weight| weight > 0.0)
}
