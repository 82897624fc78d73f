//! The shapes that a list of jumps takes in a tree: pairs, objects, a map, or one flat list.

use super::draft::Draft;
use super::number::Number;
use super::reading::quoted;
use super::sentence::Sentence;
use super::tokens::{misleading_gap, numbers_in, pair_up, shows_pairs, tokens};
use super::tree::{Node, Value};
use super::words::{self, JumpEnd, JumpKind};
use crate::explanation::explain;
use crate::wording::counted;

pub(super) fn read(draft: &mut Draft, node: &Node, kind: Option<JumpKind>) {
    draft.mentions_board = true;
    match &node.value {
        Value::Null => {}
        Value::Integer(..) | Value::Text(_) | Value::Escaped(_) => read_text(draft, node, kind),
        Value::List(items) if is_flat(items) => {
            let numbers = items.iter().map(|item| (item.number(), item.line)).collect();
            let are_pairs = draft.puzzle_style.is_some() || is_spaced_in_pairs(items);
            read_flat(draft, numbers, kind, node.line, are_pairs);
        }
        Value::List(items) => items.iter().for_each(|item| read_one(draft, item, kind)),
        Value::Map(entries) if entries.iter().any(|(key, _)| words::end_in(&key.text()).is_some()) => {
            read_object(draft, entries, None, kind, node.line);
        }
        Value::Map(entries) => entries.iter().for_each(|(key, value)| read_entry(draft, key, value, kind)),
    }
}

/// `[17, 4]` and `["17", "4"]` are, and `["17,400", "19 7"]` is not.
fn is_flat(items: &[Node]) -> bool {
    let is_one_number =
        |item: &Node| item.number().get().is_some() && !item.text().trim().contains([',', ' ']);
    items.iter().any(|item| matches!(item.value, Value::Integer(..))) || items.iter().all(is_one_number)
}

/// `[3,14, 17,20]`, or a pair on each line.
fn is_spaced_in_pairs(items: &[Node]) -> bool {
    let gap = |a: &Node, b: &Node| {
        b.source().as_ptr().addr().saturating_sub(a.source().as_ptr().addr() + a.source().len())
    };
    matches!(items, [a, b, c, ..] if gap(a, b) < gap(b, c) || (a.line == b.line && b.line < c.line))
}

/// `17: 4`, or a jump with a name: `python: [17, 4]`.
pub(super) fn read_entry(draft: &mut Draft, key: &Node, value: &Node, kind: Option<JumpKind>) {
    match &value.value {
        Value::Map(_) | Value::List(_) if words::is_attribute(&key.text()) => ignore_entry(draft, key, value),
        Value::Map(_) | Value::List(_) if key.number().get().is_none() => {
            read(draft, value, kind.or_else(|| words::kind_in(&key.text())));
        }
        Value::Map(entries) => read_object(draft, entries, Some(key), kind, key.line),
        _ => draft.add_pair([key.number(), value.number()], kind, key.line),
    }
}

fn ignore_entry(draft: &mut Draft, key: &Node, value: &Node) {
    draft.warn_once(key.line, explain!("ignored", "the key {text} is ignored", text = quoted(&key.text())));
    if key.number().get().is_none() {
        value.each_scalar(&mut |source| draft.mark_ignored(source));
    }
}

fn read_one(draft: &mut Draft, node: &Node, kind: Option<JumpKind>) {
    let Some(items) = node.list() else { return read(draft, node, kind) };
    let named_kind = |item: &Node| words::kind_in(&item.text());
    match items {
        [from, to] if !from.is_container() => draft.add_pair([from.number(), to.number()], kind, node.line),
        [name, from, to] | [from, to, name] if named_kind(name).is_some() => {
            draft.add_pair([from.number(), to.number()], named_kind(name), node.line);
        }
        [first, ..] if first.is_container() => {
            let why = explain!(
                "not_pairs",
                "expected a pair of cells, but found a list of lists; a cell is one number, not a row and a column"
            );
            draft.problem(node.line, why);
        }
        _ => {
            let count = items.len();
            draft
                .problem(node.line, explain!("not_pairs", "a jump is a pair of cells, but this has {count}"));
        }
    }
}

fn read_text(draft: &mut Draft, node: &Node, kind: Option<JumpKind>) {
    let (text, line) = (node.source(), node.line);
    let tokens = tokens(text);
    let numbers = numbers_in(&tokens);
    if matches!(&*text.trim().to_lowercase(), "" | "none" | "0") {
        numbers.into_iter().for_each(|none| _ = draft.number(line, none));
    } else if numbers.len() >= 2 && pair_up(text, &numbers) {
        read_written(draft, text, numbers, kind.or_else(|| words::kind_in(text)), line);
    } else if let Some(sentence) = Sentence::of(text, &tokens).filter(Sentence::has_jumps) {
        sentence.read(draft, line);
    } else {
        draft.problem(
            line,
            explain!("not_a_jump", "expected pairs of cells, but found {text}", text = quoted(text)),
        );
    }
}

/// The `numbers` of `text`, two at a time.
pub(super) fn read_written(
    draft: &mut Draft,
    text: &str,
    numbers: Vec<Number>,
    kind: Option<JumpKind>,
    line: u32,
) {
    if let Some(why) = misleading_gap(text, &numbers) {
        draft.mentions_board = true;
        return draft.problem(line, why);
    }
    let are_pairs = shows_pairs(text, &numbers);
    read_flat(draft, numbers.into_iter().map(|number| (number, line)).collect(), kind, line, are_pairs);
}

/// Whether the list has an item for each cell, with -1 or the cell's own number where nothing happens.
fn lists_every_cell(numbers: &[(Number, u32)]) -> bool {
    let cells = || numbers.iter().map(|(number, _)| number).zip(0..);
    let own = |first: i64| cells().filter(|(number, index)| number.is(index + first)).count();
    cells().filter(|(number, _)| number.is(-1)).count() > 1
        || (numbers.len() > 8 && own(0).max(own(1)) > numbers.len() / 2)
}

/// `are_pairs` says that something shows them to be: their spacing, a count, or a puzzle's name for them.
pub(super) fn read_flat(
    draft: &mut Draft,
    numbers: Vec<(Number, u32)>,
    kind: Option<JumpKind>,
    line: u32,
    are_pairs: bool,
) {
    if lists_every_cell(&numbers) {
        numbers.iter().for_each(|(number, _)| draft.mark_ignored(number.source));
        let both = "a flat list with an item for each cell could count its cells from 0 or from 1";
        return draft
            .problem(line, explain!("ambiguous", "{both}; write pairs of cells, or the n × n matrix"));
    }
    if !numbers.len().is_multiple_of(2) {
        let count = counted(numbers.len(), "number");
        return draft.problem(line, explain!("not_pairs", "jumps are pairs of cells, but this has {count}"));
    }
    let is_ordered = |rises| numbers.windows(2).all(|two| (two[1].0.get() > two[0].0.get()) == rises);
    if numbers.len() > 2 && !are_pairs {
        if is_ordered(true) || is_ordered(false) {
            // Not a refusal: a flat list of pairs is a documented form, and can be in order by chance.
            let doubt = "but they are in order, and may be only the cells where jumps start";
            draft.warn(line, explain!("taken_in_pairs", "these numbers are taken in pairs, {doubt}"));
        } else {
            draft.note(line, explain!("taken_in_pairs", "these numbers are taken in pairs"));
        }
    }
    let mut numbers = numbers.into_iter();
    while let Some(((from, line), (to, _))) = numbers.next().zip(numbers.next()) {
        draft.add_pair([from, to], kind, line);
    }
}

/// `{from: 17, to: 4}`, two lists side by side, `{from: [17, 19], to: [4, 7]}`, or `{to: 4}` under
/// the `key` 17.
pub(super) fn read_object<'a, 'b: 'a>(
    draft: &mut Draft,
    entries: impl IntoIterator<Item = &'a (Node<'b>, Node<'b>)>,
    key: Option<&'a Node<'b>>,
    listed_as: Option<JumpKind>,
    line: u32,
) {
    let (mut ends, mut kind) = (Vec::new(), listed_as);
    for (key, value) in entries {
        let name = key.text();
        if let Some(end) = words::end_in(&name) {
            kind = kind.or_else(|| words::kind_in(&name));
            ends.push((end, value.list().unwrap_or(std::slice::from_ref(value))));
        } else if let Some(stated) = words::kind_in(&value.text()).filter(|_| words::is_kind_label(&name)) {
            if let Some(listed) = listed_as.filter(|&listed| listed != stated) {
                let (one, others) = (stated.name(), listed.name());
                draft.problem(line, explain!("wrong_list", "this {one} is in the list of {others}s"));
            }
            kind = Some(stated);
        } else {
            ignore_entry(draft, key, value);
        }
    }
    match (key, &ends[..]) {
        (Some(key), [(JumpEnd::To, _)]) => ends.push((JumpEnd::From, std::slice::from_ref(key))),
        (Some(key), _) => draft.mark_ignored(key.source()),
        _ => {}
    }
    match ends[..] {
        [(one, ones), (other, others)] if ones.len() == others.len() => {
            for (a, b) in ones.iter().zip(others) {
                add_ends(draft, [(one, a.number()), (other, b.number())], kind, a.line);
            }
        }
        [_, _] => draft.problem(line, explain!("not_pairs", "the lists of the two ends differ in length")),
        _ => draft.problem(line, explain!("not_pairs", "{NEEDS_TWO_ENDS}")),
    }
}

const NEEDS_TWO_ENDS: &str =
    "a jump needs its two ends: `from` and `to`, `start` and `end`, `head` and `tail`, or `bottom` and `top`";

pub(super) fn add_ends(draft: &mut Draft, ends: [(JumpEnd, Number); 2], kind: Option<JumpKind>, line: u32) {
    let [(one, a), (other, b)] = ends;
    if let Some([a, b]) = draft.ends(line, [a, b]) {
        match words::orient([(one, a), (other, b)], kind) {
            Some(jump) => draft.add(jump, line),
            None => draft.problem(line, explain!("not_pairs", "{NEEDS_TWO_ENDS}")),
        }
    }
}
