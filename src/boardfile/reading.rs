//! The result of reading a board file.

use ladders_protocol::text::printable;
use ladders_protocol::{Board, Cell, RulesError};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::analysis::Puzzle;
use crate::explanation::{Explanation, explain};
use crate::wording::cell_list;

/// A file as it was understood.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The board for play, unless there are `problems`.
    pub board: Option<Board>,
    /// The board whenever it can be solved, even if it cannot be played.
    pub puzzle: Option<Puzzle>,
    /// If there are `problems`: the board without the jumps that they name, for an editor to go on with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partial: Option<Board>,
    /// The file's title.
    pub title: Option<String>,
    /// What was assumed.
    pub notes: Vec<Remark>,
    /// What was ignored.
    pub warnings: Vec<Remark>,
    /// Everything that keeps it from being played.
    pub problems: Vec<Remark>,
}

impl Reading {
    /// For a board that did not come from a file.
    pub(crate) fn of(board: Board) -> Self {
        Self { puzzle: Some(Puzzle::from(&board)), board: Some(board), ..Self::default() }
    }

    pub(super) fn remarks(&mut self) -> [&mut Vec<Remark>; 3] {
        [&mut self.notes, &mut self.warnings, &mut self.problems]
    }
}

/// Something to tell the author of a board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// Safe to print: it holds no control characters.
    pub message: String,
    /// With `values`, for the page to say it in another language.
    pub(crate) reason: &'static str,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(crate) values: Map<String, Value>,
    /// The file that it is about, if several were read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line that it is about, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The cells that it is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Cell>,
}

impl Remark {
    pub(crate) fn new(line: impl Into<Option<u32>>, why: Explanation) -> Self {
        let Explanation { message, reason, values } = why;
        Self {
            message: printable(&message),
            reason,
            values,
            file: None,
            line: line.into(),
            cells: Vec::new(),
        }
    }

    pub(super) fn on(self, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { cells: cells.into_iter().collect(), ..self }
    }
}

impl std::fmt::Display for Remark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// Says why a well-formed board and its rules make no game.
pub(crate) fn unplayable_remark(error: &RulesError) -> Remark {
    let cell = match *error {
        RulesError::MissAndAgain(cell) | RulesError::JumpCycle(cell) | RulesError::StartOnJump(cell) => {
            Some(cell)
        }
        RulesError::Unfinishable { furthest, .. } => Some(furthest),
        _ => None,
    };
    Remark::new(None, Explanation::of_rules(error)).on(cell.filter(|&cell| cell > 0))
}

/// Warns of the cells where a token is trapped, if there are any.
pub(crate) fn dead_cells_remark(cells: &[Cell]) -> Option<Remark> {
    let list = cell_list(cells)?;
    let why =
        explain!("dead_cells", "a token on {list} can never finish", cells = &cells[..cells.len().min(6)]);
    Some(Remark::new(None, why).on(cells.iter().copied()))
}

/// Some of a file's own text, short enough to quote.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let text = text.trim();
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
