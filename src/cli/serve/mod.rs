//! `ladders serve`.

mod banner;

use std::io::{ErrorKind, IsTerminal as _};
use std::net::SocketAddr;
use std::time::Duration;

use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;

use super::Failure;
use super::database::DatabaseArg;
use crate::net;
use crate::room::Timings;
use crate::server::{Config, Server};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The address and port to listen on
    #[arg(long, env = "LADDERS_LISTEN", default_value = "0.0.0.0:8080", value_name = "ADDR")]
    listen: SocketAddr,
    #[command(flatten)]
    database: DatabaseArg,
    /// Be one node of a cluster, through this NATS server; several can be listed with commas
    #[arg(long, env = "LADDERS_NATS", hide_env_values = true, value_name = "URL")]
    nats: Option<String>,
    /// The address that invites should show
    #[arg(long, env = "LADDERS_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
    /// Lift every per-address and per-socket limit
    #[arg(long, env = "LADDERS_NO_RATE_LIMITS")]
    no_rate_limits: bool,
    /// List no rooms and no games
    #[arg(long, env = "LADDERS_NO_LISTS")]
    no_lists: bool,
    /// Offer no quick match
    #[arg(long, env = "LADDERS_NO_QUICK_MATCH")]
    no_quick_match: bool,
    /// Allow no chat and no reactions
    #[arg(long, env = "LADDERS_NO_CHAT")]
    no_chat: bool,
    /// Delete records after this many days [default: keep them for ever]
    #[arg(long, env = "LADDERS_KEEP_RECORDS_DAYS", value_name = "DAYS", value_parser = clap::value_parser!(u32).range(1..))]
    keep_records_days: Option<u32>,
    /// How long a bot takes to throw
    #[arg(long, env = "LADDERS_BOT_DELAY_MS", default_value_t = 1500, value_name = "MS")]
    bot_delay_ms: u32,
    /// How long a host may be away before the role passes on
    #[arg(long, env = "LADDERS_HOST_ABSENCE_SECONDS", default_value_t = 600, value_name = "SECONDS")]
    host_absence_seconds: u32,
    /// How long a room with nobody in it and no game is kept
    #[arg(long, env = "LADDERS_LOBBY_EXPIRY_SECONDS", default_value_t = 7200, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    lobby_expiry_seconds: u32,
    /// How long a game that everyone has left waits before it ends as abandoned
    #[arg(long, env = "LADDERS_ABANDON_AFTER_SECONDS", default_value_t = 604_800, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    abandon_after_seconds: u32,
    /// How long a room with nobody in it stays in memory
    #[arg(long, env = "LADDERS_UNLOAD_AFTER_SECONDS", default_value_t = 60, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    unload_after_seconds: u32,
}

impl Args {
    fn into_config(self) -> Result<Config, Failure> {
        let seconds = |count: u32| Duration::from_secs(count.into());
        Ok(Config {
            database: self.database.location()?,
            nats: self.nats,
            public_url: self.public_url.map(|url| format!("{}/", url.trim_end_matches('/'))),
            timings: Timings {
                bot_delay: Duration::from_millis(self.bot_delay_ms.into()),
                host_absence: seconds(self.host_absence_seconds),
                unload_after: seconds(self.unload_after_seconds),
                lobby_expiry: seconds(self.lobby_expiry_seconds),
                abandon_after: seconds(self.abandon_after_seconds),
            },
            lists: !self.no_lists,
            quick_match: !self.no_quick_match,
            chat: !self.no_chat,
            retention: self.keep_records_days.map(|days| Duration::from_hours(24) * days),
        })
    }
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let filter = EnvFilter::try_from_env("LADDERS_LOG").unwrap_or_else(|_| EnvFilter::new("warn"));
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    logs.with_ansi(std::io::stderr().is_terminal()).init();
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%error, "the limit on open files could not be raised");
    }
    // With one core, threads that hand work to each other only cost.
    let mut runtime = match std::thread::available_parallelism().map_or(1, usize::from) {
        1 => tokio::runtime::Builder::new_current_thread(),
        _ => tokio::runtime::Builder::new_multi_thread(),
    };
    let runtime = runtime.enable_all().build()?;
    let served = runtime.block_on(serve(args.listen, args.into_config()?));
    runtime.shutdown_background();
    served
}

async fn serve(address: SocketAddr, config: Config) -> Result<(), Failure> {
    let stop = stop_signal()?;
    let listener = listen(address)?;
    let banner = banner::text(listener.local_addr()?, &config);
    let server = Server::start(config).await.map_err(Failure::input)?;
    server.serve(listener)?;
    banner::print(&banner);
    stop.await;
    server.shutdown().await;
    Ok(())
}

fn listen(address: SocketAddr) -> Result<TcpListener, Failure> {
    net::listen(address).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => Failure::input(format!(
            "port {} is in use. Stop the program that has it, or choose another, as in --listen {}",
            address.port(),
            SocketAddr::new(address.ip(), address.port().wrapping_add(1))
        )),
        _ => Failure::input(format!("cannot listen on {address}: {error}")),
    })
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
