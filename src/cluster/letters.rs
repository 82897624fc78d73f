//! The messages between relays and rooms, as they travel.

use async_nats::Subject;
use serde::{Deserialize, Serialize};

use super::bus::Bus;
use crate::room::{Delivery, Errand, Heading, Publisher, Receipt, VisitId, Visitor, encode};
use crate::store::RoomId;

/// With the largest single delivery on top, this stays under the megabyte that NATS allows by default.
const BULLETIN_BYTES: usize = 256 << 10;
pub(super) const VISITORS_IN_A_LETTER: usize = 500;

/// From a relay to a room's owner.
#[derive(Serialize, Deserialize)]
pub(super) struct Letter {
    pub room: RoomId,
    pub receipt: Receipt,
    pub content: Content,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Content {
    /// Begins a roster, and makes the relay known whatever was lost before.
    Hello,
    /// Part of a roster, which the next `Errand::Roster` completes.
    Visitors(Vec<(VisitId, Visitor)>),
    Errand(Errand),
}

/// From a room to all its relays: a line of JSON for the heading and the sender, and one a delivery.
pub(super) struct Bulletin {
    pub heading: Heading,
    pub owner: String,
    pub deliveries: Vec<Delivery>,
}

impl Bulletin {
    pub(super) fn read(payload: &[u8]) -> serde_json::Result<Self> {
        let mut lines = payload.split(|&byte| byte == b'\n');
        let (heading, owner) = serde_json::from_slice(lines.next().unwrap_or_default())?;
        Ok(Self { heading, owner, deliveries: lines.map(serde_json::from_slice).collect::<Result<_, _>>()? })
    }
}

pub(super) struct Bulletins {
    pub bus: Bus,
    pub subject: Subject,
}

impl Publisher for Bulletins {
    fn publish(&self, mut heading: Heading, deliveries: &mut dyn Iterator<Item = &Delivery>) -> u64 {
        let (first, mut deliveries) = (heading.serial, deliveries.peekable());
        loop {
            let mut payload = Vec::from(encode(&(heading, &self.bus.node)));
            while let Some(delivery) = deliveries.next_if(|_| payload.len() < BULLETIN_BYTES) {
                payload.push(b'\n');
                serde_json::to_writer(&mut payload, delivery).expect("a delivery is plain JSON");
            }
            self.bus.post(self.subject.clone(), payload.into());
            (heading.serial, heading.receipt) = (heading.serial + 1, None);
            if deliveries.peek().is_none() {
                return heading.serial - first;
            }
        }
    }
}
