//! YAML as a tree.

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::tree::{MAX_DEPTH, Node, SyntaxError, Value};

type Events<'a> = Parser<'a, StrInput<'a>>;

pub(super) fn parse(text: &str) -> Result<Node, SyntaxError> {
    let mut events = Parser::new_from_str(text);
    let root = node(&mut events, 0)?.unwrap_or(Node { line: 1, value: Value::Null });
    while let Some(Node { line, value }) = node(&mut events, 0)? {
        if !matches!(value, Value::Null) {
            return Err(SyntaxError {
                line,
                message: "a second document begins here; keep one board a file".into(),
            });
        }
    }
    Ok(root)
}

/// The next node, or `None` at the end of a list, a map or the text.
fn node(events: &mut Events, depth: usize) -> Result<Option<Node>, SyntaxError> {
    while let Some(next) = events.next_event() {
        let (event, span) = next.map_err(|error| SyntaxError {
            line: error.marker().line() as u32,
            message: format!("this is not valid YAML: {}", error.info()),
        })?;
        let line = span.start.line() as u32;
        let value = match event {
            Event::Scalar(text, ScalarStyle::Plain, ..) => Value::bare(&text),
            Event::Scalar(text, ..) => Value::Text(text.into()),
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == MAX_DEPTH => {
                return Err(SyntaxError::too_deep(line));
            }
            Event::SequenceStart(..) => Value::List(children(events, depth)?.into()),
            Event::MappingStart(..) => {
                let mut nodes = children(events, depth)?.into_iter();
                Value::Map(std::iter::from_fn(|| nodes.next().zip(nodes.next())).collect())
            }
            // Expanding aliases lets a small file fill all memory.
            Event::Alias(_) => {
                return Err(SyntaxError {
                    line,
                    message: "YAML aliases are not read; write the value out".into(),
                });
            }
            Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd => break,
            Event::Nothing | Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => continue,
        };
        return Ok(Some(Node { line, value }));
    }
    Ok(None)
}

fn children(events: &mut Events, depth: usize) -> Result<Vec<Node>, SyntaxError> {
    std::iter::from_fn(|| node(events, depth + 1).transpose()).collect()
}
