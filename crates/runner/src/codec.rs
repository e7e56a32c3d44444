//! The one place that knows artifacts are bincode.

use crate::Digest;
use bincode::config::{Config, standard};
use bincode::de::read::{Reader, SliceReader};
use bincode::de::{Decode, Decoder, DecoderImpl};
use bincode::serde::Compat;
use serde::{Serialize, de::DeserializeOwned};

/// More bytes than any real artifact has.
const DECODE_LIMIT: usize = 1 << 34;

fn config() -> impl Config {
    standard().with_fixed_int_encoding()
}

struct Append<'a>(&'a mut Vec<u8>);

impl bincode::enc::write::Writer for Append<'_> {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), bincode::error::EncodeError> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

pub(crate) fn encode_into(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_writer(value, Append(bytes), config()).expect("artifacts have lengths known up front");
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_into(value, &mut bytes);
    bytes
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let config = standard().with_fixed_int_encoding().with_limit::<DECODE_LIMIT>();
    let mut decoder = DecoderImpl::new(SliceReader::new(bytes), config, ());
    // bincode allocates whatever a string claims within its limit, which is a constant. So use up all but these bytes.
    decoder.claim_bytes_read(DECODE_LIMIT.checked_sub(bytes.len())?).ok()?;
    let Compat(value) = Decode::decode(&mut decoder).ok()?;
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
