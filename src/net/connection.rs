//! One client's socket: reads its commands, and passes them to its room.

use std::sync::Arc;
use std::time::Duration;

use ladders_protocol::wire::{Command, Notice, Refusal, Request, close};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;

use super::Front;
use super::outlet::Shut;
use super::socket::{GIVE_UP_AFTER, Socket};
use crate::room::{Admission, Farewell, RESTARTING, Reception, Visit, encode};

const FIRST_MESSAGE_WITHIN: Duration = Duration::from_secs(20);

const NO_MESSAGE: Farewell = Farewell::new(1008, "no message came in time");
const BINARY: Farewell = Farewell::new(1003, "send JSON in text frames");
const NO_CATCH_UP: Farewell = Farewell::new(close::TRY_AGAIN, "the missed events could not be sent; resume");

pub(super) struct Connection {
    front: Arc<Front>,
    socket: Socket,
    visit: Option<Visit>,
    /// The socket's count of frames when it entered its room.
    entered_at: u64,
}

impl Connection {
    pub(super) fn new(front: Arc<Front>, socket: Socket) -> Box<Self> {
        Box::new(Self { front, socket, visit: None, entered_at: 0 })
    }

    // Each rare step is boxed, so that a socket at rest is not as large as its largest step.
    pub(super) async fn run(mut self: Box<Self>) {
        let Err(shut) = self.converse().await;
        tracing::debug!(?shut, "a socket is closing");
        Box::pin(self.end(shut)).await;
    }

    async fn end(&mut self, shut: Shut) {
        self.socket.outlet.shut(shut.clone());
        if let Some(visit) = self.visit.take() {
            visit.end(self.socket.frames > self.entered_at).await;
        }
        self.socket.close(shut).await;
    }

    async fn converse(&mut self) -> Result<std::convert::Infallible, Shut> {
        let mut first = true;
        loop {
            let message = match self.visit {
                Some(_) => self.socket.next().await?,
                None => Box::pin(self.next_outside(std::mem::take(&mut first))).await?,
            };
            let Some(request) = self.read(message)? else { continue };
            match &self.visit {
                Some(visit) if !Reception::is_entering(&request.command) => {
                    // The room has gone, and its farewell is on the way.
                    if visit.send(request).await.is_err() {
                        Box::pin(self.await_farewell()).await?;
                    }
                }
                _ => Box::pin(self.enter(request)).await?,
            }
        }
    }

    /// Outside a room, nobody else would tell this socket that the server is stopping.
    async fn next_outside(&mut self, first: bool) -> Result<Message, Shut> {
        tokio::select! {
            message = self.socket.next() => message,
            () = self.front.stopping.cancelled() => Err(Shut::Dismissed(RESTARTING)),
            () = tokio::time::sleep(FIRST_MESSAGE_WITHIN), if first => Err(Shut::Dismissed(NO_MESSAGE)),
        }
    }

    async fn await_farewell(&mut self) -> Result<(), Shut> {
        let farewell = std::future::poll_fn(|context| self.socket.outlet.poll_shut(context));
        Err(timeout(Duration::from_secs(1), farewell).await.unwrap_or(Shut::Dismissed(RESTARTING)))
    }

    /// The request that a message holds, unless it has been answered here.
    fn read(&self, message: Message) -> Result<Option<Box<Request>>, Shut> {
        let Message::Text(text) = message else { return Err(Shut::Dismissed(BINARY)) };
        match Request::parse(&text) {
            Ok(Request { command: Command::Ping, .. }) => self.tell(&Notice::Pong),
            Ok(request) => return Ok(Some(Box::new(request))),
            Err(refusal) => self.tell(&Notice::Error(refusal)),
        }
        Ok(None)
    }

    fn tell(&self, notice: &Notice) {
        self.socket.outlet.send(&[encode(notice)]);
    }

    async fn enter(&mut self, request: Box<Request>) -> Result<(), Shut> {
        let Request { id, command, .. } = *request;
        let subscriber = self.socket.outlet.subscribe();
        let entered = self.front.reception.enter(command, &subscriber, self.visit.as_ref()).await;
        match entered {
            Ok((visit, admission)) => {
                self.socket.outlet.mute_earlier();
                self.entered_at = self.socket.frames;
                if let Some(earlier) = self.visit.replace(visit) {
                    earlier.end(true).await;
                }
                self.greet(*admission).await?;
            }
            Err(refusal) => {
                let mut refusal: Box<Refusal> = refusal.into();
                refusal.id = id;
                self.tell(&Notice::Error(refusal));
            }
        }
        self.socket.excuse_silence();
        Ok(())
    }

    /// Missed events come from the store a page at a time, as fast as the peer takes them.
    async fn greet(&self, Admission { welcome, seq, notices, .. }: Admission) -> Result<(), Shut> {
        let (outlet, mut sent) = (&self.socket.outlet, welcome.seq);
        let mut messages = vec![encode(&Notice::Welcome(Box::new(welcome)))];
        while let Some(visit) = self.visit.as_ref().filter(|_| sent < seq) {
            let page = self.front.reception.missed(visit, sent, seq).await.unwrap_or_default();
            if page.is_empty() {
                return Err(Shut::Dismissed(NO_CATCH_UP));
            }
            sent += page.len() as u64;
            messages.extend(page);
            if sent < seq {
                outlet.send(&std::mem::take(&mut messages));
                let drained = matches!(timeout(GIVE_UP_AFTER, outlet.drain()).await, Ok(Ok(())));
                if !drained || outlet.is_shut() {
                    return Err(Shut::Dismissed(NO_CATCH_UP));
                }
            }
        }
        messages.extend(notices.iter().map(encode));
        outlet.go_live(&messages);
        Ok(())
    }
}
