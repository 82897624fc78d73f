//! HTTP and WebSocket.

mod boards_api;
mod http_error;
mod pages;
