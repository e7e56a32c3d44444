//! Takes the JSON out of a `.glb` or `.gltf` file, and puts it back.

use super::splice::unreadable;
use std::borrow::Cow;
use strew_model::{Code, Diagnostic, as_utf8};

const JSON: &[u8] = b"JSON";
const BINARY: &[u8] = b"BIN\0";
const HEADER_BYTES: usize = 12;

pub struct Container<'a> {
    pub text: Cow<'a, [u8]>,
    /// A GLB's chunks in order. A `.gltf` has none.
    chunks: Vec<Chunk<'a>>,
}

struct Chunk<'a> {
    kind: &'a [u8],
    data: &'a [u8],
}

impl<'a> Container<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, Diagnostic> {
        if !file.starts_with(b"glTF") {
            return Ok(Self { text: as_utf8(file), chunks: Vec::new() });
        }
        let word = |bytes: &[u8]| bytes.first_chunk().map(|&word| u32::from_le_bytes(word) as usize);
        let length = file.get(8..).and_then(word).ok_or_else(unreadable)?;
        let (mut chunks, mut rest) = (Vec::new(), file.get(HEADER_BYTES..length).ok_or_else(unreadable)?);
        while let Some((header, after)) = rest.split_at_checked(8) {
            let (data, after) =
                word(header).and_then(|length| after.split_at_checked(length)).ok_or_else(unreadable)?;
            chunks.push(Chunk { kind: &header[4..], data });
            rest = after;
        }
        let text = chunks.iter().find(|chunk| chunk.kind == JSON).ok_or_else(unreadable)?.data;
        Ok(Self { text: as_utf8(text), chunks })
    }

    /// Where bytes added to the binary chunk would begin.
    pub fn binary_length(&self) -> Option<usize> {
        self.chunks.iter().find(|chunk| chunk.kind == BINARY).map(|chunk| chunk.data.len().next_multiple_of(4))
    }

    /// The file with `text` for its JSON, and `added` at the end of its binary chunk.
    pub fn close(&self, text: &[u8], added: &[u8]) -> Result<Vec<u8>, Diagnostic> {
        if self.chunks.is_empty() {
            return Ok(text.to_vec());
        }
        let word = |length: usize| {
            u32::try_from(length).map(u32::to_le_bytes).map_err(|_| {
                Code::PastLimit
                    .error("the new scene would pass the 4 GiB that a GLB file holds")
                    .help("split the level")
            })
        };
        let text = &text[..text.iter().rposition(|&byte| byte == b'}').map_or(0, |last| last + 1)];
        let (mut text, mut added) = (Some(text), Some(added));
        let mut file = [*b"glTF", 2u32.to_le_bytes(), [0; 4]].as_flattened().to_vec();
        for &Chunk { kind, data } in &self.chunks {
            let data = text.take_if(|_| kind == JSON).unwrap_or(data);
            let added = added.take_if(|_| kind == BINARY).unwrap_or_default();
            file.extend(word(data.len().next_multiple_of(4) + added.len())?);
            file.extend_from_slice(kind);
            file.extend_from_slice(data);
            file.resize(file.len().next_multiple_of(4), if kind == JSON { b' ' } else { 0 });
            file.extend_from_slice(added);
        }
        let length = word(file.len())?;
        file[8..HEADER_BYTES].copy_from_slice(&length);
        Ok(file)
    }
}
