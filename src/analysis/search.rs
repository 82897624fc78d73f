//! Breadth-first search over numbered nodes.

use std::collections::VecDeque;

use ladders_protocol::Cell;

/// A search under way.
pub(super) struct Search {
    /// One more than the node that each was first reached from, so that fresh memory means unseen.
    reached_from: Vec<u32>,
    queue: VecDeque<u32>,
}

impl Search {
    #[inline]
    pub(super) fn reach(&mut self, node: u32, from: u32) {
        if self.reached_from[node as usize] == 0 {
            self.reached_from[node as usize] = from + 1;
            self.queue.push_back(node);
        }
    }
}

/// The nodes on a shortest path from `start` to `goal`, both included. `expand` tells the search what
/// one step reaches from a node.
pub(super) fn shortest_path(
    nodes: u32,
    (start, goal): (u32, u32),
    mut expand: impl FnMut(u32, &mut Search),
) -> Option<Vec<u32>> {
    let mut search = Search { reached_from: vec![0; nodes as usize], queue: VecDeque::new() };
    search.reach(start, start);
    while search.reached_from[goal as usize] == 0 {
        expand(search.queue.pop_front()?, &mut search);
    }
    let back = |&node: &u32| (node != start).then(|| search.reached_from[node as usize] - 1);
    let mut path: Vec<u32> = std::iter::successors(Some(goal), back).collect();
    path.reverse();
    Some(path)
}

/// The targets (a cell plus a sum) that some throw has aimed at. Where a token ends depends on the
/// target alone, so each needs following once, not once for each side of the die.
pub(super) struct Targets {
    /// A bit for each, 32 to a word.
    taken: Vec<u32>,
    /// The sums in words like those, each with its first sum.
    sums: Vec<(u32, u32)>,
}

impl Targets {
    /// `sums` are highest first.
    pub(super) fn new(last: Cell, sums: &[u32]) -> Self {
        let words = sums.chunk_by(|one, other| one / 32 == other / 32);
        let word = |sums: &[u32]| {
            (sums[0] / 32 * 32, sums.iter().fold(0_u32, |bits, &sum| bits | (1_u32 << (sum % 32))))
        };
        let furthest = last + sums.first().unwrap_or(&0);
        Self { taken: vec![0; furthest as usize / 32 + 2], sums: words.map(word).collect() }
    }

    /// Visits the targets from `cell` that no earlier call did, highest first.
    #[inline]
    pub(super) fn take_new(&mut self, cell: Cell, mut visit: impl FnMut(Cell)) {
        for &(first, sums) in &self.sums {
            let word = (cell + first) / 32;
            let pair = &mut self.taken[word as usize..][..2];
            let mut new =
                (u64::from(sums) << (cell % 32)) & !(u64::from(pair[0]) | (u64::from(pair[1]) << 32));
            pair[0] |= new as u32;
            pair[1] |= (new >> 32) as u32;
            while let Some(bit) = new.checked_ilog2() {
                new ^= 1 << bit;
                visit(word * 32 + bit);
            }
        }
    }
}
