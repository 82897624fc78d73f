//! A refusal as an HTTP response.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use ladders_protocol::wire::{Code, Refusal};

use crate::room::encode;
use crate::store::StoreError;

pub(super) type HttpResult<T> = Result<T, HttpError>;

pub(super) type JsonBody<T> = Result<Json<T>, JsonRejection>;

pub(super) fn read_json<T>(body: JsonBody<T>) -> HttpResult<T> {
    body.map(|Json(body)| body).map_err(|error| HttpError::new(Code::BadMessage, error.body_text()))
}

#[derive(Debug)]
pub(super) struct HttpError {
    status: StatusCode,
    refusal: Box<Refusal>,
}

impl HttpError {
    pub(super) fn new(code: Code, message: impl AsRef<str>) -> Self {
        Refusal::new(code, message).into()
    }

    pub(super) fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub(super) fn is_not_found(&self) -> bool {
        self.status == StatusCode::NOT_FOUND
    }

    /// The whole response, for a connection on which no HTTP is being served.
    pub(super) fn into_bytes(self) -> Vec<u8> {
        let (body, wait) = (encode(&self.refusal), self.retry_after_seconds().unwrap_or(0));
        let head = format!(
            "HTTP/1.1 {}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\
             retry-after: {wait}\r\nconnection: close\r\n\r\n",
            self.status,
            body.len()
        );
        [head.as_bytes(), &body].concat()
    }

    fn retry_after_seconds(&self) -> Option<u64> {
        self.refusal.retry_after_ms.map(|ms| ms.div_ceil(1000))
    }
}

impl From<Refusal> for HttpError {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal.code {
            Code::NotFound | Code::RoomNotFound => StatusCode::NOT_FOUND,
            Code::Disabled | Code::Banned | Code::NotHost => StatusCode::FORBIDDEN,
            // Clients take a 5xx for a passing fault, and browsers cache a 410.
            Code::Unreadable => StatusCode::CONFLICT,
            Code::BadToken => StatusCode::UNAUTHORIZED,
            Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        };
        Self { status, refusal: Box::new(refusal) }
    }
}

impl From<StoreError> for HttpError {
    fn from(error: StoreError) -> Self {
        tracing::warn!(%error, "a request could not be answered");
        if let StoreError::Damaged(_) = error {
            return Self::new(
                Code::Unreadable,
                "What the server stored of this is damaged, and cannot be read.",
            );
        }
        Self::new(Code::Unavailable, "The server cannot reach its database. Try again in a moment.")
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let wait = self.retry_after_seconds().map(|seconds| [(header::RETRY_AFTER, seconds.to_string())]);
        (self.status, wait, Json(self.refusal)).into_response()
    }
}
