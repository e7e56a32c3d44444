//! What the two ways of falling share: both lie or stand, and take the same rotations by hand.

use crate::stable_face::{NEARLY_DOWN, cosine_from_down, held_on, normal_in_asset};
use glam::Quat;
use strew_model::{Attitude, Measure, Pose, SpotFrame, StableFace};

/// The attitude of a rotation given by hand, if the prop lies with a short axis up, or stands on either end.
pub(super) fn accept(frame: &SpotFrame, asset: &Measure, rotation: Quat) -> Option<Attitude> {
    let up = normal_in_asset(frame, rotation);
    let cosine = |face: &StableFace| cosine_from_down(face, up);
    if asset.short_axes.iter().any(|axis| axis.dot(up).abs() >= NEARLY_DOWN) {
        let face = asset.resting.iter().max_by(|a, b| cosine(a).total_cmp(&cosine(b)));
        let margin = face.map_or(0.0, |face| held_on(face, rotation).margin);
        return Some(Attitude { rotation, pose: Pose::Resting, margin });
    }
    asset.standing.as_ref().filter(|face| cosine(face).abs() >= NEARLY_DOWN).map(|face| held_on(face, rotation))
}
