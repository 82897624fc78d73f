//! HTTP and WebSocket.

mod boards_api;
