//! What the subscribers of one room share: its code, its ledger and its pace.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, SetOnce};
use tokio::time::{Instant, sleep, sleep_until};

use super::ledger::{Gist, Ledger, Role};
use super::plan::Plan;
use super::tally::Tally;

pub(super) struct Room {
    pub(super) code: SetOnce<String>,
    ledger: Mutex<Ledger>,
    max_lag: usize,
    /// Rung when the slowest subscriber is within `max_lag` again.
    caught_up: Notify,
    pace: Option<Pace>,
}

struct Pace {
    period: Duration,
    /// The wait for the first move, which differs so that the rooms do not all move at once.
    offset: Duration,
    last_due: Mutex<Option<Instant>>,
}

#[derive(Clone, Copy)]
pub(super) struct Throw {
    turn: u32,
    due: Instant,
}

impl Room {
    pub(super) fn new(plan: &Plan, index: u32) -> Self {
        let pace = |period: Duration| Pace {
            period,
            offset: period * index / plan.rooms,
            last_due: Mutex::new(None),
        };
        Self {
            code: SetOnce::new(),
            ledger: Mutex::new(Ledger::new(plan.players, plan.spectators)),
            max_lag: plan.max_lag as usize,
            caught_up: Notify::new(),
            pace: plan.period().map(pace),
        }
    }

    /// See [`Ledger::arrive`].
    pub(super) fn arrive(
        &self,
        frame: &[u8],
        seen: &mut u64,
        role: Role,
        tally: &Tally,
    ) -> Result<Gist, String> {
        let mut ledger = self.ledger.lock();
        let was_lagging = ledger.lag() > self.max_lag;
        let gist = ledger.arrive(frame, seen, role, tally);
        if was_lagging && ledger.lag() <= self.max_lag {
            self.caught_up.notify_one();
        }
        gist
    }

    /// Takes a spectator to `target`, once the players have got that far.
    pub(super) async fn skip(&self, seen: &mut u64, target: u64, tally: &Tally) {
        while *seen < target {
            self.ledger.lock().skip(seen, target, tally);
            self.caught_up.notify_one();
            sleep(Duration::from_millis(1)).await;
        }
    }

    /// Gives `turn` the room's next slot. Slots keep their times however late the server is, so a
    /// stall counts against every move that it delayed.
    pub(super) fn schedule(&self, turn: u32) -> Throw {
        let Some(pace) = &self.pace else { return Throw { turn, due: Instant::now() } };
        let mut last_due = pace.last_due.lock();
        let due = last_due.map_or_else(|| Instant::now() + pace.offset, |last| last + pace.period);
        *last_due = Some(due);
        Throw { turn, due }
    }

    /// Waits until `throw` is due and nobody is too far behind, and gives its turn.
    pub(super) async fn time_to(&self, throw: Option<Throw>) -> Option<u32> {
        let Throw { turn, mut due } = throw?;
        if due > Instant::now() {
            sleep_until(due).await;
        }
        while self.ledger.lock().lag() > self.max_lag {
            self.caught_up.notified().await;
        }
        if self.pace.is_none() {
            due = Instant::now();
        }
        self.ledger.lock().rolled = Some((turn, due));
        Some(turn)
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        plan: Plan,
    }

    #[tokio::test(start_paused = true)]
    async fn slots_are_spread_over_the_rooms_and_do_not_move_when_the_server_stalls() {
        let plan = Line::parse_from(["bench", "example.invalid", "--rooms=4", "--rate=1"]).plan;
        let (room, began) = (Room::new(&plan, 1), Instant::now());
        assert_eq!(room.schedule(1).due - began, Duration::from_millis(250));
        sleep(Duration::from_secs(5)).await;
        assert_eq!(room.schedule(2).due - began, Duration::from_millis(1250));
    }
}
