use std::net::SocketAddr;

use futures::{SinkExt as _, StreamExt as _};
use ladders::protocol::wire::{Event, State};
use serde::Deserialize as _;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use super::PATIENCE;

/// A client that speaks raw JSON, and fails the test if an event is out of order.
pub struct Socket {
    /// For frames that are not JSON.
    pub stream: WebSocketStream<TcpStream>,
    /// The latest `welcome`.
    pub welcome: Value,
    /// The `seq` that it has reached.
    pub seq: u64,
    /// The room, as the messages so far tell it.
    pub state: State,
    /// Every message so far.
    pub seen: Vec<Value>,
}

impl Socket {
    /// Opens `/ws`.
    pub async fn connect(address: SocketAddr) -> Self {
        Self::over(TcpStream::connect(address).await.unwrap()).await.unwrap()
    }

    /// Opens `/ws` over a connection that the test has made. `None` if the handshake fails.
    pub async fn over(stream: TcpStream) -> Option<Self> {
        stream.set_nodelay(true).ok()?;
        let url = format!("ws://{}/ws", stream.peer_addr().ok()?);
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (stream, _) =
            tokio_tungstenite::client_async_with_config(url, stream, Some(config)).await.ok()?;
        Some(Self { stream, welcome: Value::Null, seq: 0, state: State::default(), seen: Vec::new() })
    }

    /// Sends one command.
    pub async fn send(&mut self, command: Value) {
        assert!(self.try_send(command).await, "the socket is closed");
    }

    /// False if the socket is closed.
    pub async fn try_send(&mut self, command: Value) -> bool {
        self.stream.send(Message::text(command.to_string())).await.is_ok()
    }

    /// The next message; or, once the socket is closed, the close code if there was one.
    pub async fn try_next(&mut self) -> Result<Value, Option<u16>> {
        let text = timeout(PATIENCE, async {
            loop {
                match self.stream.next().await {
                    Some(Ok(Message::Text(text))) => return Ok(text),
                    Some(Ok(Message::Close(frame))) => return Err(frame.map(|frame| u16::from(frame.code))),
                    Some(Ok(_)) => {}
                    Some(Err(_)) | None => return Err(None),
                }
            }
        });
        let text = text.await.unwrap_or_else(|_| panic!("nothing came after {:?}", self.seen.last()))?;
        let message: Value = serde_json::from_str(&text).unwrap();
        self.follow(&message);
        self.seen.push(message.clone());
        Ok(message)
    }

    fn follow(&mut self, message: &Value) {
        let Some(seq) = message["seq"].as_u64() else { return };
        if message["type"] == "welcome" {
            self.welcome = message.clone();
            if let Some(state) = message.get("state") {
                self.state = State::deserialize(state).unwrap();
            }
        } else {
            assert_eq!(seq, self.seq + 1, "events have no gaps and no repeats: {message}");
            self.state.apply(&Event::deserialize(message).unwrap());
        }
        self.seq = seq;
    }

    /// The next message.
    pub async fn receive(&mut self) -> Value {
        self.try_next()
            .await
            .unwrap_or_else(|code| panic!("closed with {code:?} after {:?}", self.seen.last()))
    }

    /// The next message that `wanted` accepts. Any other `error` fails the test.
    pub async fn until_that(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = tokio::time::Instant::now() + PATIENCE;
        loop {
            let message = self.receive().await;
            if wanted(&message) {
                return message;
            }
            assert_ne!(message["type"], "error", "{message}");
            assert!(tokio::time::Instant::now() < deadline, "the wanted message never came");
        }
    }

    /// The next message of this type.
    pub async fn until(&mut self, kind: &str) -> Value {
        self.until_that(|message| message["type"] == kind).await
    }

    /// Reads on until it has reached `seq`.
    pub async fn reach(&mut self, seq: u64) {
        if self.seq < seq {
            self.until_that(|message| message["seq"] == seq).await;
        }
    }

    /// Sends a command, and gives the next message of this type.
    pub async fn ask(&mut self, command: Value, kind: &str) -> Value {
        self.send(command).await;
        self.until(kind).await
    }

    /// Sends a command that enters a room, and gives the `welcome`.
    pub async fn enter(&mut self, command: Value) -> Value {
        self.ask(command, "welcome").await
    }

    /// The command that comes back to where this socket is, as a member or as a spectator.
    pub fn way_back(&self) -> Value {
        let kind = if self.welcome["token"].is_null() { "watch" } else { "resume" };
        let Value::Object(welcome) = &self.welcome else { panic!("it has entered no room") };
        json!({"type": kind, "room": welcome["room"], "token": welcome.get("token"), "log": welcome["log"], "after": self.seq})
    }

    /// Enters as whoever is behind `earlier`, and carries on its history.
    pub async fn take_over_from(&mut self, earlier: &Self) {
        (self.state, self.seen) = (earlier.state.clone(), earlier.seen.clone());
        self.enter(earlier.way_back()).await;
    }

    /// Sends a command that must be refused, and gives the code.
    pub async fn refused(&mut self, command: Value) -> String {
        self.ask(command, "error").await["code"].as_str().unwrap().into()
    }

    /// Waits until the room has answered a command sent after all the others, and so has said all
    /// that those caused.
    pub async fn settle(&mut self) {
        self.send(json!({"type": "roll", "turn": 0, "id": "settle"})).await;
        self.until_that(|message| message["id"] == "settle").await;
    }

    /// Reads to the end, and gives the close code if there was one.
    pub async fn closed(&mut self) -> Option<u16> {
        loop {
            if let Err(code) = self.try_next().await {
                return code;
            }
        }
    }

    /// Closes it, and waits until the server has.
    pub async fn close(&mut self) {
        self.stream.close(None).await.unwrap();
        while let Some(Ok(_)) = timeout(PATIENCE, self.stream.next()).await.unwrap() {}
    }

    /// The code it came in with.
    pub fn room(&self) -> Value {
        self.welcome["room"].clone()
    }

    /// Its member id or its spectator id.
    pub fn id(&self) -> Value {
        self.welcome.get("member").unwrap_or(&self.welcome["spectator"]).clone()
    }

    /// The names at the table.
    pub fn names(&self) -> Vec<&str> {
        self.state.players.iter().map(|player| player.name.as_str()).collect()
    }

    /// The number of the throw that is due, if it is this member's.
    pub fn my_turn(&self) -> Option<u32> {
        self.state.next.as_ref().filter(|next| self.welcome["member"] == *next.member).map(|next| next.turn)
    }

    /// The messages of this type so far.
    pub fn all(&self, kind: &str) -> Vec<&Value> {
        self.seen.iter().filter(|message| message["type"] == kind).collect()
    }

    /// The events so far that follow `after`.
    pub fn events_after(&self, after: u64) -> Vec<&Value> {
        let later = |message: &&Value| message["seq"].as_u64().is_some_and(|seq| seq > after);
        self.seen.iter().filter(|message| message["type"] != "welcome").filter(later).collect()
    }

    /// Throws whenever it is its turn, and gives `finished`.
    pub async fn play_out(&mut self) -> Value {
        let mut thrown = None;
        loop {
            if let Some(turn) = self.my_turn().filter(|&turn| thrown != Some(turn)) {
                thrown = Some(turn);
                self.send(json!({"type": "roll", "turn": turn})).await;
            }
            let message = self.until_that(|message| message["seq"].is_u64()).await;
            if message["type"] == "finished" {
                return message;
            }
        }
    }
}
