//! `ladders board analyze`

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use ladders_protocol::{Course, Rules};

use super::report::{self, summary};
use super::source::Source;
use crate::analysis::{AnalysisError, Options, Puzzle, USUAL_RIGHT_SHARE, analyze_with_progress, svg};
use crate::boardfile::{Remark, unplayable_remark};
use crate::cli::Failure;
use crate::cli::output::{parse_svg_file, print, print_json, save};
use crate::explanation::explain;

/// The steps of the progress bar in each stage.
const BAR_STEPS: f64 = 1_000.0;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file, two files (the snakes and the ladders), `-` or a built-in name
    #[arg(required = true, num_args = 1..=2)]
    board: Vec<String>,
    /// House rules, such as '{"finish": "bounce"}'
    #[arg(long, value_name = "JSON", value_parser = super::parse_rules, default_value = "{}")]
    rules: Rules,
    /// The size of the table, 1 to 32
    #[arg(long, default_value_t = Options::default().players)]
    players: usize,
    /// With the rule `ask`, the share of questions that are answered rightly, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = USUAL_RIGHT_SHARE, value_parser = super::parse_share)]
    right_share: f64,
    /// Print JSON, with the whole distribution and every cell
    #[arg(long)]
    json: bool,
    /// Also write plots to this SVG file
    #[arg(long, visible_alias = "svg", value_name = "FILE", value_parser = parse_svg_file)]
    plot: Option<PathBuf>,
    /// How many games to simulate, where tokens bump
    #[arg(long, default_value_t = Options::default().games, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// The seed of those games
    #[arg(long, default_value_t = Options::default().seed)]
    seed: u64,
    /// Bounds time and memory, in proportion
    #[arg(long, default_value_t = super::EFFORT, value_parser = clap::value_parser!(u32).range(1..))]
    effort: u32,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let Args { board, rules, players, json, plot, games, seed, effort, right_share } = args;
    let source = Source::open(&board)?;
    let course = Course::new(source.board()?, rules).map_err(Failure::input)?;
    if let Err(error) = course.check_playable() {
        source.print_remarks("warning: not playable", &[unplayable_remark(&error)]);
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} up to {eta} more (an estimate)");
    let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style.map_err(Failure::input)?);
    let shown = bar.clone();
    let outcome = analyze_with_progress(
        &course,
        &Options { players, games, seed, effort, right_share },
        move |stage, share| {
            if shown.message() != stage {
                shown.set_message(stage);
                shown.reset();
            }
            shown.set_position(shown.position().max((share * BAR_STEPS) as u64));
        },
    );
    bar.finish_and_clear();
    let analysis = outcome.map_err(|error| match error {
        AnalysisError::TooCostly => Failure::input(format!("{error}; raise --effort from {effort}")),
        _ => Failure::input(error),
    })?;
    if let Some(simulation) = analysis.simulation.filter(|simulation| simulation.games < games) {
        let message = format!(
            "only {} of {games} games were simulated; raise --effort from {effort}",
            simulation.games
        );
        source.print_remarks("note", &[Remark::new(None, explain!("no_figures", "{message}"))]);
    }
    let name = source.reading.title.as_ref().unwrap_or(&source.name);
    let heading = format!("{name}: {}", summary(&Puzzle::from(course.board())));
    if let Some(file) = &plot {
        save(Some(file), &svg::plots(&analysis, &heading))?;
    }
    match plot {
        Some(file) if file.as_os_str() == "-" => Ok(()),
        _ if json => print_json(&analysis),
        _ => print(|out| report::write(out, &heading, (course.rules(), right_share), &analysis)),
    }
}
