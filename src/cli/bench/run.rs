//! The stages of a run: seat everyone, start, warm up, measure, and leave.

use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;
use thread_priority::ThreadPriority;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{Semaphore, SetOnce, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::Failure;
use super::dial::Dialer;
use super::plan::Plan;
use super::report::{Latencies, Report, Sample};
use super::room::Room;
use super::subscriber::Subscriber;
use super::tally::{Counter, Tally};
use crate::client::Error;

/// Connections that are opened at once while seating; few enough for a usual listen backlog.
const DOORWAY: usize = 100;
const POLL: Duration = Duration::from_millis(10);
const DEPARTURE_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Seating,
    Playing,
    /// Every connection is cut, and play goes on over new ones.
    Cut,
    Over,
}

/// What every subscriber shares.
pub(super) struct Load {
    pub(super) plan: Plan,
    pub(super) dialer: Dialer,
    pub(super) doorway: Semaphore,
    pub(super) tally: Tally,
    stage: watch::Sender<Stage>,
    failure: SetOnce<Error>,
    last_trouble: Mutex<Option<String>>,
}

impl Load {
    pub(super) async fn stage_after(&self, passed: Stage) -> Stage {
        self.stage.subscribe().wait_for(|stage| *stage > passed).await.map_or(Stage::Over, |stage| *stage)
    }

    /// Ends the run, unless another error has.
    pub(super) fn fail(&self, error: Error) {
        _ = self.failure.set(error);
    }

    /// Remembers a passing error, in case it never passes.
    pub(super) fn note(&self, error: &Error) {
        *self.last_trouble.lock() = Some(error.to_string());
    }

    fn give_up(&self, why: &str) -> Failure {
        let trouble = self.last_trouble.lock().take().map(|trouble| {
            format!("\nThe last trouble was: {trouble}\nIs the server running with --no-rate-limits?")
        });
        Failure::input(format!("{why}{}", trouble.unwrap_or_default()))
    }
}

/// Players have threads of their own, so that their latency is not that of a queue of spectators
/// inside this process.
pub(super) struct Crews {
    players: Runtime,
    spectators: Runtime,
}

impl Crews {
    pub(super) fn new(plan: &Plan) -> std::io::Result<Self> {
        let crew = |on_start: fn()| {
            Builder::new_multi_thread()
                .worker_threads(plan.threads.into())
                .on_thread_start(on_start)
                .enable_all()
                .build()
        };
        Ok(Self { players: crew(|| ())?, spectators: crew(step_back)? })
    }
}

/// Lowers this thread's priority. Where the system refuses, the two crews share their cores evenly.
fn step_back() {
    const OUT_OF_99: u8 = 30;
    _ = OUT_OF_99.try_into().map(|low| ThreadPriority::Crossplatform(low).set_for_current());
}

pub(super) async fn measure(plan: Plan, crews: &Crews) -> Result<Report, Failure> {
    let dialer = timeout(Duration::from_secs(plan.patience), Dialer::new(&plan)).await;
    let dialer = dialer.map_err(|_| Failure::input("the server does not answer"))?.map_err(Failure::input)?;
    let load = Arc::new(Load {
        plan,
        dialer,
        doorway: Semaphore::new(DOORWAY),
        tally: Tally::default(),
        stage: watch::Sender::new(Stage::Seating),
        failure: SetOnce::new(),
        last_trouble: Mutex::new(None),
    });
    let before = Sample::take(&load)?;
    for index in 0..load.plan.rooms {
        let room = Arc::new(Room::new(&load.plan, index));
        for index in 0..load.plan.players + load.plan.spectators {
            let crew = if index < load.plan.players { &crews.players } else { &crews.spectators };
            crew.spawn(Subscriber::new(Arc::clone(&load), Arc::clone(&room), index).run());
        }
    }
    let report = tokio::select! {
        report = pass_stages(&load, before) => report,
        error = load.failure.wait() => Err(match error {
            Error::Protocol(_) => Failure::wrong(error),
            _ => Failure::input(error),
        }),
        _ = tokio::signal::ctrl_c() => Err(Failure::input("interrupted")),
    };
    load.stage.send_replace(Stage::Over);
    // Rooms that are not left in time expire on the server like any others.
    _ = timeout(DEPARTURE_TIME, wait_for(&load, "leaving", &load.tally.departed, load.tally.seated.get()))
        .await;
    report
}

async fn pass_stages(load: &Load, before: Sample) -> Result<Report, Failure> {
    let Load { plan, tally, .. } = load;
    let seating = wait_for(load, "seating", &tally.seated, plan.sockets()).await?;
    load.stage.send_replace(Stage::Playing);
    wait_for(load, "starting", &tally.rooms_started, plan.rooms.into()).await?;
    sample_for(load, "warming up", plan.warm_up).await?;
    Latencies::take(tally);
    let samples = sample_for(load, "measuring", plan.seconds).await?;
    let mut report = Report::new(load, &before, &samples, seating);
    if !plan.idle && report.moves == 0 {
        return Err(load.give_up("no move was made while measuring"));
    }
    if plan.reconnect {
        load.stage.send_replace(Stage::Cut);
        let outage = wait_for(load, "reconnecting", &tally.returned, plan.sockets()).await?;
        report.reconnect_seconds = Some(outage.as_secs_f64());
    }
    Ok(report)
}

/// How long `counter` took to reach `goal`.
async fn wait_for(
    load: &Load,
    stage: &'static str,
    counter: &Counter,
    goal: u64,
) -> Result<Duration, Failure> {
    let (began, bar, patience) = (Instant::now(), progress(stage, goal), load.plan.patience);
    while counter.get() < goal {
        if began.elapsed().as_secs() >= patience {
            return Err(load.give_up(&format!("{stage} got to {} of {goal} in {patience} s", counter.get())));
        }
        bar.set_position(counter.get());
        sleep(POLL).await;
    }
    Ok(began.elapsed())
}

/// A sample now, and one after each second.
async fn sample_for(load: &Load, stage: &'static str, seconds: u64) -> Result<Vec<Sample>, Failure> {
    let (began, bar) = (Instant::now(), progress(stage, seconds));
    let mut samples = vec![Sample::take(load)?];
    for second in 1..=seconds {
        let moves = load.tally.moves.get();
        sleep_until(began + Duration::from_secs(second)).await;
        samples.push(Sample::take(load)?);
        bar.set_position(second);
        bar.set_message(format!("s, {} moves/s", load.tally.moves.get() - moves));
    }
    Ok(samples)
}

/// A bar on a terminal, and otherwise one line for each stage.
fn progress(stage: &'static str, length: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{prefix:>12} {bar:30} {pos}/{len} {msg}").expect("a valid template");
    let bar =
        ProgressBar::new(length).with_style(style).with_prefix(stage).with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() {
        eprintln!("{stage}");
    }
    bar
}
