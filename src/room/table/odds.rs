//! The live odds, which are worked out elsewhere and only passed on here.

use ladders_protocol::Game;
use ladders_protocol::wire::Notice;

use super::Table;
use crate::room::delivery::Group;
use crate::room::house::Forecast;

impl Table {
    /// The game that is on, and its id, if anyone wants its odds.
    pub(in crate::room) fn game_to_forecast(&self) -> Option<(&str, &Game)> {
        self.state().game.as_deref().zip(self.game.as_ref()).filter(|_| self.attendance.anyone_wants_odds())
    }

    pub(in crate::room) fn tell_odds(&mut self, game: String, turn: u32, Forecast { win, exact }: Forecast) {
        self.latest_odds = Some(Box::new(Notice::Odds { game, turn, win, exact }));
        if let Some(odds) = self.odds_of_this_game().cloned() {
            self.broadcast(Group::WantingOdds, &odds);
        }
    }

    pub(super) fn odds_of_this_game(&self) -> Option<&Notice> {
        let playing = self.state().game.as_ref().filter(|_| self.game.is_some());
        self.latest_odds
            .as_deref()
            .filter(|odds| matches!(odds, Notice::Odds { game, .. } if Some(game) == playing))
    }
}
