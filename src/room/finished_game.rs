//! Makes the record of a game that has just ended, off the runtime if that takes long.

use ladders_protocol::{CompactRecord, Decision, Position, SealedHeader, Secret};

use super::game_result::UndatedNotice;
use super::loading::is_slow_to_replay;
use super::services::{RoomServices, WorkKind};
use crate::store::{NewRecord, PackedRecord, StoreResult};

/// A millisecond or two of work, and more than an ordinary game has.
const QUICK_HEADER_BYTES: usize = 32 << 10;

pub(super) struct FinishedGame {
    pub header: SealedHeader,
    pub seed: Secret,
    pub secrets: Vec<Option<Secret>>,
    pub decisions: Vec<Decision>,
    pub end: Position,
    pub summary: Option<String>,
    pub title: Option<String>,
    pub notice: Option<UndatedNotice>,
}

impl FinishedGame {
    pub(super) async fn into_record(self, services: &RoomServices) -> StoreResult<NewRecord> {
        let Self { header, seed, secrets, decisions, end, summary, title, .. } = self;
        let slow =
            is_slow_to_replay(&header.rules, end.turn()) || header.canonical().len() > QUICK_HEADER_BYTES;
        let (game, config) = (header.game.clone(), services.config.clone());
        let sign = move || {
            let record = CompactRecord::sign(header, seed, secrets, decisions, &end, &config.key);
            PackedRecord::new(record.expect("the game followed from its seed"))
        };
        Ok(NewRecord { game, packed: services.compute(WorkKind::Signing, slow, sign).await?, summary, title })
    }
}
