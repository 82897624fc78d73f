//! The floor of the comparison: one thread, one read for each roll and one write for each delivery.
//! It stores nothing, has no timers, and serves only `ladders bench` on this machine.

mod connection;
mod table;

use std::io;

use mio::net::TcpListener;
use mio::{Events, Interest, Poll, Token};
use serde::Deserialize;

use connection::{Connection, frame};
use table::Table;

const LISTENER: Token = Token(usize::MAX);

#[derive(Deserialize)]
struct Command<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    room: Option<&'a str>,
    turn: Option<u32>,
}

#[derive(Default)]
struct Server {
    connections: Vec<Option<Connection>>,
    /// Each table, and the connections that hear it.
    rooms: Vec<(Table, Vec<usize>)>,
    outgoing: Vec<u8>,
}

fn main() -> io::Result<()> {
    let mut listener = TcpListener::bind(([127, 0, 0, 1], 0).into())?;
    let mut poll = Poll::new()?;
    poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
    println!("Listening on http://{}", listener.local_addr()?);
    let (mut server, mut events) = (Server::default(), Events::with_capacity(1024));
    let mut buffer = vec![0; 64 << 10];
    loop {
        match poll.poll(&mut events, None) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            polled => polled?,
        }
        for event in &events {
            if event.token() != LISTENER {
                server.serve(event.token().0, &mut buffer);
                continue;
            }
            while let Ok((mut stream, _)) = listener.accept() {
                stream.set_nodelay(true)?;
                let token = Token(server.connections.len());
                poll.registry().register(&mut stream, token, Interest::READABLE | Interest::WRITABLE)?;
                server.connections.push(Some(Connection::new(stream)));
            }
        }
    }
}

impl Server {
    fn serve(&mut self, id: usize, buffer: &mut [u8]) {
        let Some(connection) = &mut self.connections[id] else { return };
        let served = connection.receive(buffer).and_then(|mut frames| {
            while let Some(text) = frames.next_text() {
                self.obey(id, serde_json::from_slice(text).ok()?)?;
            }
            self.connections[id].as_mut().map(|connection| connection.keep(frames))
        });
        if served.is_none() {
            self.connections[id] = None;
        }
    }

    /// `None` closes the connection.
    fn obey(&mut self, id: usize, command: Command<'_>) -> Option<()> {
        let connection = self.connections[id].as_mut()?;
        self.outgoing.clear();
        if matches!(command.kind, "create" | "join" | "watch") {
            let room = command.room.map_or(Some(self.rooms.len()), |code| code.parse().ok())?;
            if command.kind == "create" {
                self.rooms.push((Table::new(room), Vec::new()));
            }
            let (table, subscribers) = self.rooms.get_mut(room)?;
            let seat = (command.kind != "watch").then(|| table.seat());
            subscribers.push(id);
            connection.place = Some((room as u32, seat));
            frame(&mut self.outgoing, &table.welcome(room, seat));
            connection.send(&self.outgoing);
            return Some(());
        }
        let (room, seat) = connection.place?;
        let (table, subscribers) = &mut self.rooms[room as usize];
        let tell = |event: &str| frame(&mut self.outgoing, event);
        match command.kind {
            "start" if seat == Some(0) => table.start(tell),
            "roll" => table.roll(seat?, command.turn?, tell),
            "leave" => return None,
            _ => return Some(()),
        }
        for &subscriber in &*subscribers {
            if let Some(connection) = &mut self.connections[subscriber] {
                connection.send(&self.outgoing);
            }
        }
        Some(())
    }
}
