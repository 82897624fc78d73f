//! Just enough of the Colyseus 0.18 protocol to carry our messages to the peer in `benches/`.

use bytes::Bytes;
use hyper::Method;
use ladders_protocol::wire::Command;
use serde::Deserialize;
use url::Url;

use crate::client::{Error, Link, http};

/// Sent by the server on arrival, and sent back to acknowledge it.
pub(super) const JOIN_ROOM: u8 = 10;
/// `ROOM_DATA_BYTES`, and the peer's one message type, 0. The payload follows.
const PREFIX: [u8; 2] = [17, 0];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reservation {
    process_id: String,
    room_id: String,
    session_id: String,
}

/// Asks the matchmaker for a seat, and gives the address of its socket.
pub(super) async fn reserve(server: &Link, entry: &Command) -> Result<Url, Error> {
    let path = match entry {
        Command::Join(join) => ["matchmake", "joinById", &join.room],
        Command::Watch(watch) => ["matchmake", "joinById", &watch.room],
        Command::Create(_) => ["matchmake", "create", "ladders"],
        _ => return Err(Error::Protocol("a connection broke, and this peer cannot resume".into())),
    };
    let options = serde_json::to_string(entry).expect("a command is plain JSON");
    let answer = http::request(Method::POST, &server.url(&path), None, Some(options)).await?;
    let seat: Reservation =
        serde_json::from_str(&answer).map_err(|error| Error::Protocol(error.to_string()))?;
    let mut url = server.url(&[&seat.process_id, &seat.room_id]);
    url.query_pairs_mut().append_pair("sessionId", &seat.session_id);
    Ok(url)
}

pub(super) fn wrap(json: &str) -> Bytes {
    [&PREFIX, json.as_bytes()].concat().into()
}

pub(super) fn payload(frame: &Bytes) -> Option<Bytes> {
    frame.starts_with(&PREFIX).then(|| frame.slice(PREFIX.len()..))
}
