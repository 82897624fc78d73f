//! `ladders backup`

use std::io::Write;
use std::path::PathBuf;

use indicatif::HumanBytes;
use ladders_protocol::text::printable;

use super::Failure;
use super::database::DatabaseArg;
use crate::store;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to write the copy; it must not exist yet
    file: PathBuf,
    #[command(flatten)]
    database: DatabaseArg,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let source = args.database.location()?;
    if store::is_url(&source) {
        return Err(Failure::input("backup copies SQLite files; for PostgreSQL, use pg_dump"));
    }
    if source == ":memory:" {
        return Err(Failure::input("a database in memory cannot be backed up"));
    }
    let size = store::sqlite::backup(source.as_ref(), &args.file).map_err(Failure::input)?;
    let report = format!("Copied {source} to {} ({})", args.file.display(), HumanBytes(size));
    Ok(writeln!(std::io::stdout(), "{}", printable(&report))?)
}
