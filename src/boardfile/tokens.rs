//! The words and numbers of a line of free text.

use super::draft::cell_or_distance;
use super::number::Number;
use super::reading::quoted;
use super::words;
use crate::explanation::{Explanation, explain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Number(&'a str),
}

impl<'a> Token<'a> {
    pub(super) fn text(self) -> &'a str {
        let (Self::Word(text) | Self::Number(text)) = self;
        text
    }
}

/// Everything else separates them. A dash is a sign only at the start of a number: `17-4` is a pair.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let start = at;
        at += first.len_utf8();
        let is_sign = matches!(first, '-' | '+')
            && is_digit(at)
            && (start == 0 || b" \t,;:=([|\"".contains(&bytes[start - 1]));
        if first.is_ascii_digit() || is_sign {
            while is_digit(at) || (bytes.get(at) == Some(&b'.') && is_digit(at + 1)) {
                at += 1;
            }
            if matches!(bytes[at..], [b'e' | b'E', b'+', ..]) && is_digit(at + 2) {
                at += 2 + bytes[at + 2..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            }
            tokens.push(Token::Number(&text[start..at]));
        } else if first == '×' {
            tokens.push(Token::Word(&text[start..at]));
        } else if first.is_alphabetic() {
            at = text[at..].find(|c: char| !c.is_alphabetic()).map_or(text.len(), |length| at + length);
            tokens.push(Token::Word(&text[start..at]));
        }
    }
    tokens
}

pub(super) fn numbers_in<'a>(tokens: &[Token<'a>]) -> Vec<Number<'a>> {
    let number =
        |token: &Token<'a>| if let Token::Number(text) = token { Some(Number::of(text)) } else { None };
    tokens.iter().filter_map(number).collect()
}

pub(super) fn words_in<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    tokens.iter().filter_map(|token| if let Token::Word(word) = token { Some(*word) } else { None }).collect()
}

/// What stands between two slices of `text`.
pub(super) fn between<'a>(text: &'a str, first: &str, second: &str) -> &'a str {
    let offset = |part: &str| part.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    text.get(offset(first).wrapping_add(first.len())..offset(second)).unwrap_or("")
}

/// Whether `gap` leads from one cell to another, as `-`, `->` and `down to cell` do.
pub(super) fn is_arrow(gap: &str) -> bool {
    let is_to = |word: &str| word.eq_ignore_ascii_case("to");
    matches!(gap.trim(), "-" | "–" | "—" | "->" | "-->" | "=>" | ">" | "→")
        || (gap.split_whitespace().any(is_to)
            && gap.split_whitespace().all(|word| is_to(word) || words::is_filler(word)))
}

/// Whether the `numbers` of `text` pair up as they are written. A count among them shifts the pairs,
/// so that some would reach over a word such as `ladders`, or over a bracket.
pub(super) fn pair_up(text: &str, numbers: &[Number]) -> bool {
    let gaps: Vec<&str> = numbers.windows(2).map(|two| between(text, two[0].source, two[1].source)).collect();
    gaps.chunks(2).all(|gaps| {
        let (inner, outer) = (gaps[0], gaps.get(1));
        let mut kinds = inner
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| word.len() > 1 && words::kind_in(word).is_some());
        if numbers.len() == 2 {
            // `17,snake,4` is a row of a table.
            return !kinds.any(|word| word.ends_with(['s', 'S']));
        }
        kinds.next().is_none()
            && !inner.contains(['(', ')', '[', ']'])
            && (is_arrow(inner) || !outer.is_some_and(|outer| is_arrow(outer)))
    })
}

/// Whether the `numbers` of `text` are set apart in pairs, as in `3-14, 17-20`.
pub(super) fn shows_pairs(text: &str, numbers: &[Number]) -> bool {
    matches!(numbers, [a, b, c, ..] if between(text, a.source, b.source) != between(text, b.source, c.source))
}

/// Why a pair of `text` is not simply a start and an end: `4 + 10`, `47 down 21` or `4 <- 17`.
pub(super) fn misleading_gap(text: &str, numbers: &[Number]) -> Option<Explanation> {
    numbers.as_chunks().0.iter().find_map(|[first, second]| {
        let gap = between(text, first.source, second.source);
        let has = |listed: &[&str]| {
            gap.split(|c: char| !c.is_alphabetic()).any(|word| words::is_one_of(word, listed))
        };
        if words::is_one_of(gap.trim(), &["<", "at", "from"])
            || ["<-", "<=", "←", "⟵", "⇐", "⬅"].iter().any(|arrow| gap.contains(arrow))
        {
            return Some(explain!(
                "backwards",
                "{text} points backwards; write the cell that a jump leaves first",
                text = quoted(gap)
            ));
        }
        let is_distance = gap.contains('+') || (has(&["up", "down", "by"]) && !has(&["to"]));
        is_distance.then(|| cell_or_distance(&[gap, second.source].concat()))
    })
}

/// Whether a comment begins at `at`, and runs to the end of its line. `Snake #1` has none.
pub(super) fn begins_comment(text: &[u8], at: usize) -> bool {
    match (&text[..at], &text[at..]) {
        (_, rest) if rest.starts_with(b"#define") => false,
        ([.., b':'], [b'/', b'/', ..]) => false,
        (_, [b'/', b'/', ..]) | ([] | [.., b'\n'], [b'#', ..]) => true,
        (_, [b'#', b'0'..=b'9', ..]) => false,
        ([.., b' ' | b'\t'], [b'#', ..]) => true,
        _ => false,
    }
}
