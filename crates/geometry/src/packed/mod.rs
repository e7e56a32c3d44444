//! Values as plain bytes, so that long lists of them need not go through serde number by number.

mod runs;

pub use runs::{ListWithGaps, PackedInRuns, deserialize, serialize};

use glam::{DVec3, Quat, Vec3};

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
