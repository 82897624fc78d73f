//! The part of a room that is stored, and the entries it is stored as.

use std::collections::BTreeSet;

use bytes::Bytes;
use ladders_protocol::wire::{Event, Feature, MemberId, Numbered, State, Welcome};
use ladders_protocol::{Action, Board, Decision, Digest, Game, Replay, Seat, Secret};
use serde::{Deserialize, Serialize};

use super::choices::DecisionLog;
use super::delivery::{Participant, encode};
use super::input::EnterRequest;
use super::questions::{AnswerLog, Quiz};
use super::tournament::RoundDeadline;
use crate::store::{Append, LogEntry};

/// The format of an entry's private part.
const VERSION: u32 = 1;
/// Loading a room reads at most this many entries. Unit tests play short games, and must meet checkpoints.
const CHECKPOINT_EVERY: u64 = if cfg!(test) { 16 } else { 512 };
/// And after their checkpoint, little more than this many bytes.
const CHECKPOINT_BYTES: usize = 512 << 10;
/// The most ids that a room remembers as removed, and as muted.
pub(super) const MAX_BLOCKED: usize = 1000;

/// What only the room may know. Its field names are stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PrivateState {
    pub code: String,
    pub watch_code: String,
    pub members: Vec<Member>,
    /// Whoever made the room to host it without playing, for as long as they are a member.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub organizer: Option<MemberId>,
    /// Those whom the host has removed for good.
    pub removed: Vec<MemberId>,
    /// The operator has taken the room off the public lists for good.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unlisted: bool,
    /// The seed of the shuffle or the game that is on.
    pub seed: Option<Secret>,
    pub upcoming: Option<PendingGame>,
    /// The seat that threw first in the latest game.
    pub last_first: Option<Seat>,
    /// The `seq` of the latest game's first `shuffling`.
    pub game_from: u64,
    /// The same for the game before; history is kept from here on.
    pub history_from: u64,
    /// In a tournament whose round has a time limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round_deadline: Option<Box<RoundDeadline>>,
    /// There from the first set of questions on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quiz: Option<Box<Quiz>>,
}

/// Stored in place of the whole private state, where there may be a thousand members.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum MemberChange {
    /// A new member, or the whole of one who has changed.
    Put(Member),
    Left(MemberId),
    Removed(MemberId),
}

impl PrivateState {
    fn apply(&mut self, change: MemberChange) {
        match change {
            MemberChange::Put(member) => match self.members.iter_mut().find(|known| known.id == member.id) {
                Some(known) => *known = member,
                None => self.members.push(member),
            },
            MemberChange::Left(id) => self.members.retain(|member| member.id != id),
            MemberChange::Removed(id) => {
                self.members.retain(|member| member.id != id);
                self.add_removed(id);
            }
        }
    }

    pub(super) fn add_removed(&mut self, id: MemberId) {
        if self.removed.len() >= MAX_BLOCKED {
            self.removed.remove(0);
        }
        self.removed.push(id);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Member {
    pub id: MemberId,
    pub token_hash: Digest,
    pub shuffles: bool,
    /// What they are called in chat while they hold no seat.
    pub name: String,
    /// The `once` of their latest commands that changed something, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub once: Vec<String>,
    /// The optional parts of the protocol that their client has.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub features: BTreeSet<Feature>,
}

impl Member {
    pub(super) fn new(id: &MemberId, enter: &EnterRequest, name: &str) -> Self {
        let EnterRequest { token_hash, shuffles, .. } = *enter;
        let features = enter.features.clone().unwrap_or_default();
        Self { id: id.clone(), token_hash, shuffles, name: name.into(), once: Vec::new(), features }
    }
}

/// A game whose shuffle has been tried, and that has not started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PendingGame {
    pub game: String,
    pub attempt: u32,
    pub voided_in_a_row: u32,
    pub left_out: Vec<MemberId>,
}

/// The private part of an entry that changed the private state. A checkpoint also has the state after its event,
/// and any decisions or answers of the game that is on.
#[derive(Serialize, Deserialize)]
struct PrivatePart<V, S, D, A> {
    version: u32,
    #[serde(rename = "vault", skip_serializing_if = "Option::is_none")]
    private: Option<V>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    members: Vec<MemberChange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<S>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decisions: Option<D>,
    #[serde(skip_serializing_if = "Option::is_none")]
    answers: Option<A>,
}

/// What a private part has in every version.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Why stored entries make no room. It quotes none of them, since they hold secrets.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unreadable {
    #[error("entry {0} is damaged")]
    Damaged(u64),
    #[error("entry {0} was written by a later version")]
    Newer(u64),
    #[error("the stored moves do not follow from the stored seed")]
    Game,
    #[error("its stored history is damaged")]
    History,
}

#[derive(Debug, Default)]
pub(super) struct RoomLog {
    seq: u64,
    state: State,
    private: PrivateState,
    decisions: DecisionLog,
    answers: AnswerLog,
    private_changed: bool,
    member_changes: Vec<MemberChange>,
    bytes_since_checkpoint: usize,
    /// What has been recorded and not yet handed to the store.
    pub unsaved: Append,
}

impl RoomLog {
    /// A room before its first event.
    pub(super) fn new(state: State, private: PrivateState) -> Self {
        Self { state, private, ..Self::default() }
    }

    /// `entries` run from a checkpoint to `seq`.
    pub(super) fn load(seq: u64, entries: &[LogEntry]) -> Result<Self, Unreadable> {
        entries.first().ok_or(Unreadable::History)?;
        let mut log = Self { seq: seq.saturating_sub(entries.len() as u64), ..Self::default() };
        for entry in entries {
            log.seq += 1;
            log.replay(entry)?;
            log.count_bytes(entry);
        }
        // Most rooms have a built-in board, and can share one copy of it.
        if let Some(built_in) =
            Board::named(&log.state.settings.title).filter(|board| *board == log.state.settings.board)
        {
            log.state.settings.board = built_in;
        }
        if log.private.code.is_empty() { Err(Unreadable::Damaged(seq)) } else { Ok(log) }
    }

    fn replay(&mut self, entry: &LogEntry) -> Result<(), Unreadable> {
        let seq = self.seq;
        // First, since a later version may have given any other part another shape.
        if serde_json::from_slice(&entry.private).is_ok_and(|Versioned { version }| version > VERSION) {
            return Err(Unreadable::Newer(seq));
        }
        match serde_json::from_slice(&entry.event).map_err(|_| Unreadable::Damaged(seq))? {
            Event::Unknown => return Err(Unreadable::Newer(seq)),
            event => self.apply(&event),
        }
        if entry.private.is_empty() {
            return Ok(());
        }
        let private: PrivatePart<PrivateState, State, DecisionLog, AnswerLog> =
            serde_json::from_slice(&entry.private).map_err(|_| Unreadable::Damaged(seq))?;
        match private.private {
            Some(whole) => self.private = whole,
            None if private.members.is_empty() => return Err(Unreadable::Damaged(seq)),
            None => private.members.into_iter().for_each(|change| self.private.apply(change)),
        }
        if let Some(state) = private.state {
            (self.state, self.decisions) = (state, private.decisions.unwrap_or_default());
            self.answers = private.answers.unwrap_or_default();
        }
        Ok(())
    }

    fn apply(&mut self, event: &Event) {
        self.state.apply(event);
        self.decisions.apply(event);
        self.answers.apply(event);
        if let Some(quiz) = &mut self.private.quiz {
            quiz.marks += match event {
                Event::Moved { played, auto, .. } => u64::from(played.option.is_some() && !auto),
                event => u64::from(matches!(event, Event::Answered(_))),
            };
        }
    }

    /// Those of the game that is on, by move, if it has choices or questions.
    pub(super) fn decisions(&self) -> Vec<Decision> {
        if self.answers.is_empty() { self.decisions.decisions(&self.state) } else { self.answers.decisions() }
    }

    fn count_bytes(&mut self, entry: &LogEntry) {
        self.bytes_since_checkpoint =
            if entry.checkpoint { 0 } else { self.bytes_since_checkpoint + entry.bytes() };
    }

    /// The game that is on, played again from its seed and its decisions.
    pub(super) fn rebuild_game(&self) -> Result<Option<Game>, Unreadable> {
        let state = &self.state;
        let Some(next) = &state.next else { return Ok(None) };
        let dealt = state
            .header
            .as_ref()
            .zip(self.private.seed)
            .map(|(header, seed)| header.deal_unchecked(&seed, &state.secrets));
        let Some(Ok(game)) = dealt else { return Err(Unreadable::Game) };
        let replay = Replay::new(game, &state.resignations, next.turn.saturating_sub(1));
        let mut game = replay.with_decisions(self.decisions()).finish().map_err(|_| Unreadable::Game)?;
        let offer = state.thrown.as_ref().map(|thrown| &thrown.offer);
        if let Some(offer) = offer {
            game.apply(Action::throw(offer.seat, offer.link)).map_err(|_| Unreadable::Game)?;
        }
        let asked = state.asked.as_ref().map(|asked| &asked.throw);
        if let Some(asked) = asked {
            game.apply(Action::Throw(asked.seat)).map_err(|_| Unreadable::Game)?;
        }
        let position = game.position();
        let agrees = (position.thrower(), position.offer(), position.asked())
            == (Some(next.seat), offer, asked)
            && position.cells().eq(state.positions.iter().copied());
        if agrees { Ok(Some(game)) } else { Err(Unreadable::Game) }
    }

    pub(super) fn seq(&self) -> u64 {
        self.seq
    }

    pub(super) fn state(&self) -> &State {
        &self.state
    }

    /// None once the operator has unlisted the room, which may have been for its title.
    pub(super) fn title_for_outsiders(&self) -> Option<&str> {
        (!self.private().unlisted).then_some(&self.state().settings.title)
    }

    pub(super) fn state_for_outsiders(&self) -> State {
        let mut state = self.state().clone();
        state.settings.title = self.title_for_outsiders().unwrap_or_default().into();
        state
    }

    pub(super) fn private(&self) -> &PrivateState {
        &self.private
    }

    /// The change is stored with the next event that is recorded.
    pub(super) fn change_private(&mut self) -> &mut PrivateState {
        self.private_changed = true;
        &mut self.private
    }

    /// The change alone is stored, with the next event that is recorded.
    pub(super) fn change_member(&mut self, change: MemberChange) {
        self.private.apply(change.clone());
        // Otherwise a member could pile these up, with commands that store nothing.
        if let MemberChange::Put(new) = &change {
            self.member_changes.retain(|old| !matches!(old, MemberChange::Put(old) if old.id == new.id));
        }
        self.member_changes.push(change);
    }

    /// Replaces a member's `once`, and gives the earlier list. It is stored with the next event.
    pub(super) fn replace_once(&mut self, id: &str, once: Vec<String>) -> Option<Vec<String>> {
        let member = self.change_private().members.iter_mut().find(|member| *member.id == *id)?;
        Some(std::mem::replace(&mut member.once, once))
    }

    /// The change is stored with the next event, which comes before any game that could depend on it.
    pub(super) fn set_features(&mut self, id: &str, features: BTreeSet<Feature>) {
        if let Some(member) = self.private.members.iter_mut().find(|member| *member.id == *id) {
            self.private_changed |= member.features != features;
            member.features = features;
        }
    }

    pub(super) fn member(&self, id: &str) -> Option<&Member> {
        self.private.members.iter().find(|member| *member.id == *id)
    }

    /// Whether the events that follow `after` can all be had from the store.
    pub(super) fn remembers(&self, after: u64) -> bool {
        (self.private.history_from.saturating_sub(1).max(1)..=self.seq).contains(&after)
    }

    /// With `after`, the events that follow it take the place of a snapshot.
    pub(super) fn welcome(
        &self,
        log_id: &str,
        to: &Participant,
        watch_only: bool,
        after: Option<u64>,
    ) -> Welcome {
        let (private, mut welcome) = (&self.private, Welcome::default());
        welcome.room = if watch_only { &private.watch_code } else { &private.code }.clone();
        welcome.watch_code.clone_from(&private.watch_code);
        welcome.log = log_id.into();
        welcome.seq = after.unwrap_or(self.seq);
        welcome.state = after.is_none().then(|| self.state.clone());
        if to.spectator {
            welcome.spectator = Some(to.id.clone());
        } else {
            welcome.member = Some(to.id.clone());
            welcome.seats = Some(self.state.seats_of(&to.id).collect());
            welcome.features.extend(self.member(&to.id).into_iter().flat_map(|own| &own.features));
        }
        welcome
    }

    pub(super) fn take_unsaved(&mut self) -> Option<Append> {
        (!self.unsaved.entries.is_empty()).then(|| std::mem::take(&mut self.unsaved))
    }

    /// Applies an event, adds its entry to `unsaved`, and gives the message that tells of it.
    pub(super) fn record(&mut self, event: Event) -> Bytes {
        self.apply(&event);
        self.seq += 1;
        let checkpoint = self.seq == 1
            || self.seq.is_multiple_of(CHECKPOINT_EVERY)
            || self.bytes_since_checkpoint > CHECKPOINT_BYTES;
        let members = std::mem::take(&mut self.member_changes);
        let whole = std::mem::take(&mut self.private_changed) || checkpoint;
        let private = if whole || !members.is_empty() {
            encode(&PrivatePart {
                version: VERSION,
                private: whole.then_some(&self.private),
                members: if whole { Vec::new() } else { members },
                state: checkpoint.then_some(&self.state),
                decisions: (checkpoint && !self.decisions.is_empty()).then_some(&self.decisions),
                answers: (checkpoint && !self.answers.is_empty()).then_some(&self.answers),
            })
        } else {
            Bytes::new()
        };
        if checkpoint && self.private.history_from > 1 {
            self.unsaved.prune_before = Some(self.private.history_from);
        }
        let message = encode(&Numbered::new(event, self.seq));
        let entry = LogEntry { event: message.clone(), private, checkpoint };
        self.count_bytes(&entry);
        // Nearly every step has one entry, and a `Vec` would make space for four.
        self.unsaved.entries.reserve_exact(1);
        self.unsaved.entries.push(entry);
        message
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn created() -> RoomLog {
        let mut log =
            RoomLog::new(State::default(), PrivateState { code: "A".into(), ..PrivateState::default() });
        log.record(Event::RecordsDeleted);
        log
    }

    #[test]
    fn large_events_bring_a_checkpoint_forward_also_after_a_reload() {
        let large = || Event::Muted { who: "x".repeat(200 << 10).into(), muted: false };
        let mut log = created();
        log.record(large());
        let mut log = RoomLog::load(2, &log.unsaved.entries).unwrap();
        (0..4).for_each(|_| drop(log.record(large())));
        let checkpoints: Vec<bool> = log.unsaved.entries.iter().map(|entry| entry.checkpoint).collect();
        assert_eq!(checkpoints, [false, false, true, false]);
    }

    #[test]
    fn an_entry_of_a_later_version_is_called_that_whatever_its_shape() {
        let mut entries = created().unsaved.entries;
        (entries[0].event, entries[0].private) = (r#"{"type":"left"}"#.into(), r#"{"version":2}"#.into());
        assert_eq!(
            RoomLog::load(1, &entries).unwrap_err().to_string(),
            "entry 1 was written by a later version"
        );
    }
}
