//! Checks boards for the rooms.

use async_trait::async_trait;
use futures::FutureExt as _;
use ladders_protocol::wire::{Code, Refusal};
use ladders_protocol::{Board, Course};

use crate::room::{Forecaster, Workshop};

pub(super) struct AnalysisWorkshop;

impl AnalysisWorkshop {
    pub(super) fn new() -> Self {
        Self
    }
}

#[async_trait]
impl Workshop for AnalysisWorkshop {
    async fn fresh_board(&self, _: u64) -> Result<Board, Refusal> {
        Err(Refusal::new(Code::Disabled, "This server generates no boards."))
    }

    async fn check_playable(&self, course: Course) -> Result<(), Refusal> {
        course.check_playable().map_err(|error| {
            Refusal::new(Code::InvalidRules, format!("This board and these rules make no game: {error}."))
        })
    }

    fn forecaster(&self, _: &Course) -> Forecaster {
        Box::new(|_| async { None }.boxed())
    }
}
