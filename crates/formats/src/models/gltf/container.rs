//! Finds the JSON text and the binary chunk in a `.gltf` or `.glb` file.

use crate::errors::damaged;
use crate::text::decode_text;
use std::borrow::Cow;
use strew_model::{Code, Diagnostic};

pub struct Container<'a> {
    text: Cow<'a, str>,
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        if !bytes.starts_with(b"glTF") {
            return Ok(Self { text: decode_text(bytes), binary: None });
        }
        let cut_short =
            |needed: usize| damaged(format!("the file is truncated: it has {} of {needed} bytes", bytes.len()));
        let word = |at: usize| match bytes.get(at..at + 4) {
            Some(&[a, b, c, d]) => Ok(u32::from_le_bytes([a, b, c, d]) as usize),
            _ => Err(cut_short(at + 4)),
        };
        let (version, length) = (word(4)?, word(8)?);
        if version != 2 {
            return Err(wrong_version(version));
        }
        if length > bytes.len() {
            return Err(cut_short(length));
        }
        let (mut json, mut binary, mut at) = (None, None, 12);
        while at + 8 <= length {
            let end = word(at)?.saturating_add(at + 8);
            let chunk = bytes.get(at + 8..end).ok_or_else(|| cut_short(end))?;
            match &bytes[at + 4..at + 8] {
                b"JSON" => json = json.or(Some(chunk)),
                b"BIN\0" => binary = binary.or(Some(chunk)),
                _ => {}
            }
            at = end;
        }
        Ok(Self { text: decode_text(json.ok_or_else(|| damaged("the GLB has no JSON chunk"))?), binary })
    }

    pub fn parse<'b, T: serde::Deserialize<'b>>(&'b self) -> Result<T, Diagnostic> {
        // Some exporters pad the chunk with zeros instead of spaces.
        serde_json::from_str(self.text.trim_end_matches('\0')).map_err(|error| {
            let fault = if error.is_eof() { "is truncated" } else { "is not valid glTF 2.0" };
            damaged(format!("the file {fault}: {error}"))
        })
    }
}

pub fn wrong_version(version: impl std::fmt::Display) -> Diagnostic {
    Code::UnsupportedFormat
        .error(format!("glTF version {version} is not one that strew reads"))
        .help("export it as glTF 2.0")
}
