//! Does the rooms' slow work on an analysis pool of their own.

use std::sync::Arc;

use async_trait::async_trait;
use futures::FutureExt as _;
use ladders_protocol::wire::{Code, Refusal};
use ladders_protocol::{Board, Course};

use crate::analysis::{self, LiveOdds, Pool};
use crate::room::{Forecast, Forecaster, Workshop};

/// Two pools, so that the odds of many games never keep a host from making a room.
pub(super) struct AnalysisWorkshop {
    boards: Pool,
    odds: Pool,
}

impl AnalysisWorkshop {
    pub(super) fn new() -> Self {
        Self { boards: Pool::for_rooms(), odds: Pool::for_rooms() }
    }
}

fn busy<E>(_: E) -> Refusal {
    Refusal::new(Code::Unavailable, "The server is busy with other boards. Try again in a moment.")
}

#[async_trait]
impl Workshop for AnalysisWorkshop {
    async fn fresh_board(&self, seed: u64) -> Result<Board, Refusal> {
        self.boards.run(move || analysis::fresh_board(seed)).await.map_err(busy)
    }

    async fn check_playable(&self, course: Course) -> Result<(), Refusal> {
        // An ordinary board takes microseconds, which is less than handing it to another thread.
        let dice = &course.rules().dice;
        let small = u64::from(course.board().cells()) * dice.faces().count() as u64 * u64::from(dice.count())
            <= 20_000;
        let checked = if small {
            course.check_playable()
        } else {
            self.boards.run(move || course.check_playable()).await.map_err(busy)?
        };
        checked.map_err(|error| {
            Refusal::new(Code::InvalidRules, format!("This board and these rules make no game: {error}."))
        })
    }

    fn forecaster(&self, course: &Course) -> Forecaster {
        let (pool, course, odds) = (self.odds.clone(), course.clone(), Arc::new(std::sync::OnceLock::new()));
        Box::new(move |position| {
            let (pool, course, odds) = (pool.clone(), course.clone(), odds.clone());
            async move {
                let work = move || odds.get_or_init(|| LiveOdds::new(course)).at(&position);
                pool.run(work).await.ok().map(|odds| Forecast { win: odds.win, exact: odds.exact })
            }
            .boxed()
        })
    }
}
