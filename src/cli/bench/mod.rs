#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<(), super::Failure> {
    Err(super::Failure::input("not built yet"))
}
