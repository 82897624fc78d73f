//! A line that mixes jumps with other numbers: `2 snakes (from 44 to 12, from 83 to 57) and 1 ladder…`.

use super::draft::Draft;
use super::number::Number;
use super::tokens::{Token, between, is_arrow};
use super::words::{self, JumpKind, Key, SizeKind};
use crate::explanation::explain;

#[derive(Debug, Default)]
pub(super) struct Sentence<'a> {
    jumps: Vec<(JumpKind, [&'a str; 2])>,
    counts: Vec<(JumpKind, &'a str)>,
    sizes: Vec<&'a str>,
}

impl<'a> Sentence<'a> {
    /// `None` unless the words around each number say what it is.
    pub(super) fn of(text: &str, tokens: &[Token<'a>]) -> Option<Self> {
        let kind_of = |word: &str| words::kind_in(word).filter(|_| word.len() > 1);
        let (mut sentence, mut rest) = (Self::default(), tokens);
        // The kind that was named last, and whether a pair may follow.
        let (mut kind, mut is_listing) = (None, false);
        while let Some((&token, after)) = rest.split_first() {
            rest = after;
            match (token, after) {
                (Token::Word(word), _) if words::is_one_of(word, &["no", "not", "without"]) => return None,
                (Token::Word(word), [Token::Word("and"), Token::Word(other), tail @ ..])
                    if kind_of(word).is_some() && kind_of(other).is_some() =>
                {
                    (kind, rest) = (None, tail);
                }
                (Token::Word(word), _) if let Some(named) = kind_of(word) => {
                    (kind, is_listing) = (Some(named), true);
                    if let [Token::Number(count), tail @ ..] = after
                        && between(text, word, count).trim() == "("
                        && tail.first().is_some_and(|next| between(text, count, next.text()).starts_with(')'))
                    {
                        sentence.counts.push((named, count));
                        rest = tail;
                    }
                }
                (Token::Word(word), _) => {
                    is_listing = word.eq_ignore_ascii_case("from") || (is_listing && words::is_filler(word));
                }
                (Token::Number(count), [Token::Word(word), ..])
                    if between(text, count, word) == " "
                        && let Some(named) = kind_of(word) =>
                {
                    sentence.counts.push((named, count));
                }
                (Token::Number(cells), [Token::Word(word), ..])
                    if words::key(word) == Some(Key::Size(SizeKind::Cells)) =>
                {
                    sentence.sizes.push(cells);
                }
                (Token::Number(from), _) => {
                    let next = after.iter().position(|token| matches!(token, Token::Number(_)))?;
                    let to = after[next].text();
                    let is_jump = is_listing && is_arrow(between(text, from, to));
                    sentence.jumps.push((kind.filter(|_| is_jump)?, [from, to]));
                    rest = &after[next + 1..];
                }
            }
        }
        Some(sentence)
    }

    pub(super) fn has_jumps(&self) -> bool {
        !self.jumps.is_empty()
    }

    pub(super) fn read(self, draft: &mut Draft, line: u32) {
        let listed = |kind| self.jumps.iter().filter(|jump| jump.0 == kind).count();
        let (snakes, ladders) = (listed(JumpKind::Snake), listed(JumpKind::Ladder));
        for (kind, found) in [(JumpKind::Snake, snakes), (JumpKind::Ladder, ladders)] {
            let counts = self.counts.iter().filter(|count| count.0 == kind);
            let counts: Vec<i64> =
                counts.filter_map(|count| draft.number(line, Number::of(count.1))).collect();
            let count: i64 = counts.iter().sum();
            if !counts.is_empty() && count != found as i64 {
                let name = kind.name();
                draft.problem(
                    line,
                    explain!(
                        "miscounted",
                        "this counts {stated} of its {name}s, but lists {found}",
                        stated = count,
                        found
                    ),
                );
            }
        }
        for cells in self.sizes {
            draft.add_size(SizeKind::Cells, vec![Number::of(cells)], line);
        }
        for (kind, ends) in self.jumps {
            draft.add_pair(ends.map(Number::of), Some(kind), line);
        }
        draft.note(line, explain!("sentence", "this sentence is taken as a list of jumps"));
    }
}
