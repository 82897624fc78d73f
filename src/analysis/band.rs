//! A fast way to follow probability over the board, where a token's state is just its cell.
//!
//! From nearly every cell, a throw does the same thing: it shifts the token by its sum, and then takes
//! any jump there. That is a convolution, which vectorises, and is ten times as fast as following each
//! edge. A cell is treated so only if its edges in the chain say the same.
//!
//! A whole turn is its extra throws, and then the same with only the throws that end it.

use std::ops::Range;

use ladders_protocol::{Cell, Course, Standing, Throw};

use super::chain::{Chain, Edge, Outcome};
use super::extras::Extras;
use super::walk::{Moved, NEGLIGIBLE, Unit, total};

/// Cells that are summed side by side.
const LANES: usize = 8;

/// The pattern of a course. Its slots are the cells after some padding, and then one for the trapped.
#[derive(Debug)]
pub(super) struct Band {
    /// The longest shift, so that no slot looks back past the first.
    padding: usize,
    finished: usize,
    /// Each sum above 0, with its chance.
    shifts: Vec<(usize, f64)>,
    /// The chance of a sum of 0.
    stay: f64,
    /// Slots where no token stays after landing, in order, and where it goes.
    redirects: Vec<(usize, usize)>,
    /// The slots that follow their own edges instead, with their states.
    exceptions: Vec<(usize, usize)>,
    /// Present if a stride is a whole turn.
    extras: Option<Extras>,
}

impl Band {
    pub(super) fn new(course: &Course, chain: &Chain, unit: Unit) -> Option<Self> {
        if chain.standings().iter().any(|standing| standing.streak > 0) {
            return None;
        }
        let (throws, last) = (course.throws(), course.board().cells());
        let is_extra = |throw: &Throw| unit == Unit::Turn && throw.again;
        let ending: Vec<_> = throws.iter().copied().filter(|(throw, _)| !is_extra(throw)).collect();
        let by_sum = ending.chunk_by(|(one, _), (other, _)| one.sum == other.sum);
        let mut shifts: Vec<(usize, f64)> = by_sum
            .map(|alike| (alike[0].0.sum as usize, alike.iter().map(|(_, chance)| chance).sum()))
            .collect();
        let padding = shifts.last()?.0;
        let stay = if shifts[0].0 == 0 { shifts.remove(0).1 } else { 0.0 };
        let finished = padding + last as usize;
        let extras = match unit {
            Unit::Throw => None,
            Unit::Turn => Some(Extras::new(chain, |state| padding + chain.standings()[state].cell as usize)?),
        };
        let mut band =
            Self { padding, finished, shifts, stay, redirects: Vec::new(), exceptions: Vec::new(), extras };
        let after_landing = |cell: Cell| match course.rest_after_landing(cell) {
            rest if rest == last || chain.state_of(Standing::at(rest)).is_some() => padding + rest as usize,
            _ => finished + 1,
        };
        let ends: Vec<usize> = (0..last).map(after_landing).collect();
        band.redirects = (padding..).zip(ends.iter().copied()).filter(|(slot, end)| slot != end).collect();
        for (state, standing) in chain.standings().iter().enumerate() {
            let cell = standing.cell as usize;
            let expected = |sum: u32| {
                if sum == 0 { Some(padding + cell) } else { ends.get(cell + sum as usize).copied() }
            };
            let fits = |throw: &Throw, edge: &Edge| match band.slot_after(edge, chain) {
                None => is_extra(throw),
                slot => !is_extra(throw) && slot == expected(throw.sum),
            };
            if !throws.iter().zip(chain.edges(state)).all(|((throw, _), edge)| fits(throw, edge)) {
                band.exceptions.push((padding + cell, state));
            }
        }
        Some(band)
    }

    /// `None` for an edge that `extras` follows.
    fn slot_after(&self, edge: &Edge, chain: &Chain) -> Option<usize> {
        match edge.outcome {
            Outcome::Again if self.extras.is_some() => None,
            Outcome::Finished => Some(self.finished),
            Outcome::Trapped => Some(self.finished + 1),
            _ => Some(self.padding + chain.standings()[edge.to as usize].cell as usize),
        }
    }

    /// Fills `slots` of `next` with what the shifts bring there.
    fn shift(&self, mass: &[f64], next: &mut [f64], slots: Range<usize>) {
        let is_fair = |chance: f64| (1..).zip(&self.shifts).all(|(side, &shift)| shift == (side, chance));
        // The usual die, with and without its six, needs one multiplication instead of one a side.
        match self.shifts[..] {
            [(_, chance), _, _, _, _] if is_fair(chance) => fill(next, slots, fair_sums::<5>(mass, chance)),
            [(_, chance), _, _, _, _, _] if is_fair(chance) => {
                fill(next, slots, fair_sums::<6>(mass, chance))
            }
            _ => fill(next, slots, |slot| {
                let mut sums = [0.0; LANES];
                for &(shift, chance) in &self.shifts {
                    let behind = &mass[slot - shift..][..LANES];
                    (0..LANES).for_each(|lane| sums[lane] += chance * behind[lane]);
                }
                sums
            }),
        }
    }
}

fn fair_sums<const SIDES: usize>(mass: &[f64], chance: f64) -> impl Fn(usize) -> [f64; LANES] {
    move |slot| {
        let behind = &mass[slot - SIDES..][..SIDES - 1 + LANES];
        let mut sums: [f64; LANES] = std::array::from_fn(|lane| behind[lane]);
        for side in 1..SIDES {
            (0..LANES).for_each(|lane| sums[lane] += behind[side + lane]);
        }
        sums.map(|sum| sum * chance)
    }
}

fn fill(next: &mut [f64], slots: Range<usize>, sums: impl Fn(usize) -> [f64; LANES]) {
    for slot in slots.step_by(LANES) {
        next[slot..][..LANES]
            .copy_from_slice(&sums(slot).map(|sum| if sum > NEGLIGIBLE { sum } else { 0.0 }));
    }
}

/// One token's probability, by slot.
#[derive(Debug)]
pub(super) struct BandFlow {
    pub mass: Vec<f64>,
    /// All of `mass` is within this.
    occupied: Range<usize>,
    /// All zero between throws.
    next: Vec<f64>,
    /// What goes to a slot by other ways than a shift.
    arrivals: Vec<(usize, f64)>,
}

impl BandFlow {
    pub(super) fn new(band: &Band, cell: Cell) -> Self {
        let (slot, next) = (band.padding + cell as usize, vec![0.0; band.finished + 2 + LANES]);
        let mut mass = next.clone();
        mass[slot] = 1.0;
        Self { mass, occupied: slot..slot + 1, next, arrivals: Vec::new() }
    }

    /// Plays one throw or turn. Also returns the work done.
    pub(super) fn stride(&mut self, band: &Band, chain: &Chain) -> (Moved, usize) {
        let Self { mass, occupied, next, arrivals } = self;
        let throws = band.extras.as_ref().map(|extras| {
            extras.add_to(mass);
            *occupied = band.padding..band.finished;
            total(mass)
        });
        for &(slot, state) in &band.exceptions {
            let here = std::mem::take(&mut mass[slot]);
            if here > NEGLIGIBLE {
                let arrival = |edge: &Edge| Some((band.slot_after(edge, chain)?, here * edge.chance));
                arrivals.extend(chain.edges(state).iter().filter_map(arrival));
            }
        }
        let mut reached = occupied.start..(occupied.end + band.padding).min(band.finished);
        band.shift(mass, next, reached.clone());
        let before = |slot: usize| band.redirects.partition_point(|&(from, _)| from < slot);
        let redirects = &band.redirects[before(reached.start)..before(reached.end)];
        arrivals.extend(redirects.iter().map(|&(from, to)| (to, std::mem::take(&mut next[from]))));
        if band.stay > 0.0 {
            let staying = occupied.clone().filter(|&slot| mass[slot] > NEGLIGIBLE);
            arrivals.extend(staying.map(|slot| (slot, band.stay * mass[slot])));
        }
        let work = reached.len() * (band.shifts.len() + 3) / LANES
            + 3 * arrivals.len()
            + band.exceptions.len()
            + throws.map_or(0, |_| chain.states());
        for (slot, amount) in arrivals.drain(..).filter(|&(_, amount)| amount > 0.0) {
            next[slot] += amount;
            if slot < band.finished {
                reached = reached.start.min(slot)..reached.end.max(slot + 1);
            }
        }
        mass[occupied.clone()].fill(0.0);
        std::mem::swap(mass, next);
        let [finished, trapped] =
            [band.finished, band.finished + 1].map(|slot| std::mem::take(&mut mass[slot]));
        let first = reached.clone().find(|&slot| mass[slot] > 0.0).unwrap_or(reached.start);
        *occupied = first..reached.rfind(|&slot| mass[slot] > 0.0).unwrap_or(first) + 1;
        (Moved { throws, finished, trapped, live: total(&mass[occupied.clone()]) }, work)
    }
}
