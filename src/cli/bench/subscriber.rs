//! One player or spectator, from their first connection to their last.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use ladders_protocol::Secret;
use ladders_protocol::wire::{Code, Command, Create, Entry, Join, Refusal, Resume, Watch};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::time::sleep;

use super::dial::Line;
use super::ledger::{Gist, Role, Turn};
use super::room::{Room, Throw};
use super::run::{Load, Stage};
use crate::client::{Error, random};

#[derive(Deserialize)]
struct Welcome {
    room: String,
    log: String,
    seq: u64,
    #[serde(default)]
    seats: Vec<u32>,
    state: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Attempt {
    game: String,
    attempt: u32,
}

pub(super) struct Subscriber {
    load: Arc<Load>,
    room: Arc<Room>,
    role: Role,
    is_host: bool,
    token: Secret,
    seat: Option<u32>,
    /// The room's history, once welcomed, and the last event seen of it.
    log: Option<String>,
    seen: u64,
    stage: Stage,
    throw: Option<Throw>,
    /// The last command, until its effect is seen. It is sent again after a refusal or a new socket.
    unanswered: Option<Command>,
    reveal: Option<Command>,
}

impl Subscriber {
    /// The first of a room is its host, the next are players, and the rest spectators.
    pub(super) fn new(load: Arc<Load>, room: Arc<Room>, index: u32) -> Self {
        Self {
            role: if index < load.plan.players { Role::Player } else { Role::Spectator },
            load,
            room,
            is_host: index == 0,
            token: random::secret(),
            seat: None,
            log: None,
            seen: 0,
            stage: Stage::Seating,
            throw: None,
            unanswered: None,
            reveal: None,
        }
    }

    pub(super) async fn run(mut self) {
        if let Err(error) = self.attend().await {
            self.load.fail(error);
        }
        self.load.tally.departed.add(1);
    }

    async fn attend(&mut self) -> Result<(), Error> {
        if !self.is_host {
            self.room.code.wait().await;
        }
        let load = Arc::clone(&self.load);
        let permit = load.doorway.acquire().await;
        let mut line = Box::pin(self.enter()).await?;
        drop(permit);
        load.tally.seated.add(1);
        loop {
            let outcome = self.follow(&mut line).await;
            match outcome {
                Ok(Stage::Over) => return Box::pin(self.depart(line)).await,
                Ok(_) => line.cut(),
                Err(ref error) if error.is_passing() => {
                    load.tally.drops.add(1);
                    load.note(error);
                    drop(line);
                    sleep(random::backoff(0)).await;
                }
                Err(error) => return Err(error),
            }
            line = Box::pin(self.enter()).await?;
            load.tally.returned.add(outcome.is_ok().into());
        }
    }

    /// Tries until it is welcomed. The run as a whole bounds the time.
    async fn enter(&mut self) -> Result<Line, Error> {
        let mut failures = 0;
        loop {
            match self.try_to_enter().await {
                Err(error) if error.is_passing() => {
                    self.load.tally.refusals.add(1);
                    self.load.note(&error);
                    sleep(random::backoff(failures)).await;
                    failures += 1;
                }
                outcome => return outcome,
            }
        }
    }

    async fn try_to_enter(&mut self) -> Result<Line, Error> {
        let mut line = self.load.dialer.dial(self.entry()).await?;
        let frame = line.receive().await?;
        if let Ok(refusal) = serde_json::from_slice(&frame) {
            return Err(Error::Refused(refusal));
        }
        let is_first = self.log.is_none();
        self.be_welcomed(read(&frame)?).await?;
        // A seat that is taken without another word is freed again.
        let confirmation = (is_first && self.role == Role::Player).then_some(Command::Ping);
        if let Some(command) = self.unanswered.clone().or(confirmation) {
            line.send(command).await?;
        }
        Ok(line)
    }

    fn entry(&self) -> Command {
        let mut entry = Entry::default();
        entry.token = Some(self.token);
        let room = self.room.code.get().cloned().unwrap_or_default();
        let position = (self.log.is_some().then_some(self.seen), self.log.clone());
        if self.role == Role::Spectator {
            let mut watch = Watch::default();
            (watch.room, watch.entry, (watch.after, watch.log)) = (room, entry, position);
            return Command::Watch(watch.into());
        }
        (entry.name, entry.shuffle) = (Some("Bench".into()), self.load.plan.shuffle);
        if self.log.is_some() {
            let mut resume = Resume::new(room, self.token);
            (resume.after, resume.log) = position;
            Command::Resume(resume.into())
        } else if self.is_host {
            let mut create = Create::default();
            (create.entry, create.settings) = (entry, self.load.plan.settings());
            Command::Create(create.into())
        } else {
            let mut join = Join::default();
            (join.room, join.entry) = (room, entry);
            Command::Join(join.into())
        }
    }

    async fn be_welcomed(&mut self, welcome: Welcome) -> Result<(), Error> {
        let Some(log) = &self.log else {
            (self.seat, self.log, self.seen) =
                (welcome.seats.first().copied(), Some(welcome.log), welcome.seq);
            // Only the host's is the first.
            _ = self.room.code.set(welcome.room);
            return Ok(());
        };
        let may_skip = self.role == Role::Spectator && welcome.state.is_some() && welcome.seq > self.seen;
        if *log != welcome.log || (welcome.seq != self.seen && !may_skip) {
            return Err(Error::Protocol(format!("a socket could not carry on from event {}", self.seen)));
        }
        self.load.tally.snapshots.add(may_skip.into());
        self.room.skip(&mut self.seen, welcome.seq, &self.load.tally).await;
        Ok(())
    }

    /// Plays or watches until the run reaches a stage at which this socket ends.
    async fn follow(&mut self, line: &mut Line) -> Result<Stage, Error> {
        let (load, room) = (Arc::clone(&self.load), Arc::clone(&self.room));
        let mut next_stage = pin!(load.stage_after(self.stage));
        loop {
            tokio::select! {
                biased;
                frame = line.receive() => self.take_in(&frame?, line).await?,
                Some(turn) = room.time_to(self.throw), if self.throw.is_some() => {
                    self.throw = None;
                    self.ask(Command::Roll { turn, game: None }, line).await?;
                }
                stage = &mut next_stage => {
                    self.stage = stage;
                    next_stage.set(load.stage_after(stage));
                    match stage {
                        Stage::Playing if self.is_host => self.ask(Command::Start, line).await?,
                        Stage::Seating | Stage::Playing => {}
                        Stage::Cut | Stage::Over => return Ok(stage),
                    }
                }
            }
        }
    }

    async fn take_in(&mut self, frame: &[u8], line: &mut Line) -> Result<(), Error> {
        let gist =
            self.room.arrive(frame, &mut self.seen, self.role, &self.load.tally).map_err(Error::Protocol)?;
        let command = match gist {
            Gist::Welcome => return self.be_welcomed(read(frame)?).await,
            Gist::Refusal => return self.be_refused(read(frame)?, line).await,
            Gist::Other => return Ok(()),
            _ if self.role == Role::Spectator => return Ok(()),
            Gist::Shuffling => self.commit(frame)?,
            Gist::Sealed => self.reveal.take(),
            Gist::Started(next) | Gist::Moved(Some(next)) => {
                self.prepare(next);
                None
            }
            Gist::Moved(None) => None,
            Gist::Finished => self.is_host.then_some(Command::Start),
        };
        self.unanswered = None;
        match command {
            Some(command) => self.ask(command, line).await,
            None => Ok(()),
        }
    }

    /// The answer to `shuffling`, if this player takes part.
    fn commit(&mut self, frame: &[u8]) -> Result<Option<Command>, Error> {
        if !self.load.plan.shuffle {
            return Ok(None);
        }
        let (Attempt { game, attempt }, secret) = (read(frame)?, random::secret());
        self.reveal = Some(Command::Reveal { game: game.clone(), attempt, secret });
        Ok(Some(Command::Commit { game, attempt, commitment: secret.commitment() }))
    }

    fn prepare(&mut self, next: Turn) {
        let is_own = Some(next.seat) == self.seat && !self.load.plan.idle;
        self.throw = is_own.then(|| self.room.schedule(next.turn));
    }

    async fn be_refused(&mut self, refusal: Box<Refusal>, line: &mut Line) -> Result<(), Error> {
        match refusal.code {
            // A command was sent twice, and the first had its effect.
            Code::StaleTurn | Code::StaleGame | Code::NotPlaying | Code::GameInProgress => Ok(()),
            _ if refusal.retry => {
                let wait = Duration::from_millis(refusal.retry_after_ms.unwrap_or(100));
                self.load.tally.refusals.add(1);
                self.load.note(&Error::Refused(refusal));
                sleep(wait).await;
                line.send(self.unanswered.clone().unwrap_or(Command::Ping)).await
            }
            _ => Err(Error::Refused(refusal)),
        }
    }

    async fn ask(&mut self, command: Command, line: &mut Line) -> Result<(), Error> {
        self.unanswered = Some(command.clone());
        line.send(command).await
    }

    /// Leaves no game, record or seat behind. Nobody may leave during a shuffle, so one is seen through.
    async fn depart(&mut self, mut line: Line) -> Result<(), Error> {
        if self.role == Role::Spectator {
            line.cut();
            return Ok(());
        }
        let tidying = self.is_host.then_some([Command::Abandon { game: None }, Command::DeleteRecords]);
        let farewell: Vec<Command> = tidying.into_iter().flatten().chain([Command::Leave]).collect();
        let mut commands = farewell.clone();
        loop {
            for command in commands {
                line.send(command).await?;
            }
            let Ok(frame) = line.receive().await else { return Ok(()) };
            commands = match read::<serde_json::Value>(&frame)?["type"].as_str() {
                Some("shuffling") => Vec::from_iter(self.commit(&frame)?),
                Some("sealed") => Vec::from_iter(self.reveal.take()),
                Some("started") => farewell.clone(),
                _ => Vec::new(),
            };
        }
    }
}

fn read<T: DeserializeOwned>(frame: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(frame)
        .map_err(|error| Error::Protocol(format!("a message cannot be read: {error}")))
}
