//! Tells a file's format from its text. Names cannot be trusted, and stdin has none.

use std::borrow::Cow;

use super::draft::Draft;
use super::tree::{Node, Parsed, SyntaxError};
use super::unused_numbers::report_unused_numbers;
use super::{brackets, fields, plain_text, program, toml, yaml};
use crate::explanation::explain;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Brackets,
    Toml,
    Yaml,
}

impl Syntax {
    fn parse(self, text: &str) -> Parsed<Node<'_>> {
        match self {
            Self::Brackets => brackets::parse(text),
            Self::Toml => toml::parse(text),
            Self::Yaml => yaml::parse(text),
        }
    }
}

impl From<SyntaxError> for Draft {
    fn from(error: SyntaxError) -> Self {
        let SyntaxError { line, message } = error;
        Self::unreadable(line, explain!("syntax", "{message}"))
    }
}

pub(super) fn draft(text: &str) -> Draft {
    let text = &*without_code_fences(text);
    if text.trim().is_empty() {
        return Draft::unreadable(None, explain!("empty_file", "the file is empty"));
    }
    let mut draft = as_data_or_program(text);
    report_unused_numbers(&mut draft, text);
    draft
}

fn as_data_or_program(text: &str) -> Draft {
    let as_program = || program::draft(text).unwrap_or_else(Draft::from);
    if program::is_certain(text) {
        return as_program();
    }
    let (data, syntax) = as_data(text);
    // YAML and plain text take nearly anything, so they do not show that this is no program.
    let is_settled = match syntax {
        Some(Syntax::Toml) => true,
        Some(Syntax::Brackets) => !data.has_problems(),
        Some(Syntax::Yaml) | None => false,
    };
    if is_settled || has_unbalanced_brackets(text) || !program::is_likely(text) {
        return data;
    }
    let program = as_program();
    let parts = |draft: &Draft| draft.jumps.len() + draft.sizes.len();
    let is_better = match (syntax, data.has_problems(), program.has_problems()) {
        (Some(Syntax::Brackets), _, is_faulty) => !is_faulty && parts(&program) >= parts(&data),
        (_, true, _) => true,
        (_, false, is_faulty) => !is_faulty && parts(&program) > parts(&data),
    };
    if program.describes_a_board() && is_better { program } else { data }
}

/// With the syntax in which it describes a board, unless that is plain text.
fn as_data(text: &str) -> (Draft, Option<Syntax>) {
    let mut failure = None;
    for &syntax in likely_syntaxes(text) {
        let draft = syntax.parse(text).map_or_else(Draft::from, |tree| fields::draft(text, &tree));
        if draft.describes_a_board() {
            // `SNAKES=2` may count the lines that follow it.
            let may_be_plain = draft.has_problems() && text.contains('=') && !text.contains(['[', '{', '(']);
            let plain = may_be_plain.then(|| plain_text::draft(text));
            let plain = plain.filter(|plain| !plain.has_problems() && plain.reading.warnings.is_empty());
            return (plain.unwrap_or(draft), Some(syntax));
        }
        failure = failure.or(Some(draft));
    }
    let Some(failure) = failure else { return (plain_text::draft(text), None) };
    // Plain text can look like any of those, but broken code must not pass for it.
    if has_unbalanced_brackets(text)
        || text.contains("[[")
        || text.contains(['{', '}'])
        || text.lines().any(has_list_as_value)
    {
        return (failure, None);
    }
    let plain = plain_text::draft(text);
    let has_syntax =
        text.contains(['[', '=']) || text.lines().any(|line| line.trim_start().starts_with("- "));
    (if !plain.describes_a_board() || (plain.has_problems() && has_syntax) { failure } else { plain }, None)
}

fn has_unbalanced_brackets(text: &str) -> bool {
    text.matches('[').count() != text.matches(']').count()
}

/// Without Markdown's code fences, and with every line where it was.
fn without_code_fences(text: &str) -> Cow<'_, str> {
    if !text.contains("```") {
        return text.into();
    }
    text.split_inclusive('\n').map(|line| if line.starts_with("```") { "\n" } else { line }).collect()
}

fn likely_syntaxes(text: &str) -> &'static [Syntax] {
    use Syntax::{Brackets, Toml, Yaml};
    let mut content = text.lines().map(str::trim).filter(|line| !plain_text::is_blank_or_comment(line));
    let first = content.clone().next().unwrap_or("");
    if content.clone().any(is_table_header) {
        &[Toml, Brackets]
    } else if first.starts_with(['{', '[', '(']) || first.starts_with("/*") {
        &[Brackets]
    } else if content.clone().any(is_assignment) {
        &[Brackets, Toml, Yaml]
    } else if content.any(is_yaml) {
        if text.contains(['[', '{']) { &[Yaml, Brackets] } else { &[Yaml] }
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
