//! The shapes that a list of jumps takes in a tree: pairs, objects, a map, or one flat list.

use super::draft::Draft;
use super::reading::quoted;
use super::tokens::{numbers_in, tokens};
use super::tree::{Node, Value};
use super::words::{self, End, Kind};

pub(super) fn read(draft: &mut Draft, node: &Node, kind: Option<Kind>) {
    draft.names_a_part = true;
    match &node.value {
        Value::Null => {}
        Value::Integer(_) | Value::Text(_) => read_text(draft, node, kind),
        Value::List(items) if is_flat(items) => {
            read_flat(draft, items.iter().map(|item| (item.number(), item.line)).collect(), kind, node.line);
        }
        Value::List(items) => items.iter().for_each(|item| read_one(draft, item, kind)),
        Value::Map(entries) if entries.iter().any(|(key, _)| words::end_in(&key.text()).is_some()) => {
            read_object(draft, entries, kind, node.line);
        }
        Value::Map(entries) => entries.iter().for_each(|(key, value)| read_entry(draft, key, value, kind)),
    }
}

/// `[17, 4]` and `["17", "4"]` are, and `["17,400", "19 7"]` is not.
fn is_flat(items: &[Node]) -> bool {
    let is_one_number = |item: &Node| item.number().is_ok() && !item.text().trim().contains([',', ' ']);
    items.iter().any(|item| matches!(item.value, Value::Integer(_))) || items.iter().all(is_one_number)
}

/// `17: 4`, or a jump with a name: `python: [17, 4]`.
pub(super) fn read_entry(draft: &mut Draft, key: &Node, value: &Node, kind: Option<Kind>) {
    match &value.value {
        Value::Map(entries)
            if let Ok(from) = key.number()
                && let [(end, to)] = &**entries
                && words::end_in(&end.text()) == Some(End::To) =>
        {
            add_pair(draft, [Ok(from), to.number()], kind, key.line);
        }
        Value::Map(_) | Value::List(_) if key.number().is_err() => {
            read(draft, value, kind.or_else(|| words::kind_in(&key.text())));
        }
        Value::Map(entries) => read_object(draft, entries, kind, key.line),
        _ => add_pair(draft, [key.number(), value.number()], kind, key.line),
    }
}

fn read_one(draft: &mut Draft, node: &Node, kind: Option<Kind>) {
    let Some(items) = node.list() else { return read(draft, node, kind) };
    let named_kind = |item: &Node| words::kind_in(&item.text());
    match items {
        [from, to] if !from.is_container() => add_pair(draft, [from.number(), to.number()], kind, node.line),
        [name, from, to] | [from, to, name] if named_kind(name).is_some() => {
            add_pair(draft, [from.number(), to.number()], named_kind(name), node.line);
        }
        [first, ..] if first.is_container() => {
            let why = "expected a pair of cells, but found a list of lists; a cell is one number, not a row and a column";
            draft.problem(node.line, why);
        }
        _ => draft.problem(node.line, format!("a jump is a pair of cells, but this has {}", items.len())),
    }
}

fn read_text(draft: &mut Draft, node: &Node, kind: Option<Kind>) {
    let text = node.text();
    let numbers = numbers_in(&tokens(&text));
    if numbers.len() < 2 && !matches!(&*text.trim().to_lowercase(), "" | "none" | "0") {
        return draft.problem(node.line, format!("expected pairs of cells, but found {}", quoted(&text)));
    }
    if numbers.len() >= 2 {
        let kind = kind.or_else(|| words::kind_in(&text));
        read_flat(draft, numbers.into_iter().map(|number| (number, node.line)).collect(), kind, node.line);
    }
}

pub(super) fn read_flat(
    draft: &mut Draft,
    numbers: Vec<(Result<i64, String>, u32)>,
    kind: Option<Kind>,
    line: u32,
) {
    if numbers.iter().filter(|(number, _)| *number == Ok(-1)).count() > 1 {
        let both = "a flat list with -1 for plain cells could count its cells from 0 or from 1";
        return draft.problem(line, format!("{both}; write pairs of cells, or the n × n matrix"));
    }
    if !numbers.len().is_multiple_of(2) {
        let (count, plural) = (numbers.len(), if numbers.len() == 1 { "" } else { "s" });
        return draft.problem(line, format!("jumps are pairs of cells, but this has {count} number{plural}"));
    }
    let mut numbers = numbers.into_iter();
    while let Some(((from, line), (to, _))) = numbers.next().zip(numbers.next()) {
        add_pair(draft, [from, to], kind, line);
    }
}

fn add_pair(draft: &mut Draft, ends: [Result<i64, String>; 2], kind: Option<Kind>, line: u32) {
    if let [Some(from), Some(to)] = ends.map(|end| draft.number(line, end)) {
        draft.add((from, to, kind), line);
    }
}

/// `{from: 17, to: 4}`, or two lists side by side: `{from: [17, 19], to: [4, 7]}`.
fn read_object(draft: &mut Draft, entries: &[(Node, Node)], listed_as: Option<Kind>, line: u32) {
    let (mut ends, mut kind) = (Vec::new(), listed_as);
    for (key, value) in entries {
        let name = key.text();
        if let Some(end) = words::end_in(&name) {
            kind = kind.or_else(|| words::kind_in(&name));
            ends.push((end, value.list().unwrap_or(std::slice::from_ref(value))));
        } else if let Some(stated) = words::kind_in(&value.text()).filter(|_| words::is_kind_label(&name)) {
            if let Some(listed) = listed_as.filter(|&listed| listed != stated) {
                draft.problem(line, format!("this {} is in the list of {}s", stated.name(), listed.name()));
            }
            kind = Some(stated);
        } else {
            draft.warn_once(key.line, format!("the key {} is ignored", quoted(&name)));
        }
    }
    match ends[..] {
        [(one, ones), (other, others)] if ones.len() == others.len() => {
            for (a, b) in ones.iter().zip(others) {
                add_ends(draft, [(one, a.number()), (other, b.number())], kind, a.line);
            }
        }
        [_, _] => draft.problem(line, "the lists of the two ends differ in length"),
        _ => draft.problem(line, NEEDS_TWO_ENDS),
    }
}

const NEEDS_TWO_ENDS: &str =
    "a jump needs its two ends: `from` and `to`, `start` and `end`, `head` and `tail`, or `bottom` and `top`";

pub(super) fn add_ends(
    draft: &mut Draft,
    ends: [(End, Result<i64, String>); 2],
    kind: Option<Kind>,
    line: u32,
) {
    if let [Some(one), Some(other)] = ends.map(|(end, cell)| Some((end, draft.number(line, cell)?))) {
        match words::orient([one, other], kind) {
            Some(jump) => draft.add(jump, line),
            None => draft.problem(line, NEEDS_TWO_ENDS),
        }
    }
}
