//! `ladders board render`

use std::path::PathBuf;

use ladders_protocol::text::{MAX_TITLE, clean};
use ladders_protocol::{Course, Rules};

use super::source::Source;
use crate::analysis::svg;
use crate::cli::Failure;
use crate::cli::output::{parse_svg_file, save};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file, two files (the snakes and the ladders), `-` or a built-in name
    #[arg(required = true, num_args = 1..=2)]
    board: Vec<String>,
    /// Colour each cell by how often a token arrives on it
    #[arg(long)]
    heat: bool,
    /// Draw the quickest way up, from the rules' start
    #[arg(long)]
    route: bool,
    /// Draw chutes in place of snakes
    #[arg(long)]
    chutes: bool,
    /// The heading [default: the file's title]
    #[arg(long, value_parser = |title: &str| clean(title, MAX_TITLE))]
    title: Option<String>,
    /// House rules, for the special cells, the heat map and the route
    #[arg(long, value_name = "JSON", value_parser = super::parse_rules, default_value = "{}")]
    rules: Rules,
    /// Write the SVG here [default: stdout]
    #[arg(long, short, value_name = "FILE", value_parser = parse_svg_file)]
    output: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let source = Source::open(&args.board)?;
    let course = Course::new(source.board()?, args.rules).map_err(Failure::input)?;
    let title = args.title.or(source.reading.title);
    let options = svg::RenderOptions {
        title: title.as_deref(),
        heat: args.heat,
        route: args.route.then_some(&course),
        chutes: args.chutes,
        effort: super::EFFORT,
        words: svg::Words::ENGLISH,
    };
    save(args.output.as_deref(), &svg::board(&course, &options).map_err(Failure::input)?)
}
