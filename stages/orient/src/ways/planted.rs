//! `rest = "planted"`: upright as modelled, then leant at random by `lean` and toward the normal by `align`.

use super::{Way, draw_yaw};
use crate::Rules;
use glam::{DQuat, DVec3, Quat};
use strew_geometry::{angle_between, heading, lift};
use strew_model::{Attitude, Measure, Pose, SpotFrame, Stream};

/// The cosine of 60 degrees, the most that `lean` allows, less a little for rounding.
const STEEPEST_LEAN: f64 = 0.499;

pub(super) struct Planted;

impl Way for Planted {
    fn suits(&self, _: &Measure, _: &Rules) -> bool {
        true
    }

    #[inline]
    fn choose(&self, frame: &SpotFrame, _: &Measure, rules: &Rules, stream: &mut Stream) -> Option<Attitude> {
        let mut rotation = draw_yaw(frame, stream);
        if rules.lean[1] > 0.0 {
            let axis = lift(heading(stream.angle()), 0.0);
            rotation = DQuat::from_axis_angle(axis, stream.between(rules.lean).to_radians()) * rotation;
        }
        if rules.align > 0.0
            && let Some(axis) = DVec3::Y.cross(frame.normal).try_normalize()
        {
            rotation = DQuat::from_axis_angle(axis, rules.align * angle_between(DVec3::Y, frame.normal)) * rotation;
        }
        Some(Attitude { rotation: rotation.as_quat(), pose: Pose::Planted, margin: 0.0 })
    }

    fn accept(&self, _: &SpotFrame, _: &Measure, rotation: Quat) -> Option<Attitude> {
        let is_upright = (rotation.as_dquat() * DVec3::Y).y >= STEEPEST_LEAN;
        is_upright.then_some(Attitude { rotation, pose: Pose::Planted, margin: 0.0 })
    }
}
