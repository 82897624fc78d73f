//! Tells a file's format from its text. Names cannot be trusted, and stdin has none.

use std::borrow::Cow;

use super::draft::Draft;
use super::tree::{Node, SyntaxError};
use super::{brackets, fields, lines, toml, yaml};

type Parser = fn(&str) -> Result<Node, SyntaxError>;

pub(super) fn draft(text: &str) -> Draft {
    let text = &*unfenced(text);
    if text.trim().is_empty() {
        return Draft::unreadable(None, "the file is empty");
    }
    let mut failure = None;
    for parse in likely_parsers(text) {
        let draft = match parse(text) {
            Ok(tree) => fields::draft(&tree),
            Err(error) => Draft::unreadable(error.line, error.message),
        };
        if draft.describes_a_board() {
            return draft;
        }
        failure = failure.or(Some(draft));
    }
    let Some(failure) = failure else { return lines::draft(text) };
    // Plain text can look like any of those, but broken code must not pass for it.
    let is_cut_short = text.matches('[').count() != text.matches(']').count();
    if is_cut_short || text.contains("[[") || text.contains(['{', '}']) || text.lines().any(has_list_as_value)
    {
        return failure;
    }
    let plain = lines::draft(text);
    let has_syntax =
        text.contains(['[', '=']) || text.lines().any(|line| line.trim_start().starts_with("- "));
    if !plain.describes_a_board() || (plain.has_problems() && has_syntax) { failure } else { plain }
}

/// Without Markdown's code fences, and with every line where it was.
fn unfenced(text: &str) -> Cow<'_, str> {
    if !text.contains("```") {
        return text.into();
    }
    text.split_inclusive('\n').map(|line| if line.starts_with("```") { "\n" } else { line }).collect()
}

fn likely_parsers(text: &str) -> &'static [Parser] {
    let mut content = text.lines().map(str::trim).filter(|line| !lines::is_blank_or_comment(line));
    let first = content.clone().next().unwrap_or("");
    if content.clone().any(is_table_header) {
        &[toml::parse, brackets::parse]
    } else if first.starts_with(['{', '[', '(']) || first.starts_with("/*") {
        &[brackets::parse]
    } else if content.clone().any(is_assignment) {
        &[brackets::parse, toml::parse, yaml::parse]
    } else if content.any(is_yaml) {
        if text.contains(['[', '{']) { &[yaml::parse, brackets::parse] } else { &[yaml::parse] }
    } else {
        &[]
    }
}

/// `[snakes]` or `[[ladders]]`
fn is_table_header(line: &str) -> bool {
    let line = line.split('#').next().unwrap_or(line).trim_end();
    let name = line.trim_matches(['[', ']', ' ']);
    line.starts_with('[')
        && line.ends_with(']')
        && name.starts_with(char::is_alphabetic)
        && !name.contains(',')
}

fn has_list_as_value(line: &str) -> bool {
    line.split_once([':', '=']).is_some_and(|(_, value)| value.contains('['))
}

fn is_assignment(line: &str) -> bool {
    line.split_once('=').is_some_and(|(name, value)| {
        name.contains(char::is_alphabetic) && !name.contains('#') && !value.starts_with('>') && name != "sep"
    })
}

fn is_yaml(line: &str) -> bool {
    line.starts_with("- ") || line.ends_with(':') || line.contains(": ") || line.contains(":[")
}
