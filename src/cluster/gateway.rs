//! The owner's end: puts the letters of other nodes' relays in its rooms' mailboxes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_nats::SubscribeError;
use futures::StreamExt as _;
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval};

use super::Node;
use super::letters::{Bulletins, Content, Letter};
use super::relay::PROBE_EVERY;
use crate::room::{Door, Errand, Mail, Publisher, Receipt, Relayed, VisitId, Visitor};
use crate::store::RoomId;

/// Letters waiting for one room. A relay has only a few under way, so this is enough for dozens.
const QUEUE: usize = 1024;
/// A relay that is silent for this long has died with its node, and its sockets count as closed.
const SILENCE: Duration = PROBE_EVERY.saturating_mul(3);

/// Subscribes, and gives the task that sorts the letters by room, so that no room holds up another.
pub(super) async fn serve(node: Arc<Node>) -> Result<impl Future<Output = ()>, SubscribeError> {
    let mut letters = node.bus.client.subscribe(node.bus.letters(&node.bus.node)).await?;
    let mut gateways: HashMap<RoomId, mpsc::Sender<Box<Letter>>> = HashMap::new();
    Ok(async move {
        while let Some(message) = letters.next().await {
            let Ok(letter) = serde_json::from_slice::<Box<Letter>>(&message.payload) else {
                tracing::warn!("a letter from another node cannot be read");
                continue;
            };
            let room = letter.room;
            if matches!(letter.content, Content::Hello)
                && gateways.get(&room).is_none_or(mpsc::Sender::is_closed)
                && let Ok(door) = node.rooms.open(room, None)
            {
                if gateways.len() == gateways.capacity() {
                    gateways.retain(|_, gateway| !gateway.is_closed());
                }
                let (sender, queue) = mpsc::channel(QUEUE);
                let publisher =
                    Arc::new(Bulletins { bus: node.bus.clone(), subject: node.bus.bulletins(room) });
                node.spawn(Gateway { door, publisher, relays: HashMap::new() }.run(queue));
                gateways.insert(room, sender);
            }
            // A letter that gets no receipt makes its relay look for the room again.
            if gateways.get(&room).is_none_or(|gateway| gateway.try_send(letter).is_err()) {
                tracing::debug!(room, "a letter from another node was dropped");
            }
        }
    })
}

struct KnownRelay {
    next_number: u64,
    heard_at: Instant,
    roster: Vec<(VisitId, Visitor)>,
}

struct Gateway {
    door: Door,
    publisher: Arc<dyn Publisher>,
    relays: HashMap<u64, KnownRelay>,
}

impl Gateway {
    async fn run(mut self, mut queue: mpsc::Receiver<Box<Letter>>) {
        let mut checks = interval(PROBE_EVERY);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        checks.reset();
        loop {
            let open = tokio::select! {
                biased;
                Some(letter) = queue.recv() => self.read(*letter).await,
                _ = checks.tick() => self.forget_the_silent().await,
            };
            if !open {
                return;
            }
        }
    }

    /// False once the room has gone.
    async fn read(&mut self, Letter { receipt, content, .. }: Letter) -> bool {
        if matches!(content, Content::Hello) {
            let relay =
                KnownRelay { next_number: receipt.number, heard_at: Instant::now(), roster: Vec::new() };
            self.relays.insert(receipt.relay, relay);
        }
        // After a lost letter, nothing may overtake it.
        let Some(relay) =
            self.relays.get_mut(&receipt.relay).filter(|relay| relay.next_number == receipt.number)
        else {
            return true;
        };
        (relay.next_number, relay.heard_at) = (receipt.number + 1, Instant::now());
        match content {
            Content::Hello => true,
            Content::Visitors(visitors) => {
                relay.roster.extend(visitors);
                true
            }
            Content::Errand(mut errand) => {
                if let Errand::Roster(visitors) = &mut errand {
                    visitors.append(&mut std::mem::take(&mut relay.roster));
                }
                self.pass_on(receipt, errand).await
            }
        }
    }

    /// False once the room, or every relay, has gone.
    async fn forget_the_silent(&mut self) -> bool {
        let silent: Vec<_> = self.relays.extract_if(|_, relay| relay.heard_at.elapsed() > SILENCE).collect();
        for (relay, _) in silent {
            if !self.pass_on(Receipt { relay, number: 0 }, Errand::Roster(Vec::new())).await {
                return false;
            }
        }
        !self.relays.is_empty()
    }

    async fn pass_on(&self, receipt: Receipt, errand: Errand) -> bool {
        let relayed = Relayed { publisher: self.publisher.clone(), receipt, errand };
        self.door.send(Mail::Relayed(Box::new(relayed))).await.is_ok()
    }
}
