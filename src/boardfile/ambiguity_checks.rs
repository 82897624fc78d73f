//! Refuses a file whose unused numbers could change the board, and warns of pairs that seem reversed.

use ladders_protocol::{Cell, Jump};

use super::ambiguities::MAX_DIE_FACE;
use super::draft::{Draft, RawJump};
use super::size::USUAL_CELLS;
use super::words::{self, JumpKind};
use crate::explanation::explain;

const MAX_REPORTED: usize = 3;

impl Draft {
    /// Keeps an unused number that, by its `name`, could be the cells or the side. In a program any
    /// number may be the cells, but only one with a fitting name can confirm the usual size.
    pub(super) fn add_possible_size(&mut self, name: &str, value: i64, line: u32) {
        let sizes = match words::suggests_size(name, self.is_program) {
            Some(true) => [value, value * value.abs()],
            None if self.is_program && value != USUAL_CELLS => [value; 2],
            _ => return,
        };
        for cells in sizes.into_iter().filter(|&cells| cells <= USUAL_CELLS) {
            self.ambiguities.add_size(cells, line);
        }
    }

    /// For a file that gives no size. Refuses it if it hints at another than the usual one, which its
    /// jumps fit, and says whether it did.
    pub(super) fn refuse_other_size(&mut self, jumps: &[(Jump, Option<u32>)]) -> bool {
        let highest =
            jumps.iter().map(|(jump, _)| jump.from.max(jump.to).into()).fold(MAX_DIE_FACE + 1, i64::max);
        let sizes = std::mem::take(&mut self.ambiguities.sizes);
        let other = sizes.range(highest..).next().filter(|_| !sizes.contains_key(&USUAL_CELLS));
        if let Some((cells, &line)) = other {
            let both =
                format!("the board could have the usual {USUAL_CELLS} cells, or {cells} as this suggests");
            self.problem(line, explain!("bad_size", "{both}; give the size as `cells`"));
        }
        other.is_some()
    }

    /// Refuses two unused numbers that stand among jumps, or that go the way in which no jump goes.
    /// `jumps` are in order.
    pub(super) fn refuse_possible_jumps(&mut self, cells: Cell, jumps: &[(Jump, Option<u32>)]) {
        let [apart, among] = std::mem::take(&mut self.ambiguities.pairs);
        let lacks = |rises: bool| !jumps.iter().any(|(jump, _)| (jump.to > jump.from) == rises);
        let lacking = apart.into_iter().zip([false, true]).filter(|&(_, rises)| lacks(rises));
        let mut pairs: Vec<_> = among.into_iter().chain(lacking.map(|(pairs, _)| pairs)).flatten().collect();
        let is_known = |from: Cell, to: Cell| {
            jumps.binary_search_by_key(&(from, to), |(jump, _)| (jump.from, jump.to)).is_ok()
        };
        pairs.retain(|&(Jump { from, to }, _)| from < cells && to <= cells && !is_known(from, to));
        pairs.sort_by_key(|&(_, line)| line);
        pairs.dedup_by_key(|&mut (_, line)| line);
        for (Jump { from, to }, line) in pairs.into_iter().take(MAX_REPORTED) {
            let why = format!("{from} and {to} could be the ends of a jump, or something else");
            let limit =
                if self.is_program { " (a value that code computes or changes is not read)" } else { "" };
            self.problem(
                line,
                explain!(
                    "possible_jump",
                    "{why}{limit}; list them under `snakes` or `ladders`, or delete them",
                    from,
                    to
                ),
            );
        }
    }

    pub(super) fn warn_of_reversed_pairs(&mut self, cells: Option<Cell>) {
        if let Some(sign) = why_pairs_seem_reversed(&self.jumps, cells).filter(|_| !self.is_matrix) {
            let advice = "write the cell that a jump leaves first";
            self.warn(None, explain!("reversed", "the pairs seem to run backwards, since {sign}; {advice}"));
        }
    }
}

/// What suggests that the file gives each jump's end before its start.
fn why_pairs_seem_reversed(entries: &[RawJump], cells: Option<Cell>) -> Option<&'static str> {
    let all_go = |kind: Option<JumpKind>, rises: bool, fewest: usize| {
        let mut listed = entries.iter().filter(|entry| entry.kind == kind);
        listed.clone().count() >= fewest && listed.all(|entry| (entry.to > entry.from) == rises)
    };
    if all_go(Some(JumpKind::Snake), true, 2) {
        return Some("every snake goes up");
    }
    if all_go(Some(JumpKind::Ladder), false, 2) {
        return Some("every ladder goes down");
    }
    if entries.len() < 2 || entries.iter().any(|entry| entry.kind.is_some()) {
        return None;
    }
    let falls =
        |end: fn(&RawJump) -> i64| entries.windows(2).filter(|two| end(&two[1]) < end(&two[0])).count();
    let last = cells.map(i64::from);
    if entries.iter().map(|entry| entry.from).max() == last
        && entries.iter().all(|entry| Some(entry.to) < last)
    {
        Some("one leaves the last cell")
    } else if falls(|entry| entry.to) <= 1 && falls(|entry| entry.from) >= 3 {
        Some("they are ordered by their second cell")
    } else if all_go(None, true, 4) {
        Some("they all go up")
    } else {
        all_go(None, false, 4).then_some("they all go down")
    }
}
