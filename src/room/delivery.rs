//! What a room has to say, and to whom.

use std::borrow::Cow;

use bytes::Bytes;
use ladders_protocol::wire::{MemberId, Notice, Refusal, RequestId, Welcome};
use serde::Serialize;

/// One stay of one socket in one room. It is unique across the servers of a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VisitId {
    pub node: u64,
    pub serial: u64,
}

/// Who is behind a visit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Visitor {
    pub id: MemberId,
    pub spectator: bool,
    /// What a spectator asked to be called.
    pub name: Option<String>,
    pub wants_odds: bool,
}

/// What a visitor is told first: `welcome`, the events they missed, then `notices`.
#[derive(Clone, Debug)]
pub(crate) struct Admission {
    pub visitor: Visitor,
    pub welcome: Welcome,
    /// The room's `seq` at this moment. The subscription brings all that follows.
    pub seq: u64,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Everyone,
    Members,
    Spectators,
    WantingOdds,
}

#[derive(Clone, Debug)]
pub(crate) enum Delivery {
    /// An event, which goes to everyone.
    Event {
        seq: u64,
        message: Bytes,
    },
    Broadcast(Group, Bytes),
    Tell(VisitId, Bytes),
    Answer(VisitId, Result<Box<Admission>, Box<Refusal>>),
    Dismiss(VisitId, Farewell),
}

impl Delivery {
    pub(crate) fn refusal(visit: VisitId, mut refusal: Refusal, id: Option<RequestId>) -> Self {
        refusal.id = id;
        Self::Tell(visit, encode(&Notice::Error(Box::new(refusal))))
    }
}

/// Why a visit is over: a WebSocket close code, and its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Farewell {
    pub code: u16,
    pub reason: Cow<'static, str>,
}

impl Farewell {
    pub(crate) const fn new(code: u16, reason: &'static str) -> Self {
        Self { code, reason: Cow::Borrowed(reason) }
    }
}

/// A message as JSON, made once and shared by all who get it.
pub(crate) fn encode(message: &impl Serialize) -> Bytes {
    // Room for a `moved`, which is nearly every message.
    let mut json = Vec::with_capacity(256);
    serde_json::to_writer(&mut json, message).expect("messages are plain JSON");
    json.into()
}
