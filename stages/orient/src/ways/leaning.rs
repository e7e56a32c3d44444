//! `rest = "leaning"`: its long axis `lean` degrees from upright, toward a wall at -Z. Seating turns it to the real one.

use super::Way;
use crate::Rules;
use glam::{DQuat, DVec3, Quat};
use strew_model::{Attitude, Measure, Pose, SpotFrame, Stream};

/// Settling changes a lean a little, so it is drawn this many degrees inside its range, where that is wide enough.
const LEAN_MARGIN: f64 = 0.5;

pub(super) struct Leaning;

fn attitude(rotation: DQuat) -> Attitude {
    Attitude { rotation: rotation.normalize().as_quat(), pose: Pose::Leaning, margin: 0.0 }
}

impl Way for Leaning {
    fn suits(&self, _: &Measure, _: &Rules) -> bool {
        true
    }

    fn choose(&self, _: &SpotFrame, asset: &Measure, rules: &Rules, stream: &mut Stream) -> Option<Attitude> {
        let ([least, most], either_side) = (rules.lean, std::f64::consts::PI * stream.below(2) as f64);
        let margin = LEAN_MARGIN.min((most - least) / 2.0);
        let lean = stream.between([least + margin, most - margin]).to_radians();
        Some(attitude(DQuat::from_rotation_x(-lean) * DQuat::from_rotation_y(either_side) * asset.upright))
    }

    fn accept(&self, _: &SpotFrame, asset: &Measure, rotation: Quat) -> Option<Attitude> {
        let rotation = rotation.as_dquat();
        let long = rotation * asset.upright.conjugate() * DVec3::Y;
        let top = long * long.y.signum();
        Some(attitude(DQuat::from_rotation_y(-libm::atan2(-top.x, -top.z)) * rotation))
    }
}
