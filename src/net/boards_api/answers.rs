//! The work behind each route.

use axum::http::header;
use axum::response::IntoResponse;
use ladders_protocol::text::{MAX_TITLE, TextError, clean};
use ladders_protocol::wire::Code;
use ladders_protocol::{Board, Cell, Course, Game, Rules};
use serde::Serialize;
use serde_json::{Value, json};

use super::requests::{self, faulty, parse, refused};
use super::{HttpResult, too_large};
use crate::analysis::{self, Analysis, GenerateError, Options, Recipe, SECONDS_PER_THROW, SolveError, svg};
use crate::boardfile::{self, Remark, Solution, dead_cells_remark, unplayable_remark};
use crate::explanation::explain;
use crate::net::http_error::HttpError;
use crate::net::texts::Texts;

const MAX_FILE_NAME: usize = 1024;
const MAX_PUZZLE_CELLS: Cell = 1_000_000;
/// An answer stays in memory until a slow client has read it.
const MAX_ANSWER: usize = 16 << 20;

pub(super) fn ok(answer: impl Serialize) -> HttpResult {
    send("application/json", serde_json::to_vec(&answer).map_err(refused(Code::Unavailable))?)
}

fn send(content_type: &'static str, body: Vec<u8>) -> HttpResult {
    if body.len() > MAX_ANSWER {
        let message =
            format!("The answer would be over {} MiB; `ladders board` has no such limit.", MAX_ANSWER >> 20);
        return Err(too_large(message));
    }
    Ok(([(header::CONTENT_TYPE, content_type)], body).into_response())
}

pub(super) fn options(players: Option<usize>, fewest: usize) -> Result<Options, HttpError> {
    let (usual, most) = (Options::default(), Game::MAX_PLAYERS);
    let players = players.unwrap_or(usual.players);
    if !(fewest..=most).contains(&players) {
        return Err(HttpError::new(
            Code::BadMessage,
            format!("`players` is {fewest} to {most}, not {players}"),
        ));
    }
    Ok(Options { players, ..usual })
}

pub(super) fn list(options: &Options) -> Result<Value, HttpError> {
    let mut boards = Vec::new();
    for (name, board) in Board::NAMES.iter().filter_map(|name| Some((name, Board::named(name)?))) {
        let course = Course::new(board, Rules::default()).map_err(refused(Code::InvalidRules))?;
        let Analysis { mean, game_throws, minutes, .. } =
            analysis::analyze(&course, options).map_err(refused(Code::InvalidBoard))?;
        let board = course.board();
        boards.push(json!({"name": name, "board": board, "mean": mean, "game_throws": game_throws, "minutes": minutes}));
    }
    Ok(json!({"players": options.players, "seconds_per_throw": SECONDS_PER_THROW, "boards": boards}))
}

pub(super) fn read(query: &requests::Read, body: &[u8]) -> HttpResult {
    let Some(split) = query.split else { return ok(boardfile::read(body)) };
    let (first, second) = body
        .split_at_checked(split)
        .ok_or_else(|| HttpError::new(Code::BadMessage, "`split` is beyond the end of the body"))?;
    // Every remark repeats its file's name.
    let names =
        [query.first.as_deref().unwrap_or("first file"), query.second.as_deref().unwrap_or("second file")];
    if names.iter().any(|name| name.len() > MAX_FILE_NAME) {
        return Err(HttpError::new(
            Code::BadMessage,
            format!("a file's name has at most {MAX_FILE_NAME} bytes"),
        ));
    }
    ok(boardfile::read_files(&[(names[0], first), (names[1], second)]))
}

pub(super) fn solve(body: &[u8]) -> HttpResult {
    let request: requests::Solve = parse(body)?;
    let reading = match (request.board, request.text) {
        (Some(board), None) => board.read()?,
        (None, Some(text)) => boardfile::read(text.as_bytes()),
        _ => return Err(HttpError::new(Code::BadMessage, "give either `board` or `text`")),
    };
    let puzzle = reading.puzzle.as_ref().ok_or_else(|| faulty(&reading.problems))?;
    if puzzle.cells() > MAX_PUZZLE_CELLS {
        let why = explain!(
            "board_limit",
            "the server solves up to {most} cells; `ladders board solve` takes more",
            most = MAX_PUZZLE_CELLS
        );
        return Err(why.refusal(Code::InvalidBoard).into());
    }
    ok(Solution::new(puzzle, &reading, request.rules.read()?, request.start).map_err(
        |error| match error {
            SolveError::Start { .. } => refused(Code::BadMessage)(error),
            _ => refused(Code::InvalidRules)(error),
        },
    )?)
}

#[derive(Serialize)]
struct Analyzed {
    playable: bool,
    problems: Vec<Remark>,
    warnings: Vec<Remark>,
    analysis: Option<Analysis>,
}

pub(super) fn analyze(body: &[u8]) -> HttpResult {
    let request: requests::Analyze = parse(body)?;
    let (mut options, rules) = (options(request.players, 1)?, request.rules.read()?);
    options.right_share = request.right_share.unwrap_or(options.right_share);
    let boardfile::Reading { board, mut problems, mut warnings, .. } = request.board.read()?;
    let mut analysis = None;
    match board.map(|board| Course::new(board, rules)) {
        None => {}
        Some(Err(error)) => problems.push(unplayable_remark(&error)),
        Some(Ok(course)) => {
            problems.extend(course.check_playable().err().as_ref().map(unplayable_remark));
            match analysis::analyze(&course, &options) {
                Ok(figures) => {
                    warnings.extend(
                        dead_cells_remark(&figures.dead_cells).filter(|_| figures.min_throws.is_some()),
                    );
                    analysis = Some(figures);
                }
                Err(analysis::AnalysisError::Unplayable(_)) => {}
                Err(error @ analysis::AnalysisError::RightShare) => {
                    return Err(refused(Code::BadMessage)(error));
                }
                Err(error) => warnings.push(Remark::new(None, explain!("no_figures", "{error}"))),
            }
        }
    }
    ok(Analyzed { playable: problems.is_empty(), problems, warnings, analysis })
}

pub(super) fn generate(body: &[u8]) -> HttpResult {
    let requests::Generate { seed, cells, snakes, ladders, mean, rules } = parse(body)?;
    let seed =
        seed.map_or_else(|| getrandom::u32().map(u64::from), Ok).map_err(refused(Code::Unavailable))?;
    let cells = cells.unwrap_or(Recipe::new(seed).cells);
    let made = analysis::generate(&Recipe { seed, cells, snakes, ladders, mean, rules: rules.read()? });
    ok(made.map_err(|error| match error {
        GenerateError::Rules(_) => refused(Code::InvalidRules)(error),
        _ => refused(Code::InvalidBoard)(error),
    })?)
}

pub(super) fn render(body: &[u8]) -> HttpResult {
    let requests::Render { board, rules, title, heat, route, route_start, chutes, lang } = parse(body)?;
    let title = match title.map(|title| clean(&title, MAX_TITLE)) {
        None | Some(Err(TextError::Empty)) => None,
        Some(title) => {
            Some(title.map_err(|error| HttpError::new(Code::BadMessage, format!("`title` {error}")))?)
        }
    };
    let reading = board.read()?;
    let board = reading.board.ok_or_else(|| faulty(&reading.problems))?;
    let course = Course::new(board, rules.read()?).map_err(refused(Code::InvalidRules))?;
    let mut route_rules = course.rules().clone();
    route_rules.start = route_start.unwrap_or(route_rules.start);
    let routed = Course::new(course.board().clone(), route_rules).map_err(refused(Code::InvalidRules))?;
    let route = route.then_some(&routed);
    let options = svg::RenderOptions {
        title: title.as_deref(),
        heat,
        route,
        chutes,
        effort: Options::default().effort,
        words: lang.as_deref().and_then(Texts::for_tag).map_or(svg::Words::ENGLISH, Texts::board_words),
    };
    let picture = svg::board(&course, &options).map_err(refused(Code::InvalidBoard))?;
    send("image/svg+xml", picture.into())
}
