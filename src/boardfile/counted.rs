//! Lines of bare numbers: pairs, a matrix, or the counted lists of programming exercises.

use super::draft::Draft;
use super::jumps::read_flat;
use super::matrix;
use super::words::{Kind, Measure};

#[derive(Debug)]
pub(super) struct Numbers {
    pub line: u32,
    pub values: Vec<Result<i64, String>>,
}

impl Numbers {
    fn single(&self) -> Option<i64> {
        if let [Ok(value)] = self.values[..] { Some(value) } else { None }
    }
}

/// Reads the lines under one heading, which names their `kind`.
pub(super) fn read(draft: &mut Draft, rows: &[Numbers], kind: Option<Kind>) {
    let Some(first) = rows.first() else { return };
    if kind.is_some() {
        return read_lists(draft, rows, kind);
    }
    let body = if first.single().is_some() { &rows[1..] } else { rows };
    if is_matrix(body) {
        if let Some(side) = first.single() {
            draft.measure(Measure::Side, vec![Ok(side)], first.line);
        }
        return matrix::read(draft, body.iter().map(|row| (row.line, row.values.iter().cloned())));
    }
    let is_preamble =
        |&number: &i64| number as usize != pairs_in(until_next_count(body)) && !is_two_counts(rows);
    let rest = match first.single().filter(is_preamble) {
        Some(number) => read_preamble(draft, number, rows),
        None => rows,
    };
    if !is_two_counts(rest) {
        return read_lists(draft, rest, None);
    }
    // Two equal counts would be a jump to its own cell.
    let counts = &rest[0];
    if rest.len() == rows.len() && counts.values[0] != counts.values[1] {
        let both = "this line could count the two lists that follow, or be a jump";
        draft.problem(counts.line, format!("{both}; delete it, or put the line `from,to` above it"));
    }
    read_lists(draft, &rest[1..], None);
}

fn is_matrix(rows: &[Numbers]) -> bool {
    let has = |plain| rows.iter().any(|row| row.values.contains(&Ok(plain)));
    let is_square = rows.iter().all(|row| row.values.len() == rows.len());
    (has(-1) && (is_square || rows.iter().all(|row| row.values.len() > 2)))
        || (has(0) && is_square && rows.len() > 2)
}

fn until_next_count(rows: &[Numbers]) -> &[Numbers] {
    &rows[..rows.iter().position(|row| row.single().is_some()).unwrap_or(rows.len())]
}

fn pairs_in(rows: &[Numbers]) -> usize {
    rows.iter().map(|row| row.values.len() / 2).sum()
}

/// Whether the first line is two numbers that count a list of one kind and then a list of the other.
fn is_two_counts(rows: &[Numbers]) -> bool {
    let Some((&[Ok(first @ 1..), Ok(second @ 1..)], rest)) =
        rows.split_first().map(|(row, rest)| (&row.values[..], rest))
    else {
        return false;
    };
    let pairs = until_next_count(rest).iter().flat_map(|row| row.values.as_chunks().0);
    let rises: Vec<bool> = pairs.map(|[from, to]| to > from).collect();
    let turns = (1..rises.len()).filter(|&index| rises[index] != rises[index - 1]);
    rises.len() as i64 == first + second && turns.eq([first as usize])
}

/// A first number that counts no jumps is the number of boards, or the size. Returns the rest.
fn read_preamble<'a>(draft: &mut Draft, number: i64, rows: &'a [Numbers]) -> &'a [Numbers] {
    let (line, body) = (rows[0].line, &rows[1..]);
    let cells = body.iter().filter(|row| row.values.len() > 1).flat_map(|row| row.values.iter().flatten());
    let highest = cells.copied().max().unwrap_or(0);
    let is_counted = body.first().is_some_and(|row| row.single().is_some()) || is_two_counts(body);
    if number >= highest {
        draft.note(line, format!("{number} is taken as the number of cells"));
        draft.measure(Measure::Cells, vec![Ok(number)], line);
    } else if is_counted && number > 1 && number * number < highest {
        draft.problem(line, format!("this file holds {number} boards; keep one board a file"));
        return &[];
    } else if is_counted && number > 1 {
        draft.measure(Measure::Size, vec![Ok(number)], line);
    } else if !is_counted && body.iter().any(|row| row.single().is_some()) {
        // With another count further down, this is a count too, and a wrong one.
        return rows;
    } else if !is_counted {
        let pairs = pairs_in(until_next_count(body));
        let why = format!(
            "{number} could count the jumps, but {pairs} follow, or be the size, but a jump reaches {highest}"
        );
        draft.problem(line, format!("{why}; correct the count, or write `cells: 100` or `side: 10`"));
    }
    body
}

/// Lists of pairs, each perhaps after its count.
fn read_lists(draft: &mut Draft, rows: &[Numbers], kind: Option<Kind>) {
    let counts = rows.iter().filter(|row| row.single().is_some()).count();
    let is_counted = rows.first().is_some_and(|row| row.single().is_some());
    let mut rest = rows;
    while let Some(first) = rest.first() {
        let count = first.single();
        let list = until_next_count(&rest[count.is_some().into()..]);
        rest = &rest[list.len() + usize::from(count.is_some())..];
        match (count, pairs_in(list)) {
            (Some(cell), _) if !is_counted => {
                draft.problem(first.line, format!("a jump needs two cells, but this line has only {cell}"));
            }
            (Some(count), 0) if rest.is_empty() && counts > 2 => {
                draft.warn(first.line, format!("the last number, {count}, is ignored"));
            }
            (Some(count), pairs) if count != pairs as i64 => {
                draft.problem(first.line, format!("this counts {count} jumps, but {pairs} follow"));
            }
            _ => {}
        }
        // Of two counted lists, one is the snakes. A jump that goes the other way is a mistake.
        let kind = kind.or_else(|| (is_counted && counts > 1).then(|| usual_kind(list)).flatten());
        for row in list {
            read_flat(
                draft,
                row.values.iter().map(|value| (value.clone(), row.line)).collect(),
                kind,
                row.line,
            );
        }
    }
}

fn usual_kind(rows: &[Numbers]) -> Option<Kind> {
    let pairs = rows.iter().flat_map(|row| row.values.as_chunks().0);
    match pairs.map(|[from, to]| to.cmp(from) as i64).sum() {
        ..0 => Some(Kind::Snake),
        0 => None,
        1.. => Some(Kind::Ladder),
    }
}
