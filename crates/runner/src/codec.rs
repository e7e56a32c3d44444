//! The one place that knows artifacts are bincode.

use crate::{Digest, Hasher};
use bincode::config::{Config, standard};
use bincode::de::read::{Reader, SliceReader};
use bincode::de::{BorrowDecode, Decoder, DecoderImpl};
use bincode::serde::BorrowCompat;
use serde::{Serialize, de::DeserializeOwned};
use std::cell::Cell;

/// More bytes than any real artifact has.
const DECODE_LIMIT: usize = 1 << 34;
/// Each thread keeps up to this many bytes to encode into.
const SCRATCH_BYTES: usize = 8 << 20;
/// Bytes that are only to be hashed wait in a buffer this large, which stays in the processor's cache.
const HASHED_AT_ONCE: usize = 32 << 10;

fn config() -> impl Config {
    standard().with_fixed_int_encoding()
}

/// Takes a value's bytes. Past its `limit` it hashes them and lets them go.
pub(crate) struct Sink {
    bytes: Vec<u8>,
    limit: usize,
    /// With how many bytes it has hashed.
    hasher: Option<(Box<Hasher>, usize)>,
}

impl Sink {
    #[cold]
    fn hash_and_clear(&mut self) {
        let (hasher, length) = self.hasher.get_or_insert_default();
        hasher.update(&self.bytes);
        *length += self.bytes.len();
        self.bytes.clear();
    }
}

impl bincode::enc::write::Writer for Sink {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), bincode::error::EncodeError> {
        if self.bytes.len() > self.limit {
            self.hash_and_clear();
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }
}

/// A value with its type forgotten, so that the code which handles it is compiled only once.
pub(crate) trait Encode {
    fn encode_into(&self, sink: &mut Sink);
}

impl<T: Serialize> Encode for T {
    #[inline(never)]
    fn encode_into(&self, sink: &mut Sink) {
        bincode::serde::encode_into_writer(self, sink, config()).expect("artifacts have lengths known up front");
    }
}

fn with_sink<T>(limit: usize, values: &[&dyn Encode], then: impl FnOnce(&mut Sink) -> T) -> T {
    thread_local!(static SCRATCH: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let mut sink = Sink { bytes: SCRATCH.take(), limit, hasher: None };
    values.iter().for_each(|value| value.encode_into(&mut sink));
    let result = then(&mut sink);
    sink.bytes.clear();
    sink.bytes.shrink_to(SCRATCH_BYTES);
    SCRATCH.set(sink.bytes);
    result
}

/// Lends `then` the bytes of some values, end to end.
pub(crate) fn with_bytes<T>(values: &[&dyn Encode], then: impl FnOnce(&[u8]) -> T) -> T {
    with_sink(usize::MAX, values, |sink| then(&sink.bytes))
}

pub(crate) fn encode(value: &dyn Encode) -> Vec<u8> {
    with_bytes(&[value], <[u8]>::to_vec)
}

/// The digest and the length of a value's bytes, which are never all in memory.
pub(crate) fn measure(value: &dyn Encode) -> (Digest, usize) {
    with_sink(HASHED_AT_ONCE, &[value], |sink| match &mut sink.hasher {
        None => (Digest::of(&sink.bytes), sink.bytes.len()),
        Some((hasher, length)) => {
            hasher.update(&sink.bytes);
            (hasher.finish(), *length + sink.bytes.len())
        }
    })
}

#[inline(never)]
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let config = standard().with_fixed_int_encoding().with_limit::<DECODE_LIMIT>();
    let mut decoder = DecoderImpl::new(SliceReader::new(bytes), config, ());
    // bincode allocates whatever a string claims within its limit, which is a constant. So use up all but these bytes.
    decoder.claim_bytes_read(DECODE_LIMIT.checked_sub(bytes.len())?).ok()?;
    let BorrowCompat(value) = BorrowDecode::borrow_decode(&mut decoder).ok()?;
    decoder.reader().peek_read(1).is_none().then_some(value)
}

const MAGIC: &[u8; 8] = b"strew\0\0\x01";

/// Puts a format version and a checksum in front of `payload`.
pub(crate) fn seal(payload: &[u8]) -> Vec<u8> {
    [MAGIC, &Digest::of(payload).0.to_le_bytes()[..], payload].concat()
}

/// The payload of sealed bytes, if they are whole and of this format.
pub(crate) fn unseal(bytes: &[u8]) -> Option<&[u8]> {
    let (checksum, payload) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    (Digest::of(payload).0 == u128::from_le_bytes(*checksum)).then_some(payload)
}
