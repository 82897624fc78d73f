//! The extra throws of a whole turn in one pass, where at most one throw from each state earns one.
//!
//! Each state then leads to one other, so the states form trees that hang from circles. A tree is
//! summed from its leaves, and a circle is a geometric series.

use std::collections::VecDeque;

use super::chain::{Chain, Outcome};
use super::walk::NEGLIGIBLE;

/// A throw that earns another, between two slots.
#[derive(Clone, Copy, Debug)]
struct Link {
    from: u32,
    to: u32,
    chance: f64,
}

#[derive(Debug)]
pub(super) struct Extras {
    /// Each comes after all that lead to it.
    trees: Vec<Link>,
    circles: Vec<Vec<Link>>,
}

impl Extras {
    /// `None` if a turn can be missed, or a state has two ways to an extra throw.
    pub(super) fn new(chain: &Chain, slot_of: impl Fn(usize) -> usize) -> Option<Self> {
        let mut onward = vec![None; chain.states()];
        let mut feeders = vec![0_u32; chain.states()];
        for (state, onward) in onward.iter_mut().enumerate() {
            for edge in chain.edges(state) {
                match edge.outcome {
                    Outcome::Again if onward.is_none() => {
                        *onward = Some((edge.to as usize, edge.chance));
                        feeders[edge.to as usize] += 1;
                    }
                    Outcome::Again | Outcome::Miss => return None,
                    _ => {}
                }
            }
        }
        let mut follow = |state: usize| {
            let (to, chance) = onward[state].take()?;
            Some((Link { from: slot_of(state) as u32, to: slot_of(to) as u32, chance }, to))
        };
        let mut ready: VecDeque<usize> = (0..chain.states()).filter(|&state| feeders[state] == 0).collect();
        let mut trees = Vec::new();
        while let Some(state) = ready.pop_front() {
            let Some((link, to)) = follow(state) else { continue };
            trees.push(link);
            feeders[to] -= 1;
            if feeders[to] == 0 {
                ready.push_back(to);
            }
        }
        let mut circles = Vec::new();
        for mut state in 0..chain.states() {
            let mut circle = Vec::new();
            while let Some((link, to)) = follow(state) {
                circle.push(link);
                state = to;
            }
            if !circle.is_empty() {
                circles.push(circle);
            }
        }
        Some(Self { trees, circles })
    }

    /// Turns the chance to begin a turn on each slot into the mean number of throws made from it in
    /// that turn.
    pub(super) fn add_to(&self, mass: &mut [f64]) {
        pass_on(&self.trees, mass);
        for circle in &self.circles {
            let (mut returning, mut lap) = (0.0, 1.0);
            for link in circle {
                returning = (returning + mass[link.from as usize]) * link.chance;
                lap *= link.chance;
            }
            mass[circle[0].from as usize] += returning / (1.0 - lap);
            pass_on(&circle[..circle.len() - 1], mass);
        }
    }
}

fn pass_on(links: &[Link], mass: &mut [f64]) {
    for link in links {
        let here = mass[link.from as usize];
        if here > NEGLIGIBLE {
            mass[link.to as usize] += here * link.chance;
        }
    }
}
