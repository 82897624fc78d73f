//! How a room deals with sockets on other servers: errands come in, and bulletins go out.

use std::sync::Arc;

use ladders_protocol::wire::Request;
use serde::{Deserialize, Serialize};

use super::delivery::{Delivery, VisitId, Visitor};
use super::mail::Entrance;
use crate::store::Epoch;

/// What a relay asks of a room.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Errand {
    Enter(VisitId, Box<Entrance>),
    Command(VisitId, Box<Request>),
    Exit {
        visit: VisitId,
        spoke: bool,
    },
    /// Everyone who is in the room through this relay.
    Roster(Vec<(VisitId, Visitor)>),
    /// Nothing but a bulletin.
    Probe,
}

/// Names an errand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub relay: u64,
    pub number: u64,
}

pub(crate) struct Relayed {
    pub publisher: Arc<dyn Publisher>,
    pub receipt: Receipt,
    pub errand: Errand,
}

/// Places a bulletin among those of its room.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Heading {
    /// The same while one task has the room without a break, and higher for each later one.
    pub term: Epoch,
    /// Counts the bulletins of a term, so that a lost one is noticed.
    pub serial: u64,
    /// The room's `seq` after this bulletin.
    pub seq: u64,
    /// The errand that this bulletin answers.
    pub receipt: Option<Receipt>,
    /// The term ends here.
    pub last: bool,
}

/// Sends one room's bulletins to every server that has a socket in it. It may lose them, but not wait.
pub(crate) trait Publisher: Send + Sync {
    /// Gives the number of bulletins that it took, counted from `heading.serial`.
    fn publish(&self, heading: Heading, deliveries: &mut dyn Iterator<Item = &Delivery>) -> u64;
}

pub(super) struct Remote {
    publisher: Arc<dyn Publisher>,
    next: Heading,
}

impl Remote {
    pub(super) fn new(publisher: Arc<dyn Publisher>, term: Epoch) -> Box<Self> {
        Box::new(Self { publisher, next: Heading { term, ..Heading::default() } })
    }

    pub(super) fn begin_term(&mut self, term: Epoch) {
        self.next = Heading { term, ..Heading::default() };
    }

    /// The next bulletin answers this errand.
    pub(super) fn acknowledge(&mut self, receipt: Receipt) {
        self.next.receipt = Some(receipt);
    }

    pub(super) fn publish(&mut self, seq: u64, deliveries: &[Delivery]) {
        let travels =
            |delivery: &&Delivery| delivery.visit().is_none_or(|visit| visit.relay != VisitId::DIRECT);
        let mut deliveries = deliveries.iter().filter(travels).peekable();
        self.next.seq = seq;
        if self.next.receipt.is_some() || self.next.last || deliveries.peek().is_some() {
            self.next.serial += self.publisher.publish(self.next, &mut deliveries);
            self.next.receipt = None;
        }
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        (self.next.last, self.next.receipt) = (true, None);
        self.publish(self.next.seq, &[]);
    }
}
