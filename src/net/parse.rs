//! Turns the text of a message into a valid request.

use ladders_protocol::Board;
use ladders_protocol::wire::{BoardChoice, Code, Command, Refusal, Request};
use serde::Deserialize;

use super::limits::Limits;
use crate::explanation::explain;
use crate::room::check_questions;

/// A longer message takes too long to parse on a runtime thread. Only a large board or a set of questions makes one.
pub(super) const LARGE_MESSAGE: usize = 8 << 10;
/// Each value costs memory to parse, however short it is. The largest set of questions has a tenth of this.
const MAX_VALUES_IN_A_SET: usize = 130_000;

/// It keeps nothing of a message but its `type`.
pub(super) fn is_set_of_questions(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Typed {
        r#type: String,
    }
    serde_json::from_str(text).is_ok_and(|message: Typed| message.r#type == "set_questions")
}

pub(super) fn parse(text: &str, limits: &Limits) -> Result<Request, Box<Refusal>> {
    if is_deeper_than(limits.max_nesting as usize, text) {
        let message = format!("A message is nested at most {} deep.", limits.max_nesting);
        return Err(Refusal::new(Code::BadMessage, message).into());
    }
    if text.len() > (limits.max_message_kib as usize) << 10
        && punctuation(text).filter(|byte| b",[{".contains(byte)).nth(MAX_VALUES_IN_A_SET).is_some()
    {
        let message = "A set has at most 1,000 questions, each with at most 8 answers.";
        return Err(Refusal::new(Code::InvalidQuestions, message).into());
    }
    let request = Request::parse(text)?;
    // The room checks too, but this keeps each part small on its way there.
    if let Command::SetQuestions(set) = &request.command
        && let Err(mut refusal) = check_questions(&set.questions)
    {
        refusal.id = request.id;
        return Err(refusal.into());
    }
    if board_cells(&request.command).is_some_and(|cells| cells > limits.max_board_cells) {
        let why = explain!(
            "board_limit",
            "On this server a board has at most {most} cells.",
            most = limits.max_board_cells
        );
        let mut refusal = why.refusal(Code::InvalidBoard);
        refusal.id = request.id;
        return Err(refusal.into());
    }
    Ok(request)
}

fn board_cells(command: &Command) -> Option<u32> {
    let settings = match command {
        Command::Create(create) | Command::CreateTournament(create) => &create.settings,
        Command::Configure(change) => change,
        _ => return None,
    };
    match settings.board.as_ref()? {
        BoardChoice::Custom(board) => Some(board.cells()),
        BoardChoice::Named(name) => Board::named(name).map(|board| board.cells()),
        _ => None,
    }
}

fn is_deeper_than(depth: usize, json: &str) -> bool {
    // Too short to open and close that many, as every `roll` is.
    if json.len() <= 2 * depth {
        return false;
    }
    let mut open = 0_usize;
    punctuation(json).any(|byte| {
        match byte {
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
        open > depth
    })
}

/// The bytes outside strings.
fn punctuation(json: &str) -> impl Iterator<Item = u8> {
    let (mut in_string, mut bytes) = (false, json.bytes());
    std::iter::from_fn(move || {
        loop {
            match (bytes.next()?, in_string) {
                (b'"', _) => in_string = !in_string,
                (b'\\', true) => _ = bytes.next(),
                (byte, false) => return Some(byte),
                (_, true) => {}
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::is_deeper_than;

    #[test]
    fn only_brackets_outside_strings_count() {
        assert!(is_deeper_than(2, r#"{"a":[[]]}"#));
        assert!(is_deeper_than(2, r#"{"a\\":[[]]}"#));
        assert!(!is_deeper_than(2, r#"{"a":[],"b":[],"c":"\"[[[["}"#));
    }
}
