//! The form in which the page gets its data: a length, a JSON header, then the arrays that the header points into.

use serde_json::{Value, json};
use strew_runner::Digest;

/// Hexadecimal digits: 80 bits keep addresses short, and make a clash all but impossible.
const KEY_LENGTH: usize = 20;

/// What the page asks for something by. It changes when the content does, and only then.
pub(super) fn key(content: Digest) -> String {
    content.to_string()[..KEY_LENGTH].into()
}

#[derive(Default)]
pub(super) struct Packer {
    /// Little-endian words.
    arrays: Vec<[u8; 4]>,
}

impl Packer {
    pub fn floats(&mut self, values: impl IntoIterator<Item = f32>) -> Value {
        json!({"$f32": self.append(values.into_iter().map(f32::to_le_bytes))})
    }

    pub fn integers(&mut self, values: impl IntoIterator<Item = u32>) -> Value {
        json!({"$u32": self.append(values.into_iter().map(u32::to_le_bytes))})
    }

    /// Each id as its high word, then its low one.
    pub fn ids(&mut self, ids: impl IntoIterator<Item = u64>) -> Value {
        self.integers(ids.into_iter().flat_map(|id| [(id >> 32) as u32, id as u32]))
    }

    /// Gives the first word and the number of words.
    fn append(&mut self, words: impl Iterator<Item = [u8; 4]>) -> [usize; 2] {
        let start = self.arrays.len();
        self.arrays.extend(words);
        [start, self.arrays.len() - start]
    }

    pub fn finish(self, header: &Value) -> Vec<u8> {
        let mut header = header.to_string().into_bytes();
        header.resize(header.len().next_multiple_of(4), b' ');
        [&(header.len() as u32).to_le_bytes(), &header[..], self.arrays.as_flattened()].concat()
    }
}
