//! Lines of bare numbers: pairs, a matrix, or the counted lists of programming exercises.

use super::draft::Draft;
use super::jumps::read_flat;
use super::matrix;
use super::number::Number;
use super::tokens::shows_pairs;
use super::words::{JumpKind, SizeKind};
use crate::explanation::explain;

#[derive(Debug)]
pub(super) struct NumberLine<'a> {
    pub line: u32,
    pub text: &'a str,
    pub values: Vec<Number<'a>>,
}

impl NumberLine<'_> {
    fn single(&self) -> Option<i64> {
        if let [only] = &self.values[..] { only.get() } else { None }
    }

    /// For a line of counts, once they have been checked.
    fn mark_used(&self, draft: &mut Draft) {
        self.values.iter().for_each(|count| _ = draft.number(self.line, count.clone()));
    }
}

/// Reads the lines under one heading, which names their `kind`.
pub(super) fn read(draft: &mut Draft, rows: &[NumberLine], kind: Option<JumpKind>) {
    let Some(first) = rows.first() else { return };
    if kind.is_some() {
        return read_lists(draft, rows, kind);
    }
    let body = if first.single().is_some() { &rows[1..] } else { rows };
    if is_matrix(body) {
        if first.single().is_some() {
            draft.add_size(SizeKind::Side, first.values.clone(), first.line);
        }
        return matrix::read(draft, body.iter().map(|row| (row.line, row.values.iter().cloned())));
    }
    let is_preamble =
        |&number: &i64| number as usize != pairs_in(until_next_count(body)) && !is_two_counts(rows);
    let rest = match first.single().filter(is_preamble) {
        Some(number) => read_preamble(draft, number, rows),
        None => rows,
    };
    if let Some((counts, lists)) = rest.split_first().filter(|_| is_two_counts(rest)) {
        let [first, second] = [0, 1].map(|index| counts.values[index].source);
        draft.note(
            counts.line,
            explain!(
                "taken_as_counts",
                "{first} and {second} are taken to count the two lists that follow",
                first,
                second
            ),
        );
        counts.mark_used(draft);
        return read_lists(draft, lists, None);
    }
    if let Some((first, second, pairs)) = two_numbers(rest)
        && (first + second).abs_diff(pairs.len() as i64) <= 1
    {
        let caveat = "if it counts the two lists, they do not match it";
        draft.warn(
            rest[0].line,
            explain!(
                "taken_as_jump",
                "`{first} {second}` is taken as a jump; {caveat}",
                from = first,
                to = second
            ),
        );
    }
    read_lists(draft, rest, None);
}

fn is_matrix(rows: &[NumberLine]) -> bool {
    let has = |plain| rows.iter().any(|row| row.values.iter().any(|number| number.is(plain)));
    let is_square = rows.iter().all(|row| row.values.len() == rows.len());
    (has(-1) && (is_square || rows.iter().all(|row| row.values.len() > 2)))
        || (has(0) && is_square && rows.len() > 2)
}

fn until_next_count<'a, 'b>(rows: &'a [NumberLine<'b>]) -> &'a [NumberLine<'b>] {
    &rows[..rows.iter().position(|row| row.single().is_some()).unwrap_or(rows.len())]
}

fn pairs_in(rows: &[NumberLine]) -> usize {
    rows.iter().map(|row| row.values.len() / 2).sum()
}

/// The two numbers of the first line, and whether each pair after it goes up.
fn two_numbers(rows: &[NumberLine]) -> Option<(i64, i64, Vec<bool>)> {
    let (row, rest) = rows.split_first()?;
    let [first, second] = &row.values[..] else { return None };
    let pairs = until_next_count(rest).iter().flat_map(|row| row.values.as_chunks().0);
    Some((first.get()?, second.get()?, pairs.map(|[from, to]| to.get() > from.get()).collect()))
}

/// Whether the first line is two numbers that count a list of one kind and then a list of the other.
fn is_two_counts(rows: &[NumberLine]) -> bool {
    let Some((first @ 0.., second @ 0.., rises)) = two_numbers(rows) else { return false };
    let turns = (1..rises.len()).filter(|&index| rises[index] != rises[index - 1]);
    let expected_turn = (first > 0 && second > 0).then_some(first as usize);
    !rises.is_empty() && rises.len() as i64 == first + second && turns.eq(expected_turn)
}

/// A first number that counts no jumps is the number of boards, or the size. Returns the rest.
fn read_preamble<'a, 'b>(draft: &mut Draft, number: i64, rows: &'a [NumberLine<'b>]) -> &'a [NumberLine<'b>] {
    let (line, body) = (rows[0].line, &rows[1..]);
    let cells = body
        .iter()
        .filter(|row| row.values.len() > 1)
        .flat_map(|row| row.values.iter().filter_map(Number::get));
    let highest = cells.max().unwrap_or(0);
    let is_counted = body.first().is_some_and(|row| row.single().is_some()) || is_two_counts(body);
    if number >= highest {
        draft.note(line, explain!("size_taken", "{number} is taken as the number of cells", cells = number));
        draft.add_size(SizeKind::Cells, rows[0].values.clone(), line);
    } else if is_counted && number > 1 && number * number < highest {
        draft
            .problem(line, explain!("many_boards", "this file holds {number} boards; keep one board a file"));
        return &[];
    } else if is_counted && number > 1 {
        draft.add_size(SizeKind::Size, rows[0].values.clone(), line);
    } else if !is_counted && body.iter().any(|row| row.single().is_some()) {
        // With another count further down, this is a count too, and a wrong one.
        return rows;
    } else if !is_counted {
        let pairs = pairs_in(until_next_count(body));
        let why = format!(
            "{number} could count the jumps, but {pairs} follow, or be the size, but a jump reaches {highest}"
        );
        draft.problem(
            line,
            explain!(
                "ambiguous",
                "{why}; complete it if it is a jump, correct the count, or write `cells: 100` or `side: 10`"
            ),
        );
    } else if number == 1 {
        rows[0].mark_used(draft);
    }
    body
}

/// Lists of pairs, each perhaps after its count.
fn read_lists(draft: &mut Draft, rows: &[NumberLine], kind: Option<JumpKind>) {
    let counts = rows.iter().filter(|row| row.single().is_some()).count();
    let is_counted = rows.first().is_some_and(|row| row.single().is_some());
    let (mut rest, mut last_kind) = (rows, None);
    while let Some(first) = rest.first() {
        let count = first.single();
        let list = until_next_count(&rest[count.is_some().into()..]);
        rest = &rest[list.len() + usize::from(count.is_some())..];
        match (count, pairs_in(list)) {
            (Some(cell), _) if !is_counted => {
                draft.problem(
                    first.line,
                    explain!("not_pairs", "a jump needs two cells, but this line has only {cell}"),
                );
            }
            (Some(count), 0) if rest.is_empty() && counts > 2 => {
                draft.warn(
                    first.line,
                    explain!("ignored", "the last number, {count}, is ignored", text = count.to_string()),
                );
            }
            (Some(count), pairs) if count != pairs as i64 => {
                draft.problem(first.line, explain!("miscounted", "this counts {count} jumps, but {pairs} follow; or else it is a jump that lacks a cell", stated = count, found = pairs));
            }
            (Some(_), _) => first.mark_used(draft),
            (None, _) => {}
        }
        // Of two counted lists, one is the snakes. A jump that goes the other way is a mistake.
        let usual = (kind.is_none() && is_counted && counts > 1).then(|| usual_kind(list)).flatten();
        if usual.is_some() && usual == std::mem::replace(&mut last_kind, usual) {
            draft.warn(
                first.line,
                explain!("reversed", "both lists go the same way, so the pairs of one seem to run backwards"),
            );
        }
        let kind = kind.or(usual);
        for row in list {
            let numbers = row.values.iter().map(|value| (value.clone(), row.line)).collect();
            read_flat(draft, numbers, kind, row.line, count.is_some() || shows_pairs(row.text, &row.values));
        }
    }
}

fn usual_kind(rows: &[NumberLine]) -> Option<JumpKind> {
    let pairs = rows.iter().flat_map(|row| row.values.as_chunks().0);
    match pairs.map(|[from, to]| to.get().cmp(&from.get()) as i64).sum() {
        ..0 => Some(JumpKind::Snake),
        0 => None,
        1.. => Some(JumpKind::Ladder),
    }
}
