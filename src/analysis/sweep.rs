//! Follows probability along each edge of a chain. It suits all rules, and whole turns too.

use super::budget::{Budget, OverBudget};
use super::chain::{Chain, Outcome};
use super::walk::{Moved, NEGLIGIBLE, Unit, total};

/// One token's probability, by state.
#[derive(Debug)]
pub(super) struct SweepFlow {
    unit: Unit,
    /// Three lanes by state (throws now, throws next, waits a turn), then finished, then trapped.
    pub mass: Vec<f64>,
    /// Those of the stride under way.
    throws: f64,
}

impl SweepFlow {
    pub(super) fn new(chain: &Chain, unit: Unit, state: usize, waits: bool) -> Self {
        let mut mass = vec![0.0; 3 * chain.states() + 2];
        mass[usize::from(waits) * chain.states() + state] = 1.0;
        Self { unit, mass, throws: 0.0 }
    }

    /// Running out of budget loses nothing: the next call goes on with the same stride.
    pub(super) fn stride(&mut self, chain: &Chain, budget: &mut Budget) -> Result<Moved, OverBudget> {
        let states = chain.states();
        while self.mass[..states].iter().any(|&mass| mass > 0.0) {
            let work = self.sweep(chain);
            budget.spend(work)?;
        }
        let (finished, trapped) = (self.mass[3 * states], self.mass[3 * states + 1]);
        self.mass.copy_within(states..3 * states, 0);
        self.mass[2 * states..].fill(0.0);
        let throws = Some(std::mem::take(&mut self.throws));
        Ok(Moved { throws, finished, trapped, live: total(&self.mass[..2 * states]) })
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
        let (mut throws, mut work) = (0.0, states);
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
