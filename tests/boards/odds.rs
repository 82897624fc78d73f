use ladders::analysis::{LiveOdds, Options, analyze};
use ladders::protocol::{Board, Course, Game, Position, ScriptedDice};
use serde_json::json;

use crate::{assert_agrees, assert_near, board, course, dice, game};

fn house_rules() -> Course {
    let rules = json!({"again_on_six": true, "triple_penalty": true, "miss_cells": [2, 4, 5, 9, 14], "again_cells": [8, 11]});
    course(&Board::named("quick").unwrap(), rules)
}

fn after(course: &Course, position: &Position, face: u32) -> Position {
    let mut game = Game::resume(course.clone(), position.clone(), ScriptedDice::new([face]));
    game.throw().unwrap();
    game.position().clone()
}

#[test]
fn the_opening_odds_are_those_of_the_analysis() {
    let classic = course(&Board::classic(), json!({}));
    let expected = analyze(&classic, &Options::default()).unwrap().win_probability;
    let second_first = Game::new(classic.clone(), 2, 1, dice(0)).unwrap();
    let odds = LiveOdds::new(classic).at(second_first.position());
    assert!(odds.exact);
    assert_near(odds.win[1], expected[0], 1e-12);
}

/// With the true odds at the end, this property leaves room for no other numbers.
#[test]
fn odds_are_the_mean_of_the_odds_after_the_next_throw() {
    let capped = course(&Board::named("quick").unwrap(), json!({"max_throws": 14}));
    for course in [house_rules(), capped] {
        let live = LiveOdds::new(course.clone());
        for seed in 0..6 {
            let mut game = game(&course, 4, seed);
            while game.position().thrower().is_some() {
                let now = live.at(game.position());
                let next: Vec<_> =
                    (1..=6).map(|face| live.at(&after(&course, game.position(), face))).collect();
                assert!(now.exact);
                for seat in 0..4 {
                    assert_near(
                        now.win[seat],
                        next.iter().map(|odds| odds.win[seat]).sum::<f64>() / 6.0,
                        1e-8,
                    );
                }
                game.throw();
                if game.position().turn() == 5 && game.resign(1) {
                    assert_eq!(live.at(game.position()).win[1], 0.0);
                }
            }
            let certain: Vec<f64> =
                (0..4).map(|seat| f64::from(game.position().winner() == Some(seat))).collect();
            assert_eq!(live.at(game.position()).win, certain);
        }
    }
}

#[test]
fn odds_in_mid_turn_agree_with_playing_on() {
    let course = house_rules();
    let position = [2, 1, 6, 6]
        .iter()
        .fold(game(&course, 3, 0).position().clone(), |at, &face| after(&course, &at, face));
    assert!(position.misses_turn(0) && position.standing().streak == 2);
    let odds = LiveOdds::new(course.clone()).at(&position);
    let wins: Vec<f64> = (0..5_000)
        .map(|seed| {
            let mut game = Game::resume(course.clone(), position.clone(), dice(seed));
            while game.throw().is_some() {}
            f64::from(game.position().winner() == Some(2))
        })
        .collect();
    assert_agrees("seat 2 wins", &wins, odds.win[2]);
}

#[test]
fn bumping_is_marked_and_owes_nothing_to_the_dice_of_the_game() {
    let course = course(&Board::named("quick").unwrap(), json!({"bump": true}));
    let of_game = |seed| LiveOdds::new(course.clone()).at(game(&course, 3, seed).position());
    let odds = of_game(1);
    assert!(!odds.exact);
    assert_eq!(odds, of_game(2));
    assert_near(odds.win.iter().sum(), 1.0, 1e-9);
    assert!(odds.win.iter().all(|chance| (0.25..0.42).contains(chance)), "{odds:?}");
}

#[test]
fn the_winner_is_certain_while_others_play_for_places() {
    let course = course(&Board::named("quick").unwrap(), json!({"places": 2}));
    let mut game = game(&course, 3, 4);
    while game.position().ranking().is_empty() {
        game.throw();
    }
    assert!(game.position().thrower().is_some());
    assert_eq!(LiveOdds::new(course).at(game.position()).win[game.position().ranking()[0]], 1.0);
}

#[test]
fn a_full_table_on_the_largest_board_is_exact() {
    let course =
        course(&board(json!({"cells": 10_000, "snakes": [[150, 20]], "ladders": [[3, 40]]})), json!({}));
    let mut game = game(&course, 32, 1);
    let live = LiveOdds::new(course);
    for _ in 0..2 {
        let odds = live.at(game.position());
        assert!(odds.exact);
        assert_near(odds.win.iter().sum(), 1.0, 1e-9);
        game.throw();
    }
}

#[test]
fn a_course_beyond_the_budget_is_simulated() {
    let rules = json!({"dice": {"count": 2, "sides": 100}, "finish": "reach", "start": 7_000});
    let course = course(&board(json!({"cells": 10_000})), rules);
    let odds = LiveOdds::new(course.clone()).at(game(&course, 2, 1).position());
    assert!(!odds.exact);
    assert_near(odds.win[0], 0.56, 0.07);
}
