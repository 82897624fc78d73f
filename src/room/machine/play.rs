//! A game that is on: throws, resignations, pauses, its end, and asking for another.

use ladders_protocol::wire::{Code, Event, GameSummary, Next, Outcome, Phase, Refusal};
use ladders_protocol::{Action, ActionError, Awaiting, Happening, ResignReason, Seat, Secret};
use tokio::time::Instant;

use super::choices::Policy;
use super::{CommandResult, RoomMachine, require};
use crate::room::delivery::Participant;
use crate::room::finished_game::FinishedGame;
use crate::room::game_result::UndatedNotice;
use crate::room::questions::check_has_questions;

impl RoomMachine {
    pub(super) fn roll(
        &mut self,
        sender: &Participant,
        turn: u32,
        game: Option<&str>,
        link: Option<Secret>,
    ) -> CommandResult {
        self.check_in_this_game(sender)?;
        let next = self.check_playing(game)?;
        check_turn(next, turn)?;
        require(!self.state().is_throw_open(), Code::StaleTurn, "Those dice have been thrown.")?;
        require(next.member == sender.id, Code::NotYourTurn, "It is not your turn.")?;
        self.check_not_paused()?;
        // Without choices, `link` is a field like any other that the server does not know.
        let link = link.filter(|_| self.state().settings.rules.has_choices());
        let seat = next.seat;
        self.idle_seats.remove(&seat);
        self.try_action(Action::throw(seat, link), false)
            .map_err(|why| Refusal::new(Code::BadLink, format!("This throw is refused: {why}.")))
    }

    pub(super) fn throw_for(&mut self, sender: &Participant, turn: u32, now: Instant) -> CommandResult {
        let state = self.state();
        let host_is_awaited = state.next.as_ref().map(|next| &next.member) == state.host.as_ref();
        if sender.spectator || !(host_is_awaited || self.host_is_away(now) || state.table.is_some()) {
            self.check_host(sender)?;
        }
        let next = self.check_playing(None)?;
        check_turn(next, turn)?;
        let away = self.is_away(&next.member, now);
        if !self.is_overdue() {
            let early = "This player has not been awaited for long.";
            require(self.is_host(sender), Code::NotHost, early)?;
            require(away, Code::NotAway, "This player is here, and can throw for themselves.")?;
        }
        self.check_not_paused()?;
        self.act_for_player();
        // Whoever asked should not have to ask again for the choice, or for an answer that cannot come.
        if self.state().thrown.is_some() || (away && self.state().asked.is_some()) {
            self.act_for_player();
        }
        Ok(())
    }

    fn is_away(&self, member: &str, now: Instant) -> bool {
        self.presence.absence(member).is_some_and(|absence| absence.since <= now)
    }

    fn host_is_away(&self, now: Instant) -> bool {
        self.state().host.as_ref().is_none_or(|host| self.is_away(host, now))
    }

    pub(super) fn check_in_this_game(&self, sender: &Participant) -> CommandResult {
        self.check_seated(sender)?;
        let dealt_in = self.state().phase != Phase::Playing || self.state().members.contains(&sender.id);
        require(dealt_in, Code::NotAPlayer, "Your seat is for the next game.")
    }

    pub(super) fn check_playing(&self, game: Option<&str>) -> Result<&Next, Refusal> {
        let next =
            self.state().next.as_ref().ok_or_else(|| Refusal::new(Code::NotPlaying, "No game is on."))?;
        self.check_game(game)?;
        Ok(next)
    }

    fn check_game(&self, game: Option<&str>) -> CommandResult {
        let current = game.is_none() || game == self.state().game.as_deref();
        require(current, Code::StaleGame, "This was meant for another game.")
    }

    pub(super) fn check_not_paused(&self) -> CommandResult {
        require(!self.state().paused, Code::Paused, "The host has paused the game.")
    }

    pub(super) fn next_throw(&self) -> Option<Next> {
        let position = self.game.as_ref()?.position();
        let seat = position.thrower()?;
        Some(Next { turn: position.turn(), seat, member: self.state().players[seat].member.clone() })
    }

    /// Does what the game waits for, in its player's place.
    pub(super) fn act_for_player(&mut self) {
        let Some(game) = &self.game else { return };
        let action = match game.awaiting() {
            // Skipping the seat, or throwing without its link, would give the operator a second draw.
            Some(Awaiting::Throw(seat)) if game.has_links(seat) => {
                Some(Action::TakeOut(seat, ResignReason::Timeout))
            }
            Some(Awaiting::Choice(_)) => self.servers_choice(),
            Some(Awaiting::Answer(seat)) => return self.answer_for_player(seat),
            _ => game.default_action(),
        };
        if let Some(action) = action {
            self.apply_action(action, true);
        }
    }

    /// As `try_action`, where it does no harm if the game refuses.
    pub(super) fn apply_action(&mut self, action: Action, auto: bool) {
        _ = self.try_action(action, auto);
    }

    /// Every change to the game but an answer goes through here. An action that it refuses records nothing.
    pub(super) fn try_action(&mut self, action: Action, auto: bool) -> Result<(), ActionError> {
        let happening = self.game.as_mut().ok_or(ActionError::GameOver)?.apply(action)?;
        match happening {
            Happening::Thrown(offer) => self.record_offer(offer),
            Happening::Asked(throw) => self.ask(throw),
            Happening::Moved(played) => self.record(Event::Moved { played, auto, next: self.next_throw() }),
            Happening::Resigned(who) => self.record(Event::from_resignation(who, self.next_throw())),
            Happening::Abandoned => {}
            unknown => tracing::error!(?unknown, "the room has no event for what happened in its game"),
        }
        self.finish_if_over();
        Ok(())
    }

    pub(super) fn resign(
        &mut self,
        sender: &Participant,
        seat: Option<Seat>,
        game: Option<&str>,
    ) -> CommandResult {
        self.check_in_this_game(sender)?;
        self.check_game(game)?;
        self.check_playing(None)?;
        let resigned = self.resign_seats(self.own_seats(sender, seat)?);
        require(resigned, Code::NotPlaying, "You have finished or resigned already.")
    }

    /// Whether any of them was still playing.
    pub(super) fn resign_seats(&mut self, seats: Vec<Seat>) -> bool {
        let seq = self.seq();
        for seat in seats {
            self.apply_action(Action::Resign(seat), false);
        }
        self.seq() > seq
    }

    pub(super) fn pause(&mut self, sender: &Participant, paused: bool, now: Instant) -> CommandResult {
        // A pause must not outlast the only person who can end it.
        if paused || sender.spectator || !self.host_is_away(now) {
            self.check_host(sender)?;
        }
        let next = Some(self.check_playing(None)?.clone());
        if self.state().paused != paused {
            self.record(Event::Paused { paused, next });
        }
        Ok(())
    }

    pub(super) fn abandon(&mut self, game: Option<&str>) -> CommandResult {
        self.check_game(game)?;
        if self.state().table.is_some() && matches!(self.state().phase, Phase::Lobby | Phase::Shuffling) {
            self.close();
            return Ok(());
        }
        self.check_playing(None)?;
        self.end_as_abandoned();
        Ok(())
    }

    pub(super) fn end_as_abandoned(&mut self) {
        self.apply_action(Action::Abandon, false);
    }

    pub(super) fn finish_if_over(&mut self) {
        let Some(game) = self.game.take_if(|game| game.position().ending().is_some()) else { return };
        let seed = self.log.change_private().seed.take().expect("a game has a seed");
        let (state, end) = (self.state(), game.position());
        let header = state.header.clone().expect("a game has a header");
        let outcome = Outcome::at(&header.game, seed, end).expect("the game has ended");
        // The list would show the name that the operator has just taken down.
        let moderated =
            end.resignations().iter().any(|one| one.reason == Some(ResignReason::RemovedByOperator));
        let summary = (self.is_public() && !moderated)
            .then(|| GameSummary::new(&state.settings.title, &header, &outcome, end.turn() - 1));
        let summary =
            summary.map(|summary| serde_json::to_string(&summary).expect("a summary is plain JSON"));
        let (secrets, end) = (state.secrets.clone(), end.clone());
        let (decisions, title) = (self.log.decisions(), self.log.title_for_outsiders().map(str::to_owned));
        self.policy = Policy::Unsolved;
        let notice = UndatedNotice::new(&self.config, &self.log, &outcome, end.turn() - 1);
        self.finished =
            Some(Box::new(FinishedGame { header, seed, secrets, decisions, end, summary, title, notice }));
        self.record(Event::Finished(Box::new(outcome)));
        self.change_seats(|players| players.retain(|player| !player.gone));
    }

    pub(super) fn ask_for_rematch(&mut self, sender: &Participant, game: Option<&str>) -> CommandResult {
        self.check_seated(sender)?;
        self.check_game(game)?;
        match self.state().phase {
            Phase::Finished if !self.state().rematch.contains(&sender.id) => {
                check_has_questions(&self.state().settings)?;
                self.record(Event::Rematch { member: sender.id.clone() });
                Ok(())
            }
            Phase::Finished | Phase::Shuffling => Ok(()),
            Phase::Playing => self.check_between_games(),
            _ => Err(Refusal::new(Code::NotPlaying, "No game has just ended. The host starts the next.")),
        }
    }
}

pub(super) fn check_turn(next: &Next, turn: u32) -> CommandResult {
    require(turn >= next.turn, Code::StaleTurn, "That turn has been played.")?;
    require(turn == next.turn, Code::NotYourTurn, "That turn has not come.")
}
