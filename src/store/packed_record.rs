//! A record as it is stored. Every later version must read these bytes.
//!
//! A record is its JSON in zlib format. That of a long game is a zero byte, then its [`CompactRecord`] in
//! the same format, so that no commit has to wait for megabytes of moves.

use std::io::{BufReader, Cursor, Read, Write};

use bytes::Bytes;
use flate2::{Compression, bufread::ZlibDecoder, write::ZlibEncoder};
use ladders_protocol::CompactRecord;
use serde::de::DeserializeOwned;

use super::{StoreError, StoreResult};

const MAX_THROWS_WRITTEN_OUT: u32 = 10_000;
/// No zlib stream begins with this.
const COMPACT: u8 = 0;
/// Some 3,000 moves, which unpack in a millisecond.
const SHORT_BYTES: usize = 32 << 10;
const PART_BYTES: u64 = 64 << 10;
const SHORTEST_MOVE: &str = r#"{"dice":[1],"from":0,"seat":0,"to":1,"turn":1}"#;

type Parts = Box<dyn Iterator<Item = StoreResult<Vec<u8>>> + Send>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PackedRecord(pub(super) Bytes);

fn damaged<E>(_: E) -> StoreError {
    StoreError::damaged("the record")
}

impl PackedRecord {
    pub(crate) fn new(record: CompactRecord) -> Self {
        if record.throws() > MAX_THROWS_WRITTEN_OUT {
            return Self::pack(vec![COMPACT], [serde_json::to_vec(&record).expect("a record is plain JSON")]);
        }
        Self::pack(Vec::new(), record.into_json_parts().expect("its game has been played"))
    }

    pub(super) fn pack(prefix: Vec<u8>, parts: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let mut encoder = ZlibEncoder::new(prefix, Compression::fast());
        let written = parts.into_iter().try_for_each(|part| encoder.write_all(&part));
        Self(written.and_then(|()| encoder.finish()).expect("writing to a Vec cannot fail").into())
    }

    pub(crate) fn stored_bytes(&self) -> usize {
        self.0.len()
    }

    /// Whether unpacking it is too much work for a runtime thread.
    pub(crate) fn is_long(&self) -> bool {
        self.0.len() > SHORT_BYTES || self.0.first() == Some(&COMPACT)
    }

    fn compact(&self) -> StoreResult<Option<CompactRecord>> {
        let packed = self.0.strip_prefix(&[COMPACT]).map(|packed| BufReader::new(ZlibDecoder::new(packed)));
        packed.map(serde_json::from_reader).transpose().map_err(damaged)
    }

    /// The players' names, by seat.
    pub(crate) fn players(&self) -> StoreResult<Vec<String>> {
        #[derive(serde::Deserialize)]
        struct Names {
            players: Vec<String>,
        }
        self.header().map(|Names { players }| players)
    }

    /// The fields of the header that `T` has.
    pub(crate) fn header<T: DeserializeOwned>(&self) -> StoreResult<T> {
        // A record has its header at the top, and a compact one inside `record`.
        #[derive(serde::Deserialize)]
        struct Outer<T> {
            header: Option<T>,
            record: Option<Box<Outer<T>>>,
        }
        let json = BufReader::new(ZlibDecoder::new(self.0.strip_prefix(&[COMPACT]).unwrap_or(&self.0)));
        let Outer::<T> { header, record } = serde_json::from_reader(json).map_err(damaged)?;
        header.or_else(|| record?.header).ok_or_else(|| damaged(()))
    }

    /// The JSON, in parts that each take little time and memory.
    pub(crate) fn into_parts(self) -> StoreResult<Parts> {
        if let Some(record) = self.compact()? {
            return Ok(Box::new(record.into_json_parts().map_err(damaged)?.map(Ok)));
        }
        let mut decoder = ZlibDecoder::new(Cursor::new(self.0));
        Ok(Box::new(std::iter::from_fn(move || {
            let mut part = Vec::new();
            let read = decoder.by_ref().take(PART_BYTES).read_to_end(&mut part);
            read.map(|count| (count > 0).then_some(part)).map_err(damaged).transpose()
        })))
    }

    /// The JSON, or `None` as soon as it proves longer than `max_bytes`.
    pub(crate) fn into_json(self, max_bytes: usize) -> StoreResult<Option<String>> {
        let moves = self.compact()?.map_or(0, |record| record.throws() as usize);
        if self.0.len().max(moves * SHORTEST_MOVE.len()) > max_bytes {
            return Ok(None);
        }
        let mut json = Vec::new();
        for part in self.into_parts()? {
            json.append(&mut part?);
            if json.len() > max_bytes {
                return Ok(None);
            }
        }
        String::from_utf8(json).map(Some).map_err(damaged)
    }
}
