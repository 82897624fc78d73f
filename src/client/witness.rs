//! What a client saw of a game, to hold its record against.

use std::path::PathBuf;

use ladders_protocol::wire::{Event, Outcome, State};
use ladders_protocol::{
    Happening, Move, Receipt, Resignation, Rules, SealedHeader, Seat, Secret, Step, Verified, VerifyError,
};

/// A game whose record follows from its seed, and agrees with all that this client saw of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// The record.
    pub verified: Verified,
    /// The receipt that it matches, if the client took part in the shuffle. Only that proves that
    /// nobody chose the dice.
    pub receipt: Option<Receipt>,
    /// The seat of the receipt's own commitment.
    pub seat: Option<Seat>,
    /// How many of the moves the client saw as they were made.
    pub moves_seen: usize,
    /// Where the record was saved, if the client has a folder.
    pub file: Option<PathBuf>,
}

pub(super) struct Witness {
    pub(super) header: SealedHeader,
    secrets: Vec<Option<Secret>>,
    moves: Vec<Move>,
    /// Each seat, and the turn it resigned before.
    resignations: Vec<(Seat, u32)>,
}

impl Witness {
    /// Begins to follow the game that `state` is in, if it has a header.
    pub(super) fn of(state: &State) -> Option<Self> {
        Some(Self {
            header: state.header.clone()?,
            secrets: state.secrets.clone(),
            moves: Vec::new(),
            resignations: state.resignations.iter().map(key).collect(),
        })
    }

    /// Notes an event. False if no game can have that many.
    #[must_use]
    pub(super) fn see(&mut self, event: &Event) -> bool {
        match event {
            Event::Moved { played, .. } => self.moves.push(played.clone()),
            &Event::Resigned { seat, before_turn, .. } => self.resignations.push((seat, before_turn)),
            _ => {}
        }
        self.moves.len().max(self.resignations.len()) <= Rules::MAX_THROWS as usize
    }

    /// Verifies the record in `json`, and compares it with what was seen and announced.
    pub(super) fn check(
        mut self,
        json: &str,
        announced: Option<&Outcome>,
        receipt: Option<Receipt>,
    ) -> Result<Proof, VerifyError> {
        let wrong = |why: &str| Err(VerifyError::Wrong(why.into()));
        let verified = ladders_protocol::verify(json)?;
        let record = verified.record();
        let seat = receipt.as_ref().map(|receipt| verified.check_receipt(receipt)).transpose()?.flatten();
        if record.header != self.header || record.secrets != self.secrets {
            return wrong("it is not of the game that was started");
        }
        // A restored backup plays some turns twice, and the same dice must give the same moves.
        self.moves.sort_by_key(|seen| seen.turn);
        self.moves.dedup();
        let mut replayed = verified.replay().filter_map(Happening::into_move);
        for seen in &self.moves {
            if !replayed.find(|played| played.turn == seen.turn).is_some_and(|played| agree(seen, &played)) {
                return wrong(&format!("turn {} is not the move that was shown", seen.turn));
            }
        }
        if !self.resignations.iter().all(|seen| record.resignations.iter().any(|kept| key(kept) == *seen)) {
            return wrong("it lacks a resignation that was shown");
        }
        let actual = (record.ending, &record.ranking, verified.end().winner(), record.seed);
        if announced.is_some_and(|told| (told.ending, &told.ranking, told.winner, told.seed) != actual) {
            return wrong("it does not end the way that was announced");
        }
        Ok(Proof { verified, receipt, seat, moves_seen: self.moves.len(), file: None })
    }
}

fn key(resignation: &Resignation) -> (Seat, u32) {
    (resignation.seat, resignation.before_turn)
}

fn agree(seen: &Move, played: &Move) -> bool {
    (seen.seat, &seen.dice, seen.from, seen.to) == (played.seat, &played.dice, played.from, played.to)
        && seen.steps.iter().filter(|step| **step != Step::Unknown).eq(&played.steps)
}
