//! A spreadsheet's rows, under a header that names the ends of a jump.

use super::draft::Draft;
use super::jumps::add_ends;
use super::number::{Number, parse_integer};
use super::reading::quoted;
use super::words::{self, JumpEnd, JumpKind};
use crate::explanation::explain;

/// Snakes, ladders, and each again: no sheet has more pairs of columns than this.
const MAX_PAIRS: usize = 8;

/// The fields of one line. Without a delimiter, spaces separate them.
///
/// A CSV reader wants one delimiter for a whole file, and a board's tables may differ from its title.
pub(super) fn split(line: &str, delimiter: Option<u8>) -> Vec<&str> {
    let Some(delimiter) = delimiter else { return line.split_whitespace().collect() };
    let (mut is_quoted, mut may_open) = (false, true);
    let ends_field = |c: char| {
        is_quoted ^= c == '"' && (is_quoted || may_open);
        let ends = c == char::from(delimiter) && !is_quoted;
        may_open = ends || (may_open && matches!(c, ' ' | '=')) || (c == '"' && !is_quoted);
        ends
    };
    line.split(ends_field).map(unquoted).collect()
}

/// `"17"` is `17`, and so is a spreadsheet's `="17"`. Quotes within stay doubled.
fn unquoted(field: &str) -> &str {
    let field = field.trim();
    match field.trim_start_matches('=').strip_prefix('"').and_then(|inner| inner.strip_suffix('"')) {
        Some(inner) => inner.trim(),
        None => field,
    }
}

fn delimiters_in(line: &str) -> impl Iterator<Item = u8> {
    b"\t;,|".iter().copied().filter(|delimiter| line.as_bytes().contains(delimiter))
}

/// For a `row` of numbers with no [`ColumnHeader`]: the line `above` may label them as something else than two ends.
pub(super) fn check_unknown_header(draft: &mut Draft, (line, above): (u32, &str), row: &str) {
    if above.contains(char::is_numeric) {
        return;
    }
    let delimiter = delimiters_in(row).next();
    let (all, fields) = (split(above, delimiter), split(row, delimiter));
    let over_numbers = all.iter().zip(&fields).filter(|(_, field)| parse_integer(field).is_ok());
    let labels: Vec<&str> = over_numbers.map(|(&label, _)| label).collect();
    if all.len() != fields.len() || labels.len() < 2 || labels.contains(&"") {
        return;
    }
    let kinds = labels.iter().filter(|label| words::kind_in(label).is_some()).count();
    let is_column = |label: &&str| words::end_in(label).is_some() || words::is_attribute(label);
    let (first, second) = (quoted(labels[0]), quoted(labels[1]));
    let columns = format!("the columns {first} and {second}");
    // Between spaces these may be the words of a heading, such as `Snake position`.
    if (labels.iter().any(is_column) && (delimiter.is_some() || kinds == 0))
        || (delimiter.is_some() && kinds == labels.len())
    {
        let cure = "give the cells where each starts and ends, under `from` and `to`";
        draft.problem(
            line,
            explain!(
                "columns_unclear",
                "{columns} could be the two ends of a jump, or something else; {cure}",
                first,
                second
            ),
        );
    } else if delimiter.is_some() {
        draft.warn(
            line,
            explain!(
                "columns_taken",
                "{columns} are taken as the cells where a jump starts and ends",
                first,
                second
            ),
        );
    }
}

/// Two columns that make a jump. Snakes and ladders may stand side by side.
#[derive(Debug)]
struct ColumnPair {
    ends: [(JumpEnd, usize); 2],
    kind: Option<JumpKind>,
}

#[derive(Debug)]
pub(super) struct ColumnHeader {
    delimiter: Option<u8>,
    pairs: Vec<ColumnPair>,
    kind_column: Option<usize>,
    ignored: Vec<String>,
    width: usize,
}

impl ColumnHeader {
    /// The header that `line` is, if it is one.
    pub(super) fn of(line: &str) -> Option<Self> {
        if !line.contains(char::is_alphabetic) {
            return None;
        }
        delimiters_in(line).map(Some).chain([None]).find_map(|delimiter| Self::split_by(line, delimiter))
    }

    fn split_by(line: &str, delimiter: Option<u8>) -> Option<Self> {
        let labels = split(line, delimiter);
        if labels.iter().any(|label| label.starts_with(|c: char| c.is_ascii_digit())) {
            return None;
        }
        let (mut ends, mut kind_column, mut ignored) = (Vec::new(), None, Vec::new());
        for (column, label) in labels.iter().enumerate() {
            match words::end_in(label.split('(').next().unwrap_or(label)) {
                Some(end) => ends.push((end, column)),
                None if words::is_kind_label(label) => kind_column = kind_column.or(Some(column)),
                None if label.is_empty() => {}
                None => ignored.push(label.to_string()),
            }
        }
        // Between spaces, `from` and `to` may be part of a sentence.
        let is_header = (1..=2 * MAX_PAIRS).contains(&ends.len())
            && ends.len().is_multiple_of(2)
            && (delimiter.is_some() || ignored.is_empty());
        let pair = |&ends: &[(JumpEnd, usize); 2]| ColumnPair {
            ends,
            kind: ends.iter().find_map(|&(_, column)| words::kind_in(labels[column])),
        };
        let pairs = ends.as_chunks().0.iter().map(pair).collect();
        is_header.then_some(Self { delimiter, pairs, kind_column, ignored, width: labels.len() })
    }

    pub(super) fn warn_of_ignored_columns(&self, draft: &mut Draft, line: u32) {
        self.ignored.iter().for_each(|label| {
            draft.warn_once(line, explain!("ignored", "the column {text} is ignored", text = quoted(label)))
        });
    }

    /// Whether `text` is meant as a row of this table, and not as a heading, a size or a footnote.
    pub(super) fn has_row(&self, text: &str) -> bool {
        let fields = split(text, self.delimiter);
        let mut filled = fields.iter().filter(|field| !field.is_empty());
        let is_label = filled.clone().next().is_some_and(|first| {
            matches!(words::key(first), Some(words::Key::Size(_) | words::Key::Title))
                || matches!(&*words::simplified(first), "total" | "totals" | "sum")
        });
        let is_lone_text = filled.clone().count() == 1 && filled.all(|field| parse_integer(field).is_err());
        !is_label && !is_lone_text
    }

    pub(super) fn read_row(&self, draft: &mut Draft, text: &str, line: u32, section: Option<JumpKind>) {
        let fields = split(text, self.delimiter);
        if fields.iter().skip(self.width).any(|field| !field.is_empty()) {
            let (found, width) = (fields.len(), self.width);
            return draft.problem(
                line,
                explain!(
                    "row_width",
                    "this row has {found} columns, but the header has {width}",
                    found,
                    width
                ),
            );
        }
        let field = |column: usize| fields.get(column).copied().unwrap_or("");
        // The header says what each column is, so the others hold no jumps.
        draft.mark_ignored(text);
        let stated = self.kind_column.map(field).filter(|word| !word.is_empty());
        let kind = stated.and_then(words::kind_in);
        if let (Some(word), None) = (stated, kind) {
            draft.warn_once(
                line,
                explain!(
                    "ignored",
                    "the type {text} is ignored: the direction tells snakes from ladders",
                    text = quoted(word)
                ),
            );
        }
        let is_filled = |pair: &&ColumnPair| pair.ends.iter().any(|&(_, column)| !field(column).is_empty());
        if !self.pairs.iter().any(|pair| is_filled(&pair)) {
            draft.warn(line, explain!("empty_row", "this row is ignored: it has no cells"));
        }
        for pair in self.pairs.iter().filter(is_filled) {
            let ends = pair.ends.map(|(end, column)| (end, Number::of(field(column))));
            add_ends(draft, ends, kind.or(pair.kind).or(section.filter(|_| self.pairs.len() == 1)), line);
        }
    }
}
