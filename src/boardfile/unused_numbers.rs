//! Reports every number of a file that was not used, so that none is dropped in silence.
//!
//! A number counts as used only once it has passed through [`Draft::number`]. [`report_unused_numbers`] then goes over
//! the text itself, whatever its format, and names every other number in a remark. So a shape that no
//! parser knows cannot lose a jump or a size unnoticed.

use std::collections::{HashMap, HashSet};

use super::draft::Draft;
use super::marks::Mark;
use super::tokens::{begins_comment, between};
use super::words::{self, Key, SizeKind};
use crate::explanation::explain;

/// In one remark.
const MAX_NAMED: usize = 30;
/// Numbers this many lines apart still belong together.
const NEARBY_LINES: u32 = 2;
/// How far the words around a number are looked at, in bytes.
const CONTEXT: usize = 80;
/// Two numbers above this are the sides of a picture, and not of a board.
const LONGEST_SIDE: i64 = 20;

#[derive(Clone, Copy)]
struct UnusedNumber<'a> {
    digits: &'a str,
    line: u32,
    /// Nothing is known about it: it is in no comment, and no parser has marked it as ignored.
    is_unread: bool,
    is_in_comment: bool,
    /// The text before it on its line, back to the last used number.
    before: &'a str,
    after: &'a str,
    /// No word stands between the last used number and this one.
    continues_a_list: bool,
    /// No unused number stands between them.
    is_first: bool,
}

/// Names the unused numbers of `text` in remarks, and keeps those that could be a jump or the size.
pub(super) fn report_unused_numbers(draft: &mut Draft, text: &str) {
    let marks = std::mem::take(&mut draft.marks).bytes;
    if !draft.describes_a_board() {
        return;
    }
    let mut remarks = UnusedRemarks::new(draft);
    let mut previous = None;
    each_unused(text, &marks, |number| {
        if !remarks.faulty_lines.contains(&number.line) {
            let neighbour = previous.replace(number).filter(|_| !number.is_first);
            collect_ambiguities(draft, text, neighbour, number);
            remarks.name(draft, number);
        }
    });
    remarks.flush(draft);
}

fn each_unused<'a>(text: &'a str, marks: &[Mark], mut found: impl FnMut(UnusedNumber<'a>)) {
    let bytes = text.as_bytes();
    let (mut line, mut context_start, mut at) = (1, 0, 0);
    let (mut in_line_comment, mut in_block_comment) = (false, false);
    let (mut continues_a_list, mut is_first) = (false, true);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'0'..=b'9' if marks[start] == Mark::Used => {
                (context_start, continues_a_list, is_first) = (at, true, true);
            }
            b'0'..=b'9' => {
                let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
                while is_digit(at) || (bytes.get(at) == Some(&b'.') && is_digit(at + 1)) {
                    at += 1;
                }
                let start = match bytes[..start] {
                    [.., b'0'..=b'9', b'x' | b'X'] => start,
                    // The end of a name, such as `u32` or `player1`.
                    [.., b'a'..=b'z' | b'A'..=b'Z'] => continue,
                    [.., b' ' | b'[' | b'(' | b',' | b'=', b'-'] => start - 1,
                    _ => start,
                };
                let from = text.ceil_char_boundary(context_start.max(start.saturating_sub(CONTEXT)));
                let is_in_comment = in_line_comment || in_block_comment;
                found(UnusedNumber {
                    digits: &text[start..at],
                    line,
                    is_unread: marks[start] == Mark::Unread && !is_in_comment,
                    is_in_comment,
                    before: &text[from.min(start)..start],
                    after: &text[at..text.floor_char_boundary(at + CONTEXT)],
                    continues_a_list,
                    is_first: std::mem::take(&mut is_first),
                });
            }
            b'\n' => (line, context_start, in_line_comment) = (line + 1, at, false),
            b'/' if in_block_comment => in_block_comment = bytes[start - 1] != b'*',
            b'/' if bytes.get(at) == Some(&b'*') && !in_line_comment => in_block_comment = true,
            b'/' | b'#' => in_line_comment |= begins_comment(bytes, start),
            _ => continues_a_list &= !byte.is_ascii_alphabetic(),
        }
    }
}

fn collect_ambiguities(draft: &mut Draft, text: &str, neighbour: Option<UnusedNumber>, number: UnusedNumber) {
    let Ok(value) = number.digits.parse::<i32>().map(i64::from) else { return };
    let may_be_a_cell = |number: UnusedNumber| {
        let is_array_length = number.before.ends_with('[') && number.after.starts_with(']');
        let next_word =
            number.after.strip_prefix(' ').and_then(|rest| rest.split(|c: char| !c.is_alphabetic()).next());
        let is_count = next_word
            .is_some_and(|word| word.ends_with('s') && word.len() > 1 && words::kind_in(word).is_some());
        !number.is_in_comment
            && !is_array_length
            && !is_count
            && !words::is_about_dice_or_appearance(number.before)
    };
    let unit = number.after.trim_start_matches([' ', '-']).split(|c: char| !c.is_alphabetic()).next();
    if unit.and_then(words::key) == Some(Key::Size(SizeKind::Cells)) {
        draft.ambiguities.add_size(value, number.line);
    } else if let Some(cells) = board_of_two_sides(number) {
        draft.ambiguities.add_size(cells, number.line);
    } else if number.is_unread && may_be_a_cell(number) {
        draft.add_possible_size(number.before, value, number.line);
    }
    let Some(neighbour) = neighbour.filter(|neighbour| number.line - neighbour.line <= NEARBY_LINES) else {
        return;
    };
    let Ok(first) = neighbour.digits.parse::<i32>().map(i64::from) else { return };
    if matches!(between(text, neighbour.digits, number.digits).trim(), "x" | "X" | "×" | "by") {
        if first.min(value) <= LONGEST_SIDE {
            draft.ambiguities.add_size(first * value, number.line);
        }
    } else if (neighbour.is_unread || number.is_unread) && may_be_a_cell(neighbour) && may_be_a_cell(number) {
        let is_named = words::kind_in(neighbour.before).is_some() && !words::is_attribute(neighbour.before);
        let is_among_jumps = number.continues_a_list || is_named;
        draft.ambiguities.add_jump(first, value, is_among_jumps, neighbour.line);
    }
}

/// The cells of `Board(10, 12)` or `grid: [10, 12]`, for either of its numbers.
fn board_of_two_sides(number: UnusedNumber) -> Option<i64> {
    let (name, first) = number.before.rsplit_once(['(', '['])?;
    let (second, _) = number.after.split_once([')', ']'])?;
    let arguments = [first, number.digits, second].concat();
    let (rows, columns) = arguments.split_once(',')?;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let cells = side(rows)? * side(columns)?;
    let name = words::simplified(name);
    ["board", "grid"].iter().any(|noun| name.trim_end_matches("new").ends_with(noun)).then_some(cells)
}

/// Gathers the unused numbers of nearby lines into one remark.
struct UnusedRemarks<'a> {
    /// A line with a problem needs no further remark.
    faulty_lines: HashSet<u32>,
    /// The numbers that a remark on their line quotes already.
    quoted: HashSet<(u32, String)>,
    /// The one warning that says what on a line is ignored. Its numbers are added to that.
    ignoring: HashMap<u32, usize>,
    pending: Vec<UnusedNumber<'a>>,
}

impl<'a> UnusedRemarks<'a> {
    fn new(draft: &Draft) -> Self {
        let reading = &draft.reading;
        let quoted = reading.warnings.iter().chain(&reading.notes).flat_map(|remark| {
            let numbers = remark.message.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
            numbers.filter_map(|digits| Some((remark.line?, digits.to_owned())))
        });
        let mut by_line: HashMap<u32, Option<usize>> = HashMap::new();
        for (index, warning) in reading.warnings.iter().enumerate() {
            let ignores = warning.message.ends_with("is ignored").then_some(index);
            by_line.entry(warning.line.unwrap_or(0)).and_modify(|only| *only = None).or_insert(ignores);
        }
        Self {
            faulty_lines: reading.problems.iter().filter_map(|problem| problem.line).collect(),
            quoted: quoted.collect(),
            ignoring: by_line.into_iter().filter_map(|(line, index)| Some((line, index?))).collect(),
            pending: Vec::new(),
        }
    }

    fn name(&mut self, draft: &mut Draft, number: UnusedNumber<'a>) {
        if self.quoted.contains(&(number.line, number.digits.to_owned())) {
            return;
        }
        let joins = self.pending.last().is_some_and(|last| {
            let has_own_warning = |line| self.ignoring.contains_key(&line);
            last.line == number.line
                || (number.line - last.line <= NEARBY_LINES
                    && last.is_unread == number.is_unread
                    && !has_own_warning(last.line)
                    && !has_own_warning(number.line))
        });
        if !joins || self.pending.len() == MAX_NAMED {
            self.flush(draft);
        }
        if !self.pending.iter().any(|named| named.digits == number.digits) {
            self.pending.push(number);
        }
    }

    fn flush(&mut self, draft: &mut Draft) {
        let numbers = std::mem::take(&mut self.pending);
        let (Some(first), Some(last)) = (numbers.first(), numbers.last()) else { return };
        let short = |number: &UnusedNumber| match number.digits.get(..20) {
            Some(start) => format!("{start}…"),
            None => number.digits.into(),
        };
        let list = numbers.iter().map(short).collect::<Vec<_>>().join(", ");
        let (noun, verb) = if numbers.len() == 1 { ("number", "is") } else { ("numbers", "are") };
        if let Some(index) = self.ignoring.remove(&first.line) {
            return draft.reading.warnings[index].message += &format!(", with the {noun} {list}");
        }
        let reach =
            if last.line == first.line { "".into() } else { format!(" (down to line {})", last.line) };
        let message = explain!("unused", "the {noun} {numbers}{reach} {verb} not used", numbers = list);
        if numbers.iter().any(|number| number.is_unread) {
            draft.warn(first.line, message);
        } else {
            draft.note(first.line, message);
        }
    }
}
