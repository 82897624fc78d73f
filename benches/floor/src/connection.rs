//! The least of a WebSocket: the handshake, and whole text frames below 64 KiB.

use std::io::{ErrorKind, Read as _, Write as _};

use mio::net::TcpStream;
use tungstenite::handshake::derive_accept_key;

const TEXT: u8 = 0x81;

pub struct Connection {
    stream: TcpStream,
    is_open: bool,
    /// Its room, and its seat there.
    pub place: Option<(u32, Option<u8>)>,
    /// Both are nearly always empty, and then allocate nothing.
    unread: Vec<u8>,
    unsent: Vec<u8>,
}

/// Bytes that have been read, and are not taken yet.
pub struct Frames<'a>(&'a mut [u8]);

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self { stream, is_open: false, place: None, unread: Vec::new(), unsent: Vec::new() }
    }

    /// One read, after any write that was held up. `None` once the connection is over.
    pub fn receive<'a>(&mut self, buffer: &'a mut [u8]) -> Option<Frames<'a>> {
        if !self.unsent.is_empty() {
            let unsent = std::mem::take(&mut self.unsent);
            self.send(&unsent);
        }
        let held = self.unread.len();
        buffer[..held].copy_from_slice(&std::mem::take(&mut self.unread));
        let length = match self.stream.read(&mut buffer[held..]) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => held,
            read => held + read.ok().filter(|&read| read > 0)?,
        };
        let received = &mut buffer[..length];
        if self.is_open {
            return Some(Frames(received));
        }
        if received.ends_with(b"\r\n\r\n") {
            self.shake_hands(str::from_utf8(received).ok()?)?;
        } else {
            self.unread = received.to_vec();
        }
        Some(Frames(&mut []))
    }

    fn shake_hands(&mut self, request: &str) -> Option<()> {
        let mut headers = request.lines().filter_map(|line| line.split_once(": "));
        let (_, key) = headers.find(|(name, _)| name.eq_ignore_ascii_case("sec-websocket-key"))?;
        let accept = derive_accept_key(key.as_bytes());
        let head = "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket";
        self.send(format!("{head}\r\nSec-WebSocket-Accept: {accept}\r\n\r\n").as_bytes());
        self.is_open = true;
        Some(())
    }

    /// Holds the start of a frame until the rest arrives.
    pub fn keep(&mut self, rest: Frames<'_>) {
        self.unread.extend_from_slice(rest.0);
    }

    /// One write. A broken connection is noticed by its next read.
    pub fn send(&mut self, bytes: &[u8]) {
        let written = if self.unsent.is_empty() { self.stream.write(bytes).unwrap_or(0) } else { 0 };
        self.unsent.extend_from_slice(&bytes[written..]);
    }
}

impl<'a> Frames<'a> {
    /// The payload of the next frame, unmasked, if all of it is there.
    pub fn next_text(&mut self) -> Option<&'a [u8]> {
        let (start, length) = match *self.0 {
            [_, 0xfe, high, low, ..] => (8, usize::from(u16::from_be_bytes([high, low]))),
            [_, short @ 0x80..0xfe, ..] => (6, usize::from(short & 0x7f)),
            _ => return None,
        };
        let (head, payload) = self.0.split_off_mut(..start + length)?.split_at_mut(start);
        payload.iter_mut().zip(head[start - 4..].iter().cycle()).for_each(|(byte, mask)| *byte ^= mask);
        Some(payload)
    }
}

/// Appends `text` as a frame.
pub fn frame(out: &mut Vec<u8>, text: &str) {
    match text.len() {
        short @ 0..126 => out.extend([TEXT, short as u8]),
        long => out.extend([TEXT, 126, (long >> 8) as u8, long as u8]),
    }
    out.extend(text.as_bytes());
}
