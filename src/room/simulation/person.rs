//! A simulated client, which checks every message at the moment it is sent.

use std::sync::Arc;

use bytes::Bytes;
use ladders_protocol::Secret;
use ladders_protocol::wire::{Event, Notice, Request, ServerMessage, State, Welcome};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::World;
use super::disk::Disk;
use crate::room::{Farewell, Subscriber, Visit, encode};

/// What a socket has been sent and has not read. Some are never read, and must hold up nobody.
#[derive(Default)]
struct Unread {
    messages: Vec<Bytes>,
    dismissed: bool,
}

struct Ear {
    disk: Arc<Mutex<Disk>>,
    unread: Mutex<Unread>,
}

impl Subscriber for Ear {
    fn send(&self, messages: &[Bytes]) {
        messages.iter().for_each(|message| check_fit_to_show(&self.disk.lock(), message));
        self.unread.lock().messages.extend_from_slice(messages);
    }

    fn dismiss(&self, _: Farewell) {
        self.unread.lock().dismissed = true;
    }
}

/// Invariants 2 and 5: an event is stored, and no message holds a seed that is still in use.
fn check_fit_to_show(disk: &Disk, message: &[u8]) {
    let text = std::str::from_utf8(message).unwrap();
    let (before, last) = text.rsplit_once(':').unwrap();
    if before.ends_with(",\"seq\"")
        && let Ok(seq) = last[..last.len() - 1].parse::<usize>()
    {
        let stored = disk
            .rooms
            .iter()
            .any(|room| room.entries.get(seq - 1).is_some_and(|entry| entry.event == message));
        assert!(stored, "shown before it was stored: {text}");
    }
    for seed in disk.rooms.iter().filter_map(|room| room.live_seed.as_deref()) {
        assert!(!text.contains(seed), "a live seed was shown: {text}");
    }
}

pub(super) struct Person {
    pub token: Secret,
    pub state: State,
    pub welcome: Welcome,
    pub secret: Secret,
    seq: u64,
    socket: Option<(Visit, Arc<Ear>)>,
}

impl Person {
    pub(super) fn new(token: Secret) -> Self {
        Self {
            token,
            secret: token,
            state: State::default(),
            welcome: Welcome::default(),
            seq: 0,
            socket: None,
        }
    }

    pub(super) fn is_in(&self) -> bool {
        self.socket.is_some()
    }

    pub(super) fn way_back(&self) -> Value {
        let kind = if self.welcome.member.is_some() { "resume" } else { "watch" };
        json!({"type": kind, "room": self.welcome.room, "log": self.welcome.log, "after": self.seq})
    }

    pub(super) async fn enter(&mut self, world: &World, mut command: Value) {
        (command["token"], command["name"]) = (json!(self.token), json!("Sam"));
        (command["shuffle"], command["odds"]) =
            (json!(!world.chance.one_in(4)), json!(world.chance.one_in(4)));
        let ear = Arc::new(Ear { disk: world.disk.clone(), unread: Mutex::default() });
        let (request, subscriber): (_, Arc<dyn Subscriber>) =
            (Request::parse(&command.to_string()).unwrap(), ear.clone());
        let Ok((visit, admission)) = world.reception.enter(request.command, &subscriber, None).await else {
            return;
        };
        check_fit_to_show(&world.disk.lock(), &encode(&Notice::Welcome(Box::new(admission.welcome.clone()))));
        self.welcome = admission.welcome;
        if let Some(state) = self.welcome.state.take() {
            (self.state, self.seq) = (state, self.welcome.seq);
        }
        assert_eq!(self.seq, self.welcome.seq, "a catch-up begins where the client was");
        while self.seq < admission.seq {
            match world.reception.missed(&visit, self.seq, admission.seq).await {
                Ok(page) if !page.is_empty() => page.iter().for_each(|message| self.follow(message)),
                _ => return visit.end(true).await,
            }
        }
        self.socket = Some((visit, ear));
    }

    /// Invariant 3: events come in one order, with no gaps.
    fn follow(&mut self, message: &[u8]) {
        if let ServerMessage::Event(numbered) =
            ServerMessage::parse(std::str::from_utf8(message).unwrap()).unwrap()
        {
            assert_eq!(numbered.seq, self.seq + 1, "{numbered:?}");
            assert_ne!(numbered.event, Event::Unknown);
            self.state.apply(&numbered.event);
            self.seq += 1;
        }
    }

    pub(super) async fn read(&mut self) {
        let Some((_, ear)) = &self.socket else { return };
        let unread = std::mem::take(&mut *ear.unread.lock());
        unread.messages.iter().for_each(|message| self.follow(message));
        if unread.dismissed {
            self.hang_up(true).await;
        }
    }

    pub(super) async fn send(&self, command: &Value) {
        if let Some((visit, _)) = &self.socket {
            // A room that is gone has dismissed this socket.
            _ = visit.send(Request::parse(&command.to_string()).unwrap().into()).await;
        }
    }

    pub(super) async fn hang_up(&mut self, spoke: bool) {
        if let Some((visit, _)) = self.socket.take() {
            visit.end(spoke).await;
        }
    }

    /// What a client that follows the protocol would send now.
    pub(super) fn dutiful(&self) -> Value {
        let State { game, attempt, header, next, .. } = &self.state;
        let game = game.clone().unwrap_or_default();
        match (self.state.in_game(), header, next) {
            (true, _, Some(next)) => json!({"type": "roll", "turn": next.turn}),
            (true, Some(_), _) => {
                json!({"type": "reveal", "game": game, "attempt": attempt, "secret": self.secret})
            }
            (true, None, _) => {
                json!({"type": "commit", "game": game, "attempt": attempt, "commitment": self.secret.commitment()})
            }
            _ if self.state.host == self.welcome.member => json!({"type": "start"}),
            _ => json!({"type": "rematch"}),
        }
    }
}
