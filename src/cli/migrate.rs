//! `ladders migrate`

use std::io::Write;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ladders_protocol::text::printable;

use super::Failure;
use super::database::default_location;
use crate::store;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The SQLite file of a stopped server [default: the file in your data folder]
    #[arg(long, value_name = "PATH")]
    from: Option<String>,
    /// The postgres:// URL of an empty database
    #[arg(long, env = "LADDERS_DATABASE", hide_env_values = true, value_name = "URL")]
    to: String,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let source = args.from.map_or_else(default_location, Ok)?;
    if store::is_url(&source) || source == ":memory:" {
        return Err(Failure::input("--from is a SQLite file, and --to a postgres:// URL"));
    }
    let style = ProgressStyle::with_template("{spinner} {human_pos} records").expect("the template is valid");
    let progress = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
    let import = store::postgres::import(source.as_ref(), &args.to, move || progress.inc(1));
    let moved = super::block_on(async { import.await.map_err(Failure::input) })?;

    let mut out = std::io::stdout();
    writeln!(
        out,
        "Moved the signing key, rooms ({}) and records ({}) to PostgreSQL.",
        moved.rooms, moved.records
    )?;
    Ok(writeln!(out, "{} still holds them, but serve only from PostgreSQL from now on.", printable(&source))?)
}
