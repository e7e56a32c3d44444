//! Stores a long list as runs of bytes, for `#[serde(with = "packed")]`.

use super::Packed;
use glam::DVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::borrow::Cow;

/// The items in each run. It stays in the processor's cache, and its count less one fits the byte that starts it.
const RUN: usize = 256;
/// A damaged count of runs may claim no more memory than this many items take, before any is read.
const MOST_RESERVED: usize = 1 << 24;

/// A value that is stored in long lists, as itself or as an `Option`. [`packed_in_runs!`](crate::packed_in_runs) implements it.
///
/// Its loops are not generic, so they are compiled beside the type, and not in a crate that is optimised less.
pub trait PackedInRuns<Item: Packed = Self> {
    fn pack_all(items: &[Item], out: &mut &mut [u8]);

    /// Adds so many to `items`.
    fn unpack_all(bytes: &mut &[u8], count: usize, items: &mut Vec<Item>) -> Option<()>;
}

#[macro_export]
macro_rules! packed_in_runs {
    ($($type:ty),*) => { $crate::packed_in_runs!($($type as $type),*); };
    ($($type:ty as $item:ty),*) => {$(
        impl $crate::packed::PackedInRuns<$item> for $type {
            #[inline(never)]
            fn pack_all(items: &[$item], out: &mut &mut [u8]) {
                let mut rest = std::mem::take(out);
                items.iter().for_each(|item| $crate::packed::Packed::pack(item, &mut rest));
                *out = rest;
            }

            #[inline(never)]
            fn unpack_all(bytes: &mut &[u8], count: usize, items: &mut Vec<$item>) -> Option<()> {
                let mut rest = *bytes;
                for _ in 0..count {
                    items.push($crate::packed::Packed::unpack(&mut rest)?);
                }
                *bytes = rest;
                Some(())
            }
        }
    )*};
}

packed_in_runs!(f32, DVec3, [u32; 2], [u32; 3], crate::Facet);

struct Run<'a>(&'a [u8]);

impl Serialize for Run<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(self.0)
    }
}

type PackAll<T> = fn(&[T], &mut &mut [u8]);
type UnpackAll<T> = fn(&mut &[u8], usize, &mut Vec<T>) -> Option<()>;

pub fn serialize<T: Packed + PackedInRuns + Serialize, S: Serializer>(items: &[T], out: S) -> Result<S::Ok, S::Error> {
    serialize_by(T::pack_all, items, out)
}

fn serialize_by<T: Packed + Serialize, S: Serializer>(
    pack_all: PackAll<T>,
    items: &[T],
    out: S,
) -> Result<S::Ok, S::Error> {
    use serde::ser::SerializeSeq;
    if out.is_human_readable() {
        return items.serialize(out);
    }
    let mut buffer = vec![0; 1 + items.len().min(RUN) * T::MOST_BYTES];
    let mut runs = out.serialize_seq(Some(items.len().div_ceil(RUN)))?;
    for run in items.chunks(RUN) {
        let mut rest = &mut buffer[..];
        ((run.len() - 1) as u8).pack(&mut rest);
        pack_all(run, &mut rest);
        let unused = rest.len();
        runs.serialize_element(&Run(&buffer[..buffer.len() - unused]))?;
    }
    runs.end()
}

/// Nothing reads a list back from the form for people.
pub fn deserialize<'de, T: Packed + PackedInRuns, D: Deserializer<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    input.deserialize_seq(Runs(T::unpack_all))
}

struct Runs<T>(UnpackAll<T>);

impl<T> Runs<T> {
    /// Adds one of so many `runs` to `items`.
    fn unpack(&self, mut run: &[u8], runs: usize, items: &mut Vec<T>) -> Option<()> {
        let count = usize::from(u8::unpack(&mut run)?) + 1;
        if items.is_empty() {
            items.reserve_exact(count.saturating_mul(runs).min(MOST_RESERVED));
        }
        self.0(&mut run, count, items)?;
        run.is_empty().then_some(())
    }
}

impl<'de, T> de::Visitor<'de> for Runs<T> {
    type Value = Vec<T>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("runs of bytes")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut runs: A) -> Result<Vec<T>, A::Error> {
        let (count, mut items) = (runs.size_hint().unwrap_or(1), Vec::new());
        while let Some(Bytes(run)) = runs.next_element()? {
            self.unpack(&run, count, &mut items).ok_or_else(|| de::Error::custom("a run is damaged"))?;
        }
        Ok(items)
    }
}

/// A list with gaps that is always stored packed, for an artifact that is nothing but the list.
pub struct ListWithGaps<T>(Vec<Option<T>>);

impl<T> From<Vec<Option<T>>> for ListWithGaps<T> {
    fn from(items: Vec<Option<T>>) -> Self {
        Self(items)
    }
}

impl<T> std::ops::Deref for ListWithGaps<T> {
    type Target = Vec<Option<T>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Packed + PackedInRuns<Option<T>> + Serialize> Serialize for ListWithGaps<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        serialize_by(T::pack_all, &self.0, out)
    }
}

impl<'de, T: Packed + PackedInRuns<Option<T>>> Deserialize<'de> for ListWithGaps<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_seq(Runs(T::unpack_all)).map(Self)
    }
}

/// Borrowed if the decoder allows, which spares a copy of every list.
struct Bytes<'de>(Cow<'de, [u8]>);

impl<'de> Deserialize<'de> for Bytes<'de> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_bytes(Self(Cow::default()))
    }
}

impl<'de> de::Visitor<'de> for Bytes<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("bytes")
    }

    fn visit_borrowed_bytes<E: de::Error>(self, bytes: &'de [u8]) -> Result<Self, E> {
        Ok(Self(bytes.into()))
    }

    fn visit_byte_buf<E: de::Error>(self, bytes: Vec<u8>) -> Result<Self, E> {
        Ok(Self(bytes.into()))
    }
}
