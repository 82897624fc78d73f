//! A board as far as a file has described it, and the checks that make a reading of it.

use std::collections::HashSet;

use ladders_protocol::text::{MAX_TITLE, clean};
use ladders_protocol::{Board, BoardProblem, Cell, Jump};
use serde::Deserialize;

use super::reading::{Reading, Remark};
use super::words::{Kind, Measure};
use crate::analysis::Puzzle;

/// Of each sort. A file with more has one mistake many times.
const MAX_REMARKS: usize = 1_000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub from: i64,
    pub to: i64,
    /// What the file calls it.
    pub kind: Option<Kind>,
    pub line: Option<u32>,
}

/// Which puzzle's spelling a file uses. That decides what `n` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// `lad` and `sn`
    Square,
    /// `arr`
    Older,
}

#[derive(Debug, Default)]
pub(super) struct Draft {
    pub measures: Vec<(Measure, i64, Option<u32>)>,
    pub entries: Vec<Entry>,
    pub dialect: Option<Dialect>,
    /// The file names a part of a board, if only an empty or a faulty one.
    pub names_a_part: bool,
    warned: HashSet<String>,
    reading: Reading,
}

fn keep(remarks: &mut Vec<Remark>, remark: Remark) {
    match remarks.len() {
        ..MAX_REMARKS => remarks.push(remark),
        MAX_REMARKS => remarks.push(Remark::new(None, "and more, which are not listed")),
        _ => {}
    }
}

impl Draft {
    pub(super) fn unreadable(line: impl Into<Option<u32>>, why: impl AsRef<str>) -> Self {
        let mut draft = Self::default();
        draft.problem(line, why);
        draft
    }

    pub(super) fn problem(&mut self, line: impl Into<Option<u32>>, message: impl AsRef<str>) {
        keep(&mut self.reading.problems, Remark::new(line, message));
    }

    pub(super) fn warn(&mut self, line: impl Into<Option<u32>>, message: impl AsRef<str>) {
        keep(&mut self.reading.warnings, Remark::new(line, message));
    }

    /// For what every jump of a list may repeat.
    pub(super) fn warn_once(&mut self, line: u32, message: String) {
        if self.warned.insert(message.clone()) {
            self.warn(line, message);
        }
    }

    pub(super) fn note(&mut self, line: impl Into<Option<u32>>, message: impl AsRef<str>) {
        keep(&mut self.reading.notes, Remark::new(line, message));
    }

    /// The number, or `None` and a problem.
    #[inline]
    pub(super) fn number(&mut self, line: u32, read: Result<i64, String>) -> Option<i64> {
        read.map_err(|why| self.problem(line, why)).ok()
    }

    pub(super) fn add(&mut self, (from, to, kind): (i64, i64, Option<Kind>), line: u32) {
        self.entries.push(Entry { from, to, kind, line: Some(line) });
    }

    /// One number is a `measure`; two are the rows and the columns.
    pub(super) fn measure(&mut self, measure: Measure, numbers: Vec<Result<i64, String>>, line: u32) {
        let measures: &[Measure] = match numbers.len() {
            1 => &[measure],
            2 => &[Measure::Rows, Measure::Columns],
            _ => return self.problem(line, "expected a size such as `100` or `10 x 10`"),
        };
        self.names_a_part = true;
        for (&measure, number) in measures.iter().zip(numbers) {
            if let Some(value) = self.number(line, number) {
                self.measures.push((measure, value, Some(line)));
            }
        }
    }

    /// Whether `text` became the title: only the first that is offered does.
    pub(super) fn offer_title(&mut self, line: u32, text: &str) -> bool {
        if self.reading.title.is_some() {
            return false;
        }
        match clean(text, MAX_TITLE) {
            Ok(title) => self.reading.title = Some(title),
            Err(error) => self.warn(line, format!("the title is ignored: it {error}")),
        }
        true
    }

    pub(super) fn has_problems(&self) -> bool {
        !self.reading.problems.is_empty()
    }

    /// Whether anything in the file was about a board.
    pub(super) fn describes_a_board(&self) -> bool {
        self.names_a_part || !self.entries.is_empty()
    }

    pub(super) fn finish(mut self) -> Reading {
        if !self.describes_a_board() && !self.has_problems() {
            self.problem(
                None,
                "found no board here: expected a size, snakes or ladders, such as `cells: 100`",
            );
        }
        let size = self.describes_a_board().then(|| self.size()).flatten();
        let jumps = self.sound_jumps(size.map(|(cells, _)| cells));
        if let Some((cells, line)) = size {
            let is_solvable = !self.has_problems();
            self.check_for_play(cells, line, &jumps);
            let puzzle =
                is_solvable.then(|| Puzzle::new(cells, jumps.iter().map(|&(jump, _)| jump).collect()));
            if !self.has_problems() {
                self.reading.board = puzzle.as_ref().and_then(|puzzle| puzzle.to_board().ok());
            }
            self.reading.puzzle = puzzle;
        }
        self.reading.problems.sort_by_key(|problem| problem.line.unwrap_or(u32::MAX));
        self.reading
    }

    /// The jumps that even a puzzle can have, in order. The others get a problem each.
    fn sound_jumps(&mut self, cells: Option<Cell>) -> Vec<(Jump, Option<u32>)> {
        let mut jumps = Vec::with_capacity(self.entries.len());
        for entry in std::mem::take(&mut self.entries) {
            match entry.checked(cells) {
                Ok(jump) => jumps.push((jump, entry.line)),
                Err(problem) => keep(&mut self.reading.problems, problem),
            }
        }
        jumps.sort_by_key(|(jump, _)| jump.from);
        jumps.dedup_by(|&mut (jump, line), &mut (first, first_line)| {
            if jump == first {
                self.warn(line, format!("the jump from {} to {} is listed twice", jump.from, jump.to));
            } else if jump.from == first.from {
                let other = first_line.filter(|_| first_line != line).map(|line| format!(" (line {line})"));
                let message = format!(
                    "{}; keep one{}",
                    BoardProblem::SharedStart(first, jump),
                    other.unwrap_or_default()
                );
                keep(&mut self.reading.problems, Remark::new(line, message).on([jump.from]));
            }
            jump.from == first.from
        });
        jumps
    }

    fn check_for_play(&mut self, cells: Cell, line: Option<u32>, jumps: &[(Jump, Option<u32>)]) {
        if !(2..=Board::MAX_CELLS).contains(&cells) {
            self.problem(line, BoardProblem::Size(cells).to_string());
        }
        for &(jump, line) in jumps {
            let message = match jump.from {
                from if from == jump.to => format!("the jump on cell {from} leads to its own cell"),
                from if from == cells => BoardProblem::FromLastCell(jump).to_string(),
                _ => continue,
            };
            keep(&mut self.reading.problems, Remark::new(line, message).on([jump.from]));
        }
    }
}

impl Entry {
    fn checked(self, cells: Option<Cell>) -> Result<Jump, Remark> {
        let Self { from, to, kind, line } = self;
        let last = cells.unwrap_or(Puzzle::MAX_CELLS);
        let on_board = |end: i64| Cell::try_from(end).ok().filter(|cell| (1..=last).contains(cell));
        let name = kind.map_or("jump", Kind::name);
        let message = match (on_board(from), on_board(to)) {
            (Some(from), Some(to)) => {
                let (jump, turned) = (Jump { from, to }, format_args!("write it as {to} to {from}"));
                match kind {
                    Some(Kind::Snake) if to > from => {
                        format!("{}; {turned}, or list it as a ladder", BoardProblem::SnakeNotDown(jump))
                    }
                    Some(Kind::Ladder) if to < from => {
                        format!("{}; {turned}, or list it as a snake", BoardProblem::LadderNotUp(jump))
                    }
                    _ => return Ok(jump),
                }
            }
            (Some(_), None) if to < 0 => format!(
                "{to} on cell {from} could be a mistyped cell, or a distance; write the cell where each \
                 jump ends, or put the list under the key `offsets` if all are distances"
            ),
            (start, _) => {
                let cell = if start.is_none() { from } else { to };
                let range =
                    if cell < 1 { "cells count from 1".into() } else { format!("it has {last} cells") };
                format!("cell {cell} of the {name} from {from} to {to} is off the board: {range}")
            }
        };
        Err(Remark::new(line, message).on([from, to].into_iter().filter_map(on_board)))
    }
}

/// A board in its standard form, not yet checked.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Written {
    pub cells: Option<i32>,
    #[serde(default)]
    pub snakes: Vec<(i32, i32)>,
    #[serde(default)]
    pub ladders: Vec<(i32, i32)>,
}

impl Written {
    /// Checks it as it would be checked in a file.
    pub(crate) fn read(self) -> Reading {
        let entries = |pairs: Vec<(i32, i32)>, kind| {
            let entry =
                move |(from, to): (i32, i32)| Entry { from: from.into(), to: to.into(), kind, line: None };
            pairs.into_iter().map(entry)
        };
        Draft {
            measures: self.cells.map(|cells| (Measure::Cells, cells.into(), None)).into_iter().collect(),
            entries: entries(self.snakes, Some(Kind::Snake))
                .chain(entries(self.ladders, Some(Kind::Ladder)))
                .collect(),
            names_a_part: true,
            ..Draft::default()
        }
        .finish()
    }
}
