//! CSV and plain text, a line at a time.

use super::columns::{Header, split};
use super::counted::{self, Numbers};
use super::draft::Draft;
use super::jumps::{add_ends, read_flat};
use super::number::whole;
use super::reading::quoted;
use super::tokens::{Token, numbers_in, tokens, words_in};
use super::words::{self, Key, Kind, Measure};

/// Words that may stand among the numbers of a jump or a size, and mean nothing.
const FILLERS: &[&str] = &[
    "a", "an", "the", "there", "is", "are", "has", "of", "on", "at", "and", "goes", "leads", "up", "down",
    "x", "by", "cell", "square", "tile", "board", "number",
];

pub(super) fn is_blank_or_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with('#') || line.starts_with("//")
}

pub(super) fn draft(text: &str) -> Draft {
    let has_header =
        logical_lines(text).any(|(_, line)| line.contains(char::is_alphabetic) && Header::of(line).is_some());
    let mut reader = Reader { awaits_header: has_header, ..Reader::default() };
    for (line, text) in logical_lines(text) {
        reader.read(line, text);
    }
    reader.end_section();
    reader.draft
}

/// Lines with their numbers, without comments and blanks. A quoted field may go on over several.
fn logical_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let (mut rest, mut number) = (text, 1);
    let lines = std::iter::from_fn(move || {
        let line_end = |from: usize| rest[from..].find('\n').map_or(rest.len(), |length| from + length);
        let mut end = line_end(0);
        let opens_field = |at: usize| at == 0 || b",;\t".contains(&rest.as_bytes()[at - 1]);
        if !rest[..end].matches('"').count().is_multiple_of(2)
            && rest[..end].rfind('"').is_some_and(opens_field)
            && let Some(closing) = rest[end..].find('"')
        {
            end = line_end(end + closing);
        }
        let line = (!rest.is_empty()).then_some((number, &rest[..end]))?;
        number += 1 + line.1.matches('\n').count() as u32;
        rest = rest.get(end + 1..).unwrap_or("");
        Some(line)
    });
    lines.filter(|(_, line)| {
        let is_hint = line.trim_matches('"').starts_with("sep=");
        !is_hint && !is_blank_or_comment(line.trim()) && line.contains(char::is_alphanumeric)
    })
}

#[derive(Default)]
struct Reader {
    draft: Draft,
    /// What comes before a table's header is decoration, unless it is plainly a size or a jump.
    awaits_header: bool,
    header: Option<Header>,
    /// What the last heading said.
    kind: Option<Kind>,
    /// The lines of bare numbers since then.
    bare: Vec<Numbers>,
    /// The names of the players have begun.
    are_players: bool,
}

impl Reader {
    fn end_section(&mut self) {
        counted::read(&mut self.draft, &std::mem::take(&mut self.bare), self.kind);
    }

    fn read(&mut self, line: u32, text: &str) {
        if text.contains(char::is_alphabetic)
            && let Some(header) = Header::of(text)
        {
            self.end_section();
            header.warn_of_ignored_columns(&mut self.draft, line);
            (self.header, self.awaits_header, self.draft.names_a_part) = (Some(header), false, true);
            return;
        }
        if let Some(header) = self.header.as_ref().filter(|header| header.has_row(text)) {
            return header.read_row(&mut self.draft, text, line, self.kind);
        }
        let text = [" #", " //"].iter().fold(text, |text, mark| text.split(mark).next().unwrap_or(text));
        let tokens = tokens(without_bullet(text));
        let (words, numbers) = (words_in(&tokens), numbers_of(text, &tokens));
        if words.is_empty() {
            self.bare.push(Numbers { line, values: numbers });
        } else if self.bare.last().is_some_and(|last| last.values.len() == 1)
            && !has_meaning(&words)
            && self.bare.len() > 1
        {
            self.skip_players(line, text);
        } else if !self.read_worded(line, &tokens, &words, numbers) {
            self.read_other(line, text, &tokens);
        }
    }

    /// Exercises end with a count of players and their names.
    fn skip_players(&mut self, line: u32, text: &str) {
        let count_line = self.bare.pop().map_or(line, |count| count.line);
        self.end_section();
        self.draft.warn(count_line, format!("the list of players, from {} on, is ignored", quoted(text)));
        self.are_players = true;
    }

    /// Reads a heading, a size or a jump, if that is all that the words say.
    fn read_worded(
        &mut self,
        line: u32,
        tokens: &[Token],
        words: &[&str],
        numbers: Vec<Result<i64, String>>,
    ) -> bool {
        let is_filler = |word: &str| FILLERS.contains(&&*word.to_lowercase());
        let said: Vec<&str> = words.iter().copied().filter(|word| !is_filler(word)).collect();
        let phrase = said.concat();
        let ends: Vec<_> = said.iter().filter_map(|word| words::end_in(word)).collect();
        let names_jumps = |word: &&str| matches!(words::key(word), Some(Key::Jumps(_)));
        let is_about_jumps = said.iter().all(|word| names_jumps(word) || words::end_in(word).is_some());
        let kind = words::kind_in(&phrase)
            .or_else(|| said.first().filter(|word| word.len() == 1).and_then(|word| words::kind_in(word)));
        let is_product = words.iter().any(|word| word.eq_ignore_ascii_case("x") || *word == "by");
        let measure = words::key(&phrase)
            .or_else(|| said.first().and_then(|word| words::key(word)).filter(|_| said.len() == 2));
        match (measure, numbers.len()) {
            (Some(Key::Measure(measure)), 1 | 2) => self.draft.measure(measure, numbers, line),
            (None, 2) if said.is_empty() && is_product => self.draft.measure(Measure::Size, numbers, line),
            (None, 1) if said.is_empty() && words::key(&words.concat()) == Some(Key::Board) => {
                self.draft.measure(Measure::Size, numbers, line);
            }
            _ if !is_about_jumps => return false,
            (_, 0 | 1) if kind.is_some() && ends.is_empty() => {
                // `Snakes: 3` counts what follows, and `Snake 17` lacks an end.
                if numbers.len() == 1 && !phrase.to_lowercase().ends_with('s') {
                    return false;
                }
                self.end_section();
                (self.kind, self.draft.names_a_part) = (kind, true);
                if !numbers.is_empty() {
                    self.bare.push(Numbers { line, values: numbers });
                }
            }
            (_, 0) if matches!(&*words::simplified(&phrase), "jumps") => {
                self.end_section();
                self.kind = None;
            }
            (_, 0 | 1) => return false,
            (_, 2)
                if let [one, other] = ends[..]
                    && let Ok([a, b]) = <[_; 2]>::try_from(numbers.clone()) =>
            {
                add_ends(&mut self.draft, [(one, a), (other, b)], kind.or(self.kind), line);
            }
            (_, count) => {
                // `Snake 1: 17 to 4` numbers the snake.
                let is_numbered = count == 3
                    && kind.is_some()
                    && matches!(tokens, [Token::Word(_), Token::Number(_), ..])
                    && ends.len() == 1;
                let numbers =
                    numbers.into_iter().skip(is_numbered.into()).map(|number| (number, line)).collect();
                if kind.is_none() && self.bare.last().is_some() && count == 2 {
                    self.bare.push(Numbers { line, values: numbers_in(tokens) });
                } else {
                    read_flat(&mut self.draft, numbers, kind.or(self.kind), line);
                }
            }
        }
        true
    }

    /// A title, a remark, or a jump that is written wrongly.
    fn read_other(&mut self, line: u32, text: &str, tokens: &[Token]) {
        let numbers = numbers_in(tokens).len();
        let fields = split(
            text,
            b"\t;,".iter().copied().find(|&mark| text.trim_end_matches(' ').ends_with(char::from(mark))),
        );
        let shown = fields.iter().filter(|field| !field.is_empty()).cloned().collect::<Vec<_>>().join(" ");
        let shown = shown.trim_matches('"');
        let is_at_top = self.draft.entries.is_empty() && self.bare.is_empty() && self.header.is_none();
        let words = words_in(tokens);
        let looks_like_jump = numbers > 0
            && (matches!(tokens[0], Token::Number(_))
                || words.iter().all(|word| {
                    words::end_in(word).is_some() || matches!(words::key(word), Some(Key::Jumps(_)))
                }) && words::kind_in(&words.concat()).is_some()
                || (numbers == 2
                    && (!is_at_top || matches!(tokens, [.., Token::Number(_), Token::Number(_)]))));
        if looks_like_jump && !self.awaits_header && !(self.header.is_some() && numbers != 2) {
            self.draft.problem(
                line,
                format!("cannot read {} as a jump, such as `17 4` or `snake 17 to 4`", quoted(shown)),
            );
        } else if !self.are_players {
            let named =
                shown.split_once([':', '=', ',', ';']).filter(|(key, _)| words::key(key) == Some(Key::Title));
            let is_title = (is_at_top || named.is_some())
                && self.draft.offer_title(line, named.map_or(shown, |(_, title)| title));
            if !is_title {
                self.draft.warn(line, format!("{} is ignored", quoted(shown)));
            }
        }
    }
}

/// `1. 17 to 4` and `2) 19 to 7` number their lines.
fn without_bullet(text: &str) -> &str {
    let rest = text.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    [". ", ") "].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(text)
}

/// Between semicolons or tabs, or in quotes, a comma can belong to a number: `17,0;4,0`.
fn numbers_of(text: &str, tokens: &[Token]) -> Vec<Result<i64, String>> {
    let delimiter = b";\t".iter().copied().find(|mark| text.as_bytes().contains(mark));
    if text.contains(',') && (delimiter.is_some() || text.contains('"')) {
        let fields = split(text, delimiter.or(Some(b',')));
        let numeric = fields.iter().filter(|field| field.contains(|c: char| c.is_ascii_digit()));
        let is_one_number = |field: &&String| {
            field
                .split_once(',')
                .is_none_or(|(_, part)| part.len() == 3 || part.bytes().all(|digit| digit == b'0'))
        };
        if numeric.clone().all(|field| is_one_number(&field)) {
            return numeric.map(|field| whole(field)).collect();
        }
    }
    numbers_in(tokens)
}

fn has_meaning(words: &[&str]) -> bool {
    words.iter().any(|word| word.len() > 1 && (words::key(word).is_some() || words::end_in(word).is_some()))
}
