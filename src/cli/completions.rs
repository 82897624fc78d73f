//! `ladders completions`

use std::io::Write as _;

use clap::CommandFactory as _;

use super::{Cli, Failure};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ladders completions bash > ~/.local/share/bash-completion/completions/ladders
  ladders completions fish > ~/.config/fish/completions/ladders.fish")]
pub(super) struct Args {
    /// The shell that will read it
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    // The generator panics if a write fails, as one to a closed pipe would.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "ladders", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
