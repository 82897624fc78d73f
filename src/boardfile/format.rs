//! Tells a file's format from its text. Names cannot be trusted, and stdin has none.

use super::draft::Draft;
use super::tree::{Node, SyntaxError};
use super::{brackets, fields, lines, toml, yaml};

type Parser = fn(&str) -> Result<Node, SyntaxError>;

pub(super) fn draft(text: &str) -> Draft {
    let mut content = text.lines().map(str::trim).filter(|line| !lines::is_blank_or_comment(line)).peekable();
    let Some(&first) = content.peek() else { return Draft::unreadable(None, "the file is empty") };
    let has_tables = content.clone().any(is_table_header);
    let parsers: &[Parser] = if has_tables {
        &[toml::parse, brackets::parse]
    } else if first.starts_with(['{', '[', '(']) || first.starts_with("/*") {
        &[brackets::parse]
    } else if content.clone().any(is_assignment) {
        &[brackets::parse, toml::parse, yaml::parse]
    } else if content.any(is_yaml) {
        &[yaml::parse, brackets::parse]
    } else {
        &[]
    };
    let mut failure = None;
    for parse in parsers {
        let draft = match parse(text) {
            Ok(tree) => fields::draft(&tree),
            Err(error) => Draft::unreadable(error.line, error.message),
        };
        if draft.describes_a_board() {
            return draft;
        }
        failure = failure.or(Some(draft));
    }
    // Plain text can look like any of those. Broken JSON must not pass for it, though.
    let is_code =
        text.contains(['{', '}']) || (!has_tables && first.starts_with('[') && !first.ends_with(']'));
    match failure {
        Some(failure) if is_code => failure,
        Some(failure) => {
            let plain = lines::draft(text);
            let is_plain = plain.describes_a_board()
                && !(plain.has_problems() && failure.has_problems() && text.contains(['[', '-', '=']));
            if is_plain { plain } else { failure }
        }
        None => lines::draft(text),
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

fn is_assignment(line: &str) -> bool {
    line.split_once('=').is_some_and(|(name, value)| {
        name.contains(char::is_alphabetic) && !name.contains('#') && !value.starts_with('>') && name != "sep"
    })
}

fn is_yaml(line: &str) -> bool {
    line.starts_with("- ") || line.ends_with(':') || line.contains(": ") || line.contains(":[")
}
