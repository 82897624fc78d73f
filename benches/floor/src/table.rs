//! A game on the classic board, told in events of the same shape as the real server's.

use std::fmt::Write as _;

use ladders_protocol::Board;

/// As long as a real member's id.
const MEMBER: &str = "0123456789";

pub struct Table {
    board: Board,
    positions: Vec<u32>,
    seq: u64,
    /// The turn that is due, and its seat.
    next: Option<(u32, u8)>,
    random: u64,
}

impl Table {
    pub fn new(room: usize) -> Self {
        Self { board: Board::classic(), positions: Vec::new(), seq: 0, next: None, random: room as u64 }
    }

    pub fn seat(&mut self) -> u8 {
        self.positions.push(0);
        self.positions.len() as u8 - 1
    }

    pub fn welcome(&self, room: usize, seat: Option<u8>) -> String {
        let (seq, seats) = (self.seq, seat.as_slice());
        format!(r#"{{"type":"welcome","room":"{room}","log":"{room}","seq":{seq},"seats":{seats:?}}}"#)
    }

    pub fn start(&mut self, mut tell: impl FnMut(&str)) {
        if self.next.is_none() {
            self.positions.fill(0);
            self.next = Some((1, 0));
            tell(&self.finish_event(r#"{"type":"started""#.into()));
        }
    }

    pub fn roll(&mut self, seat: u8, turn: u32, mut tell: impl FnMut(&str)) {
        if self.next != Some((turn, seat)) {
            return;
        }
        let (die, from, last) = (self.die(), self.positions[usize::from(seat)], self.board.cells());
        let landing = from + die;
        let jump = self.board.jump_from(landing);
        let to = if landing > last { from } else { jump.map_or(landing, |jump| jump.to) };
        let mut event = String::with_capacity(256);
        // Writing to a string cannot fail.
        _ = write!(
            event,
            r#"{{"type":"moved","turn":{turn},"seat":{seat},"dice":[{die}],"from":{from},"to":{to},"#
        );
        if landing > last {
            event += r#""steps":[{"kind":"stayed","reason":"overshoot"}"#;
        } else {
            _ = write!(event, r#""steps":[{{"kind":"walked","from":{from},"to":{landing}}}"#);
        }
        if let Some(jump) = jump {
            let kind = if jump.is_snake() { "slid" } else { "climbed" };
            _ = write!(event, r#",{{"kind":"{kind}","from":{landing},"to":{to}}}"#);
        }
        event.push(']');
        self.positions[usize::from(seat)] = to;
        self.next = (to != last).then(|| (turn + 1, (seat + 1) % self.positions.len() as u8));
        tell(&self.finish_event(event));
        if to == last {
            tell(&self.finish_event(format!(r#"{{"type":"finished","ending":"won","ranking":[{seat}]"#)));
        }
    }

    /// Adds `next` and `seq`.
    fn finish_event(&mut self, mut event: String) -> String {
        self.seq += 1;
        if let Some((turn, seat)) = self.next {
            _ = write!(event, r#","next":{{"turn":{turn},"seat":{seat},"member":"{MEMBER}"}}"#);
        }
        _ = write!(event, r#","seq":{}}}"#, self.seq);
        event
    }

    /// Knuth's linear congruential generator: the floor owes nobody fair dice.
    fn die(&mut self) -> u32 {
        self.random =
            self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) as u32 % 6 + 1
    }
}
