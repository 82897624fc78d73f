//! The checks that turn a [`Draft`] into a [`Reading`].

use ladders_protocol::{Board, BoardProblem, Cell, Jump};
use serde::Deserialize;

use super::draft::{Draft, RawJump, no_board, push_capped};
use super::reading::{Reading, Remark};
use super::words::{JumpKind, SizeKind};
use crate::analysis::Puzzle;
use crate::explanation::explain;

/// The file and its own line, for a `line` that is counted as if all `files` were joined.
fn locate(files: &[(String, u32)], line: u32) -> Option<(&str, u32)> {
    files.iter().rfind(|&&(_, offset)| offset < line).map(|(name, offset)| (&**name, line - offset))
}

impl Draft {
    pub(super) fn finish(mut self) -> Reading {
        if !self.describes_a_board() && !self.has_problems() {
            self.problem(None, no_board());
        }
        match self.empty_table {
            None => {}
            line if self.jumps.is_empty() && self.sizes.is_empty() => {
                self.problem(
                    line,
                    explain!(
                        "empty_table",
                        "no jumps follow this header; add a row for each snake and ladder"
                    ),
                );
            }
            line => self.warn(line, explain!("empty_table", "no jumps follow this header")),
        }
        let has_size = !self.sizes.is_empty();
        let size = self.describes_a_board().then(|| self.size()).flatten();
        self.warn_of_reversed_pairs(size.map(|(cells, _)| cells));
        let jumps = self.valid_jumps(size.map(|(cells, _)| cells));
        if let Some((cells, line)) = size {
            // Beside another problem, unused numbers are nearly always a part of that.
            if !self.has_problems() {
                self.refuse_possible_jumps(cells, &jumps);
            }
            let is_size_ambiguous = !has_size && !self.has_problems() && self.refuse_other_size(&jumps);
            let is_solvable = !self.has_problems();
            self.check_for_play(cells, line, &jumps);
            let jumps: Vec<Jump> = jumps.into_iter().map(|(jump, _)| jump).collect();
            if self.has_problems() && !is_size_ambiguous && cells <= Board::MAX_CELLS {
                let playable =
                    jumps.iter().copied().filter(|jump| jump.from != jump.to && jump.from != cells);
                let rest = Puzzle::new(cells, playable.collect()).to_board().ok();
                self.reading.partial = rest.filter(|board| !board.jumps().is_empty());
            }
            self.reading.puzzle = is_solvable.then(|| Puzzle::new(cells, jumps));
            if !self.has_problems() {
                self.reading.board = self.reading.puzzle.as_ref().and_then(|puzzle| puzzle.to_board().ok());
            }
        }
        for remark in self.reading.remarks().into_iter().flatten().filter(|remark| remark.file.is_none()) {
            if let Some((name, line)) = remark.line.and_then(|line| locate(&self.files, line)) {
                (remark.file, remark.line) = (Some(name.into()), Some(line));
            }
        }
        let order =
            |remark: &Remark| self.files.iter().position(|(name, _)| Some(name) == remark.file.as_ref());
        self.reading.problems.sort_by_key(|problem| (order(problem), problem.line.unwrap_or(u32::MAX)));
        self.reading
    }

    /// The jumps that even a puzzle can have, in order. The others get a problem each.
    fn valid_jumps(&mut self, cells: Option<Cell>) -> Vec<(Jump, Option<u32>)> {
        let mut jumps = Vec::with_capacity(self.jumps.len());
        for entry in std::mem::take(&mut self.jumps) {
            match entry.checked(cells) {
                Ok(jump) => jumps.push((jump, entry.line)),
                Err(problem) => push_capped(&mut self.reading.problems, problem),
            }
        }
        jumps.sort_by_key(|(jump, _)| jump.from);
        jumps.dedup_by(|&mut (jump, line), &mut (first, first_line)| {
            if jump == first {
                self.warn(
                    line,
                    explain!(
                        "listed_twice",
                        "the jump from {from} to {to} is listed twice",
                        from = jump.from,
                        to = jump.to
                    ),
                );
            } else if jump.from == first.from {
                let other =
                    first_line.filter(|_| first_line != line).map(|line| match locate(&self.files, line) {
                        Some((name, line)) => format!(" ({name}, line {line})"),
                        None => format!(" (line {line})"),
                    });
                let (problem, other) = (BoardProblem::SharedStart(first, jump), other.unwrap_or_default());
                let message = explain!("shared_start", "{problem}; keep one{other}", cell = jump.from);
                push_capped(&mut self.reading.problems, Remark::new(line, message).on([jump.from]));
            }
            jump.from == first.from
        });
        jumps
    }

    fn check_for_play(&mut self, cells: Cell, line: Option<u32>, jumps: &[(Jump, Option<u32>)]) {
        if !(2..=Board::MAX_CELLS).contains(&cells) {
            let problem = BoardProblem::Size(cells);
            self.problem(line, explain!("size_range", "{problem}", least = 2, most = Board::MAX_CELLS));
        }
        for &(jump, line) in jumps {
            let message = match jump.from {
                from if from == jump.to => {
                    explain!("own_cell", "the jump on cell {cell} leads to its own cell", cell = from)
                }
                from if from == cells => {
                    let problem = BoardProblem::FromLastCell(jump);
                    explain!("from_last_cell", "{problem}", cell = from)
                }
                _ => continue,
            };
            push_capped(&mut self.reading.problems, Remark::new(line, message).on([jump.from]));
        }
    }
}

impl RawJump {
    fn checked(self, cells: Option<Cell>) -> Result<Jump, Remark> {
        let Self { from, to, kind, line } = self;
        let last = cells.unwrap_or(Puzzle::MAX_CELLS);
        let on_board = |end: i64| Cell::try_from(end).ok().filter(|cell| (1..=last).contains(cell));
        let name = kind.map_or("jump", JumpKind::name);
        let message = match (on_board(from), on_board(to)) {
            (Some(from), Some(to)) => {
                let (jump, turned) = (Jump { from, to }, format_args!("write it as {to} to {from}"));
                match kind {
                    Some(JumpKind::Snake) if to > from => {
                        let problem = BoardProblem::SnakeNotDown(jump);
                        explain!("snake_up", "{problem}; {turned}, or list it as a ladder", from, to)
                    }
                    Some(JumpKind::Ladder) if to < from => {
                        let problem = BoardProblem::LadderNotUp(jump);
                        explain!("ladder_down", "{problem}; {turned}, or list it as a snake", from, to)
                    }
                    _ => return Ok(jump),
                }
            }
            (Some(_), None) if to < 0 => explain!(
                "cell_or_distance",
                "{to} on cell {from} could be a mistyped cell, or a distance; write the cell where each \
                 jump ends, or put the list under the key `offsets` if all are distances",
                text = to.to_string()
            ),
            (start, _) => {
                let cell = if start.is_none() { from } else { to };
                let range =
                    if cell < 1 { "cells count from 1".into() } else { format!("it has {last} cells") };
                explain!(
                    "off_board",
                    "cell {cell} of the {name} from {from} to {to} is off the board: {range}",
                    cell,
                    from,
                    to
                )
            }
        };
        Err(Remark::new(line, message).on([from, to].into_iter().filter_map(on_board)))
    }
}

/// A board in its standard form, not yet checked.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct UncheckedBoard {
    pub cells: Option<i32>,
    #[serde(default)]
    pub snakes: Vec<(i32, i32)>,
    #[serde(default)]
    pub ladders: Vec<(i32, i32)>,
}

impl UncheckedBoard {
    /// Checks it as it would be checked in a file.
    pub(crate) fn read(self) -> Reading {
        let mut draft = Draft::default();
        draft.mentions_board = true;
        draft.sizes.extend(self.cells.map(|cells| (SizeKind::Cells, cells.into(), None)));
        for (pairs, kind) in [(self.snakes, Some(JumpKind::Snake)), (self.ladders, Some(JumpKind::Ladder))] {
            let jump =
                |(from, to): (i32, i32)| RawJump { from: from.into(), to: to.into(), kind, line: None };
            draft.jumps.extend(pairs.into_iter().map(jump));
        }
        draft.finish()
    }
}
