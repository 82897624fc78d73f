//! Reads boards as people write them: JSON, YAML, TOML, CSV, plain text, puzzles and programs.
//!
//! The format is told from the content alone. Every number in a file is either used or named in a
//! remark. An assumption gets a note, something ignored gets a warning, and a file that could mean two
//! things gets a problem.
//!
//! ```
//! let reading = ladders::boardfile::read(b"Input: n = 3, lad[] = [2, 8], sn[] = [7, 3]");
//! assert_eq!(reading.board.map(|board| board.cells()), Some(9));
//!
//! let reading = ladders::boardfile::read(b"cells: 30\nsnakes:\n  4: 17\n");
//! assert_eq!(reading.problems[0].line, Some(3));
//! ```

mod ambiguities;
mod ambiguity_checks;
mod brackets;
mod check;
mod columns;
mod constructor;
mod draft;
mod fields;
mod format;
mod jumps;
mod line_kind;
mod marks;
mod matrix;
mod normalize;
mod number;
mod number_lines;
mod plain_text;
mod program;
mod reading;
mod sentence;
mod size;
mod solution;
mod tokens;
mod toml;
mod tree;
mod unused_numbers;
mod words;
mod yaml;

use crate::explanation::explain;
pub(crate) use check::UncheckedBoard;
use draft::Draft;
pub(crate) use normalize::normalize;
pub use reading::{Reading, Remark};
pub(crate) use reading::{dead_cells_remark, unplayable_remark};
pub(crate) use solution::Solution;

/// Reads a board from the bytes of a file.
pub fn read(bytes: &[u8]) -> Reading {
    draft_of(bytes).0.finish()
}

/// Reads one board from several files, each given by its name and its bytes.
///
/// A name such as `snakes.csv` says which way that file's jumps must go.
///
/// ```
/// let reading = ladders::boardfile::read_files(&[("snakes.csv", b"17,4"), ("ladders.csv", b"3,14")]);
/// assert_eq!(reading.board.map(|board| board.jumps().len()), Some(2));
/// ```
pub fn read_files(files: &[(&str, &[u8])]) -> Reading {
    if let [(_, only)] = files {
        return read(only);
    }
    let (mut all, mut offset) = (Draft::default(), 0);
    for (name, bytes) in files {
        let (draft, lines) = draft_of(bytes);
        all.append(name, draft, offset);
        offset += lines;
    }
    all.finish()
}

/// With the number of the file's lines.
fn draft_of(bytes: &[u8]) -> (Draft, u32) {
    let file = match normalize(bytes) {
        Ok(file) => file,
        Err(why) => return (Draft::unreadable(None, explain!("not_text", "{why}")), 0),
    };
    let mut draft = format::draft(&file.text);
    if let Some(line) = file.lossy_line {
        draft.warn(
            line,
            explain!("not_utf8", "characters that are not UTF-8 are read as spaces; save the file as UTF-8"),
        );
    }
    (draft, file.text.lines().count() as u32 + 1)
}
