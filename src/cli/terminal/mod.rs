#[derive(clap::Args)]
pub(super) struct PlayArgs {}

pub(super) fn play(_: PlayArgs) -> Result<(), super::Failure> {
    Err(super::Failure::input("not built yet"))
}
#[derive(clap::Args)]
pub(super) struct WatchArgs {}

pub(super) fn watch(_: WatchArgs) -> Result<(), super::Failure> {
    Err(super::Failure::input("not built yet"))
}
