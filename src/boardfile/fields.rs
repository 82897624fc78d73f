//! Finds the parts of a board in a tree, by their keys.

use std::collections::HashSet;

use super::draft::{Dialect, Draft};
use super::number::whole;
use super::reading::quoted;
use super::tokens::{numbers_in, tokens};
use super::tree::{Node, Value};
use super::words::{self, Key, Kind, Measure};
use super::{jumps, matrix};

pub(super) fn draft(root: &Node) -> Draft {
    let mut draft = Draft::default();
    match &root.value {
        Value::Map(entries) if !is_jump_map(entries) => read_fields(&mut draft, entries),
        Value::Map(_) | Value::List(_) => read_board(&mut draft, root, false),
        _ => {}
    }
    draft
}

fn is_jump_map(entries: &[(Node, Node)]) -> bool {
    entries.iter().all(|(key, _)| key.number().is_ok())
}

/// Whether `node` has the jumps of a board somewhere within it.
fn holds_jumps(node: &Node) -> bool {
    match &node.value {
        Value::Map(entries) => {
            entries.iter().any(|(key, value)| names_jumps(key, value) || holds_jumps(value))
        }
        Value::List(items) => items.iter().any(holds_jumps),
        _ => false,
    }
}

fn names_jumps(key: &Node, value: &Node) -> bool {
    value.is_container() && matches!(words::key(&key.text()), Some(Key::Jumps(_) | Key::Offsets | Key::Board))
}

fn read_fields(draft: &mut Draft, entries: &[(Node, Node)]) {
    let mut seen = HashSet::new();
    let has_own_jumps = entries.iter().any(|(key, value)| names_jumps(key, value));
    let mut has_wrapper = false;
    for (key, value) in entries {
        let (name, line) = (key.text(), key.line);
        let word = words::simplified(&name);
        let meaning = words::key(&name);
        // `Snake: 17 to 4` may stand on many lines.
        let may_repeat =
            meaning.is_none() || (matches!(meaning, Some(Key::Jumps(_))) && !value.is_container());
        if !may_repeat && !seen.insert(word.clone()) {
            draft.problem(line, format!("{} is given twice; keep one, or join them", quoted(&name)));
            continue;
        }
        match meaning {
            Some(Key::Measure(Measure::Cells)) if value.list().is_some() => read_board(draft, value, true),
            Some(Key::Measure(measure)) => read_measure(draft, measure, value),
            Some(Key::Board) if !value.is_container() => read_measure(draft, Measure::Size, value),
            Some(Key::Board) => read_board(draft, value, true),
            Some(Key::Jumps(kind)) if is_list_of_jumps(&word, value) => {
                let dialect = match &*word {
                    "lad" | "sn" => Some(Dialect::Square),
                    "arr" => Some(Dialect::Older),
                    _ => None,
                };
                draft.dialect = draft.dialect.or(dialect);
                read_jumps(draft, value, kind);
            }
            Some(Key::Offsets) => {
                let known = draft.entries.len();
                jumps::read(draft, value, None);
                draft.entries[known..].iter_mut().for_each(|entry| entry.to += entry.from);
            }
            Some(Key::Title) if !value.is_container() && draft.offer_title(line, &value.text()) => {}
            None if key.number().is_ok() => jumps::read_entry(draft, key, value, None),
            None if !has_own_jumps && holds_jumps(value) => {
                if std::mem::replace(&mut has_wrapper, true) {
                    draft.problem(
                        line,
                        format!("{} holds a second board; keep one board a file", quoted(&name)),
                    );
                } else {
                    read_board(draft, value, false);
                }
            }
            _ if word == "output" => {
                draft.warn(line, "the puzzle's own answer, and all after it, is ignored")
            }
            _ if word == "rules" => {
                draft.warn(line, "the key `rules` is ignored: rules are given apart from the board")
            }
            _ => draft.warn(line, format!("the key {} is ignored", quoted(&name))),
        }
    }
}

/// `snake_color: green` and `snakeCount: 8` mention snakes, and list none.
fn is_list_of_jumps(word: &str, value: &Node) -> bool {
    let is_plain_name =
        ["snakes", "ladders", "chutes", "jumps", "snake", "ladder", "lad", "sn", "arr"].contains(&word);
    is_plain_name || value.is_container() || numbers_in(&tokens(&value.text())).len() > 1
}

/// `snakes_and_ladders` may hold the jumps, or the keys `snakes` and `ladders`.
fn read_jumps(draft: &mut Draft, value: &Node, kind: Option<Kind>) {
    match &value.value {
        Value::Map(entries) if kind.is_none() && holds_jumps(value) => {
            read_fields(draft, entries);
        }
        _ => jumps::read(draft, value, kind),
    }
}

/// Something that stands for the whole board. It `is_named` so by its key.
fn read_board(draft: &mut Draft, node: &Node, is_named: bool) {
    match &node.value {
        Value::Map(entries) if !is_jump_map(entries) => read_fields(draft, entries),
        Value::List(boards) if boards.iter().any(holds_jumps) => match &**boards {
            [only] => read_board(draft, only, is_named),
            _ => {
                draft.problem(node.line, format!("this lists {} boards; keep one board a file", boards.len()))
            }
        },
        Value::List(rows) if matrix::read_tree(draft, rows, is_named) => {}
        _ => jumps::read(draft, node, None),
    }
}

/// A number, or two sides: `10x10`, `[10, 10]`, `{rows: 10, columns: 10}`.
fn read_measure(draft: &mut Draft, measure: Measure, value: &Node) {
    let numbers = match &value.value {
        Value::Map(entries) => return read_fields(draft, entries),
        Value::List(sides) if sides.len() == 2 => sides.iter().map(Node::number).collect(),
        Value::Text(text) if text.contains(['x', 'X', '×', '*']) || text.contains(" by ") => {
            numbers_in(&tokens(text))
        }
        Value::Text(text)
            if let Some((number, unit)) = text.rsplit_once(' ')
                && words::key(unit) == Some(Key::Measure(Measure::Cells)) =>
        {
            return draft.measure(Measure::Cells, vec![whole(number)], value.line);
        }
        _ => vec![value.number()],
    };
    draft.measure(measure, numbers, value.line);
}
