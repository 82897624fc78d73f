//! `ladders bench`: real games through the public protocol, counted and timed.

mod colyseus;
mod dial;
mod ledger;
mod plan;
mod process;
mod report;
mod room;
mod run;
mod subscriber;
mod tally;

use std::io::Write as _;

use super::{Failure, block_on};
pub(super) use plan::Plan as Args;

pub(super) fn run(plan: Args) -> Result<(), Failure> {
    plan.check()?;
    let as_json = plan.json;
    let crews = run::Crews::new(&plan)?;
    let report = block_on(run::measure(plan, &crews))?;
    let text =
        if as_json { serde_json::to_string(&report).map_err(Failure::input)? } else { report.to_string() };
    Ok(writeln!(std::io::stdout(), "{}", text.trim_end())?)
}
