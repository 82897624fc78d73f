//! Solves a chain's linear equations by sparse Gaussian elimination, from the top of the board down.
//!
//! A pivot is the sum of the chances to leave a state, never one minus the chance to stay (the method
//! of Grassmann, Taksar and Heyman). Nothing is subtracted, so a board that takes 10³⁰ throws is
//! solved as precisely as one that takes 30. A general sparse solver would lose every digit there.

use std::collections::BinaryHeap;

use super::budget::{Budget, OverBudget};
use super::chain::Chain;

/// Charged for each entry that is kept, so that a budget bounds memory too.
const ENTRY_COST: usize = 60;

type Entries = Vec<(u32, f64)>;

/// One state's equation, once all higher states are substituted into it.
#[derive(Clone, Debug, Default)]
struct Row {
    /// How much of each higher state's equation went into this one.
    higher: Entries,
    /// Where the token is when it first gets below this state.
    lower: Entries,
    /// The chance that it finishes or is trapped before that.
    absorbed: f64,
    /// The chance that it does not come back here before either.
    pivot: f64,
}

#[derive(Debug)]
pub(super) struct Factors(Vec<Row>);

/// A row being summed up. Higher states wait in a heap, since each may bring in more.
struct Sum {
    state: u32,
    weights: Vec<f64>,
    higher: BinaryHeap<u32>,
    lower: Vec<u32>,
}

impl Sum {
    fn add(&mut self, to: u32, weight: f64) {
        let slot = &mut self.weights[to as usize];
        if *slot == 0.0 {
            if to > self.state { self.higher.push(to) } else { self.lower.push(to) }
        }
        *slot += weight;
    }

    fn take(&mut self, to: u32) -> f64 {
        std::mem::take(&mut self.weights[to as usize])
    }
}

impl Factors {
    pub(super) fn new(chain: &Chain, budget: &mut Budget) -> Result<Self, OverBudget> {
        let mut rows = vec![Row::default(); chain.states()];
        let mut sum = Sum {
            state: 0,
            weights: vec![0.0; chain.states()],
            higher: BinaryHeap::new(),
            lower: Vec::new(),
        };
        for state in (0..chain.states()).rev() {
            sum.state = state as u32;
            let mut row = Row::default();
            for edge in chain.edges(state) {
                match edge.next_state() {
                    Some(_) => sum.add(edge.to, edge.chance),
                    None => row.absorbed += edge.chance,
                }
            }
            while let Some(via) = sum.higher.pop() {
                let (weight, solved) = (sum.take(via), &rows[via as usize]);
                budget.spend(solved.lower.len() + ENTRY_COST)?;
                solved.lower.iter().for_each(|&(to, chance)| sum.add(to, weight * chance));
                row.absorbed += weight * solved.absorbed;
                row.higher.push((via, weight));
            }
            budget.spend(sum.lower.len() * ENTRY_COST)?;
            sum.take(sum.state);
            row.lower = std::mem::take(&mut sum.lower).into_iter().map(|to| (to, sum.take(to))).collect();
            row.lower.retain(|&(_, weight)| weight > 0.0);
            row.pivot = row.absorbed + row.lower.iter().map(|(_, weight)| weight).sum::<f64>();
            row.lower.iter_mut().for_each(|(_, weight)| *weight /= row.pivot);
            row.absorbed /= row.pivot;
            rows[state] = row;
        }
        Ok(Self(rows))
    }

    /// By state: the mean total of `reward` over the throws that a token makes from there on.
    pub(super) fn totals(&self, reward: impl Fn(usize) -> f64) -> Vec<f64> {
        let dot = |entries: &Entries, values: &[f64]| -> f64 {
            entries.iter().map(|&(state, weight)| weight * values[state as usize]).sum()
        };
        let mut totals = vec![0.0; self.0.len()];
        for (state, row) in self.0.iter().enumerate().rev() {
            totals[state] = (reward(state) + dot(&row.higher, &totals)) / row.pivot;
        }
        for (state, row) in self.0.iter().enumerate() {
            totals[state] += dot(&row.lower, &totals);
        }
        totals
    }

    /// By state: the mean number of throws made from there by a token that begins on `start`.
    pub(super) fn visits(&self, start: usize) -> Vec<f64> {
        let spread = |entries: &Entries, amount: f64, values: &mut [f64]| {
            entries.iter().for_each(|&(state, weight)| values[state as usize] += amount * weight);
        };
        let mut visits = vec![0.0; self.0.len()];
        visits[start] = 1.0;
        for (state, row) in self.0.iter().enumerate().rev() {
            spread(&row.lower, visits[state], &mut visits);
        }
        for (state, row) in self.0.iter().enumerate() {
            visits[state] /= row.pivot;
            spread(&row.higher, visits[state], &mut visits);
        }
        visits
    }
}
