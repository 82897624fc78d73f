//! What only the host may do. Only a removal can change who wins a game that is on, and the record names it.

use ladders_protocol::wire::{
    Code, Command, Event, MemberId, Notice, Phase, Refusal, Removed, Settings, SettingsChange, Strength,
};
use ladders_protocol::{Action, ResignReason, Seat};
use tokio::time::Instant;

use super::{CommandResult, RoomMachine, require};
use crate::explanation::explain;
use crate::room::delivery::{Group, SessionId, encode};
use crate::room::log::MAX_BLOCKED;
use crate::room::refusals::unavailable;
use crate::room::settings;

/// Enough for everyone in the last game and in the chat's history.
const REMOVED_TOLD: usize = 64;

impl RoomMachine {
    pub(super) fn run_host_command(
        &mut self,
        session: SessionId,
        command: Command,
        now: Instant,
    ) -> CommandResult {
        match command {
            Command::Start => self.start(now),
            Command::AddBot => self.add_bot(Strength::default()),
            Command::ExtendedAddBot(bot) => self.add_bot(bot.strength),
            Command::Configure(change) => self.configure(*change),
            Command::SetQuestions(set) => self.set_questions(&set.questions),
            Command::Reorder { order } => self.reorder(&order),
            Command::Remove { who } => self.remove(who),
            Command::RemoveExtraSeats(seats) => self.remove_extra_seats(&seats.member),
            Command::Mute { who, muted } => self.mute(who, muted),
            Command::HandOver { member } => self.hand_over(member),
            Command::Abandon { game } => self.abandon(game.as_deref()),
            Command::DeleteRecords => {
                self.log.unsaved.delete_records = true;
                self.record(Event::RecordsDeleted);
                Ok(())
            }
            Command::ListSpectators => {
                let spectators = self.presence.latest_spectators(|participant| self.name_of(participant));
                self.reply(session, encode(&Notice::Spectators { spectators }));
                Ok(())
            }
            _ => Err(Refusal::new(Code::BadMessage, "A room does not take this command.")),
        }
    }

    pub(in crate::room) fn configurable_settings(&self, session: SessionId) -> Option<&Settings> {
        let host = self.presence.participant(session).is_some_and(|participant| self.is_host(participant));
        (host && !self.state().in_game()).then(|| &self.state().settings)
    }

    fn configure(&mut self, change: SettingsChange) -> CommandResult {
        if settings::touches_the_game(&change) {
            self.check_between_games()?;
        }
        let before = &self.state().settings;
        let after = settings::changed(&self.config, before, change)?;
        let barred = after.public && self.log.private().unlisted;
        require(!barred, Code::Disabled, "The operator has taken this room off the public lists.")?;
        let fits = after.max_seats >= self.state().players.len();
        if !fits {
            return Err(
                explain!("seats_taken", "More seats than that are taken.").refusal(Code::InvalidRules)
            );
        }
        let rename = after.generated_names && !before.generated_names;
        if after != *before {
            if rename {
                self.overwrite_member_names();
            }
            self.record(Event::Settings(Box::new(after)));
        }
        if rename {
            self.generate_names();
        }
        Ok(())
    }

    fn reorder(&mut self, order: &[Seat]) -> CommandResult {
        self.check_between_games()?;
        let seats = self.state().players.len();
        let each_once = order.len() == seats && (0..seats).all(|seat| order.contains(&seat));
        require(each_once, Code::BadMessage, "List every seat's number once.")?;
        self.change_seats(|players| *players = order.iter().map(|&seat| players[seat].clone()).collect());
        Ok(())
    }

    /// An entrant who withdrew before their table was made has a seat there, and is no member.
    fn has_place(&self, who: &MemberId) -> bool {
        self.log.member(who).is_some()
            || self.state().seats_of(who).any(|seat| !self.state().players[seat].bot)
    }

    fn check_known(&self, who: &MemberId) -> CommandResult {
        let here = || self.presence.everyone().any(|(_, participant)| participant.id == *who);
        // Someone who says something and leaves at once can still be dealt with.
        let known = self.has_place(who) || here() || self.has_spoken(who);
        require(known, Code::NotFound, "Nobody here has this id.")
    }

    fn remove(&mut self, who: MemberId) -> CommandResult {
        if let Some(seat) = self.state().players.iter().position(|player| player.bot && player.member == who)
        {
            if self.is_tournaments_table() {
                self.apply_action(Action::TakeOut(seat, ResignReason::RemovedByHost), false);
                return Ok(());
            }
            self.check_between_games()?;
            self.change_seats(|players| _ = players.remove(seat));
            return Ok(());
        }
        let host = self.state().host.as_ref() == Some(&who);
        require(!host, Code::BadMessage, "You cannot remove yourself. Leave the room instead.")?;
        self.check_removable(&who)?;
        self.remove_for_good(who, ResignReason::RemovedByHost);
        Ok(())
    }

    pub(super) fn check_removable(&self, who: &MemberId) -> CommandResult {
        self.check_known(who)?;
        self.check_seats_are_fixed()?;
        let in_shuffle = self.log.member(who).is_some() && self.state().phase == Phase::Shuffling;
        if in_shuffle { Err(unavailable()) } else { Ok(()) }
    }

    pub(super) fn remove_for_good(&mut self, who: MemberId, reason: ResignReason) {
        for seat in self.state().seats_of(&who).collect::<Vec<_>>() {
            self.apply_action(Action::TakeOut(seat, reason), false);
        }
        self.log.change_private().add_removed(who.clone());
        self.delete_lines_from(&who);
        if let Some(notice) = self.removed_notice() {
            self.broadcast(Group::Everyone, &notice);
        }
        if self.has_place(&who) {
            self.remove_member(&who);
        } else {
            self.record(Event::Left { member: who, players: self.state().players.clone() });
        }
    }

    pub(super) fn removed_notice(&self) -> Option<Notice> {
        let removed = &self.log.private().removed;
        let who = removed[removed.len().saturating_sub(REMOVED_TOLD)..].to_vec();
        (!who.is_empty()).then_some(Notice::Removed(Removed::new(who)))
    }

    fn mute(&mut self, who: MemberId, muted: bool) -> CommandResult {
        if self.state().muted.contains(&who) == muted {
            return Ok(());
        }
        if muted {
            self.check_known(&who)?;
            let room = self.state().muted.len() < MAX_BLOCKED;
            require(room, Code::Disabled, "Too many are muted. Turn chat off instead.")?;
            self.delete_lines_from(&who);
        }
        self.record(Event::Muted { who, muted });
        Ok(())
    }

    /// Who takes over from a host who stays away. In a room with an organizer nobody else does, so that
    /// a teacher's sleeping laptop never puts a pupil in charge. Nor does anybody where there are marks to see.
    pub(super) fn next_host(&self) -> Option<MemberId> {
        match &self.log.private().organizer {
            _ if self.log.private().quiz.is_some() => None,
            Some(organizer) => self.presence.is_present(organizer).then(|| organizer.clone()),
            None => self.oldest_present_member(),
        }
    }

    fn hand_over(&mut self, member: MemberId) -> CommandResult {
        require(self.log.member(&member).is_some(), Code::NotFound, "No member has this id.")?;
        if self.state().host.as_ref() != Some(&member) {
            self.record(Event::Host { member: Some(member) });
        }
        Ok(())
    }
}
