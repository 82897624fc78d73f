//! CSV and plain text, a line at a time.

use super::columns::{ColumnHeader, check_unknown_header, split};
use super::draft::Draft;
use super::jumps::{add_ends, read_written};
use super::line_kind::LineKind;
use super::number_lines::{self, NumberLine};
use super::reading::quoted;
use super::tokens::misleading_gap;
use super::words::{self, JumpKind, Key};
use crate::explanation::explain;

/// What follows `#` when it is no comment: a spreadsheet's error, or the header of a column of numbers.
const NOT_COMMENTS: &[&str] = &["DIV/", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!", ",", ";", "\t"];

pub(super) fn is_blank_or_comment(line: &str) -> bool {
    let is_comment = |rest: &str| !NOT_COMMENTS.iter().any(|start| rest.starts_with(start));
    line.is_empty() || line.starts_with("//") || line.strip_prefix('#').is_some_and(is_comment)
}

pub(super) fn draft(text: &str) -> Draft {
    let first_header =
        logical_lines(text).find(|(_, text)| ColumnHeader::of(text).is_some()).map(|(line, _)| line);
    let mut reader = Reader { draft: Draft::new(text), first_header, ..Reader::default() };
    for (line, text) in logical_lines(text) {
        reader.read(line, text);
    }
    reader.end_section();
    reader.draft.empty_table =
        first_header.filter(|_| reader.draft.jumps.is_empty() && !reader.draft.has_problems());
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
struct Reader<'a> {
    draft: Draft,
    /// Above this line, whatever cannot be read is the decoration of a table.
    first_header: Option<u32>,
    header: Option<ColumnHeader>,
    /// The line before this one.
    above: Option<(u32, &'a str)>,
    /// What the last heading said.
    kind: Option<JumpKind>,
    /// The lines of bare numbers since then.
    bare: Vec<NumberLine<'a>>,
    /// The names of the players have begun.
    at_players: bool,
}

impl<'a> Reader<'a> {
    fn end_section(&mut self) {
        number_lines::read(&mut self.draft, &std::mem::take(&mut self.bare), self.kind);
    }

    fn read(&mut self, line: u32, text: &'a str) {
        let above = self.above.replace((line, text));
        if let Some(header) = ColumnHeader::of(text) {
            self.end_section();
            header.warn_of_ignored_columns(&mut self.draft, line);
            (self.header, self.draft.mentions_board) = (Some(header), true);
            return;
        }
        if let Some(header) = self.header.as_ref().filter(|header| header.has_row(text)) {
            return header.read_row(&mut self.draft, text, line, self.kind);
        }
        let is_beside_table =
            self.first_header.is_some_and(|first| line < first || text.contains(char::is_alphabetic));
        let line_kind = LineKind::of(text);
        if is_beside_table || self.at_players || matches!(line_kind, LineKind::Setting) {
            self.draft.mark_ignored(text);
        }
        if let (Some(above), LineKind::Numbers(_) | LineKind::Pairs(..)) = (above, &line_kind) {
            check_unknown_header(&mut self.draft, above, text);
        }
        match line_kind {
            LineKind::Numbers(values) if is_beside_table && values.len() != 2 => self.read_text(line, text),
            LineKind::Numbers(values) if let Some(why) = misleading_gap(text, &values) => {
                self.draft.mentions_board = true;
                self.draft.problem(line, why);
            }
            LineKind::Numbers(values) => self.bare.push(NumberLine { line, text, values }),
            LineKind::Size(size_kind, numbers) => self.draft.add_size(size_kind, numbers, line),
            LineKind::Heading(kind, count) => {
                self.end_section();
                (self.kind, self.draft.mentions_board) = (kind, true);
                if !count.is_empty() && self.first_header.is_none() {
                    self.bare.push(NumberLine { line, text, values: count });
                }
            }
            LineKind::Pairs(kind, numbers) => {
                read_written(&mut self.draft, text, numbers, kind.or(self.kind), line);
            }
            LineKind::Ends(kind, ends) => add_ends(&mut self.draft, ends, kind.or(self.kind), line),
            LineKind::Sentence(sentence) if !is_beside_table => sentence.read(&mut self.draft, line),
            LineKind::InvalidJump if !is_beside_table => {
                let text = quoted(text);
                self.draft.problem(
                    line,
                    explain!(
                        "not_a_jump",
                        "cannot read {text} as a jump, such as `17 4` or `snake 17 to 4`",
                        text
                    ),
                );
            }
            LineKind::Sentence(_) | LineKind::InvalidJump | LineKind::Setting | LineKind::Text => {
                self.read_text(line, text)
            }
        }
    }

    fn read_text(&mut self, line: u32, source: &str) {
        let text = unpadded(source);
        // Exercises end with a count of players and their names.
        if let [.., pair, count] = &self.bare[..]
            && (pair.values.len() > 1 || pair.values.iter().all(|count| count.is(0)))
            && count.values.len() == 1
        {
            self.draft.warn(
                count.line,
                explain!(
                    "players_ignored",
                    "the list of players, from {text} on, is ignored",
                    text = quoted(&text)
                ),
            );
            self.draft.mark_ignored(count.values[0].source);
            self.draft.mark_ignored(source);
            self.bare.pop();
            self.end_section();
            self.at_players = true;
        }
        let named = text
            .split_once([':', '=', ',', ';', '\t'])
            .filter(|(key, _)| words::key(key) == Some(Key::Title));
        let is_at_top = self.draft.jumps.is_empty() && self.bare.is_empty() && self.header.is_none();
        let title =
            named.map(|(_, title)| title).or((is_at_top && !text.contains(['=', ':', '<'])).then_some(&text));
        if self.at_players {
            return;
        }
        // Only a key makes sure that the numbers in a title are no cells.
        let used = if named.is_some() { source } else { "" };
        if !title.is_some_and(|title| self.draft.offer_title(line, title, used)) {
            self.draft.warn(line, explain!("ignored", "{text} is ignored", text = quoted(&text)));
        } else if named.is_none() && text.contains(char::is_numeric) {
            self.draft
                .note(line, explain!("taken_as_title", "{text} is taken as the title", text = quoted(&text)));
        }
    }
}

/// A line without the quotes and the empty fields that a spreadsheet puts around it.
fn unpadded(text: &str) -> String {
    let text = text.trim_matches([',', ';', '\t', ' ']);
    match &split(text, Some(b'\t'))[..] {
        [only] => only.replace("\"\"", "\""),
        _ => text.into(),
    }
}
