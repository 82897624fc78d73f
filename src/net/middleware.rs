//! What every HTTP request passes before it reaches its route: its origin, and the limits.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes, HttpBody as _};
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{Extensions, HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt as _, LengthLimitError, Limited};
use ladders_protocol::wire::Code;
use tokio::time::timeout;

use super::http_error::HttpError;
use super::limits::{Limiter, Limits, Resource, meter_download};
use super::origins::{Origin, Origins};
use super::question_files;

pub(crate) struct Middleware {
    pub origins: Origins,
    pub limiter: Arc<Limiter>,
}

impl Middleware {
    pub(crate) fn wrap(self, routes: Router) -> Router {
        let wrong_method = async || {
            HttpError::new(Code::BadMessage, "This address does not take that method.")
                .with_status(StatusCode::METHOD_NOT_ALLOWED)
        };
        routes.method_not_allowed_fallback(wrong_method).layer(from_fn_with_state(Arc::new(self), check))
    }
}

/// The address that a request came from, as far as it is known.
#[derive(Clone, Copy)]
pub(super) struct ClientAddress(pub Option<IpAddr>);

impl ClientAddress {
    pub(super) fn of(limiter: &Limiter, extensions: &Extensions, headers: &HeaderMap) -> Self {
        let peer = extensions.get::<ConnectInfo<SocketAddr>>();
        Self(peer.map(|peer| limiter.client_behind(peer.ip(), headers)))
    }
}

async fn check(State(middleware): State<Arc<Middleware>>, request: Request, next: Next) -> Response {
    let Middleware { origins, limiter } = &*middleware;
    let origin = origins.of(&request);
    let mut response = match &origin {
        Origin::Foreign(origin) => {
            tracing::info!(?origin, "a page was refused; allow_origins would admit it");
            HttpError::new(Code::Disabled, "This server does not answer pages from other sites.")
                .into_response()
        }
        Origin::Allowed(_) if request.method() == Method::OPTIONS => preflight().into_response(),
        _ => within_limits(limiter, request, next).await.into_response(),
    };
    origins.mark(origin, response.headers_mut());
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

fn preflight() -> impl IntoResponse {
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type"),
        (header::ACCESS_CONTROL_MAX_AGE, "3600"),
    ];
    (StatusCode::NO_CONTENT, headers)
}

async fn within_limits(
    limiter: &Arc<Limiter>,
    mut request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    let (path, uploads) = (request.uri().path(), request.method() == Method::POST);
    let computes = path.starts_with("/api/boards") || path.ends_with("/odds") || path == "/api/qr";
    let costly = uploads || computes || path.ends_with("/preview.png");
    // The page's files come from memory, and a classroom asks for thousands of them at once.
    if !(costly || path.starts_with("/api/") || matches!(path, "/ws" | "/metrics")) {
        return Ok(next.run(request).await);
    }
    let ClientAddress(address) = ClientAddress::of(limiter, request.extensions(), request.headers());
    let client = limiter.client(address);
    let permit = if costly { client.costly_request_permit().await? } else { None };
    client.take(Resource::Requests, 1)?;
    if uploads && path != question_files::PATH {
        let (head, body) = request.into_parts();
        let body = receive(body, limiter.limits.max_upload_kib as usize, &limiter.limits).await?;
        request = Request::from_parts(head, body.into());
    }
    request.extensions_mut().insert(ClientAddress(address));
    request.extensions_mut().insert(client.clone());
    let response = next.run(request).await;
    // An answer that is made as it is sent has been metered by its route.
    let whole = response.body().size_hint().exact().is_some();
    Ok(if whole { meter_download(response, client, permit) } else { response })
}

pub(super) async fn receive(body: Body, max_kib: usize, limits: &Limits) -> Result<Bytes, HttpError> {
    let most = max_kib << 10;
    let too_large = || {
        HttpError::new(Code::BadMessage, format!("A request has at most {max_kib} KiB."))
            .with_status(StatusCode::PAYLOAD_TOO_LARGE)
    };
    // One that is only a little too large is read first, since a browser that is cut off shows no answer.
    if body.size_hint().lower() > 2 * most as u64 {
        return Err(too_large());
    }
    match timeout(limits.deadline(), Limited::new(body, most).collect()).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(HttpError::new(Code::BadMessage, format!("The request broke off: {error}."))),
        Err(_) => {
            let message = format!("A request must arrive within {} s.", limits.deadline_seconds);
            Err(HttpError::new(Code::BadMessage, message).with_status(StatusCode::REQUEST_TIMEOUT))
        }
    }
}
