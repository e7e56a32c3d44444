//! What a way of resting is asked, and what it answers.

use glam::{DVec3, Quat, Vec3};
use strew_model::{Address, Attitude, Draw, Measure, Pose, Prop, Seated, Spot, SpotFrame};

/// One prop to seat.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub frame: SpotFrame,
    /// The address of its random draws.
    pub address: Address,
    pub asset: &'a Measure,
    pub scale: f32,
    pub attitude: &'a Attitude,
}

/// Where a prop came to rest, and the room that it takes. Each value means what it does in [`Prop`] or [`Seated`].
pub(crate) struct Seating {
    pub spot: DVec3,
    pub offset: Vec3,
    pub rotation: Quat,
    pub pose: Pose,
    pub radius: f32,
    pub height: f32,
    pub bed: f32,
    pub gap: f32,
    pub daylight: f32,
}

impl Seating {
    /// The record of the prop, with the identity that it has from its spot and its draw.
    #[inline]
    pub fn seated(self, spot: &Spot, draw: &Draw) -> Seated {
        let Self { offset, rotation, pose, radius, height, bed, gap, daylight, .. } = self;
        let (id, scale, asset, group) = (spot.id, draw.scale, draw.asset, draw.group.or(spot.group));
        let prop = Prop { id, spot: self.spot, offset, rotation, scale, stretch: draw.stretch, asset, pose, group };
        Seated { prop, rank: spot.rank, home: spot.home, radius, height, bed, gap, daylight }
    }
}
