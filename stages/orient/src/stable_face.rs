//! Puts a stable face down on a slope, turned so that the slope does not tip it.
//!
//! This is the static test of toppling: the weight must fall inside every side of the support polygon.

use glam::{DQuat, DVec2, DVec3, Quat};
use strew_geometry::plan;
use strew_model::{Attitude, SpotFrame, StableFace, yaw_toward};

/// Steeper than this (32 degrees), a prop would slide.
const STEEPEST_GRADIENT: f64 = 0.625;
/// The ground must be able to get this much steeper (3 degrees) before the prop tips...
const MARGIN: f64 = 0.052;
/// ...or, for a prop so round that it never has that, this share of what it has on the level.
const ROUND_MARGIN: f64 = 0.55;
/// Enough to try every 15 degrees or so, before the yaws that are worked out from the support.
const YAW_TRIES: usize = 24;
/// A turn by the golden angle, so that tries spread evenly in an order that favours no direction.
const NEXT_YAW: DQuat = DQuat::from_xyzw(0.0, 0.932_032_423_813_227_6, 0.0, 0.362_374_890_080_480_3);
/// The cosine of 25 degrees. A face this near to down counts as down: seating tips it the rest of the way.
pub(crate) const NEARLY_DOWN: f64 = 0.906;

/// The surface's normal in the space of an asset that has `rotation`.
pub(crate) fn normal_in_asset(frame: &SpotFrame, rotation: Quat) -> DVec3 {
    rotation.as_dquat().conjugate() * frame.normal
}

/// The cosine of the angle by which `face` misses being down, when `up` in the asset's space is up.
pub(crate) fn cosine_from_down(face: &StableFace, up: DVec3) -> f64 {
    (face.rotation * up).y
}

/// The attitude of a rotation given by hand, which puts `face` nearly down.
pub(crate) fn held_on(face: &StableFace, rotation: Quat) -> Attitude {
    Attitude { rotation, pose: face.pose, margin: needed_margin(face) as f32 }
}

fn needed_margin(face: &StableFace) -> f64 {
    MARGIN.min(ROUND_MARGIN * face.margin)
}

/// `face` down on the ground, at `yaw` or else at the first other yaw at which it stays.
pub(crate) fn on_face(frame: &SpotFrame, yaw: DQuat, face: &StableFace) -> Option<Attitude> {
    let normal = frame.unit_normal();
    let downhill = plan(normal) / normal.y;
    if downhill.length_squared() > STEEPEST_GRADIENT * STEEPEST_GRADIENT {
        return None;
    }
    let margin = needed_margin(face);
    let stays = |yaw: &DQuat| {
        let pull = plan(yaw.conjugate() * DVec3::new(downhill.x, 0.0, downhill.y));
        face.sides.iter().all(|&(outward, tips_at)| tips_at - outward.dot(pull) >= margin)
    };
    let free = std::iter::successors(Some(yaw), |yaw| Some(NEXT_YAW * *yaw)).take(YAW_TRIES);
    let mut yaws = free.chain(safest_yaws(face, downhill));
    let yaw = if frame.yaw.is_some() { Some(fronted(yaw, face.rotation)).filter(stays) } else { yaws.find(stays) }?;
    let rotation = frame.tilt() * yaw * face.rotation;
    Some(Attitude { rotation: rotation.normalize().as_quat(), pose: face.pose, margin: margin as f32 })
}

/// The yaw that turns a prop's front where `yaw` turns +Z, once the prop has been `laid` on its face.
pub(crate) fn fronted(yaw: DQuat, laid: DQuat) -> DQuat {
    /// The cosine of 30 degrees. A front that is nearer to straight up or down has no heading.
    const NEARLY_VERTICAL: f64 = 0.866;
    /// In radians. A front that is out by less already points that way.
    const AHEAD: f64 = 0.02;
    let front = laid * DVec3::Z;
    match yaw_toward(plan(front)) {
        angle if front.y.abs() < NEARLY_VERTICAL && angle.abs() > AHEAD => yaw * DQuat::from_rotation_y(-angle),
        _ => yaw,
    }
}

/// The yaws that point each corner of the support downhill. A round prop only stays with its length down the slope.
fn safest_yaws(face: &StableFace, downhill: DVec2) -> impl Iterator<Item = DQuat> {
    strew_geometry::polygon::sides(&face.sides).map(move |((a, at_a), (b, at_b))| {
        let corner = (a.perp() * at_b - b.perp() * at_a) * a.perp_dot(b).signum();
        DQuat::from_rotation_y(libm::atan2(downhill.perp_dot(corner), downhill.dot(corner)))
    })
}
