//! A message in English, with what the page needs to say it in another language.

use ladders_protocol::RulesError;
use ladders_protocol::text::printable;
use ladders_protocol::wire::{Code, Refusal};
use serde_json::{Map, Value};

#[derive(Clone, Debug)]
pub(crate) struct Explanation {
    pub message: String,
    /// The page has a text for each, under `reason.` in `web/text/`. Similar messages share one.
    pub reason: &'static str,
    /// What that text has placeholders for.
    pub values: Map<String, Value>,
}

/// `explain!("own_cell", "cell {cell} leads to itself", cell = jump.from)`. The message is a format string.
macro_rules! explain {
    ($reason:literal, $message:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        $($(let $name = $value;)?)*
        let values = vec![$((stringify!($name), serde_json::json!($name))),*];
        $crate::explanation::Explanation::new($reason, format!($message), values)
    }};
}
pub(crate) use explain;

impl Explanation {
    pub(crate) fn new(reason: &'static str, message: String, values: Vec<(&str, Value)>) -> Self {
        let safe = |value: Value| value.as_str().map(printable).map_or(value, Value::String);
        let values = values.into_iter().map(|(name, value)| (name.to_owned(), safe(value))).collect();
        Self { message, reason, values }
    }

    /// Says why a board and its rules make no game.
    pub(crate) fn of_rules(error: &RulesError) -> Self {
        match *error {
            RulesError::OutOfRange { key, min, max, .. } => {
                explain!("out_of_range", "{error}", key, min, max)
            }
            RulesError::TooManyCells { key } => explain!("too_many_cells", "{error}", key),
            RulesError::MissAndAgain(cell) => explain!("miss_and_again", "{error}", cell),
            RulesError::JumpCycle(cell) => explain!("jump_cycle", "{error}", cell),
            RulesError::StartOnJump(cell) => explain!("start_on_jump", "{error}", cell),
            RulesError::Unfinishable { furthest, .. } => explain!("unfinishable", "{error}", furthest),
            _ => explain!("bad_rules", "{error}"),
        }
    }

    /// Makes the message a sentence that begins with `opening`.
    pub(crate) fn after(self, opening: &str) -> Self {
        Self { message: format!("{opening}: {}.", self.message), ..self }
    }

    pub(crate) fn refusal(self, code: Code) -> Refusal {
        let mut refusal = Refusal::new(code, self.message);
        refusal.reason = Some(self.reason.into());
        refusal.values = (!self.values.is_empty()).then(|| self.values.into());
        refusal
    }
}
