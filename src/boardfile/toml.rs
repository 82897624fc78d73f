//! TOML as a tree.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::tree::{MAX_DEPTH, Node, SyntaxError, Value};

pub(super) fn parse(text: &str) -> Result<Node, SyntaxError> {
    let lines = Lines(text.match_indices('\n').map(|(offset, _)| offset).collect());
    let table = DeTable::parse(text).map_err(|error| SyntaxError {
        line: lines.of(error.span().unwrap_or_default()),
        message: format!("this is not valid TOML: {}", error.message()),
    })?;
    lines.node(&DeValue::Table(table.into_inner()), 0..0, 0)
}

/// The offset of each line's end.
struct Lines(Vec<usize>);

impl Lines {
    fn of(&self, span: Range<usize>) -> u32 {
        self.0.partition_point(|&end| end < span.start) as u32 + 1
    }

    fn node(&self, value: &DeValue, span: Range<usize>, depth: usize) -> Result<Node, SyntaxError> {
        let line = self.of(span);
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(line));
        }
        let child = |item: &toml::Spanned<DeValue>| self.node(item.get_ref(), item.span(), depth + 1);
        let value = match value {
            DeValue::String(text) => Value::Text(text.as_ref().into()),
            DeValue::Integer(number) => i32::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| Value::Text(number.to_string().into()), Value::Integer),
            DeValue::Float(number) => Value::bare(number.as_str()),
            DeValue::Boolean(truth) => Value::bare(&truth.to_string()),
            DeValue::Datetime(time) => Value::bare(&time.to_string()),
            DeValue::Array(items) => Value::List(items.iter().map(child).collect::<Result<_, _>>()?),
            DeValue::Table(table) => {
                let mut entries: Vec<_> = table.iter().collect();
                entries.sort_by_key(|(key, _)| key.span().start);
                let entries = entries.into_iter().map(|(key, value)| {
                    Ok((Node { line: self.of(key.span()), value: Value::bare(key.get_ref()) }, child(value)?))
                });
                Value::Map(entries.collect::<Result<_, _>>()?)
            }
        };
        Ok(Node { line, value })
    }
}
