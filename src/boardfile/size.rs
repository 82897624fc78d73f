//! The size of a board, from whatever the file says about it.

use ladders_protocol::Cell;

use super::draft::{Draft, PuzzleStyle};
use super::words::SizeKind;
use crate::analysis::Puzzle;
use crate::explanation::{Explanation, explain};

pub(super) const USUAL_CELLS: i64 = 100;
/// The puzzle that lists its jumps in `arr` gives no size, and means this one.
const ARR_PUZZLE_CELLS: i64 = 30;

impl Draft {
    /// The number of cells and the line that gives it, unless that is ambiguous.
    pub(super) fn size(&mut self) -> Option<(Cell, Option<u32>)> {
        let sizes = std::mem::take(&mut self.sizes);
        let highest = self.jumps.iter().map(|entry| entry.from.max(entry.to)).max().unwrap_or(0);
        let given =
            |wanted| sizes.iter().find(|(size_kind, ..)| *size_kind == wanted).map(|&(_, value, _)| value);
        let (rows, columns) = (given(SizeKind::Rows), given(SizeKind::Columns));
        let stated = given(SizeKind::Cells).or(rows.zip(columns).map(|(rows, columns)| rows * columns));
        let mut size: Option<(i64, Option<u32>)> = None;
        for &(size_kind, value, line) in &sizes {
            let square = value * value;
            let cells = match size_kind {
                SizeKind::N if self.puzzle_style == Some(PuzzleStyle::Arr) => {
                    self.arr_puzzle_cells(value, line, stated)?
                }
                _ if value < 1 => {
                    return self
                        .refuse(line, explain!("bad_size", "the size must be at least 1, not {value}"));
                }
                SizeKind::Cells => value,
                SizeKind::N if self.puzzle_style == Some(PuzzleStyle::Indexed) && highest <= value => value,
                SizeKind::Side => square,
                SizeKind::Rows | SizeKind::Columns => match (rows, columns, stated) {
                    (Some(rows), Some(columns), _) if value == rows || value == columns => rows * columns,
                    (Some(_), Some(_), _) => {
                        return self.refuse(line, explain!("bad_size", "the size is given twice; keep one"));
                    }
                    (.., Some(stated)) => {
                        self.note(
                            line,
                            explain!(
                                "unused",
                                "{value} is not used, since the number of cells is given",
                                numbers = value.to_string()
                            ),
                        );
                        stated
                    }
                    _ => self.as_square(value, line),
                },
                _ if stated == Some(value) || stated == Some(square) => stated?,
                SizeKind::Size if highest > value.max(square / 2) && highest <= square => {
                    self.as_square(value, line)
                }
                SizeKind::Size => value,
                SizeKind::N if self.puzzle_style.is_some() || highest == 0 => square,
                SizeKind::N if highest > value => self.as_square(value, line),
                SizeKind::N => {
                    let both = format!("`n` could mean {value} cells, or {value} × {value} cells");
                    return self
                        .refuse(line, explain!("bad_size", "{both}; write `cells` or `side` instead"));
                }
            };
            if let Some((first, _)) = size.filter(|&(first, _)| first != cells) {
                return self.refuse(
                    line,
                    explain!("bad_size", "the size is given as {first} cells and as {cells}; keep one"),
                );
            }
            size = size.or(Some((cells, line)));
        }
        // A program's `size` may well be that of its window.
        if let Some((cells, line)) = size
            && self.is_program
            && self.puzzle_style.is_none()
            && cells > USUAL_CELLS.max(4 * highest)
            && given(SizeKind::Cells).or(given(SizeKind::Side)).is_none()
        {
            let both = format!("this could mean {cells} cells, or pixels, as no jump goes above {highest}");
            return self.refuse(line, explain!("bad_size", "{both}; give the size as `cells`"));
        }
        let (cells, line) = size.unwrap_or_else(|| {
            self.note(
                None,
                explain!(
                    "size_assumed",
                    "no size is given, so the board has {USUAL_CELLS} cells",
                    cells = USUAL_CELLS
                ),
            );
            (USUAL_CELLS, None)
        });
        match Cell::try_from(cells) {
            Ok(cells @ ..=Puzzle::MAX_CELLS) => Some((cells, line)),
            _ => self.refuse(
                line,
                explain!(
                    "size_range",
                    "a board has at most {most} cells, not {cells}",
                    least = 1,
                    most = Puzzle::MAX_CELLS
                ),
            ),
        }
    }

    fn refuse<T>(&mut self, line: Option<u32>, why: Explanation) -> Option<T> {
        self.problem(line, why);
        None
    }

    fn as_square(&mut self, side: i64, line: Option<u32>) -> i64 {
        self.note(
            line,
            explain!(
                "size_taken",
                "{side} is taken as the side of the board, which has {cells} cells",
                cells = side * side
            ),
        );
        side * side
    }

    fn arr_puzzle_cells(&mut self, count: i64, line: Option<u32>, stated: Option<i64>) -> Option<i64> {
        let listed = self.jumps.len();
        if count != listed as i64 {
            let why = format!("`N` counts the jumps in `arr`, but it is {count} and `arr` has {listed}");
            return self.refuse(
                line,
                explain!("bad_size", "{why}; if it is the size, write `cells` or `side` instead"),
            );
        }
        stated.or_else(|| {
            self.note(
                line,
                explain!(
                    "size_assumed",
                    "`N` counts the jumps, so the board has {ARR_PUZZLE_CELLS} cells",
                    cells = ARR_PUZZLE_CELLS
                ),
            );
            Some(ARR_PUZZLE_CELLS)
        })
    }
}
