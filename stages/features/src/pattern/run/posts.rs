//! A post at a joint, and where its faces are.

use crate::pattern::stock::Drawn;
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::FRAC_PI_2;
use strew_geometry::{Rect, lift, plan};
use strew_model::{left_of, yaw_toward};

/// A post's face is looked for at so many heights.
const RAYS: u32 = 9;

#[derive(Clone, Copy)]
pub(super) struct Post<'a> {
    pub id: u64,
    pub drawn: Drawn<'a>,
}

/// The yaw of a post between two directions. It is square to both at a right angle, and otherwise as near as it can be.
pub(super) fn yaw_between([coming, leaving]: [DVec2; 2]) -> f64 {
    let turn = libm::atan2(leaving.perp_dot(coming), leaving.dot(coming));
    yaw_toward(left_of(coming)) + (turn - (turn / FRAC_PI_2).round() * FRAC_PI_2) / 2.0
}

impl Post<'_> {
    /// The middle of its foot, in the asset's space.
    pub fn base(&self) -> DVec3 {
        let asset = self.drawn.asset;
        lift(Rect::of(asset.foot.iter().copied().map(plan)).centre(), asset.low.y)
    }

    /// How far its widest part reaches toward `direction`, when it has this `yaw`.
    pub fn extent(&self, yaw: f64, direction: DVec2) -> f64 {
        let own = DQuat::from_rotation_y(-yaw) * lift(direction, 0.0);
        (self.drawn.asset.hull.support(own) - self.base()).dot(own) * f64::from(self.drawn.draw.scale)
    }

    /// How far its shaft does: the median over the `height` of a piece, so that a plinth or a cap leaves no gap beside it.
    pub fn face(&self, yaw: f64, direction: DVec2, height: f64) -> f64 {
        let (asset, scale) = (self.drawn.asset, f64::from(self.drawn.draw.scale));
        let (own, outside) = (DQuat::from_rotation_y(-yaw) * lift(direction, 0.0), asset.size().length());
        let reach_at = |ray: u32| {
            let up = DVec3::Y * (height / scale).min(asset.size().y) * (f64::from(ray) + 0.5) / f64::from(RAYS);
            Some(outside - asset.collider.ray_distance(self.base() + up + own * outside, -own)?)
        };
        let mut reaches = Vec::from_iter((0..RAYS).filter_map(reach_at));
        reaches.sort_by(f64::total_cmp);
        reaches.get(reaches.len() / 2).map_or_else(|| self.extent(yaw, direction), |reach| reach * scale)
    }
}
