//! Finds the parts of a board in a tree, by their keys.

use std::collections::HashSet;

use super::ambiguities::MAX_DIE_FACE;
use super::draft::{Draft, PuzzleStyle};
use super::number::Number;
use super::reading::quoted;
use super::tokens::{numbers_in, tokens};
use super::tree::{Node, Value};
use super::words::{self, JumpKind, Key, SizeKind};
use super::{jumps, matrix};
use crate::explanation::explain;

type Field<'a> = (Node<'a>, Node<'a>);

pub(super) fn draft(text: &str, root: &Node) -> Draft {
    let mut draft = Draft::new(text);
    match &root.value {
        Value::Map(entries) if is_record(entries) => {
            return Draft::unreadable(
                None,
                explain!("record", "this is a game's record, not a board; `ladders verify` checks it"),
            );
        }
        Value::Map(entries) if !is_jump_map(entries) => read_root(&mut draft, entries),
        Value::Map(_) | Value::List(_) => read_board(&mut draft, root, false),
        _ => {}
    }
    draft
}

fn is_record(entries: &[Field]) -> bool {
    ["header", "moves"].iter().all(|name| entries.iter().any(|(key, _)| key.text() == *name))
}

fn is_jump_map(entries: &[Field]) -> bool {
    entries.iter().all(|(key, _)| key.number().get().is_some())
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
    value.is_container() && matches!(meaning(key, value), Some(Key::Jumps(_) | Key::Offsets | Key::Board))
}

fn meaning(key: &Node, value: &Node) -> Option<Key> {
    // `board = new Board(10, 12)` is neither a matrix nor a jump.
    words::key(&key.text()).filter(|&named| named != Key::Board || !is_two_scalars(value))
}

fn is_two_scalars(node: &Node) -> bool {
    matches!(node.list(), Some([one, other]) if !one.is_container() && !other.is_container())
}

/// Whether a key says plainly that it lists this `kind` of jump, or any.
fn has_plain_list(entries: &[Field], kind: Option<JumpKind>) -> bool {
    entries.iter().filter(|(_, value)| value.is_container()).any(|(key, value)| {
        let name = key.text();
        match (words::key(&name), &value.value) {
            (Some(Key::Jumps(listed)), _) => {
                (kind.is_none() || listed == kind) && words::is_plain_list(&name)
            }
            (_, Value::Map(inner)) => {
                !words::is_setting(&name) && value.count_numbers() > 0 && has_plain_list(inner, kind)
            }
            _ => false,
        }
    })
}

/// A name such as `moves` or `oldSnakes`, which may hold the jumps or something about them.
fn is_vague(name: &str, value: &Node) -> bool {
    value.is_container()
        && !words::is_plain_list(name)
        && words::end_in(name).is_none()
        && !holds_jumps(value)
}

/// `{snake: [17, 4]}`, as `Snake(17, 4)` is parsed, or a list of such.
fn are_named_jumps(node: &Node) -> bool {
    match &node.value {
        Value::Map(entries) => matches!(&**entries, [(key, _)] if words::added_by(&key.text()).is_some()),
        Value::List(items) => !items.is_empty() && items.iter().all(are_named_jumps),
        _ => false,
    }
}

/// Where no key names any jumps, a value that can only be jumps is read under any name.
pub(super) fn read_root(draft: &mut Draft, entries: &[Field]) {
    let names_any = entries.iter().any(|(key, value)| names_jumps(key, value) || holds_jumps(value));
    let is_unknown =
        |name: &str| words::key(name).is_none() && !words::is_setting(name) && words::kind_in(name).is_none();
    let candidates = entries.iter().enumerate().filter(|(_, (key, _))| !names_any && is_unknown(&key.text()));
    let shaped: Vec<_> =
        candidates.filter_map(|(index, (_, value))| Some((index, directions(value)?))).take(3).collect();
    // A second list must be the other kind of jump.
    let unnamed_jumps = match shaped[..] {
        [(only, _)] => vec![only],
        [(one, [down, up]), (other, ways)] if down != up && ways == [up, down] => vec![one, other],
        _ => Vec::new(),
    };
    read_fields(draft, entries, &unnamed_jumps);
}

/// Whether some jumps go down, and whether some go up, if `value` has the shape of jumps.
fn directions(value: &Node) -> Option<[bool; 2]> {
    if !value.list().map_or(value.is_container(), |items| items.iter().all(Node::is_container)) {
        return None;
    }
    let mut trial = Draft::default();
    read_board(&mut trial, value, true);
    let mut ends = trial.jumps.iter().flat_map(|entry| [entry.from, entry.to]);
    let is_board = match trial.sizes.first() {
        Some(&(_, cells, _)) => trial.is_matrix && (trial.jumps.len() as i64) < cells,
        None => ends.clone().all(|end| end > 0) && ends.any(|end| end > MAX_DIE_FACE),
    };
    let goes = |up| trial.jumps.iter().any(|entry| (entry.to > entry.from) == up);
    (is_board && !trial.has_problems()).then(|| [false, true].map(goes))
}

/// The fields at the indexes `unnamed_jumps` hold jumps, whatever their names.
fn read_fields(draft: &mut Draft, entries: &[Field], unnamed_jumps: &[usize]) {
    let mut seen = HashSet::new();
    let plain = [Some(JumpKind::Snake), Some(JumpKind::Ladder), None]
        .map(|kind| (kind, has_plain_list(entries, kind)));
    // A vague name yields to a plain one.
    let meaning_of = |key: &Node, value: &Node| {
        meaning(key, value).filter(|&named| {
            !matches!(named, Key::Jumps(kind) if is_vague(&key.text(), value)
                && (plain.contains(&(kind, true)) || (kind.is_some() && value.count_numbers() == 0)))
        })
    };
    let has_own_jumps =
        entries.iter().any(|(key, value)| names_jumps(key, value) && meaning_of(key, value).is_some());
    let (mut has_wrapper, mut vague_lists) = (false, [None, None]);
    let (mut snake_ends, mut ladder_ends) = (Vec::new(), Vec::new());
    for (index, field @ (key, value)) in entries.iter().enumerate() {
        let (name, line) = (key.text(), key.line);
        let word = words::simplified(&name);
        let meaning = meaning_of(key, value);
        let may_repeat = match meaning {
            None => true,
            // `Snake: 17 to 4` may stand on many lines.
            Some(Key::Jumps(_)) => !value.is_container(),
            Some(Key::Size(_) | Key::Title) => draft.is_program,
            Some(_) => false,
        };
        if !may_repeat && !seen.insert(word.clone()) {
            draft.problem(
                line,
                explain!(
                    "given_twice",
                    "{text} is given twice; keep one, or join them",
                    text = quoted(&name)
                ),
            );
            value.each_scalar(&mut |source| draft.mark_ignored(source));
            continue;
        }
        if let Some(Key::Jumps(Some(kind))) = meaning
            && is_vague(&name, value)
            && (word.ends_with('s') || value.count_numbers() > 2)
        {
            let (name, kinds) = (quoted(&name), format!("{}s", kind.name()));
            match vague_lists[kind as usize].replace(name.clone()) {
                None => draft.note(
                    line,
                    explain!("taken_as_jumps", "{text} is taken to hold the {kinds}", text = &name),
                ),
                Some(first) => draft.problem(
                    line,
                    explain!(
                        "ambiguous",
                        "{first} or {name} could hold the {kinds}, or both; list them under `{kinds}`"
                    ),
                ),
            }
        }
        match meaning {
            Some(Key::Size(SizeKind::Cells)) if value.list().is_some() && !is_two_scalars(value) => {
                read_board(draft, value, true)
            }
            Some(Key::Size(size_kind)) => read_size(draft, size_kind, value),
            Some(Key::Board) if !value.is_container() => read_size(draft, SizeKind::Size, value),
            Some(Key::Board) => read_board(draft, value, true),
            Some(Key::Jumps(Some(kind))) if is_list_of_ends(&name, value) => {
                if kind == JumpKind::Snake { &mut snake_ends } else { &mut ladder_ends }.push(field);
            }
            Some(Key::Jumps(kind)) if is_list_of_jumps(&word, value) => {
                let puzzle_style = match &*word {
                    "lad" | "sn" => Some(PuzzleStyle::LadSn),
                    "arr" => Some(PuzzleStyle::Arr),
                    _ => None,
                };
                draft.puzzle_style = draft.puzzle_style.or(puzzle_style);
                read_jumps(draft, value, kind);
            }
            Some(Key::Offsets) => {
                let known = draft.jumps.len();
                draft.is_in_offsets = true;
                jumps::read(draft, value, None);
                draft.is_in_offsets = false;
                draft.jumps[known..].iter_mut().for_each(|entry| entry.to += entry.from);
            }
            Some(Key::Title)
                if !value.is_container() && draft.offer_title(line, &value.text(), value.source()) => {}
            None if key.number().get().is_some() => jumps::read_entry(draft, key, value, None),
            None if unnamed_jumps.contains(&index) => {
                draft.note(
                    line,
                    explain!("taken_as_jumps", "{text} is taken to hold the jumps", text = quoted(&name)),
                );
                read_board(draft, value, true);
            }
            None if are_named_jumps(value) => jumps::read(draft, value, None),
            None if !has_own_jumps && holds_jumps(value) => {
                if std::mem::replace(&mut has_wrapper, true) {
                    let key = quoted(&name);
                    draft.problem(
                        line,
                        explain!("many_boards", "{key} holds a second board; keep one board a file"),
                    );
                    value.each_scalar(&mut |source| draft.mark_ignored(source));
                } else {
                    read_board(draft, value, false);
                }
            }
            None if index > 0 && could_complete(&entries[index - 1], field) => {
                let both = format!(
                    "{} could hold the other ends of the list before it, or something else",
                    quoted(&name)
                );
                draft.problem(line, explain!("ambiguous", "{both}; write pairs of cells, or delete it"));
            }
            _ => ignore(draft, &name, line, value),
        }
    }
    for ends in [snake_ends, ladder_ends].iter().filter(|ends| !ends.is_empty()) {
        draft.mentions_board = true;
        jumps::read_object(draft, ends.iter().copied(), None, None, ends[0].0.line);
    }
}

fn ignore(draft: &mut Draft, name: &str, line: u32, value: &Node) {
    match &*words::simplified(name) {
        // A program has many variables, and only their numbers are worth a remark.
        _ if draft.is_program => {}
        "output" => draft.warn(
            line,
            explain!("ignored", "the puzzle's own answer, and all after it, is ignored", text = quoted(name)),
        ),
        "rules" => draft.warn(
            line,
            explain!(
                "ignored",
                "the key `rules` is ignored: rules are given apart from the board",
                text = quoted(name)
            ),
        ),
        _ => draft.warn(line, explain!("ignored", "the key {text} is ignored", text = quoted(name))),
    }
    if draft.is_program || directions(value).is_some() {
        return ignore_non_jumps(draft, name, value);
    }
    // In a data file, what has neither the name nor the shape of jumps is something else.
    value.each_scalar(&mut |source| draft.mark_ignored(source));
    if let Some(number) = value.number().get() {
        draft.add_possible_size(name, number, line);
    }
}

/// Marks as ignored what cannot be a jump: settings, prose, and single numbers that have names of their own.
fn ignore_non_jumps(draft: &mut Draft, name: &str, node: &Node) {
    match &node.value {
        _ if words::is_setting(name) => node.each_scalar(&mut |source| draft.mark_ignored(source)),
        Value::Map(entries) => {
            let named = entries.iter().filter(|(key, _)| key.number().get().is_none());
            named.for_each(|(key, value)| ignore_non_jumps(draft, &key.text(), value));
        }
        Value::List(items) => {
            items
                .iter()
                .filter(|item| item.is_container())
                .for_each(|item| ignore_non_jumps(draft, "", item));
        }
        _ if words::end_in(name).is_some() => {}
        _ if let Some(number) = node.number().get() => {
            draft.mark_ignored(node.source());
            draft.add_possible_size(name, number, node.line);
        }
        // Prose, or a date.
        _ if node.source().contains(char::is_alphabetic) || tokens(node.source()).len() % 2 == 1 => {
            draft.mark_ignored(node.source())
        }
        _ => {}
    }
}

/// Whether a flat list of jumps is followed by another as long: `snakes = [98, 62, …]`, `to = [79, 19, …]`.
fn could_complete((first_key, first): &Field, (key, value): &Field) -> bool {
    let flat_length = |node: &Node| {
        node.list()
            .filter(|items| items.len() > 2 && !items.iter().any(Node::is_container))
            .map(<[Node]>::len)
    };
    matches!(words::key(&first_key.text()), Some(Key::Jumps(_)))
        && !words::is_setting(&key.text())
        && flat_length(first).is_some_and(|length| Some(length) == flat_length(value))
        && value.count_numbers() > 2
}

/// `snake_heads = [17, 33]`, which `snake_tails` completes.
fn is_list_of_ends(name: &str, value: &Node) -> bool {
    let cells = value.list().unwrap_or(std::slice::from_ref(value));
    words::end_in(name).is_some() && cells.iter().all(|cell| cell.number().get().is_some())
}

/// `snake_name: Kaa` mentions snakes, and lists none.
fn is_list_of_jumps(word: &str, value: &Node) -> bool {
    let is_plain_name =
        ["snakes", "ladders", "chutes", "jumps", "snake", "ladder", "lad", "sn", "arr"].contains(&word);
    is_plain_name || value.is_container() || numbers_in(&tokens(value.source())).len() > 1
}

/// `snakes_and_ladders` may hold the jumps, or the keys `snakes` and `ladders`.
fn read_jumps(draft: &mut Draft, value: &Node, kind: Option<JumpKind>) {
    match &value.value {
        Value::Map(entries) if kind.is_none() && holds_jumps(value) => read_fields(draft, entries, &[]),
        _ => jumps::read(draft, value, kind),
    }
}

/// Something that stands for the whole board. `is_named` says that its key calls it the board.
fn read_board(draft: &mut Draft, node: &Node, is_named: bool) {
    match &node.value {
        _ if are_named_jumps(node) => jumps::read(draft, node, None),
        Value::Map(entries) if !is_jump_map(entries) => read_fields(draft, entries, &[]),
        Value::List(boards) if boards.iter().any(holds_jumps) => match &**boards {
            [only] => read_board(draft, only, is_named),
            _ => {
                let count = boards.len();
                draft.problem(
                    node.line,
                    explain!("many_boards", "this lists {count} boards; keep one board a file"),
                )
            }
        },
        Value::List(tiles) if is_named && tiles.iter().any(is_tile) => {
            draft.mentions_board = true;
            let cure = "give their number as `cells`, and pairs of cells under `snakes` and `ladders`";
            draft.problem(
                node.line,
                explain!("not_pairs", "a list with an object for each cell is not read; {cure}"),
            );
        }
        Value::List(rows) if matrix::read_tree(draft, rows, is_named) => {}
        _ => jumps::read(draft, node, None),
    }
}

/// An object that does not name both ends of a jump, such as `{"id": 1}`.
fn is_tile(node: &Node) -> bool {
    let Value::Map(entries) = &node.value else { return false };
    let ends = entries.iter().filter(|(key, _)| words::end_in(&key.text()).is_some());
    !is_jump_map(entries) && ends.count() < 2 && entries.iter().any(|(_, value)| !value.is_container())
}

/// A number, or two sides: `10x10`, `[10, 10]`, `{rows: 10, columns: 10}`.
fn read_size(draft: &mut Draft, size_kind: SizeKind, value: &Node) {
    let text = value.source();
    let numbers = match &value.value {
        Value::Map(entries) => return read_fields(draft, entries, &[]),
        Value::List(sides) if sides.len() == 2 => sides.iter().map(Node::number).collect(),
        Value::Text(_) | Value::Escaped(_)
            if text.contains(['x', 'X', '×', '*']) || text.contains(" by ") =>
        {
            numbers_in(&tokens(text))
        }
        Value::Text(_)
            if let Some((number, unit)) = text.rsplit_once(' ')
                && words::key(unit) == Some(Key::Size(SizeKind::Cells)) =>
        {
            return draft.add_size(SizeKind::Cells, vec![Number::of(number)], value.line);
        }
        _ => vec![value.number()],
    };
    draft.add_size(size_kind, numbers, value.line);
}
