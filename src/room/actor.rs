//! The task of a room or a tournament: the thin loop between its mailbox, its state machine, the store and its subscribers.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ladders_protocol::Digest;
use ladders_protocol::wire::{Code, Command, Refusal, Request, SetQuestions};
use tokio::time::{Instant, sleep_until};

use super::delivery::{Delivery, SessionId};
use super::fanout::Fanout;
use super::game_result::UndatedNotice;
use super::input::Input;
use super::listing_writer::ListingWriter;
use super::loading::{self, Loaded};
use super::log::Unreadable;
use super::mailbox::{Mailbox, PendingEnter, Relayed, RemoteFanout, RoomMessage};
use super::moderation::{Moderation, RoomDetails};
use super::questions::{self, SetPart, Upload};
use super::refusals::{store_failed, unavailable};
use super::services::{RoomServices, WorkKind};
use super::settings;
use super::state_machine::{Background as _, Removal, StateMachine};
use crate::store::{Append, Claim, Epoch, RoomId, StoreError, StoreResult};

/// After the store has failed, the room's own timers wait this long before they try it again.
const RETRY: Duration = Duration::from_millis(500);
/// A room that cannot reload for this long may be going on elsewhere, and tells its sockets to resume.
const GIVE_UP_AFTER: Duration = Duration::from_secs(30);
const CATCH_UP_PAGE: usize = 1 << 20;

pub(super) struct Actor<M: StateMachine> {
    services: Arc<RoomServices>,
    room: RoomId,
    epoch: Epoch,
    machine: M,
    fanout: Fanout,
    /// There once a socket on another server has come.
    remote: Option<Arc<dyn RemoteFanout>>,
    background: M::Background,
    listing_writer: ListingWriter,
    upload: Option<Box<Upload>>,
    /// The `seq` of the last event that was shown.
    shown: u64,
    /// The state machine may hold what the store does not, and must not be used until it is reloaded.
    stale: bool,
    failing_since: Option<Instant>,
    not_before: Instant,
    /// The time of the latest step.
    now: Instant,
    stop: Option<StopReason>,
}

/// Why the task ends.
pub(super) enum StopReason {
    /// The room was unloaded or deleted, another server has it, or this one is stopping.
    Done,
    Unreadable(Unreadable),
}

impl<M: StateMachine> Actor<M> {
    pub(super) fn new(services: Arc<RoomServices>, claim: &Claim, loaded: Loaded) -> Box<Self> {
        let now = Instant::now();
        let mut machine = M::load(services.config.clone(), &services.store.generation(), claim, loaded, now);
        let mut background = M::Background::default();
        background.update(&mut machine, &services);
        Box::new(Self {
            machine,
            background,
            services,
            room: claim.room,
            epoch: claim.epoch,
            fanout: Fanout::default(),
            remote: None,
            listing_writer: ListingWriter::default(),
            upload: None,
            shown: claim.seq,
            stale: false,
            failing_since: None,
            not_before: now,
            now,
            stop: None,
        })
    }

    pub(super) async fn run(&mut self, mailbox: &mut Mailbox) -> StopReason {
        let mut timer = std::pin::pin!(sleep_until(self.now));
        let mut timer_fired = false;
        loop {
            if let Some(reason) = self.stop.take() {
                return reason;
            }
            let deadline = if self.stale { Some(self.not_before) } else { self.machine.next_deadline() };
            let deadline = deadline.map(|at| at.max(self.not_before));
            // Timers and messages take turns, so that neither starves the other.
            timer_fired = deadline.is_some_and(|at| at <= self.now) && (!timer_fired || mailbox.is_empty());
            if timer_fired {
                Box::pin(self.on_timer()).await;
                continue;
            }
            // A turn's deadline moves on with every throw; waking early is cheaper than following it.
            if let Some(at) = deadline.filter(|&at| at < timer.deadline() || timer.is_elapsed()) {
                timer.as_mut().reset(at);
            }
            let message = tokio::select! {
                biased;
                message = mailbox.recv() => message.unwrap_or(RoomMessage::Stop),
                () = self.background.next_result(&mut self.machine) => {
                    self.now = Instant::now();
                    self.show();
                    continue;
                }
                () = &mut timer, if deadline.is_some() => {
                    self.now = Instant::now();
                    continue;
                }
            };
            // Boxed, so that a room at rest is not as large as a step.
            Box::pin(self.on_message(message)).await;
        }
    }

    async fn on_timer(&mut self) {
        if self.stale {
            Box::pin(self.reload()).await;
        } else {
            // A failed step has been logged, and its timer fires again.
            _ = self.step(Input::Timer).await;
        }
        tokio::task::coop::consume_budget().await;
    }

    async fn on_message(&mut self, message: RoomMessage) {
        match message {
            RoomMessage::Input(input) => self.on_input(input).await,
            RoomMessage::Enter(pending) => {
                let PendingEnter { session, enter, subscriber, reply } = *pending;
                self.fanout.add_waiting(session, subscriber, reply);
                Box::pin(self.on_input(Input::Enter(session, Box::new(enter)))).await;
            }
            RoomMessage::Relayed(relayed) => Box::pin(self.on_relayed(*relayed)).await,
            // Whoever asked may have gone, and then needs no answer.
            RoomMessage::Describe { watch_only, reply } => {
                self.now = Instant::now();
                let summary = (!self.stale).then(|| self.machine.summary(watch_only));
                _ = reply.send(summary.ok_or_else(|| unavailable().into()));
            }
            RoomMessage::Snapshot(reply) => {
                let state = (!self.stale).then(|| Box::new(self.machine.log().state_for_outsiders()));
                _ = reply.send(state.ok_or_else(|| unavailable().into()));
            }
            RoomMessage::CheckHost(token_hash, reply) => _ = reply.send(self.check_host(token_hash)),
            RoomMessage::Close(reply) => _ = reply.send(self.step(Input::Close).await),
            RoomMessage::Moderate(moderation, reply) => {
                _ = reply.send(Box::pin(self.moderate(moderation)).await)
            }
            RoomMessage::CheckOwnership => self.stale = true,
            RoomMessage::Stop => self.stop = Some(StopReason::Done),
        }
    }

    async fn on_relayed(&mut self, Relayed { input, fanout }: Relayed) {
        self.remote = Some(fanout);
        if let Some(input) = input(self.shown) {
            self.on_input(input).await;
        }
    }

    async fn on_input(&mut self, input: Input) {
        match input {
            Input::Command(session, request) => {
                let id = request.id.clone();
                let result = match request.command {
                    Command::Configure(_) => Box::pin(self.configure(session, request)).await,
                    Command::Start => Box::pin(self.start(session, request)).await,
                    _ => self.step(Input::Command(session, request)).await,
                };
                if let Err(refusal) = result {
                    self.deliver(&mut vec![Delivery::refusal(session, *refusal, id)]);
                }
            }
            Input::SetPart(session, part) => Box::pin(self.on_set_part(session, *part)).await,
            Input::Enter(session, ref enter) => {
                let is_ahead = enter.after.is_some_and(|after| after > self.shown);
                if let Err(refusal) = Box::pin(self.enter(input, is_ahead)).await {
                    self.deliver(&mut vec![Delivery::Answer(session, Err(refusal))]);
                }
            }
            // The others store nothing, and so cannot fail.
            _ => {
                if let Input::Exit { session, .. } = input {
                    self.fanout.forget(session);
                    self.upload.take_if(|upload| upload.session == session);
                }
                self.now = Instant::now();
                self.machine.handle(input, self.now);
                self.show();
            }
        }
    }

    /// A client that is ahead of the room gets a snapshot only if the store has nothing newer. Otherwise
    /// another server has had the room. A false `after` costs one empty read, and reloads nothing.
    async fn enter(&mut self, input: Input, is_ahead: bool) -> Result<(), Box<Refusal>> {
        if is_ahead && !self.stale {
            match self.services.store.events(self.room, self.shown, 1).await {
                Err(StoreError::Unavailable(_)) => return Err(unavailable().into()),
                newer => self.stale = !newer.is_ok_and(|events| events.is_empty()),
            }
        }
        self.step(input).await
    }

    async fn moderate(&mut self, moderation: Box<Moderation>) -> Result<Box<RoomDetails>, Box<Refusal>> {
        self.now = Instant::now();
        if self.stale {
            return Err(unavailable().into());
        }
        self.machine.check_moderation(&moderation)?;
        self.step(Input::Moderate(moderation)).await?;
        Ok(self.machine.details().into())
    }

    async fn start(&mut self, session: SessionId, request: Box<Request>) -> Result<(), Box<Refusal>> {
        self.check_storage_limit(session)?;
        let services = self.services.clone();
        // A large one waits among the large writes, and must not hold up the others meanwhile.
        let _permit =
            if self.machine.awaits_large_header() { None } else { Some(services.starting.acquire().await) };
        self.step(Input::Command(session, request)).await
    }

    async fn configure(&mut self, session: SessionId, mut request: Box<Request>) -> Result<(), Box<Refusal>> {
        self.check_storage_limit(session)?;
        if let (Command::Configure(change), Some(now)) =
            (&mut request.command, self.machine.configurable_settings(session))
        {
            settings::prepare(&self.services, self.fanout.subscriber(session), now, change).await?;
        }
        self.step(Input::Command(session, request)).await
    }

    fn check_host(&self, token_hash: Digest) -> Result<bool, Box<Refusal>> {
        let log = self.machine.log();
        // By the whole hash: a member's id is public, and short enough to find another token for.
        match log.state().host.as_ref().and_then(|host| log.member(host)) {
            _ if self.stale => Err(unavailable().into()),
            Some(host) if host.token_hash == token_hash => Ok(log.state().tournament.is_some()),
            _ => Err(Refusal::new(Code::NotHost, "Only the host can see the marks.").into()),
        }
    }

    async fn on_set_part(&mut self, session: SessionId, mut part: SetPart) {
        let (allowed, request) = (self.machine.check_may_set_questions(session), part.request.take());
        if allowed.is_ok() {
            self.upload = Upload::with(self.upload.take(), session, part);
        }
        // Another node waits to hear that its part was handled.
        let Some(request) = request else { return self.deliver(&mut Vec::new()) };
        let (id, upload) = (request.id.clone(), self.upload.take_if(|upload| upload.session == session));
        let result = match allowed.and_then(|()| upload.ok_or_else(unavailable)) {
            Ok(upload) => self.set_questions(*upload, request).await,
            Err(refusal) => Err(refusal.into()),
        };
        if let Err(refusal) = result {
            self.deliver(&mut vec![Delivery::refusal(session, *refusal, id)]);
        }
    }

    async fn set_questions(&mut self, upload: Upload, mut request: Box<Request>) -> Result<(), Box<Refusal>> {
        let Upload { session, questions } = upload;
        self.check_storage_limit(session)?;
        let key = self.services.config.random_secret();
        let prepared =
            self.services.compute(WorkKind::CheckingBoard, true, move || questions::prepare(questions, key));
        request.command =
            Command::SetQuestions(SetQuestions::new(prepared.await.map_err(|_| unavailable())??));
        self.step(Input::Command(session, request)).await
    }

    async fn read_question(&mut self, (room, index): (Option<RoomId>, u64)) -> Result<(), Refusal> {
        let read = questions::read_question(&*self.services.store, room.unwrap_or(self.room), index).await;
        let question =
            read.inspect_err(|_| self.not_before = Instant::now() + RETRY).map_err(store_failed)?;
        question.into_iter().for_each(|question| self.machine.give_question(question));
        Ok(())
    }

    /// For commands that store the whole board. Their socket has checked too, but before the commands
    /// ahead of them in the mailbox were charged.
    fn check_storage_limit(&self, session: SessionId) -> Result<(), Refusal> {
        self.fanout.subscriber(session).map_or(Ok(()), |subscriber| subscriber.check_storage_limit())
    }

    /// Handles an input, stores what it changed, and only then shows it.
    async fn step(&mut self, input: Input) -> Result<(), Box<Refusal>> {
        if self.stale {
            return Err(unavailable().into());
        }
        if let Some(wanted) = self.machine.wanted_question() {
            Box::pin(self.read_question(wanted)).await?;
        }
        let stored = if self.machine.awaits_large_header() && !matches!(input, Input::Enter(..)) {
            let services = self.services.clone();
            let _permit = Box::pin(services.large_writes.acquire()).await;
            Box::pin(self.handle_and_store(input, true)).await
        } else {
            self.handle_and_store(input, false).await
        };
        if let Err(error) = stored {
            Box::pin(self.recover_from(error)).await;
            return Err(unavailable().into());
        }
        self.show();
        match self.machine.take_removal() {
            Some(removal) => Box::pin(self.unload_or_delete(removal)).await,
            None => Ok(()),
        }
    }

    async fn handle_and_store(&mut self, input: Input, has_permit: bool) -> StoreResult<()> {
        let sender = match input {
            Input::Command(session, _) | Input::Enter(session, _) => Some(session),
            _ => None,
        };
        self.now = Instant::now();
        self.machine.handle(input, self.now);
        let Some(mut append) = self.machine.take_unsaved() else { return Ok(()) };
        if let Some(mut finished) = self.machine.take_finished() {
            append.notice = finished.notice.take().map(UndatedNotice::dated_now);
            append.record = Some(Box::pin(finished.into_record(&self.services)).await?);
        }
        self.charge(sender, append.bytes());
        self.store(append, has_permit).await?;
        self.now = Instant::now();
        Ok(())
    }

    /// Counts what a step stores against whoever caused it, or else someone for whom the room goes on.
    fn charge(&mut self, sender: Option<SessionId>, bytes: usize) {
        let payer = sender.or_else(|| self.machine.payer());
        let mut charges = self.machine.deliveries().iter_mut().filter_map(|delivery| match delivery {
            Delivery::Event { charge, .. } => Some(charge),
            _ => None,
        });
        if let Some(charge) = charges.next() {
            *charge = payer.map(|session| (session, bytes));
        }
    }

    async fn store(&mut self, append: Append, has_permit: bool) -> StoreResult<()> {
        let (events, games) = (append.entries.len() as u64, u64::from(append.record.is_some()));
        let has_notice = append.notice.is_some();
        let _permit = if has_permit { None } else { self.services.large_write_permit(append.bytes()).await };
        self.services.store.append(self.room, self.epoch, self.shown, append).await?;
        self.services.counters.events.fetch_add(events, Relaxed);
        self.services.counters.games_finished.fetch_add(games, Relaxed);
        if has_notice {
            self.services.new_notices.send_replace(());
        }
        Ok(())
    }

    fn show(&mut self) {
        if self.stale {
            let mut notices = std::mem::take(self.machine.deliveries());
            return self.deliver(&mut notices);
        }
        self.machine.finish_step(self.now);
        self.shown = self.machine.log().seq();
        if let Some(listing) = self.machine.take_listing() {
            self.listing_writer.set(&self.services.store, self.room, listing);
        }
        let mut deliveries = std::mem::take(self.machine.deliveries());
        self.deliver(&mut deliveries);
        // Keeps the buffer that a move needs, and not one that grew for many sockets.
        deliveries.shrink_to(1);
        *self.machine.deliveries() = deliveries;
        self.background.update(&mut self.machine, &self.services);
    }

    fn deliver(&mut self, deliveries: &mut Vec<Delivery>) {
        if let Some(remote) = &self.remote {
            remote.deliver(deliveries);
        }
        self.fanout.deliver(deliveries.drain(..));
    }

    async fn unload_or_delete(&mut self, removal: Removal) -> Result<(), Box<Refusal>> {
        let done = match removal {
            Removal::Unload { wake_in } => self.services.store.release(self.room, self.epoch, wake_in).await,
            Removal::Delete => self.services.store.delete_room(self.room, self.epoch).await,
        };
        if let Err(error) = done {
            self.recover_from(error).await;
            return Err(unavailable().into());
        }
        tracing::debug!(?removal, "a room left memory");
        self.stop = Some(StopReason::Done);
        Ok(())
    }

    /// The write may or may not have happened, so only the store can say where the room stands.
    async fn recover_from(&mut self, error: StoreError) {
        tracing::warn!(room = self.room, %error, "a room could not be stored");
        self.services.counters.failed_appends.fetch_add(1, Relaxed);
        self.machine.discard_step();
        self.stale = true;
        self.background.discard_step();
        self.reload().await;
    }

    async fn reload(&mut self) {
        let claimed = self.claim_and_catch_up().await;
        self.now = Instant::now();
        self.not_before = self.now + RETRY;
        match claimed {
            Ok(Ok(loaded)) => {
                self.machine.reload(loaded);
                (self.stale, self.failing_since) = (false, None);
                self.show();
            }
            Ok(Err(unreadable)) => self.stop = Some(StopReason::Unreadable(unreadable)),
            Err(StoreError::Unavailable(reason))
                if self.now < *self.failing_since.get_or_insert(self.now) + GIVE_UP_AFTER =>
            {
                tracing::debug!(reason, "a room could not be reloaded");
            }
            Err(_) => self.stop = Some(StopReason::Done),
        }
    }

    /// Claims the room again, and shows the events that were stored after all.
    async fn claim_and_catch_up(&mut self) -> StoreResult<Result<Loaded, Unreadable>> {
        let mut claim = self.services.store.claim(self.room).await?;
        if claim.entries.is_empty() {
            return Ok(Err(Unreadable::History));
        }
        self.epoch = claim.epoch;
        while self.shown < claim.seq {
            let events = self.services.store.events(self.room, self.shown, CATCH_UP_PAGE).await?;
            if events.is_empty() {
                return Err(StoreError::Conflict);
            }
            for message in events.into_iter().take((claim.seq - self.shown) as usize) {
                self.shown += 1;
                self.deliver(&mut vec![Delivery::Event { seq: self.shown, message, charge: None }]);
            }
        }
        if self.shown > claim.seq {
            Err(StoreError::Conflict)
        } else {
            loading::load(&self.services, &mut claim).await
        }
    }
}
