//! A relay's errands that the room has not answered.

use std::collections::VecDeque;
use std::time::Duration;

use ladders_protocol::wire::Command;
use tokio::time::Instant;

use crate::room::{Arrival, Errand};

/// A full outbox makes the relay stop reading its mailbox.
const CAPACITY: usize = 32;
/// How long an errand waits for its receipt, or for the room to be found. A hand-over takes less.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);

pub(super) enum Item {
    /// Not sent yet; its subscriber joins the fan-out when it is.
    Arrival(Box<Arrival>),
    Errand(Errand),
}

impl Item {
    fn is_safe_to_repeat(&self) -> bool {
        use Command::{Commit, Reveal, Roll};
        matches!(self, Self::Errand(Errand::Command(_, request))
            if matches!(request.command, Roll { .. } | Commit { .. } | Reveal { .. }))
    }
}

/// Oldest first, so those that were sent come before those that were not.
#[derive(Default)]
pub(super) struct Outbox {
    sent: VecDeque<(u64, Instant, Item)>,
    unsent: VecDeque<(Instant, Item)>,
}

impl Outbox {
    pub(super) fn has_room(&self) -> bool {
        self.sent.len() + self.unsent.len() < CAPACITY
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sent.is_empty() && self.unsent.is_empty()
    }

    pub(super) fn hold(&mut self, item: Item) {
        self.unsent.push_back((Instant::now(), item));
    }

    pub(super) fn next_unsent(&mut self) -> Option<Item> {
        self.unsent.pop_front().map(|(_, item)| item)
    }

    pub(super) fn note_sent(&mut self, number: u64, errand: Errand) {
        self.sent.push_back((number, Instant::now(), Item::Errand(errand)));
    }

    pub(super) fn acknowledge(&mut self, number: u64) {
        while self.sent.pop_front_if(|(sent, ..)| *sent <= number).is_some() {}
    }

    /// When the oldest errand runs out of patience.
    pub(super) fn deadline(&self) -> Option<Instant> {
        let oldest = self.sent.front().map(|(_, at, _)| at).or(self.unsent.front().map(|(at, _)| at));
        oldest.map(|at| *at + PATIENCE)
    }

    /// Nobody knows what became of the errands under way. Keeps those that can be sent again, and
    /// gives the others.
    pub(super) fn recall(&mut self) -> Vec<Item> {
        let (again, lost): (Vec<_>, Vec<_>) =
            self.sent.drain(..).partition(|(.., item)| item.is_safe_to_repeat());
        again.into_iter().rev().for_each(|(_, at, item)| self.unsent.push_front((at, item)));
        lost.into_iter().map(|(.., item)| item).collect()
    }

    pub(super) fn next_overdue(&mut self, now: Instant) -> Option<Item> {
        self.unsent.pop_front_if(|(at, _)| *at + PATIENCE <= now).map(|(_, item)| item)
    }
}
