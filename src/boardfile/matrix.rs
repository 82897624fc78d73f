//! The n × n matrix: the board as it is seen, with each jump's end written on the cell it leaves.

use super::draft::Draft;
use super::number::Number;
use super::tree::Node;
use super::words::SizeKind;
use crate::explanation::explain;

/// Reads `rows` if they are a matrix and not a list of pairs, and says whether they were.
pub(super) fn read_tree(draft: &mut Draft, rows: &[Node], is_named: bool) -> bool {
    let Some(lists) =
        rows.iter().map(Node::list).collect::<Option<Vec<_>>>().filter(|lists| !lists.is_empty())
    else {
        return false;
    };
    let numbers = || lists.iter().flat_map(|row| row.iter().map(Node::number));
    let (side, line) = (lists.len(), rows[0].line);
    let is_square = lists.iter().all(|row| row.len() == side);
    let are_pairs = lists.iter().all(|row| row.len() == 2);
    let has_plain_cells = numbers().any(|number| number.is(-1));
    let is_matrix = match (is_square, are_pairs) {
        (true, true) if has_plain_cells => true,
        (true, true) if numbers().any(|number| !matches!(number.get(), Some(1..=4))) => false,
        (true, true) if !is_named => {
            let both = "this could be two jumps, or a 2 × 2 matrix";
            draft.mentions_board = true;
            draft.problem(line, explain!("ambiguous", "{both}; put it under the key `jumps` or `board`"));
            return true;
        }
        (true, _) => has_plain_cells || numbers().all(|number| number.get().is_some()),
        (false, _) => has_plain_cells && !are_pairs,
    };
    if is_matrix {
        let rows = rows.iter().zip(&lists);
        read(draft, rows.map(|(row, items)| (row.line, items.iter().map(Node::number))));
    }
    is_matrix
}

/// Rows come from the top, each with its line. Cell 1 is at the bottom left, and rows wind.
pub(super) fn read<'a, Row>(draft: &mut Draft, rows: impl ExactSizeIterator<Item = (u32, Row)>)
where
    Row: ExactSizeIterator<Item = Number<'a>>,
{
    let side = rows.len();
    let (mut first_zero, mut has_minus_ones) = (None, false);
    for (index, (line, row)) in rows.enumerate() {
        if index == 0 {
            draft.sizes.push((SizeKind::Cells, (side * side) as i64, Some(line)));
            (draft.mentions_board, draft.is_matrix) = (true, true);
        }
        if row.len() != side {
            let width = row.len();
            draft.problem(
                line,
                explain!(
                    "matrix_row",
                    "a matrix of {side} rows needs {side} numbers in each, but this has {width}",
                    side,
                    width
                ),
            );
            continue;
        }
        let from_bottom = side - 1 - index;
        for (column, number) in row.enumerate() {
            let along = if from_bottom.is_multiple_of(2) { column } else { side - 1 - column };
            let cell = (from_bottom * side + along + 1) as i64;
            match draft.number(line, number) {
                None => {}
                Some(-1) => has_minus_ones = true,
                Some(0) => first_zero = first_zero.or(Some(line)),
                Some(to) => draft.add((cell, to, None), line),
            }
        }
    }
    match first_zero {
        Some(line) if has_minus_ones => {
            draft.problem(
                line,
                explain!(
                    "ambiguous",
                    "0 could be a plain cell, or the first cell; write -1 or 1, as cells count from 1"
                ),
            );
        }
        Some(line) => draft.note(line, explain!("plain_zero", "0 is taken as a plain cell")),
        None => {}
    }
}
