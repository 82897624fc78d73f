//! Follows the probability of one token over the board, a throw or a turn at a time.
//!
//! On most boards its shape soon stops changing and only shrinks. From then on the rest of the
//! walk is a geometric series, and costs nothing.

use super::budget::{Budget, OverBudget};
use super::chain::{Chain, Outcome};

/// Less probability than this is dropped: it cannot show in a result, and subnormal numbers are slow.
const NEGLIGIBLE: f64 = 1e-20;
/// A shape that changes by less than this in one stride has settled.
const SETTLED: f64 = 1e-11;
const STRIDES_BETWEEN_CHECKS: usize = 16;
/// Charged for each stride that is kept, so that a budget bounds memory too.
const STRIDE_COST: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Throw,
    Turn,
}

/// What one throw or turn does.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stride {
    /// The mean number of throws made in it by tokens that could still finish.
    pub throws: f64,
    /// The chance to finish in it.
    pub finished: f64,
    /// The chance to be on the way after it, and still able to finish.
    pub live: f64,
    /// The chance to be trapped after it.
    pub trapped: f64,
}

#[derive(Debug)]
pub(super) struct Walk {
    unit: Unit,
    /// Three lanes by state (throws now, throws next, waits a turn), then finished, then trapped.
    mass: Vec<f64>,
    /// Those of the stride under way.
    throws: f64,
    /// The one at index 0 is the state of affairs before the first throw.
    strides: Vec<Stride>,
    /// Once settled: the share of live tokens that leaves in each stride.
    hazard: Option<f64>,
}

impl Walk {
    /// A token on `state`, or a trapped one. It `waits` if it misses its next turn.
    pub(super) fn new(chain: &Chain, unit: Unit, state: Option<usize>, waits: bool) -> Self {
        let Some(state) = state else {
            let strides = vec![Stride { trapped: 1.0, ..Stride::default() }];
            return Self { unit, mass: Vec::new(), throws: 0.0, strides, hazard: Some(1.0) };
        };
        let mut mass = vec![0.0; 3 * chain.states() + 2];
        mass[usize::from(waits) * chain.states() + state] = 1.0;
        Self {
            unit,
            mass,
            throws: 0.0,
            strides: vec![Stride { live: 1.0, ..Stride::default() }],
            hazard: None,
        }
    }

    /// Stride number `index`, walking on as far as that takes.
    pub(super) fn stride(
        &mut self,
        index: usize,
        chain: &Chain,
        budget: &mut Budget,
    ) -> Result<Stride, OverBudget> {
        while index >= self.strides.len() && self.hazard.is_none() {
            self.walk_on(chain, budget)?;
        }
        Ok(self.strides.get(index).copied().unwrap_or_else(|| self.extrapolate(index)))
    }

    pub(super) fn hazard(&self) -> Option<f64> {
        self.hazard
    }

    fn last(&self) -> Stride {
        self.strides[self.strides.len() - 1]
    }

    fn extrapolate(&self, index: usize) -> Stride {
        let (last, hazard) = (self.last(), self.hazard.unwrap_or(1.0));
        if last.live == 0.0 {
            return Stride { trapped: last.trapped, ..Stride::default() };
        }
        let left = ((index + 1 - self.strides.len()) as f64 * (-hazard).ln_1p()).exp();
        let finishing = last.finished * (1.0 - hazard) / (last.live * hazard);
        Stride {
            throws: last.throws * left,
            finished: last.finished * left,
            live: last.live * left,
            trapped: last.trapped + last.live * (1.0 - left) * (1.0 - finishing).max(0.0),
        }
    }

    /// Running out of budget loses nothing: the next call goes on with the same stride.
    fn walk_on(&mut self, chain: &Chain, budget: &mut Budget) -> Result<(), OverBudget> {
        let states = chain.states();
        let checks = self.throws == 0.0 && self.strides.len().is_multiple_of(STRIDES_BETWEEN_CHECKS);
        let shape_before = checks.then(|| self.mass[..2 * states].to_vec());
        loop {
            let work = self.sweep(chain);
            budget.spend(work)?;
            let ends = self.unit == Unit::Throw || chain.lockstep;
            if ends || self.mass[..states].iter().all(|&mass| mass == 0.0) {
                break;
            }
        }
        let (before, throws) = (self.last(), std::mem::take(&mut self.throws));
        let (finished, newly_trapped) = (self.mass[3 * states], self.mass[3 * states + 1]);
        self.mass.copy_within(states..3 * states, 0);
        self.mass[2 * states..].fill(0.0);
        let live = total(&self.mass[..2 * states]);
        self.strides.push(Stride { throws, finished, live, trapped: before.trapped + newly_trapped });

        let hazard = (finished + newly_trapped) / before.live;
        let settled = shape_before.is_some_and(|shape| {
            let moved = shape.iter().zip(&self.mass).map(|(old, new)| (old / before.live - new / live).abs());
            let finished_before = before.finished / before.live;
            hazard > 0.0
                && (finished / live - finished_before).abs() <= SETTLED * finished_before
                && moved.sum::<f64>() < SETTLED
        });
        if settled || live == 0.0 {
            self.hazard = Some(hazard);
            self.mass = Vec::new();
        }
        Ok(())
    }

    /// Throws once for all that is in the first lane. Extra throws go back into that lane, and most
    /// lead upwards, so the same sweep plays them too. Returns the work done.
    fn sweep(&mut self, chain: &Chain) -> usize {
        let states = chain.states();
        let mut lanes = [states; 5];
        lanes[Outcome::Finished as usize] = 3 * states;
        lanes[Outcome::Trapped as usize] = 3 * states + 1;
        if self.unit == Unit::Turn {
            lanes[Outcome::Again as usize] = 0;
            lanes[Outcome::Miss as usize] = 2 * states;
        }
        let (mut throws, mut work) = (0.0, STRIDE_COST + 2 * states);
        let masses = self.mass.as_mut_slice();
        for state in 0..states {
            let mass = std::mem::take(&mut masses[state]);
            if mass > NEGLIGIBLE {
                let edges = chain.edges(state);
                for edge in edges {
                    masses[lanes[edge.outcome as usize] + edge.to as usize] += mass * edge.chance;
                }
                throws += mass;
                work += edges.len();
            }
        }
        self.throws += throws;
        work
    }
}

/// Sums in eight columns, which the compiler can vectorise.
fn total(values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<8>();
    let mut columns = [0.0; 8];
    for chunk in chunks {
        columns.iter_mut().zip(chunk).for_each(|(column, value)| *column += value);
    }
    columns.iter().chain(rest).sum()
}
