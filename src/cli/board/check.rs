//! `ladders board check`

use ladders_protocol::text::printable;
use ladders_protocol::{Board, Course, Rules};

use super::report::summary;
use super::source::Source;
use crate::analysis::dead_cells;
use crate::boardfile::{Reading, Remark, dead_cells_remark, normalize, unplayable_remark};
use crate::cli::Failure;
use crate::cli::output::{print, print_json};
use crate::explanation::explain;
use crate::wording::counted;

/// Longer lines hold many jumps, and would not show which is meant.
const LONGEST_QUOTE: usize = 120;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file, two files (the snakes and the ladders), `-` or a built-in name
    #[arg(required = true, num_args = 1..=2)]
    board: Vec<String>,
    /// The house rules that it will be played with
    #[arg(long, value_name = "JSON", value_parser = super::parse_rules, default_value = "{}")]
    rules: Rules,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let mut source = Source::open(&args.board)?;
    if let Some(board) = source.reading.board.clone() {
        check_with_rules(&mut source.reading, board, args.rules);
    }
    let Reading { problems, warnings, notes, .. } = &source.reading;
    if args.json {
        print_json(&source.reading)?;
    } else {
        let texts: Vec<_> = source
            .files
            .iter()
            .map(|(name, bytes)| (name, normalize(bytes).unwrap_or_default().text))
            .collect();
        let files: Vec<(_, Vec<&str>)> =
            texts.iter().map(|(name, text)| (*name, text.lines().collect())).collect();
        let quote = |remark: &Remark| {
            let (_, lines) =
                files.iter().find(|(name, _)| remark.file.as_ref().is_none_or(|file| file == *name))?;
            lines.get((remark.line? as usize).checked_sub(1)?).map(|line| line.trim())
        };
        print(|out| {
            for (level, remarks) in [("problem", problems), ("warning", warnings), ("note", notes)] {
                for remark in remarks {
                    writeln!(out, "{level}: {}", source.with_location(remark))?;
                    if let Some(line) = quote(remark).filter(|line| line.len() <= LONGEST_QUOTE) {
                        writeln!(out, "    | {}", printable(&line.replace('\t', " ")))?;
                    }
                }
            }
            match &source.reading.puzzle {
                Some(puzzle) if problems.is_empty() => {
                    writeln!(out, "{} is playable: {}", source.name, summary(puzzle))
                }
                _ => Ok(()),
            }
        })?;
    }
    match problems.len() {
        0 => Ok(()),
        count => {
            Err(Failure::input(format!("{} cannot be played: {}", source.name, counted(count, "problem"))))
        }
    }
}

fn check_with_rules(reading: &mut Reading, board: Board, rules: Rules) {
    match Course::new(board, rules).and_then(|course| course.check_playable().map(|()| course)) {
        Ok(course) => reading.warnings.extend(match dead_cells(&course) {
            Ok(cells) => dead_cells_remark(&cells),
            Err(error) => Some(Remark::new(None, explain!("no_figures", "not searched for traps: {error}"))),
        }),
        Err(error) => {
            reading.board = None;
            reading.problems.push(unplayable_remark(&error));
        }
    }
}
