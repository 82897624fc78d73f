use std::collections::BTreeMap;

use ladders::analysis::{Leg, SolveError, solve};
use ladders::boardfile::read;
use ladders::protocol::Rules;
use proptest::prelude::*;
use serde_json::{Value, json};

fn route(text: &str, mut rules: Value) -> Result<Option<Vec<Leg>>, SolveError> {
    let reading = read(text.as_bytes());
    let puzzle = reading.puzzle.unwrap_or_else(|| panic!("{text}: {:?}", reading.problems));
    rules.as_object_mut().unwrap().entry("start").or_insert(json!(1));
    solve(&puzzle, &serde_json::from_value::<Rules>(rules).unwrap())
}

fn throws(text: &str, rules: Value) -> Option<usize> {
    route(text, rules).unwrap().map(|legs| legs.len())
}

#[test]
fn puzzles_are_solved_as_they_are_pasted() {
    for (text, expected) in [
        ("n = 6, lad[] = [3, 22, 5, 8, 11, 35, 20, 32], sn[] = [17, 4, 19, 7, 34, 1, 21, 9]", 3),
        ("n = 3, lad[] = [2, 8], sn[] = [7, 3]", 2),
        ("Input: board = [[-1,-1],[-1,3]]", 1),
        ("N = 2, arr[] = {3, 22, 17, 4}", 3),
        (
            "Example 1:\n\nInput: n = 3, lad[] = [2, 8], sn[] = []\nOutput: 2\nExplanation: throw 1, then 1.",
            2,
        ),
    ] {
        assert_eq!(throws(text, json!({})), Some(expected), "{text}");
    }
}

#[test]
fn puzzles_may_be_looser_than_boards_for_play() {
    for (text, plain, chained) in [
        ("cells: 1", Some(0), Some(0)),
        ("board = [[-1]]", Some(0), Some(0)),
        ("cells: 13\njumps: [[7, 1]]", Some(3), Some(3)),
        ("cells: 13\njumps: [[7, 7]]", Some(2), Some(2)),
        ("cells: 20\njumps: [[2, 15], [15, 2]]", Some(2), Some(4)),
        ("cells: 9\njumps: [[9, 2]]", None, None),
        ("cells: 9\njumps: [[9, 2], [3, 9]]", Some(1), None),
        ("cells: 40\njumps: [[2, 10], [10, 39]]", Some(3), Some(2)),
    ] {
        assert_eq!(
            (throws(text, json!({})), throws(text, json!({"chain": true}))),
            (plain, chained),
            "{text}"
        );
    }
}

#[test]
fn house_rules_count_on_a_board_for_play_and_are_refused_on_a_puzzle() {
    let penalty = json!({"again_on_six": true, "triple_penalty": true});
    assert_eq!((throws("cells: 25", json!({})), throws("cells: 25", penalty.clone())), (Some(4), Some(5)));
    assert_eq!(throws("cells: 30\nladders: {2: 30}", json!({"enter": "six"})), Some(5));
    assert_eq!(route("cells: 20000", penalty), Err(SolveError::HouseRule("triple_penalty")));
    assert_eq!(route("cells: 9", json!({"start": 10})), Err(SolveError::Start { start: 10, cells: 9 }));
}

#[test]
fn a_million_cells_are_solved() {
    assert_eq!(throws("side: 1000", json!({})), Some(166_667));
    assert_eq!(throws("n = 1000, lad = [7, 999990], sn = [999996, 2]", json!({})), Some(3));
    assert_eq!(throws("side: 1000", json!({"dice": {"faces": [2]}})), None);
}

/// The rules of a puzzle, written out again as plainly as possible.
#[derive(Debug)]
struct Plain {
    cells: u32,
    jumps: BTreeMap<u32, u32>,
    sides: u32,
    finish: &'static str,
    chain: bool,
}

impl Plain {
    fn rest(&self, from: u32, throw: u32) -> Option<u32> {
        let mut cell = match (from + throw, self.finish) {
            (target, _) if target <= self.cells => target,
            (_, "reach") => self.cells,
            (target, "bounce") => (2 * self.cells).saturating_sub(target).max(1),
            _ => return None,
        };
        for _ in 0..=self.cells {
            let next = self.jumps.get(&cell).copied().unwrap_or(cell);
            if next == cell || !self.chain {
                return Some(next);
            }
            cell = next;
        }
        None
    }

    /// Depth first, giving up wherever a cell was reached as soon before.
    fn search(&self, cell: u32, throws: usize, best: &mut BTreeMap<u32, usize>) {
        if best.get(&cell).is_some_and(|&known| known <= throws) {
            return;
        }
        best.insert(cell, throws);
        if cell != self.cells {
            (1..=self.sides)
                .filter_map(|throw| self.rest(cell, throw))
                .for_each(|next| self.search(next, throws + 1, best));
        }
    }
}

fn puzzles() -> impl Strategy<Value = Plain> {
    (1..60_u32).prop_flat_map(|cells| {
        let jumps = prop::collection::vec((1..=cells, 1..=cells), 0..=cells as usize);
        let finish = prop::sample::select(&["exact", "bounce", "reach"][..]);
        (jumps, prop_oneof![9 => 1..=6_u32, 1 => 7..=70_u32], finish, any::<bool>()).prop_map(
            move |(jumps, sides, finish, chain)| Plain {
                cells,
                jumps: jumps.into_iter().collect(),
                sides,
                finish,
                chain,
            },
        )
    })
}

proptest! {
    #![proptest_config(crate::seeded(3_000))]

    #[test]
    fn the_route_is_legal_and_as_short_as_a_depth_first_search_finds(plain in puzzles()) {
        let text = json!({"cells": plain.cells, "jumps": plain.jumps}).to_string();
        let rules = json!({"dice": {"sides": plain.sides}, "finish": plain.finish, "chain": plain.chain});
        let route = route(&text, rules).unwrap();
        let mut best = BTreeMap::new();
        plain.search(1, 0, &mut best);
        prop_assert_eq!(route.as_ref().map(Vec::len), best.get(&plain.cells).copied());

        let mut cell = 1;
        for leg in route.iter().flatten() {
            prop_assert_eq!((leg.from, Some(leg.to)), (cell, plain.rest(cell, leg.throw)));
            cell = leg.landing;
            for &(from, to) in &leg.jumps {
                prop_assert_eq!((from, Some(&to)), (cell, plain.jumps.get(&cell)));
                cell = to;
            }
            prop_assert_eq!(cell, leg.to);
        }
        prop_assert!(route.is_none() || cell == plain.cells);
    }
}
