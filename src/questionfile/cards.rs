//! Flash cards without a header: Quizlet's export, or two columns of a spreadsheet.

use super::rows::{self, Row};
use super::{Cause, Entry, Layout, Line, Question, Reading, header, html};

/// What may stand between a term and its definition. A tab is never part of either.
const SEPARATORS: [&str; 11] = ["\t", ";", "؛", "|", " - ", " – ", " — ", " = ", ",", "،", ": "];

pub(super) fn read_text(text: &str, lines: &[Line], reading: &mut Reading) -> Result<Layout, Cause> {
    if let [line] = lines
        && let Some(rows) = split_at_semicolons(*line)
    {
        return read(rows, reading);
    }
    // `Q: …` and `A: …` on lines of their own are not two cards.
    let is_announced =
        |line: &&Line| line.text.split_once(": ").is_some_and(|(word, _)| header::announces_a_question(word));
    if !text.contains('\t') && lines.iter().filter(is_announced).count() * 7 >= lines.len() {
        return Err(Cause::UnknownLayout);
    }
    let (mut fitting, mut refusal) = (Vec::new(), Cause::UnknownLayout);
    for separator in SEPARATORS.into_iter().filter(|separator| text.contains(separator)) {
        let rows = split(text, lines, separator)?;
        if are_cards(&rows) {
            if separator == "\t" {
                return read(rows, reading);
            }
            fitting.push((pairs(&rows), separator, rows));
        } else if are_wide(&rows) {
            // A table must not be cut in two at another separator inside its cells.
            if separator == "\t" || rows.windows(2).all(|pair| pair[0].cells.len() == pair[1].cells.len()) {
                return Err(Cause::NoHeader);
            }
            refusal = Cause::NoHeader;
        }
    }
    fitting.sort_by_key(|(pairs, ..)| *pairs);
    let (most, one, rows) = fitting.pop().ok_or(refusal)?;
    match fitting.pop() {
        // As in `5 - 3 = 2`.
        Some((pairs, other, _)) if pairs == most => {
            Err(Cause::UnclearSeparator { one: one.trim(), other: other.trim() })
        }
        _ => read(rows, reading),
    }
}

fn pairs(rows: &[Row]) -> usize {
    rows.iter().filter(|row| row.fault.is_none() && row.filled().count() == 2).count()
}

pub(super) fn are_cards(rows: &[Row]) -> bool {
    pairs(rows) * 2 >= rows.len().max(1)
}

pub(super) fn are_wide(rows: &[Row]) -> bool {
    rows.iter().filter(|row| row.filled().count() > 2).count() > pairs(rows)
}

pub(super) fn read(rows: Vec<Row>, reading: &mut Reading) -> Result<Layout, Cause> {
    for row in rows {
        let mut filled = row.filled().map(|(_, cell)| cell.to_owned());
        let draft = Question::new(filled.next().unwrap_or_default(), filled.collect(), Vec::new());
        if row.cells.iter().any(|cell| html::is_likely(cell)) {
            reading.note(Some(row.number), Cause::LooksLikeHtml);
        }
        let fault = row.fault.or((draft.right.len() > 1).then_some(Cause::ExtraCells));
        reading.add(Entry { row: row.number, cells: row.cells, draft, fault })?;
    }
    Ok(Layout::Quizlet)
}

fn split(text: &str, lines: &[Line], separator: &str) -> Result<Vec<Row>, Cause> {
    let as_written =
        || rows::collect(lines.iter().map(|line| Ok(literal_row(line.number, line.text, separator))));
    let &[byte] = separator.as_bytes() else { return as_written() };
    let rows = rows::collect(rows::split(text, byte))?;
    if byte != b'\t' {
        return Ok(rows);
    }
    // Quizlet never quotes, so its quotation marks belong to the card. Spreadsheets quote a cell with a
    // line break or a quotation mark in it, and some programs quote every cell.
    let cells = || rows.iter().flat_map(|row| &row.cells);
    let is_quoted = cells().any(|cell| cell.contains('\n'))
        || text.contains("\"\"")
        || lines.iter().all(|line| line.text.starts_with('"') && line.text.ends_with('"'));
    if is_quoted && !cells().any(|cell| cell.contains('\t')) { Ok(rows) } else { as_written() }
}

fn literal_row(number: usize, text: &str, separator: &str) -> Row {
    Row { number, cells: text.splitn(rows::MAX_COLUMNS, separator).map(str::to_owned).collect(), fault: None }
}

/// Quizlet can also put a semicolon between cards, and so all of them on one line.
fn split_at_semicolons(line: Line) -> Option<Vec<Row>> {
    let cards: Vec<&str> = line.text.split(';').filter(|card| !card.trim().is_empty()).collect();
    let with = |separator| cards.iter().filter(|card| card.contains(separator)).count();
    let separator = ["\t", ","].into_iter().find(|&separator| with(separator) > 1.max(cards.len() / 2))?;
    Some((1..).zip(cards).map(|(number, card)| literal_row(number, card, separator)).collect())
}
