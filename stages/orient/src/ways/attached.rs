//! `rest = "attached"`: upright with its back to a wall, upright under a ceiling, or square on a top.

use super::{Way, draw_yaw};
use crate::Rules;
use glam::{DQuat, DVec3, Quat};
use strew_geometry::plan;
use strew_model::{Attitude, Measure, Pose, SpotFrame, Stream, is_wall, yaw_toward};

pub(super) struct Attached;

/// A wall leaves no choice of `yaw`.
fn attitude(frame: &SpotFrame, yaw: DQuat) -> Attitude {
    let rotation = match frame.normal {
        normal if is_wall(normal) => DQuat::from_rotation_y(yaw_toward(plan(normal))),
        normal if normal.y < 0.0 => yaw,
        _ => frame.tilt() * yaw,
    };
    Attitude { rotation: rotation.normalize().as_quat(), pose: Pose::Attached, margin: 0.0 }
}

impl Way for Attached {
    fn suits(&self, _: &Measure, _: &Rules) -> bool {
        true
    }

    fn choose(&self, frame: &SpotFrame, _: &Measure, _: &Rules, stream: &mut Stream) -> Option<Attitude> {
        Some(attitude(frame, draw_yaw(frame, stream)))
    }

    fn accept(&self, frame: &SpotFrame, _: &Measure, rotation: Quat) -> Option<Attitude> {
        Some(attitude(frame, DQuat::from_rotation_y(yaw_toward(plan(rotation.as_dquat() * DVec3::Z)))))
    }
}
