//! Random boards, rules and players. Boards are small and crowded, so that the rules often meet.

use std::collections::BTreeMap;

use ladders_protocol::{Board, Cell, Game, Happening, Rules, Seat};
use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::signing::Shuffle;

/// A sealed game, which may be unplayable, and who will try to resign before which throw.
#[derive(Clone, Debug)]
pub struct Table {
    pub shuffle: Shuffle,
    pub resignations: BTreeMap<u32, Seat>,
}

impl Table {
    pub fn deal(&self) -> Option<Game> {
        self.shuffle.header.deal(&self.shuffle.seed, &self.shuffle.secrets).ok()
    }

    /// Plays `game` to its end, and gives all that happened.
    pub fn play(&self, game: &mut Game) -> Vec<Happening> {
        let mut history = Vec::new();
        loop {
            if self.resignations.get(&game.position().turn()).is_some_and(|&seat| game.resign(seat)) {
                history.extend(game.position().resignations().last().copied().map(Happening::Resigned));
            }
            let Some(played) = game.throw() else { return history };
            history.push(Happening::Moved(played));
        }
    }
}

fn board(cells: Cell) -> impl Strategy<Value = Board> {
    btree_map(1..cells, 1..=cells, 0..=cells as usize / 3).prop_map(move |jumps| {
        let add = |builder: ladders_protocol::BoardBuilder, (from, to): (Cell, Cell)| match to.cmp(&from) {
            std::cmp::Ordering::Less => builder.snake(from, to),
            std::cmp::Ordering::Greater => builder.ladder(from, to),
            std::cmp::Ordering::Equal => builder,
        };
        jumps.into_iter().fold(Board::builder().cells(cells), add).build().unwrap()
    })
}

fn dice() -> impl Strategy<Value = Value> {
    let weight = prop_oneof![3 => 1..5_u32, 1 => 1..700_000_000_u32];
    prop_oneof![
        2 => Just(json!({})),
        2 => (1..=3, 1..=8).prop_map(|(count, sides)| json!({"count": count, "sides": sides})),
        1 => (1..=2, vec(0..=7, 1..=4)).prop_map(|(count, faces)| json!({"count": count, "faces": faces})),
        1 => vec((0..=7, weight), 1..=6).prop_map(|sides| {
            let (faces, weights): (Vec<_>, Vec<_>) = sides.into_iter().unzip();
            json!({"faces": faces, "weights": weights})
        }),
    ]
}

fn rules(cells: Cell) -> impl Strategy<Value = Rules> {
    const SWITCHES: [&str; 6] =
        ["chain", "again_on_six", "again_on_doubles", "triple_penalty", "snakes_to_one", "bump"];
    let special = move || btree_set(1..cells, 0..=cells as usize / 4);
    let start = prop_oneof![3 => Just(0), 1 => Just(1), 1 => 0..cells];
    let choices =
        (select(&["exact", "bounce", "reach"][..]), select(&["any", "any", "six", "one_or_six"][..]));
    let ends = (1..=4, prop::option::weighted(0.9, 1..400));
    (start, dice(), choices, ends, any::<[bool; 6]>(), (special(), special(), special())).prop_map(
        |(start, dice, (finish, enter), (places, max_throws), switches, (miss, again, safe))| {
            let mut rules = json!({
                "start": start, "dice": dice, "finish": finish, "enter": enter, "places": places, "max_throws": max_throws,
                "miss_cells": &miss - &again, "again_cells": again, "safe_cells": safe,
            });
            SWITCHES.into_iter().zip(switches).for_each(|(key, on)| rules[key] = on.into());
            serde_json::from_value(rules).unwrap()
        },
    )
}

pub fn tables() -> impl Strategy<Value = Table> {
    let players = prop_oneof![9 => 2..=5_usize, 1 => 6..=32_usize];
    (2..=50_u32, players).prop_flat_map(|(cells, players)| {
        let resignations = btree_map(1..60_u32, 0..players, 0..3);
        (board(cells), rules(cells), 0..players, any::<u64>(), resignations).prop_map(
            move |(board, rules, first, number, resignations)| Table {
                shuffle: Shuffle::new(board, rules, players, first, number),
                resignations,
            },
        )
    })
}
