//! Holds each count in a binary layer against the bytes that follow it.
//!
//! openusd allocates whatever a count asks for, and a failed allocation ends the process. So this walks the layer first,
//! as USD's `crateFile.cpp` lays it out.

use super::{names, panics::guarded};
use crate::errors::damaged;
use openusd::{
    sdf::Value,
    usdc::{CrateFile, Version, version},
};
use std::{collections::BTreeSet, io::Cursor};
use strew_model::{Code, Diagnostic};

/// LZ4 unpacks a byte to at most this many.
const MOST_EXPANSION: u64 = 255;
/// A whole number takes at least two bits before it is packed.
const NUMBERS_PER_BYTE: u64 = 4 * MOST_EXPANSION;
/// A shorter array is never packed.
const LEAST_PACKED: u64 = 4;
/// Real dictionaries nest a few deep. One that holds itself has no end.
const MOST_DEPTH: usize = 32;

/// The numbers of the types of value.
mod kind {
    pub const INT: u8 = 3;
    pub const UINT64: u8 = 6;
    pub const HALF: u8 = 7;
    pub const DOUBLE: u8 = 9;
    pub const DICTIONARY: u8 = 31;
    pub const REFERENCE_EDITS: u8 = 35;
    pub const TIME_SAMPLES: u8 = 46;
    pub const DOUBLES: u8 = 48;
    pub const UNREGISTERED_EDITS: u8 = 54;
    pub const PAYLOAD_EDITS: u8 = 55;
    pub const TIME_CODE: u8 = 56;

    /// The bytes of each item, for a type that comes in arrays.
    pub fn in_array(kind: u8) -> Option<u64> {
        Some(match kind {
            1 | 2 => 1,
            HALF => 2,
            // Narrow numbers, and the indices of texts.
            3 | 4 | 8 | 10..=12 | 57 => 4,
            5 | 6 | DOUBLE | DOUBLES | TIME_CODE => 8,
            // Matrices, quaternions, and vectors of doubles, floats, halves and whole numbers.
            13..=15 => 8 * u64::from(kind - 11).pow(2),
            16..=18 => 32 >> (kind - 16),
            19..=30 => u64::from(2 + (kind - 19) / 4) * [8, 4, 2, 4][usize::from(kind - 19) % 4],
            _ => return None,
        })
    }

    /// The same for a type that is a plain list: of paths, tokens, strings, pairs of those, or layer offsets.
    pub fn in_list(kind: u8) -> Option<u64> {
        match kind {
            40 | 41 | 50 => Some(4),
            45 | 58 => Some(8),
            49 => Some(16),
            _ => None,
        }
    }

    /// The same for a type that is a set of edits to a list, of indices or of whole numbers.
    pub fn in_edits(kind: u8) -> Option<u64> {
        match kind {
            32..=34 | 36 | 38 => Some(4),
            37 | 39 => Some(8),
            _ => None,
        }
    }
}

/// Refuses a layer that claims more than it can hold.
pub fn check(bytes: &[u8]) -> Result<(), Diagnostic> {
    let overrun = |part: &str| damaged(format!("{part} claims more than the file holds"));
    let [major, minor, patch] = *bytes.get(8..).and_then(<[u8]>::first_chunk).ok_or_else(|| overrun("its header"))?;
    let stated = version(major, minor, patch);
    if stated < version(0, 4, 0) {
        let message = format!("it is in version {stated} of USD's binary format, and strew reads 0.4.0 and later");
        return Err(Code::UnsupportedFormat.error(message).help("save it again, as `usdcat --out` does"));
    }
    let mut walk = Walk { bytes, version: stated, at: 0, sound: BTreeSet::new() };
    for (name, start) in walk.contents().ok_or_else(|| overrun("its table of contents"))? {
        walk.section(&name, start).ok_or_else(|| overrun(&format!("its {name} section")))?;
    }
    let file = guarded(|| CrateFile::open(Cursor::new(bytes)).map_err(|error| damaged(format!("{error:#}"))))?;
    let fault = file.fields.iter().find(|field| walk.value(field.value_rep.0, 0).is_none());
    let name = |index: usize| file.tokens.get(index).map_or("", String::as_str);
    if let Some(field) = fault {
        return Err(overrun(&format!("a value of `{}`", name(field.token_index))));
    }
    guarded(|| check_names(file))
}

fn check_names(mut file: CrateFile<Cursor<&[u8]>>) -> Result<(), Diagnostic> {
    file.paths.iter().try_for_each(|path| names::check(path.as_str()))?;
    let children = file.tokens.iter().position(|token| token == "primChildren");
    for field in file.fields.clone().into_iter().filter(|field| Some(field.token_index) == children) {
        if let Ok(Value::TokenVec(children)) = file.value(field.value_rep) {
            children.iter().try_for_each(|name| names::check(name.as_str()))?;
        }
    }
    Ok(())
}

/// Each step gives nothing if it would pass the end of the file.
struct Walk<'a> {
    bytes: &'a [u8],
    version: Version,
    at: u64,
    /// The values that have been walked, since many fields may share one.
    sound: BTreeSet<u64>,
}

impl<'a> Walk<'a> {
    fn take(&mut self, count: u64, each: u64) -> Option<&'a [u8]> {
        let end = self.at.checked_add(count.checked_mul(each)?)?;
        let taken = self.bytes.get(self.at.try_into().ok()?..end.try_into().ok()?)?;
        self.at = end;
        Some(taken)
    }

    fn number(&mut self, bytes: u64) -> Option<u64> {
        Some(self.take(1, bytes)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// A count, then so many items of `each` bytes.
    fn list(&mut self, each: u64) -> Option<&'a [u8]> {
        let count = self.number(8)?;
        self.take(count, each)
    }

    /// A block of LZ4 that is to give `count` items, at most `per_byte` for each of its bytes.
    fn packed(&mut self, count: u64, per_byte: u64) -> Option<()> {
        (count <= self.list(1)?.len() as u64 * per_byte).then_some(())
    }

    /// Follows an offset from where it stands.
    fn jump(&mut self) -> Option<()> {
        self.at = self.at.checked_add_signed(self.number(8)? as i64)?;
        Some(())
    }

    /// The name and the start of each section.
    fn contents(&mut self) -> Option<Vec<(String, u64)>> {
        self.at = 16;
        self.at = self.number(8)?;
        let count = self.number(8)?;
        let section = |_| {
            let name = self.take(1, 16)?.split(|&byte| byte == 0).next()?;
            let (start, _size) = (self.number(8)?, self.number(8)?);
            Some((String::from_utf8_lossy(name).into_owned(), start))
        };
        (0..count).map(section).collect()
    }

    fn section(&mut self, name: &str, start: u64) -> Option<()> {
        self.at = start;
        let count = self.number(8);
        match name {
            "TOKENS" => self.number(8).and_then(|bytes| self.packed(bytes, MOST_EXPANSION)),
            "STRINGS" => self.take(count?, 4).map(drop),
            "FIELDS" => self.packed(count?, NUMBERS_PER_BYTE).and(self.packed(count?, MOST_EXPANSION)),
            "FIELDSETS" => self.packed(count?, NUMBERS_PER_BYTE),
            "PATHS" => {
                let most = count?.max(self.number(8)?);
                (0..3).try_for_each(|_| self.packed(most, NUMBERS_PER_BYTE))
            }
            "SPECS" => (0..3).try_for_each(|_| self.packed(count?, NUMBERS_PER_BYTE)),
            _ => Some(()),
        }
    }

    /// `value` has three flags, a type, and 48 bits that are the value itself or its place. The walk stays where it is.
    fn value(&mut self, value: u64, depth: usize) -> Option<()> {
        if self.sound.contains(&value) {
            return Some(());
        }
        let [is_array, is_inline, is_packed] = [63, 62, 61].map(|bit| value >> bit & 1 == 1);
        let (kind, back) = ((value >> 48) as u8, std::mem::replace(&mut self.at, value & ((1 << 48) - 1)));
        match kind {
            _ if depth > MOST_DEPTH => return None,
            kind::DICTIONARY if is_inline => {}
            kind::DICTIONARY => self.dictionary(depth)?,
            kind::TIME_SAMPLES => {
                self.jump()?;
                self.inner_value(depth)?;
                self.jump()?;
                (0..self.number(8)?).try_for_each(|_| self.inner_value(depth))?;
            }
            kind::REFERENCE_EDITS => self.edits(|walk| {
                (0..walk.number(8)?).try_for_each(|_| walk.take(1, 24).and_then(|_| walk.dictionary(depth)))
            })?,
            kind::PAYLOAD_EDITS => {
                let each = if self.version < version(0, 8, 0) { 8 } else { 24 };
                self.edits(|walk| walk.list(each).map(drop))?;
            }
            // Its items vary in size, so only the first count can be found.
            kind::UNREGISTERED_EDITS if self.number(1)? >> 1 != 0 => drop(self.list(4)?),
            _ => match (kind::in_array(kind), kind::in_list(kind), kind::in_edits(kind)) {
                // An empty array has no place.
                (Some(each), ..) if (is_array || kind == kind::DOUBLES) && self.at != 0 => {
                    self.array(kind, each, is_packed)?
                }
                (_, Some(each), _) => drop(self.list(each)?),
                (.., Some(each)) => self.edits(|walk| walk.list(each).map(drop))?,
                _ => {}
            },
        }
        self.at = back;
        self.sound.insert(value);
        Some(())
    }

    fn inner_value(&mut self, depth: usize) -> Option<()> {
        let value = self.number(8)?;
        self.value(value, depth + 1)
    }

    fn dictionary(&mut self, depth: usize) -> Option<()> {
        let count = self.number(8).filter(|&count| count <= self.bytes.len() as u64)?;
        (0..count).try_for_each(|_| {
            let _key = self.number(4)?;
            self.jump()?;
            self.inner_value(depth)
        })
    }

    /// A byte with a bit for each list that follows. Its lowest bit is for something else.
    fn edits(&mut self, mut list: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        (0..(self.number(1)? >> 1).count_ones()).try_for_each(|_| list(self))
    }

    fn array(&mut self, kind: u8, each: u64, is_packed: bool) -> Option<()> {
        if self.version < version(0, 5, 0) && kind != kind::DOUBLES {
            let _rank = self.number(4)?;
        }
        let count = self.number(if self.version < version(0, 7, 0) && kind != kind::DOUBLES { 4 } else { 8 })?;
        match kind {
            _ if !is_packed || count < LEAST_PACKED => self.take(count, each).map(drop),
            kind::INT..=kind::UINT64 => self.packed(count, NUMBERS_PER_BYTE),
            kind::HALF..=kind::DOUBLE | kind::TIME_CODE => {
                // They are stored as whole numbers, or as indices into a table.
                if self.take(1, 1)? == b"t" {
                    let entries = self.number(4)?;
                    self.take(entries, each)?;
                }
                self.packed(count, NUMBERS_PER_BYTE)
            }
            _ => None,
        }
    }
}
