//! A board as far as a file has described it, with the remarks made so far.

use std::collections::HashSet;

use ladders_protocol::text::{MAX_TITLE, clean, printable};

use super::ambiguities::Ambiguities;
use super::marks::{Mark, Marks};
use super::number::Number;
use super::reading::{Reading, Remark, quoted};
use super::words::{self, JumpKind, SizeKind};
use crate::explanation::{Explanation, explain};

/// Of notes, of warnings and of problems. A file with more repeats one mistake.
const MAX_REMARKS: usize = 1_000;

pub(super) fn no_board() -> Explanation {
    explain!(
        "no_board",
        "found no board here: expected a size, or pairs of cells that are written out, such as `snakes: [[17, 4]]`"
    )
}

pub(super) fn cell_or_distance(source: &str) -> Explanation {
    explain!(
        "cell_or_distance",
        "{text} could be the cell where the jump ends, or a distance; write that cell alone, as in `4 to 14`",
        text = quoted(source)
    )
}

/// A jump as the file gives it, not yet checked.
#[derive(Clone, Copy, Debug)]
pub(super) struct RawJump {
    pub from: i64,
    pub to: i64,
    /// What the file calls it.
    pub kind: Option<JumpKind>,
    pub line: Option<u32>,
}

/// Which programming puzzle's variable names a file uses. That decides what `n` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PuzzleStyle {
    /// `lad` and `sn`
    LadSn,
    /// `arr`
    Arr,
    /// `moves[2] = 21`
    Indexed,
}

#[derive(Debug, Default)]
pub(super) struct Draft {
    pub sizes: Vec<(SizeKind, i64, Option<u32>)>,
    pub jumps: Vec<RawJump>,
    pub puzzle_style: Option<PuzzleStyle>,
    /// The file names a part of a board, if only an empty or a faulty one.
    pub mentions_board: bool,
    pub is_program: bool,
    pub is_matrix: bool,
    /// The list that is being read gives distances.
    pub is_in_offsets: bool,
    /// The line of a header that no jumps follow.
    pub empty_table: Option<u32>,
    pub marks: Marks,
    pub ambiguities: Ambiguities,
    /// If several files were joined: each one's name, and the number of lines before it.
    pub files: Vec<(String, u32)>,
    warned: HashSet<String>,
    pub reading: Reading,
}

pub(super) fn push_capped(remarks: &mut Vec<Remark>, remark: Remark) {
    match remarks.len() {
        ..MAX_REMARKS => remarks.push(remark),
        MAX_REMARKS => remarks.push(Remark::new(None, explain!("more", "and more, which are not listed"))),
        _ => {}
    }
}

impl Draft {
    pub(super) fn new(text: &str) -> Self {
        Self { marks: Marks::of(text), ..Self::default() }
    }

    pub(super) fn unreadable(line: impl Into<Option<u32>>, why: Explanation) -> Self {
        let mut draft = Self::default();
        draft.problem(line, why);
        draft
    }

    pub(super) fn problem(&mut self, line: impl Into<Option<u32>>, why: Explanation) {
        push_capped(&mut self.reading.problems, Remark::new(line, why));
    }

    pub(super) fn warn(&mut self, line: impl Into<Option<u32>>, why: Explanation) {
        push_capped(&mut self.reading.warnings, Remark::new(line, why));
    }

    /// For a warning that every jump of a list may cause again.
    pub(super) fn warn_once(&mut self, line: u32, why: Explanation) {
        if self.warned.insert(why.message.clone()) {
            self.warn(line, why);
        }
    }

    pub(super) fn note(&mut self, line: impl Into<Option<u32>>, why: Explanation) {
        push_capped(&mut self.reading.notes, Remark::new(line, why));
    }

    /// Uses the number, or gives `None` and a problem.
    #[inline]
    pub(super) fn number(&mut self, line: u32, number: Number) -> Option<i64> {
        self.marks.mark(number.source, Mark::Used);
        let explained = |why: String| match number.source.trim() {
            "" => explain!("number_missing", "{why}"),
            source => explain!("bad_number", "{why}", text = quoted(source)),
        };
        number.value.map_err(|why| self.problem(line, explained(why))).ok()
    }

    /// Says that this slice of the file holds no jumps. Its unused numbers are still named.
    pub(super) fn mark_ignored(&mut self, source: &str) {
        self.marks.mark(source, Mark::Ignored);
    }

    /// Uses the two ends of a jump, or gives `None` and a problem.
    pub(super) fn ends(&mut self, line: u32, ends: [Number; 2]) -> Option<[i64; 2]> {
        let signed = ends.each_ref().map(|end| Some(end.source).filter(|source| source.starts_with('+')));
        let [one, other] = ends.map(|end| self.number(line, end));
        if let Some(source) = signed[0].xor(signed[1]).filter(|_| !self.is_in_offsets) {
            self.problem(line, cell_or_distance(source));
            return None;
        }
        Some([one?, other?])
    }

    pub(super) fn add_pair(&mut self, ends: [Number; 2], kind: Option<JumpKind>, line: u32) {
        if let Some([from, to]) = self.ends(line, ends) {
            self.add((from, to, kind), line);
        }
    }

    pub(super) fn add(&mut self, (from, to, kind): (i64, i64, Option<JumpKind>), line: u32) {
        self.jumps.push(RawJump { from, to, kind, line: Some(line) });
    }

    /// One number is a `size_kind`; two are the rows and the columns.
    pub(super) fn add_size(&mut self, size_kind: SizeKind, numbers: Vec<Number>, line: u32) {
        let sizes: &[SizeKind] = match numbers.len() {
            1 => &[size_kind],
            2 => &[SizeKind::Rows, SizeKind::Columns],
            _ => {
                return self
                    .problem(line, explain!("bad_size", "expected a size such as `100` or `10 x 10`"));
            }
        };
        self.mentions_board = true;
        for (&size_kind, number) in sizes.iter().zip(numbers) {
            if let Some(value) = self.number(line, number) {
                self.sizes.push((size_kind, value, Some(line)));
            }
        }
    }

    /// Whether `text` became the title: only the first that is offered does. That uses `source`.
    pub(super) fn offer_title(&mut self, line: u32, text: &str, source: &str) -> bool {
        if self.reading.title.is_some() {
            return false;
        }
        match clean(text, MAX_TITLE) {
            Ok(title) => {
                self.reading.title = Some(title);
                self.marks.mark(source, Mark::Used);
            }
            Err(error) => {
                self.warn(line, explain!("title_ignored", "the title is ignored: it {error}"));
                self.mark_ignored(source);
            }
        }
        true
    }

    pub(super) fn has_problems(&self) -> bool {
        !self.reading.problems.is_empty()
    }

    /// Whether anything in the file was about a board.
    pub(super) fn describes_a_board(&self) -> bool {
        self.mentions_board || !self.jumps.is_empty()
    }

    /// Adds what the file `name` describes, counting its lines from `offset` on. A name such as `snakes.csv` says
    /// which kind its jumps are.
    pub(super) fn append(&mut self, name: &str, mut file: Self, offset: u32) {
        if !file.describes_a_board() && !file.has_problems() {
            file.problem(None, no_board());
        }
        let kind = words::kind_in(name.rsplit(['/', '\\']).next().unwrap_or(name));
        let shifted = |line: Option<u32>| line.map(|line| line + offset);
        let entries = file.jumps.into_iter();
        self.jumps.extend(entries.map(|entry| RawJump {
            kind: entry.kind.or(kind),
            line: shifted(entry.line),
            ..entry
        }));
        self.sizes
            .extend(file.sizes.into_iter().map(|(size_kind, value, line)| (size_kind, value, shifted(line))));
        self.ambiguities.append(file.ambiguities, offset);
        self.puzzle_style = self.puzzle_style.or(file.puzzle_style);
        self.empty_table = self.empty_table.or(shifted(file.empty_table));
        self.mentions_board |= file.mentions_board;
        self.is_program |= file.is_program;
        self.is_matrix |= file.is_matrix;
        self.reading.title = self.reading.title.take().or(file.reading.title.take());
        let name = printable(name);
        for (ours, theirs) in self.reading.remarks().into_iter().zip(file.reading.remarks()) {
            theirs
                .drain(..)
                .for_each(|remark| push_capped(ours, Remark { file: Some(name.clone()), ..remark }));
        }
        self.files.push((name, offset));
    }
}
