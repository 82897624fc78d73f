//! A room as a state machine. It does no IO and reads no clock.

mod chat;
mod choices;
mod clock;
mod creation;
mod entering;
mod hosting;
mod listing;
mod moderation;
mod odds;
mod once;
mod play;
mod presence;
mod questions;
mod renaming;
mod seating;
mod shuffle;
mod state_machine;
mod table;
mod timers;

use std::collections::BTreeSet;
use std::sync::Arc;

use bytes::Bytes;
use ladders_protocol::wire::{
    Code, Command, Event, MemberId, Notice, Refusal, Rename, Request, Roll, Settings, State,
};
use ladders_protocol::{Game, Question, Seat};
use tokio::time::Instant;

pub(super) use self::creation::create_room;
pub(super) use self::entering::{LEFT, NO_SPECTATORS, REMOVED, TOO_MANY_SOCKETS};
pub(super) use self::once::ONCE_STORED;
pub(super) use self::presence::Presence;
pub(super) use self::table::{TOURNAMENT, TablePlan, create_table};
use self::{chat::Chat, choices::Policy, clock::TurnClock, shuffle::Shuffle};
use super::delivery::{Delivery, Group, Participant, SessionId, encode};
use super::finished_game::FinishedGame;
use super::input::Input;
use super::loading::Loaded;
use super::log::RoomLog;
use super::services::RoomConfig;
use super::state_machine::Removal;
use crate::store::{Claim, List};

/// Some 10 KB of JSON.
const LARGE_HEADER_NUMBERS: usize = 2000;

pub(super) type CommandResult = Result<(), Refusal>;

pub(super) struct RoomMachine {
    /// Names this copy of the room's history.
    log_id: Box<str>,
    config: Arc<RoomConfig>,
    pub log: RoomLog,
    game: Option<Game>,
    policy: Policy,
    /// The one that the deck gives next, once the actor has read it.
    next_question: Option<Box<Question>>,
    shuffle: Option<Box<Shuffle>>,
    clock: Option<TurnClock>,
    pub presence: Presence,
    pub chat: Option<Box<Chat>>,
    latest_odds: Option<Box<Notice>>,
    /// Whoever has been let in, and is welcomed once the step is stored.
    entering: Option<Box<entering::Entering>>,
    /// Something other than a move has happened since the last step finished.
    room_changed: bool,
    /// When a quick match began to wait; `None` once it has been offered bots.
    pub waiting_since: Option<Instant>,
    /// When a room that was loaded with nobody in it was due to expire.
    expires_at: Option<Instant>,
    listed: Option<(List, String)>,
    listing_is_due: bool,
    pub loaded_at: Instant,
    unstored_once: Vec<(MemberId, String)>,
    /// At a tournament's table: the seats that have not thrown since their time ran out.
    idle_seats: BTreeSet<Seat>,
    pub finished: Option<Box<FinishedGame>>,
    pub deliveries: Vec<Delivery>,
    pub removal: Option<Removal>,
}

impl RoomMachine {
    pub(super) fn load(
        config: Arc<RoomConfig>,
        generation: &str,
        claim: &Claim,
        Loaded { log, game }: Loaded,
        now: Instant,
    ) -> Self {
        let mut machine = Self {
            log_id: super::codes::log_id(generation, claim.room).into(),
            config,
            game,
            policy: Policy::Unsolved,
            next_question: None,
            log,
            shuffle: None,
            clock: None,
            presence: Presence::new(now),
            chat: None,
            latest_odds: None,
            entering: None,
            room_changed: true,
            waiting_since: Some(now),
            expires_at: claim.due_in.map(|left| now + left),
            listed: None,
            listing_is_due: false,
            loaded_at: now,
            unstored_once: Vec::new(),
            idle_seats: BTreeSet::new(),
            finished: None,
            deliveries: Vec::new(),
            removal: None,
        };
        machine.finish_step(now);
        if claim.due_in.is_none() && claim.seq > 1 {
            machine.presence.start_grace_period(now);
            // Whatever the last owner listed is out of date.
            machine.listed = machine.is_public().then(|| (List::Open, String::new()));
        }
        machine.deliveries.clear();
        machine
    }

    pub(super) fn discard_step(&mut self) {
        self.deliveries.clear();
        (self.entering, self.removal) = (None, None);
    }

    pub(super) fn reload(&mut self, loaded: Loaded) {
        (self.log, self.game, self.next_question) = (loaded.log, loaded.game, None);
        (self.shuffle, self.policy, self.room_changed) = (None, Policy::Unsolved, true);
        self.restart_clock();
    }

    pub(super) fn seq(&self) -> u64 {
        self.log.seq()
    }

    pub(super) fn state(&self) -> &State {
        self.log.state()
    }

    pub(super) fn handle(&mut self, input: Input, now: Instant) {
        match input {
            Input::Enter(session, enter) => {
                if let Err(refusal) = self.enter(session, *enter, now) {
                    self.deliveries.push(Delivery::Answer(session, Err(Box::new(refusal))));
                }
            }
            Input::Command(session, request) => {
                let Request { id, once, command, .. } = *request;
                // A session that was disconnected can still have commands in the mailbox.
                let Some(participant) = self.presence.participant(session).cloned() else { return };
                let result = match once {
                    Some(once) => self.run_command_once(session, &participant, (command, once), now),
                    None => self.run_command(session, &participant, command, now),
                };
                if let Err(refusal) = result {
                    self.deliveries.push(Delivery::refusal(session, refusal, id));
                }
            }
            Input::Exit { session, spoke } => self.presence.exit(session, spoke, now),
            Input::RelaySessions(relay, participants) => self.set_relay_sessions(relay, participants, now),
            Input::SetPart(..) => {}
            Input::Timer => self.on_timer(now),
            Input::Announce(text) => {
                self.broadcast(Group::Everyone, &Notice::Announcement { text: text.to_string() })
            }
            Input::Close => {
                self.close();
                // The room may have been closed for its title or its names, so its game gets no listing.
                if let Some(game) = &mut self.finished {
                    (game.summary, game.title) = (None, None);
                }
            }
            Input::Moderate(moderation) => self.moderate(*moderation),
        }
    }

    fn run_command(
        &mut self,
        session: SessionId,
        sender: &Participant,
        command: Command,
        now: Instant,
    ) -> CommandResult {
        if self.state().table.is_some() {
            self.check_table_allows(sender, &command)?;
        }
        match command {
            Command::Roll { turn, game } => self.roll(sender, turn, game.as_deref(), None),
            Command::ExtendedRoll(Roll { turn, game, link, .. }) => {
                self.roll(sender, turn, game.as_deref(), link)
            }
            Command::Choose(choose) => self.choose(sender, choose),
            Command::Answer(answer) => self.answer(sender, answer),
            Command::Resign { seat, game } => self.resign(sender, seat, game.as_deref()),
            Command::ThrowFor { turn } => self.throw_for(sender, turn, now),
            Command::Pause { paused } => self.pause(sender, paused, now),
            Command::Rematch { game } => self.ask_for_rematch(sender, game.as_deref()),
            Command::Commit { game, attempt, commitment } => {
                self.commit(sender, &game, attempt, commitment, now)
            }
            Command::Reveal { game, attempt, secret } => self.reveal(sender, &game, attempt, secret, now),
            Command::Leave if *sender.id == *TOURNAMENT => self.release_table(session, now),
            Command::Leave => self.leave(session, sender, now),
            Command::AddSeat { name } => self.add_seat(sender, name.as_deref()),
            Command::RemoveSeat { seat } => self.remove_seat(sender, seat),
            Command::Rename(Rename { name, seat, .. }) => self.rename(sender, &name, seat),
            Command::AutoThrow { on, seat } => self.set_auto_throw(sender, on, seat),
            Command::FillWithBots => self.fill_with_bots(sender, now),
            Command::Chat { text } => self.say(sender, &text, now),
            Command::React { emoji } => self.react(sender, &emoji, now),
            command => {
                self.check_host(sender)?;
                self.run_host_command(session, command, now)
            }
        }
    }

    pub(super) fn awaits_large_header(&self) -> bool {
        let Settings { board, rules, .. } = &self.state().settings;
        let cells = rules.miss_cells.len() + rules.again_cells.len() + rules.safe_cells.len();
        self.game.is_none() && 2 * board.jumps().len() + cells > LARGE_HEADER_NUMBERS
    }

    /// Brings presence and the clock up to date with a step that is now stored.
    pub(super) fn finish_step(&mut self, now: Instant) {
        if self.removal == Some(Removal::Delete) {
            return self.disconnect_everyone(now);
        }
        let entering = self.entering.take();
        if let Some(entering) = &entering {
            self.presence.enter(entering.session, entering.participant.clone(), entering.unconfirmed, now);
            self.limit_sockets(entering, now);
            self.expires_at = None;
            self.listing_is_due |= !entering.participant.spectator;
        }
        if std::mem::take(&mut self.room_changed) {
            self.update_presence(now);
            self.listing_is_due = true;
        }
        self.update_clock(now);
        if let Some(entering) = entering {
            self.welcome(*entering, now);
        }
    }

    fn record(&mut self, event: Event) {
        self.room_changed |=
            !matches!(event, Event::Moved { .. } | Event::Thrown(_) | Event::Asked(_) | Event::Answered(_));
        let message = self.log.record(event);
        self.deliveries.push(Delivery::Event { seq: self.log.seq(), message, charge: None });
    }

    pub(super) fn broadcast(&mut self, group: Group, notice: &Notice) {
        self.deliveries.push(Delivery::Broadcast(group, encode(notice)));
    }

    fn reply(&mut self, session: SessionId, message: Bytes) {
        self.deliveries.push(Delivery::Reply(session, message));
    }

    fn is_host(&self, participant: &Participant) -> bool {
        !participant.spectator && self.state().host.as_ref() == Some(&participant.id)
    }

    fn check_host(&self, participant: &Participant) -> CommandResult {
        require(self.is_host(participant), Code::NotHost, "Only the host can do this.")
    }

    pub(super) fn check_seated(&self, participant: &Participant) -> CommandResult {
        let seated = !participant.spectator && self.state().seats_of(&participant.id).next().is_some();
        require(seated, Code::NotAPlayer, "You have no seat at this table.")
    }

    pub(super) fn check_between_games(&self) -> CommandResult {
        require(!self.state().in_game(), Code::GameInProgress, "This has to wait until the game is over.")
    }
}

pub(super) fn require(condition: bool, code: Code, message: &str) -> CommandResult {
    if condition { Ok(()) } else { Err(Refusal::new(code, message)) }
}
