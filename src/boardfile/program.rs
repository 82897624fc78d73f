//! Picks the data out of a program, in any language: `name = value`, `name[17] = 4` and `add(17, 4)`.
//!
//! All other code is passed over. That is safe because its numbers stay unused, and unused numbers are reported.

use std::collections::HashMap;

use super::brackets::Scanner;
use super::draft::{Draft, PuzzleStyle};
use super::fields;
use super::plain_text::is_blank_or_comment;
use super::size::USUAL_CELLS;
use super::tree::{Node, Parsed, SyntaxError, Value};
use super::words::{self, JumpKind, Key};
use crate::explanation::explain;

/// Text that fails to parse as a value is scanned again. This bounds how often, on average, a byte is.
const MAX_RESCANS: usize = 16;
/// In bytes.
const LONGEST_TYPE: usize = 160;

/// Whether `text` may be a program.
pub(super) fn is_likely(text: &str) -> bool {
    let is_code = |line: &str| {
        line.split_once('=').is_some_and(|(_, value)| value.contains(['[', '{', '(', ';']))
            || line.split_once('(').is_some_and(|(callee, _)| callee.ends_with(char::is_alphabetic))
            || line.starts_with("return ")
            || line.starts_with("export ")
    };
    is_certain(text) || text.lines().map(str::trim).any(|line| !is_blank_or_comment(line) && is_code(line))
}

/// Whether `text` has a line that another format would misread: `moves[2] = 21`, or a value after a type.
pub(super) fn is_certain(text: &str) -> bool {
    text.lines().filter_map(|line| line.trim().split_once('=')).any(|(target, value)| {
        let is_indexed =
            target.trim_end().strip_suffix(']').is_some_and(|open| open.ends_with(char::is_numeric))
                && value.trim_start().starts_with(char::is_numeric);
        let is_typed = target.split_once(':').is_some_and(|(name, annotation)| {
            matches!(words::key(name), Some(Key::Jumps(_))) && annotation.contains(['<', '['])
        });
        !is_blank_or_comment(target) && (is_indexed || is_typed)
    })
}

pub(super) fn draft(text: &str) -> Parsed<Draft> {
    let mut program = Program {
        scanner: Scanner::new(text, true),
        rescans_left: MAX_RESCANS * text.len(),
        assignments: Vec::new(),
        added: Vec::new(),
        added_by_name: HashMap::new(),
        indexed: Default::default(),
    };
    while program.step()? {}
    let Program { mut assignments, added, indexed: [vague, plain], .. } = program;
    assignments.extend(added.into_iter().map(|(key, items)| {
        let list = Node { line: key.line, value: Value::List(items.into()) };
        (key, list)
    }));
    let mut draft = Draft::new(text);
    draft.is_program = true;
    fields::read_root(&mut draft, &assignments);
    let indexed = if plain.is_empty() && draft.jumps.is_empty() { vague } else { plain };
    read_indexed(&mut draft, &indexed);
    Ok(draft)
}

/// `moves[2] = 21` fills an array, whose first cell may be 0 or 1. `snakes[17] = 4` has a kind.
fn read_indexed(draft: &mut Draft, indexed: &[(Option<JumpKind>, [Node; 2])]) {
    let Some((_, [Node { line, .. }, _])) = indexed.first() else { return };
    let has = |cell: i64| indexed.iter().flat_map(|(_, ends)| ends).any(|end| end.number().is(cell));
    let last = draft.sizes.first().map_or(USUAL_CELLS, |&(_, value, _)| value);
    draft.mentions_board = true;
    draft.puzzle_style = draft.puzzle_style.or(Some(PuzzleStyle::Indexed));
    let shift = if has(0) {
        draft.note(
            *line,
            explain!("from_zero", "this array counts its cells from 0, so each is taken as one more"),
        );
        1
    } else if has(last) || has(USUAL_CELLS) || indexed.iter().all(|(kind, _)| kind.is_some()) {
        draft.note(*line, explain!("from_one", "these cells are taken to count from 1"));
        0
    } else {
        indexed.iter().flat_map(|(_, ends)| ends).for_each(|end| draft.mark_ignored(end.source()));
        let both = "this array could count its cells from 0 or from 1";
        return draft.problem(
            *line,
            explain!("ambiguous", "{both}; write `snakes` and `ladders` as pairs that count from 1"),
        );
    };
    for (kind, [from, to]) in indexed {
        if let Some([start, end]) = draft.ends(from.line, [from, to].map(Node::number)) {
            draft.add((start + shift, end + shift, *kind), from.line);
        }
    }
}

struct Program<'a> {
    scanner: Scanner<'a>,
    rescans_left: usize,
    /// The assignments that hold numbers.
    assignments: Vec<(Node<'a>, Node<'a>)>,
    /// The arguments of calls, by the list that they add to.
    added: Vec<(Node<'a>, Vec<Node<'a>>)>,
    added_by_name: HashMap<&'a str, usize>,
    /// By whether the array's name is a plain one, to which others yield.
    indexed: [Vec<(Option<JumpKind>, [Node<'a>; 2])>; 2],
}

impl<'a> Program<'a> {
    /// Takes one statement or passes over one token. `false` at the end.
    fn step(&mut self) -> Parsed<bool> {
        self.scanner.skip_whitespace();
        let Some(first) = self.scanner.rest().chars().next() else { return Ok(false) };
        if self.scanner.take("#define") {
            let name = self.scanner.word();
            let value = self.complete_value()?;
            self.assign("", name, value);
        } else if matches!(first, '"' | '\'') {
            match self.attempt(Scanner::scalar)? {
                Some(Value::Text(name)) if self.scanner.take(":") => {
                    let value = self.complete_value()?;
                    self.assign("", name, value);
                }
                Some(_) => {}
                None => drop(self.scanner.advance(1)),
            }
        } else if first.is_alphanumeric() || first == '_' {
            self.statement()?;
        } else {
            self.scanner.advance(first.len_utf8());
        }
        Ok(true)
    }

    fn statement(&mut self) -> Parsed {
        let (mut owner, mut name) = ("", self.scanner.word());
        // The apostrophe of prose opens no string.
        if name.starts_with(char::is_numeric) || self.scanner.rest().starts_with('\'') {
            self.scanner.take("'");
            return Ok(());
        }
        while [".", "->", "::"].iter().any(|joint| self.scanner.take(joint)) {
            (owner, name) = (name, self.scanner.word());
        }
        if name == "return" && self.scanner.rest().starts_with(['[', '{']) {
            let value = self.complete_value()?;
            self.assign("", name, value);
            return Ok(());
        }
        let mut indexes = Vec::new();
        while self.scanner.take("[") {
            indexes.push(self.scanner.word());
            if !self.scanner.take("]") {
                return Ok(());
            }
        }
        // Go writes the type after the name.
        self.scanner.take("int ");
        if self.scanner.take("==") {
            return Ok(());
        }
        if self.scanner.take(":=") || self.scanner.take("=") {
            let value = self.complete_value()?;
            match (&indexes[..], value) {
                ([index], Some(to @ Node { value: Value::Integer(..), .. })) => self.index(name, index, to),
                (_, value) => {
                    self.assign(owner, name, value.filter(|value| indexes.is_empty() || value.is_container()))
                }
            }
        } else if !name.eq_ignore_ascii_case("input") && self.scanner.take(":") {
            self.skip_type();
            let value = self.complete_value()?;
            self.assign(owner, name, value);
        } else if self.scanner.rest().trim_start_matches(' ').starts_with(['(', '{']) {
            self.call(owner, name)?;
        }
        Ok(())
    }

    /// Runs `parse`, and goes back to where it began if it fails.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Scanner<'a>) -> Parsed<T>) -> Parsed<Option<T>> {
        let (at, line) = (self.scanner.at, self.scanner.line);
        if let Ok(parsed) = parse(&mut self.scanner) {
            return Ok(Some(parsed));
        }
        let too_many = || SyntaxError::new(line, "this is too tangled to read; keep only the board");
        self.rescans_left = self.rescans_left.checked_sub(self.scanner.at - at).ok_or_else(too_many)?;
        self.scanner.rewind(at, line);
        Ok(None)
    }

    /// A value that is written out, and is not the start of a longer expression.
    fn complete_value(&mut self) -> Parsed<Option<Node<'a>>> {
        self.attempt(|scanner| {
            scanner.skip_whitespace();
            let (start, mut node) = (scanner.rest(), scanner.value(0)?);
            if matches!(node.value, Value::Integer(..)) && scanner.take("*") {
                scanner.word();
                node.value = Value::Text(&start[..start.len() - scanner.rest().len()]);
            }
            let rest = scanner.rest().trim_start_matches([' ', '\t']);
            let endings = [
                ";",
                ",",
                "\n",
                ")",
                "}",
                "#",
                "//",
                "/*",
                "as ",
                "satisfies ",
                ".into",
                ".iter",
                ".to",
                ".freeze",
            ];
            let is_complete = rest.is_empty() || endings.iter().any(|ending| rest.starts_with(ending));
            if is_complete { Ok(node) } else { Err(scanner.expected("the end of the value")) }
        })
    }

    /// Goes on to after the `=` of `: Record<number, number> =`, if there is one.
    fn skip_type(&mut self) {
        let rest = &self.scanner.rest().as_bytes();
        let mut depth = 0;
        for (at, byte) in rest.iter().take(LONGEST_TYPE).enumerate() {
            match byte {
                b'<' | b'[' | b'(' | b'{' => depth += 1,
                b'>' | b']' | b')' | b'}' if depth > 0 => depth -= 1,
                b'=' if depth == 0 && !matches!(rest.get(at + 1), Some(b'=' | b'>')) => {
                    self.scanner.advance(at + 1);
                    return;
                }
                b',' | b';' | b':' if depth > 0 => {}
                b':' if rest.get(at + 1) == Some(&b':') || rest[..at].ends_with(b":") => {}
                b',' | b';' | b':' | b'=' | b'\n' | b')' | b'}' => break,
                _ => {}
            }
        }
    }

    fn assign(&mut self, owner: &str, name: &'a str, value: Option<Node<'a>>) {
        let Some(value) = value else { return };
        let has_numbers = value.count_numbers() > 0;
        let is_data = match words::key(name) {
            Some(Key::Title) => name.eq_ignore_ascii_case("title") && owner.is_empty(),
            // These are the sizes of windows, fonts and lists as often as of the board.
            Some(Key::Size(_)) => {
                let is_ours = ["", "self", "this", "board", "game", "config"].contains(&owner);
                let is_product = value.source().contains('*') && value.source().starts_with(char::is_numeric);
                let is_size = (has_numbers && !value.number().is(0)) || is_product;
                is_ours && is_size && !words::is_one_of(name, &["width", "height", "length"])
            }
            Some(_) => has_numbers && value.is_container(),
            None => has_numbers,
        };
        // `snakeHead = 17` has no list, but is part of a jump.
        if is_data || (has_numbers && words::end_in(name).is_some()) {
            self.assignments.push((Node { line: value.line, value: Value::Text(name) }, value));
        }
    }

    fn index(&mut self, name: &str, index: &'a str, to: Node<'a>) {
        let kind = match words::key(name) {
            Some(Key::Jumps(kind)) => kind,
            Some(Key::Board) => None,
            _ => return,
        };
        let from = Node { line: to.line, value: Value::bare(index) };
        if matches!((from.number().get(), to.number().get()), (Some(from), Some(to @ 0..)) if from != to) {
            self.indexed[usize::from(words::is_plain_list(name))].push((kind, [from, to]));
        }
    }

    /// `addSnake(17, 4)`, `snakes.put(17, 4)`, `Snake { head: 17, tail: 4 }` or `snakes{{17, 4}}`.
    fn call(&mut self, owner: &'a str, name: &'a str) -> Parsed {
        let is_declaration = self.scanner.rest().trim_start_matches(' ').starts_with('{');
        let list = match words::added_by(name) {
            Some(kind) => Some(Key::Jumps(kind)),
            // `Board::new(10, 12)` adds nothing to a board.
            None if name == "new" && words::key(owner) == Some(Key::Board) => return Ok(()),
            None if words::is_adding(name) => {
                words::key(owner).filter(|&key| key == Key::Board || words::is_plain_list(owner))
            }
            None if is_declaration && matches!(words::key(name), Some(Key::Jumps(_) | Key::Board)) => {
                let value = self.complete_value()?;
                self.assign(owner, name, value);
                return Ok(());
            }
            None => return Ok(()),
        };
        let Some(mut jump) = self.attempt(|scanner| scanner.value(0))? else { return Ok(()) };
        // C passes the board first.
        if let Value::List(arguments) = &mut jump.value
            && let [Node { value: Value::Text(_), .. }, _, _] = &**arguments
        {
            *arguments = std::mem::take(arguments).into_iter().skip(1).collect();
        }
        let list = match list {
            _ if jump.count_numbers() < 2 => return Ok(()),
            Some(Key::Jumps(Some(JumpKind::Snake))) => "added snakes",
            Some(Key::Jumps(Some(JumpKind::Ladder))) => "added ladders",
            Some(Key::Jumps(None) | Key::Board) => "added snakes and ladders",
            _ if owner.is_empty() => name,
            _ => owner,
        };
        let index = *self.added_by_name.entry(list).or_insert(self.added.len());
        if index == self.added.len() {
            self.added.push((Node { line: jump.line, value: Value::Text(list) }, Vec::new()));
        }
        self.added[index].1.push(jump);
        Ok(())
    }
}
