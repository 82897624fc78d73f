//! What holds for every board and every combination of rules. The cases are the same on every run.

use ladders_protocol::{Cell, Ending, Game, Happening, Move, Step, verify};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestCaseResult, TestRng, TestRunner};

use crate::tables::{Table, tables};

fn for_every_game(cases: u32, holds: impl Fn(&Table, Game) -> TestCaseResult) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&tables(), |table| match table.deal() {
        Some(game) => holds(&table, game),
        None => Err(TestCaseError::reject("not playable")),
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Moves tokens as a client would, knowing the steps but not the rules.
fn animate(played: &Move, cells: &mut [Cell]) -> TestCaseResult {
    prop_assert_eq!(cells[played.seat], played.from);
    for step in &played.steps {
        let (seat, from, to) = match *step {
            Step::Walked { from, to }
            | Step::Bounced { from, to }
            | Step::Climbed { from, to }
            | Step::Slid { from, to }
            | Step::Returned { from, to } => (played.seat, from, to),
            Step::Bumped { seat, from, to } => (seat, from, to),
            _ => continue,
        };
        prop_assert_eq!(std::mem::replace(&mut cells[seat], to), from);
    }
    prop_assert_eq!(cells[played.seat], played.to);
    Ok(())
}

#[test]
fn every_game_ends_within_its_cap_with_the_finishers_on_the_last_cell() {
    for_every_game(1000, |table, mut game| {
        let header = &table.shuffle.header;
        let cap = header.rules.max_throws.unwrap();
        for _ in 0..cap {
            game.throw();
        }
        let end = game.position();
        prop_assert!(matches!(end.ending(), Some(Ending::Won | Ending::Capped)));
        prop_assert!(end.ending() == Some(Ending::Won) || end.turn() == cap + 1);
        for (seat, cell) in end.cells().enumerate() {
            prop_assert_eq!(cell == header.board.cells(), end.ranking().contains(&seat));
        }
        Ok(())
    });
}

#[test]
fn tokens_stay_on_the_board_and_steps_alone_keep_track_of_them() {
    for_every_game(1000, |table, mut game| {
        let header = &table.shuffle.header;
        let mut cells = vec![header.rules.start; header.players.len()];
        for played in table.play(&mut game).into_iter().filter_map(Happening::into_move) {
            animate(&played, &mut cells)?;
            let allowed = |&cell| cell == header.rules.start || (1..=header.board.cells()).contains(&cell);
            prop_assert!(cells.iter().all(allowed), "{cells:?}");
        }
        prop_assert_eq!(cells, game.position().cells().collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn the_same_seed_gives_the_same_game_and_its_record_replays_it() {
    for_every_game(200, |table, mut game| {
        let history = table.play(&mut game);
        let verified = verify(&table.shuffle.record(|again| drop(table.play(again))).to_string())?;
        prop_assert_eq!(verified.replay().collect::<Vec<_>>(), history);
        prop_assert_eq!(verified.end(), game.position());
        Ok(())
    });
}

#[test]
fn nobodys_leaving_changes_anothers_dice() {
    for_every_game(300, |table, mut game| {
        let with_resignations: Vec<_> =
            table.play(&mut game).into_iter().filter_map(Happening::into_move).collect();
        let mut undisturbed = table.deal().unwrap();
        let without: Vec<_> = std::iter::from_fn(|| undisturbed.throw()).collect();
        for seat in 0..game.position().players() {
            let own = |played: &&Move| played.seat == seat;
            for (one, other) in with_resignations.iter().filter(own).zip(without.iter().filter(own)) {
                prop_assert_eq!(&one.dice, &other.dice);
            }
        }
        Ok(())
    });
}
