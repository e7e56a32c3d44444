//! The bytes of the things that a build has millions of.

use crate::{Attitude, Draw, Pose, Prop, Seated, Spot};
use glam::{DVec3, Quat, Vec3};
use strew_geometry::{packed::Packed, packed_fields, packed_in_runs};

packed_in_runs!(Spot, Seated, Prop);
packed_in_runs!(Draw as Option<Draw>, Attitude as Option<Attitude>);

packed_fields!(Draw { asset: u16, scale: f32, stretch: f32, group: Option<u64> });
packed_fields!(Attitude { rotation: Quat, pose: Pose, margin: f32 });
packed_fields!(Spot { id: u64, at: DVec3, normal: Vec3, rank: f32, group: Option<u64>, home: Option<u64>, yaw: Option<f32> });
packed_fields!(Seated { prop: Prop, rank: f32, home: Option<u64>, radius: f32, height: f32, bed: f32, gap: f32, daylight: f32 });

impl Packed for Pose {
    const MOST_BYTES: usize = 1;

    #[inline]
    fn pack(&self, out: &mut &mut [u8]) {
        (*self as u8).pack(out);
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        Self::ALL.get(usize::from(u8::unpack(bytes)?)).copied()
    }
}

/// Set in the byte of a prop's pose if its stretch and its group follow. Props are most of the cache, and few have either.
const HAS_MORE: u8 = 0x80;

impl Packed for Prop {
    const MOST_BYTES: usize = size_of::<Self>();

    #[inline(always)]
    fn pack(&self, out: &mut &mut [u8]) {
        let Self { id, spot, offset, rotation, scale, stretch, asset, pose, group } = self;
        id.pack(out);
        spot.to_array().pack(out);
        offset.pack(out);
        rotation.pack(out);
        scale.pack(out);
        asset.pack(out);
        if *stretch == 1.0 && group.is_none() {
            return (*pose as u8).pack(out);
        }
        (*pose as u8 | HAS_MORE).pack(out);
        stretch.pack(out);
        group.pack(out);
    }

    #[inline(always)]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        let (id, spot, offset) = (u64::unpack(bytes)?, DVec3::from_array(Packed::unpack(bytes)?), Vec3::unpack(bytes)?);
        let (rotation, scale, asset, tag) =
            (Quat::unpack(bytes)?, f32::unpack(bytes)?, u16::unpack(bytes)?, u8::unpack(bytes)?);
        let (stretch, group) =
            if tag & HAS_MORE == 0 { (1.0, None) } else { (f32::unpack(bytes)?, Option::unpack(bytes)?) };
        let pose = *Pose::ALL.get(usize::from(tag & !HAS_MORE))?;
        Some(Self { id, spot, offset, rotation, scale, stretch, asset, pose, group })
    }
}
