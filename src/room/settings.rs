//! Checking and applying a host's settings.

use std::sync::Arc;

use ladders_protocol::text::{MAX_TITLE, TextError, clean};
use ladders_protocol::wire::{BoardChoice, Code, Refusal, Settings, SettingsChange};
use ladders_protocol::{Board, Course, Game};

use super::refusals::unavailable;
use super::services::{RoomConfig, RoomServices, WorkKind};
use super::subscriber::Subscriber;
use crate::explanation::Explanation;

const TURN_SECONDS: std::ops::RangeInclusive<u32> = 5..=604_800;
pub(crate) const FRESH: &str = "fresh";
/// A longer search goes to a worker thread. The classic game's takes 2,160 steps.
const QUICK_SEARCH: u64 = 100_000;

/// The slow half of a change, done before the room sees it: generates a fresh board, and makes sure
/// that board and rules make a game. A `sender` on another node is not known here.
pub(super) async fn prepare(
    services: &RoomServices,
    sender: Option<&Arc<dyn Subscriber>>,
    now: &Settings,
    change: &mut SettingsChange,
) -> Result<(), Refusal> {
    let permit = async |slow| match sender {
        Some(sender) if slow => sender.work_permit().await,
        _ => Ok(None),
    };
    if matches!(&change.board, Some(BoardChoice::Named(name)) if name == FRESH) {
        let _permit = permit(true).await?;
        let board = services.workers.fresh_board(services.config.random_number()).await?;
        change.board = Some(BoardChoice::Custom(board));
        change.title.get_or_insert_with(|| FRESH.into());
    }
    if change.board.is_none() && change.rules.is_none() {
        return Ok(());
    }
    let Settings { board, rules, .. } = changed(&services.config, now, change.clone())?;
    let course = Course::new(board, rules).map_err(|error| {
        Explanation::of_rules(&error).after("These rules cannot be used").refusal(Code::InvalidRules)
    })?;
    let slow = search_steps(&course) > QUICK_SEARCH;
    let _permit = permit(slow).await?;
    let checked = services.compute(WorkKind::CheckingBoard, slow, move || course.check_playable()).await;
    checked.map_err(|_| unavailable())?.map_err(|error| {
        Explanation::of_rules(&error)
            .after("This board and these rules make no game")
            .refusal(Code::InvalidRules)
    })
}

/// At most the steps that [`Course::check_playable`] takes.
fn search_steps(course: &Course) -> u64 {
    let dice = &course.rules().dice;
    let (count, faces) = (u64::from(dice.count()), dice.faces().count() as u64);
    let highest = dice.faces().map(|(face, _)| u64::from(face)).max().unwrap_or(0);
    // Throws with one sum can differ in whether they enter, and whether they earn another.
    let throws = faces.pow(dice.count()).min(4 * (count * highest + 1));
    let ways = if course.rules().has_decisions() { 2 * throws } else { throws };
    ways * (3 * u64::from(course.board().cells()) + 10 * count * faces)
}

/// The settings after a change that has been through [`prepare`].
pub(super) fn changed(
    config: &RoomConfig,
    now: &Settings,
    change: SettingsChange,
) -> Result<Settings, Refusal> {
    let mut settings = now.clone();
    if let Some(choice) = change.board {
        (settings.board, settings.title) = chosen(choice)?;
    }
    if let Some(title) = change.title {
        settings.title = match clean(&title, MAX_TITLE) {
            Err(TextError::Empty) => String::new(),
            cleaned => {
                cleaned.map_err(|error| Refusal::new(Code::InvalidRules, format!("A title {error}.")))?
            }
        };
    }
    if change.public == Some(true) && !config.lists {
        return Err(Refusal::new(Code::Disabled, "This server has no public lists. Share the invite link."));
    }
    settings.rules = change.rules.unwrap_or(settings.rules);
    settings.turn_seconds = change.turn_seconds.unwrap_or(now.turn_seconds);
    settings.max_seats = change.max_seats.unwrap_or(now.max_seats);
    settings.public = change.public.unwrap_or(now.public);
    settings.locked = change.locked.unwrap_or(now.locked);
    settings.spectators = change.spectators.unwrap_or(now.spectators);
    settings.chat = change.chat.unwrap_or(now.chat);
    settings.generated_names = change.generated_names.unwrap_or(now.generated_names);
    settings.one_seat_each = change.one_seat_each.unwrap_or(now.one_seat_each);
    settings.bot_accuracy = change.bot_accuracy.unwrap_or(now.bot_accuracy);
    if settings.bot_accuracy > 100 {
        return Err(Refusal::new(Code::InvalidRules, "bot_accuracy is a percentage: 0 to 100."));
    }
    if settings.turn_seconds != 0 && !TURN_SECONDS.contains(&settings.turn_seconds) {
        return Err(Refusal::new(Code::InvalidRules, "turn_seconds is 5 to 604800, or 0 for no timer."));
    }
    if !(2..=Game::MAX_PLAYERS).contains(&settings.max_seats) {
        return Err(Refusal::new(Code::InvalidRules, "max_seats is 2 to 32."));
    }
    Ok(settings)
}

fn chosen(choice: BoardChoice) -> Result<(Board, String), Refusal> {
    let board = match choice {
        BoardChoice::Custom(board) => Some((board, String::new())),
        BoardChoice::Named(name) => Board::named(&name).map(|board| (board, name)),
        _ => None,
    };
    board.ok_or_else(|| {
        let names = Board::NAMES.join(", ");
        Refusal::new(Code::InvalidBoard, format!("No board has this name. Choose {names} or {FRESH}."))
    })
}

/// Whether the change touches what stays fixed during a game.
pub(super) fn touches_the_game(change: &SettingsChange) -> bool {
    change.board.is_some() || change.rules.is_some() || change.generated_names.is_some()
}
