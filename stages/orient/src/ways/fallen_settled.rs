//! `rest = "fallen"`: a pose that gravity would leave alone, on a stable face of the hull.

use super::{Way, draw_yaw, fallen};
use crate::{Rules, stable_face::on_face};
use glam::Quat;
use strew_model::{Attitude, Measure, Pose, SpotFrame, StableFace, Stream};

/// A face that takes this gradient (45 degrees) to tip is as steady as any, and is drawn no more often for more.
const STEADY_MARGIN: f64 = 1.0;

pub(super) struct FallenSettled;

impl Way for FallenSettled {
    fn suits(&self, asset: &Measure, rules: &Rules) -> bool {
        !asset.resting.is_empty() || (asset.standing.is_some() && rules.upright_share > 0.0)
    }

    #[inline]
    fn choose(&self, frame: &SpotFrame, asset: &Measure, rules: &Rules, stream: &mut Stream) -> Option<Attitude> {
        let yaw = draw_yaw(frame, stream);
        let stands = stream.unit() < rules.upright_share;
        let upright = || on_face(frame, yaw, asset.standing.as_ref()?);
        if asset.resting.is_empty() {
            return upright();
        }
        let (before, after) = asset.resting.split_at(draw_face(&asset.resting, stream));
        let lying = || after.iter().chain(before).find_map(|face| on_face(frame, yaw, face));
        stands.then(upright).flatten().or_else(lying)
    }

    fn accept(&self, frame: &SpotFrame, asset: &Measure, rotation: Quat) -> Option<Attitude> {
        let has_face = |attitude: &Attitude| attitude.pose != Pose::Resting || !asset.resting.is_empty();
        fallen::accept(frame, asset, rotation).filter(has_face)
    }
}

/// Roulette-wheel selection by margin, since a dropped prop ends on a steady face more often than on a narrow one.
#[inline]
fn draw_face(faces: &[StableFace], stream: &mut Stream) -> usize {
    let odds = |face: &StableFace| face.margin.min(STEADY_MARGIN);
    let mut remaining = stream.unit() * faces.iter().map(odds).sum::<f64>();
    let is_drawn = |face: &StableFace| {
        remaining -= odds(face);
        remaining < 0.0
    };
    faces.iter().position(is_drawn).unwrap_or(0)
}
