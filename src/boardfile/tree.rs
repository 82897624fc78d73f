//! What JSON, YAML, TOML and pasted puzzles have in common: lists and maps that know their lines.

use super::number::whole;

/// Deeper than any board, and shallow enough for recursion.
pub(super) const MAX_DEPTH: usize = 12;

#[derive(Debug)]
pub(super) struct Node {
    pub line: u32,
    pub value: Value,
}

#[derive(Debug)]
pub(super) enum Value {
    Null,
    /// Kept apart from text, since a matrix has millions.
    Integer(i32),
    Text(Box<str>),
    List(Box<[Node]>),
    /// In the order written, and with any repeated keys.
    Map(Box<[(Node, Node)]>),
}

#[derive(Debug)]
pub(super) struct SyntaxError {
    pub line: u32,
    pub message: String,
}

impl SyntaxError {
    pub(super) fn too_deep(line: u32) -> Self {
        Self { line, message: format!("lists are nested more than {MAX_DEPTH} deep") }
    }
}

impl Value {
    /// An unquoted word or number.
    pub(super) fn bare(text: &str) -> Self {
        match text.parse() {
            Ok(number) => Self::Integer(number),
            Err(_) if matches!(text, "" | "~" | "null" | "None" | "nil") => Self::Null,
            Err(_) => Self::Text(text.into()),
        }
    }
}

impl Node {
    pub(super) fn text(&self) -> String {
        match &self.value {
            Value::Integer(number) => number.to_string(),
            Value::Text(text) => text.to_string(),
            Value::Null | Value::List(_) | Value::Map(_) => String::new(),
        }
    }

    #[inline]
    pub(super) fn number(&self) -> Result<i64, String> {
        match &self.value {
            Value::Integer(number) => Ok((*number).into()),
            Value::Text(text) => whole(text),
            Value::Null => whole(""),
            Value::List(_) | Value::Map(_) => Err("expected one number here, not a list".into()),
        }
    }

    pub(super) fn list(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub(super) fn is_container(&self) -> bool {
        matches!(self.value, Value::List(_) | Value::Map(_))
    }
}
