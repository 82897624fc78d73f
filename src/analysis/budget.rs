//! Work is counted, not timed, so that a result never depends on the machine or its load.

/// Units of work left. One unit is about one multiplication and addition in memory.
#[derive(Debug)]
pub(super) struct Budget(u64);

/// The work would cost more than is left.
#[derive(Clone, Copy, Debug)]
pub(super) struct OverBudget;

impl Budget {
    pub(super) fn new(units: u64) -> Self {
        Self(units)
    }

    pub(super) fn spend(&mut self, units: usize) -> Result<(), OverBudget> {
        let left = self.0.checked_sub(units as u64);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(OverBudget)
    }

    pub(super) fn left(&self) -> u64 {
        self.0
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0 == 0
    }
}
