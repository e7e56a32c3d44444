//! Stores a long list as runs of bytes, for `#[serde(with = "packed")]`. Number by number, that took a fifth of a build.

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::marker::PhantomData;

/// The items in each run. It stays in the processor's cache, and its count less one fits the byte that starts it.
const RUN: usize = 256;
/// A damaged count of runs may claim no more memory than this many items take, before any is read.
const MOST_RESERVED: usize = 1 << 24;

/// A value as little-endian bytes.
pub trait Packed: Sized {
    const MOST_BYTES: usize;

    /// Writes at the start of `out`, and leaves `out` as what is left.
    fn pack(&self, out: &mut &mut [u8]);

    /// Reads from the start of `bytes` in the same way.
    fn unpack(bytes: &mut &[u8]) -> Option<Self>;
}

/// Packs a struct field by field. Every field must be listed.
#[macro_export]
macro_rules! packed_fields {
    ($type:ty { $($field:ident: $kind:ty),* $(,)? }) => {
        impl $crate::packed::Packed for $type {
            const MOST_BYTES: usize = 0 $(+ <$kind as $crate::packed::Packed>::MOST_BYTES)*;

            #[inline]
            fn pack(&self, out: &mut &mut [u8]) {
                $($crate::packed::Packed::pack(&self.$field, out);)*
            }

            #[inline]
            fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: <$kind as $crate::packed::Packed>::unpack(bytes)?),* })
            }
        }
    };
}

macro_rules! packed_numbers {
    ($($type:ty),*) => {$(
        impl Packed for $type {
            const MOST_BYTES: usize = size_of::<Self>();

            #[inline(always)]
            fn pack(&self, out: &mut &mut [u8]) {
                let (own, rest) = std::mem::take(out).split_at_mut(size_of::<Self>());
                own.copy_from_slice(&self.to_le_bytes());
                *out = rest;
            }

            #[inline(always)]
            fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                let own;
                (own, *bytes) = bytes.split_first_chunk()?;
                Some(Self::from_le_bytes(*own))
            }
        }
    )*};
}

packed_numbers!(u8, u16, u32, u64, f32, f64);
packed_fields!(Vec3 { x: f32, y: f32, z: f32 });
packed_fields!(Quat { x: f32, y: f32, z: f32, w: f32 });

/// Most vertices come from files in single precision and are never moved, so they take half the room with no loss.
impl Packed for DVec3 {
    const MOST_BYTES: usize = 1 + size_of::<Self>();

    #[inline(always)]
    fn pack(&self, out: &mut &mut [u8]) {
        let is_single = self.as_vec3().as_dvec3() == *self;
        u8::from(is_single).pack(out);
        if is_single { self.as_vec3().pack(out) } else { self.to_array().pack(out) }
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        if u8::unpack(bytes)? == 0 {
            Packed::unpack(bytes).map(Self::from_array)
        } else {
            Vec3::unpack(bytes).map(Self::from)
        }
    }
}

/// The indices of an edge or a triangle. In most meshes they take two bytes each.
impl<const N: usize> Packed for [u32; N] {
    const MOST_BYTES: usize = 1 + size_of::<Self>();

    #[inline]
    fn pack(&self, out: &mut &mut [u8]) {
        let is_short = self.iter().all(|&index| u16::try_from(index).is_ok());
        u8::from(is_short).pack(out);
        self.iter().for_each(|&index| if is_short { (index as u16).pack(out) } else { index.pack(out) });
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        let (is_short, mut indices) = (u8::unpack(bytes)? != 0, [0; N]);
        for index in &mut indices {
            *index = if is_short { u16::unpack(bytes)?.into() } else { u32::unpack(bytes)? };
        }
        Some(indices)
    }
}

macro_rules! packed_triples {
    ($($type:ty),*) => {$(
        impl Packed for [$type; 3] {
            const MOST_BYTES: usize = 3 * <$type>::MOST_BYTES;

            #[inline]
            fn pack(&self, out: &mut &mut [u8]) {
                self.iter().for_each(|item| item.pack(out));
            }

            #[inline]
            fn unpack(bytes: &mut &[u8]) -> Option<Self> {
                Some([Packed::unpack(bytes)?, Packed::unpack(bytes)?, Packed::unpack(bytes)?])
            }
        }
    )*};
}

packed_triples!(f64, DVec3);

impl<T: Packed> Packed for Option<T> {
    const MOST_BYTES: usize = 1 + T::MOST_BYTES;

    #[inline]
    fn pack(&self, out: &mut &mut [u8]) {
        u8::from(self.is_some()).pack(out);
        self.iter().for_each(|value| value.pack(out));
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        if u8::unpack(bytes)? == 0 { Some(None) } else { T::unpack(bytes).map(Some) }
    }
}

struct Run<'a>(&'a [u8]);

impl Serialize for Run<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(self.0)
    }
}

#[inline(never)]
fn pack_run<'a, T: Packed>(items: &[T], buffer: &'a mut [u8]) -> Run<'a> {
    let mut rest = &mut *buffer;
    ((items.len() - 1) as u8).pack(&mut rest);
    items.iter().for_each(|item| item.pack(&mut rest));
    let unused = rest.len();
    Run(&buffer[..buffer.len() - unused])
}

pub fn serialize<T: Packed + Serialize, S: Serializer>(items: &[T], out: S) -> Result<S::Ok, S::Error> {
    use serde::ser::SerializeSeq;
    if out.is_human_readable() {
        return items.serialize(out);
    }
    let mut buffer = vec![0; 1 + items.len().min(RUN) * T::MOST_BYTES];
    let mut runs = out.serialize_seq(Some(items.len().div_ceil(RUN)))?;
    items.chunks(RUN).try_for_each(|run| runs.serialize_element(&pack_run(run, &mut buffer)))?;
    runs.end()
}

/// Nothing reads a list back from the form for people.
pub fn deserialize<'de, T: Packed, D: Deserializer<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    input.deserialize_seq(Runs(PhantomData))
}

struct Runs<T>(PhantomData<T>);

impl<'de, T: Packed> de::Visitor<'de> for Runs<T> {
    type Value = Vec<T>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("runs of bytes")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut runs: A) -> Result<Vec<T>, A::Error> {
        let (count, mut items) = (runs.size_hint().unwrap_or(1), Vec::new());
        while let Some(Bytes(run)) = runs.next_element()? {
            unpack_run(&run, count, &mut items).ok_or_else(|| de::Error::custom("a run is damaged"))?;
        }
        Ok(items)
    }
}

/// Adds one of so many `runs` to `items`.
#[inline(never)]
fn unpack_run<T: Packed>(mut run: &[u8], runs: usize, items: &mut Vec<T>) -> Option<()> {
    let count = usize::from(u8::unpack(&mut run)?) + 1;
    if items.is_empty() {
        items.reserve_exact(count.saturating_mul(runs).min(MOST_RESERVED));
    }
    for _ in 0..count {
        items.push(T::unpack(&mut run)?);
    }
    run.is_empty().then_some(())
}

struct Bytes(Vec<u8>);

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_byte_buf(Self(Vec::new()))
    }
}

impl de::Visitor<'_> for Bytes {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("bytes")
    }

    fn visit_byte_buf<E: de::Error>(self, bytes: Vec<u8>) -> Result<Self, E> {
        Ok(Self(bytes))
    }
}
