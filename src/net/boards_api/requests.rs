//! What can be asked, and the refusals of what is malformed.

use ladders_protocol::wire::Code;
use ladders_protocol::{Board, Cell, Rules};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::boardfile::{Reading, Remark, UncheckedBoard};
use crate::net::http_error::HttpError;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct List {
    pub players: Option<usize>,
}

/// The body is one file, or two: the first `split` bytes, and the rest.
#[derive(Deserialize)]
pub(super) struct Read {
    pub split: Option<usize>,
    pub first: Option<String>,
    pub second: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Solve {
    pub board: Option<BoardField>,
    pub text: Option<String>,
    pub start: Option<Cell>,
    #[serde(default)]
    pub rules: RulesField,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Analyze {
    pub board: BoardField,
    #[serde(default)]
    pub rules: RulesField,
    pub players: Option<usize>,
    pub right_share: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Generate {
    pub seed: Option<u64>,
    pub cells: Option<Cell>,
    pub snakes: Option<u32>,
    pub ladders: Option<u32>,
    pub mean: Option<f64>,
    #[serde(default)]
    pub rules: RulesField,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Render {
    pub board: BoardField,
    #[serde(default)]
    pub rules: RulesField,
    pub title: Option<String>,
    #[serde(default)]
    pub heat: bool,
    #[serde(default)]
    pub route: bool,
    pub route_start: Option<Cell>,
    #[serde(default)]
    pub chutes: bool,
    pub lang: Option<String>,
}

/// Turns any error into a refusal with `code`.
pub(super) fn refused<E: std::fmt::Display>(code: Code) -> impl Fn(E) -> HttpError {
    move |error| HttpError::new(code, error.to_string())
}

pub(super) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, HttpError> {
    serde_json::from_slice(body).map_err(refused(Code::BadMessage))
}

/// Read apart from the request, so that a fault in it gets its own code.
#[derive(Default, Deserialize)]
pub(super) struct RulesField(Option<Value>);

impl RulesField {
    pub(super) fn read(self) -> Result<Rules, HttpError> {
        self.0.map_or(Ok(Rules::default()), Rules::deserialize).map_err(refused(Code::InvalidRules))
    }
}

/// A built-in name or a board, which may be faulty.
#[derive(Deserialize)]
pub(super) struct BoardField(Value);

impl BoardField {
    pub(super) fn read(self) -> Result<Reading, HttpError> {
        let Value::String(name) = &self.0 else {
            return UncheckedBoard::deserialize(self.0)
                .map(UncheckedBoard::read)
                .map_err(refused(Code::InvalidBoard));
        };
        Board::named(name).map(Reading::of).ok_or_else(|| {
            let names = Board::NAMES.join(", ");
            HttpError::new(Code::InvalidBoard, format!("the built-in boards are {names}, and not {name:?}"))
        })
    }
}

/// The refusal of a board with these problems.
pub(super) fn faulty(problems: &[Remark]) -> HttpError {
    let first: Vec<String> = problems.iter().take(4).map(Remark::to_string).collect();
    HttpError::new(Code::InvalidBoard, first.join(". "))
}
