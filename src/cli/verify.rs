//! `ladders verify`: checks a record, and says what that does and does not establish.

use std::io::{self, Write as _};

use ladders_protocol::text::printable;
use ladders_protocol::{Board, Ending, PublicKey, Receipt, Verified};

use super::{Failure, narration, record_file};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if the record holds, 1 if it is wrong, 2 if it cannot be checked.")]
pub(super) struct Args {
    /// A record: a file, a link to a game, or - for standard input
    #[arg(value_name = "FILE|URL")]
    record: String,
    /// The receipt that you kept from the shuffle; only this shows that nobody chose the dice
    #[arg(long, value_name = "HEX|FILE")]
    receipt: Option<String>,
    /// The public key that must have signed the record
    #[arg(long, value_name = "HEX")]
    key: Option<PublicKey>,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    if args.record == "-" && args.receipt.as_deref() == Some("-") {
        return Err(Failure::input("the record and the receipt cannot both come from standard input"));
    }
    let receipt = args.receipt.as_deref().map(record_file::receipt).transpose()?;
    let verified = record_file::verified(&args.record)?;
    let signed = signature_claim(&verified, args.key)?;
    let receipt = receipt_claim(&verified, receipt)?;

    let (record, end) = (verified.record(), verified.end());
    let players = &record.header.players;
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "Game {}: {}",
        printable(&record.header.game),
        narration::table(&record.header.board, players)
    )?;
    writeln!(out, "{}\n", narration::ended(record.ending, end.winner(), end.ranking(), players))?;
    let throws = record.moves.len();
    writeln!(out, "Consistent: every throw and move ({throws} in all) follows from the seed.")?;
    writeln!(out, "Signed: {signed}")?;
    writeln!(out, "Receipt: {receipt}")?;
    if let Some(claim) = server_claim(&verified) {
        writeln!(out, "On the server's word: {claim}")?;
    }
    writeln!(out, "\nDice key: {}", verified.dice_key().expose_hex())?;
    writeln!(out, "Play it again: {}", simulate_command(&verified))?;
    Ok(())
}

/// Names do not change the dice, and are left out so that the line is safe to paste into a shell.
fn simulate_command(verified: &Verified) -> String {
    let header = &verified.record().header;
    let named = Board::NAMES.iter().find(|name| Board::named(name).as_ref() == Some(&header.board));
    format!(
        "ladders simulate --seed {} --board {} --rules '{}' --players {} --first {}{}",
        verified.dice_key().expose_hex(),
        named.unwrap_or(&"board.json"),
        serde_json::json!(header.rules),
        header.players.len(),
        header.first,
        if named.is_some() { "" } else { "  # board.json is the record's header.board" },
    )
}

fn signature_claim(verified: &Verified, expected: Option<PublicKey>) -> Result<String, Failure> {
    let signer = verified.record().public_key;
    let Some(expected) = expected else {
        return Ok(format!("by {signer}. Whose key that is was not checked (--key)."));
    };
    verified.check_key(&expected)?;
    Ok(format!("by {signer}, the key that you gave."))
}

fn receipt_claim(verified: &Verified, receipt: Option<Receipt>) -> Result<String, Failure> {
    let header = &verified.record().header;
    let own_seat = receipt.map(|receipt| verified.check_receipt(&receipt)).transpose()?;
    let shufflers = header.commitments.iter().enumerate().filter(|(_, commitment)| commitment.is_some());
    let shufflers: Vec<_> = shufflers.map(|(seat, _)| narration::name(seat, &header.players)).collect();
    let nobody = "took part in the shuffle, so the server could have chosen the dice.";
    Ok(match own_seat {
        None if shufflers.is_empty() => format!("not checked. No player {nobody}"),
        None => "not checked (--receipt). Anyone can fabricate a consistent record.".into(),
        Some(Some(seat)) => {
            let name = narration::name(seat, &header.players);
            format!("matches, and the header holds your commitment, as {name}. Nobody chose the dice.")
        }
        Some(None) if shufflers.is_empty() => format!("matches, but no player {nobody}"),
        Some(None) => format!(
            "matches. That proves fair dice only to those who took part in the shuffle: {}.",
            shufflers.join(", ")
        ),
    })
}

/// What the seed cannot confirm, and whether it changed the winner.
fn server_claim(verified: &Verified) -> Option<String> {
    let otherwise = verified.had_play_gone_on()?;
    let record = verified.record();
    let name = |seat| narration::name(seat, &record.header.players);
    let mut claims: Vec<_> = (record.resignations.iter())
        .map(|resignation| {
            format!("{} resigned before throw {}", name(resignation.seat), resignation.before_turn)
        })
        .collect();
    if record.ending == Ending::Abandoned {
        claims.push("the game was abandoned".into());
    }
    let winner = otherwise.winner().map_or("nobody".into(), name);
    Some(format!("{}. Had everyone played on, {winner} would have won.", claims.join("; ")))
}
