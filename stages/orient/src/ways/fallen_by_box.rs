//! `rest = "fallen"` with `settle = false`: the bounding box's shortest side up, with some jitter.

use super::{Way, draw_yaw, fallen};
use crate::{Rules, stable_face::fronted};
use glam::{DQuat, DVec3, Quat};
use strew_model::{Attitude, Measure, Pose, SpotFrame, Stream};

/// The most tilt, in degrees, of a prop that was modelled lying. It stays well short of looking propped up.
const FLAT_JITTER: f64 = 12.0;
/// The same for a prop that was toppled. It is less, because it is applied about two axes.
const TOPPLED_JITTER: f64 = 8.0;
/// The cosine of 5 degrees. From a box axis further off the true short axis, jitter could leave a prop propped up.
const BOX_IS_TRUE: f64 = 0.996;

pub(super) struct FallenByBox;

impl Way for FallenByBox {
    fn suits(&self, _: &Measure, _: &Rules) -> bool {
        true
    }

    #[inline]
    fn choose(&self, frame: &SpotFrame, asset: &Measure, rules: &Rules, stream: &mut Stream) -> Option<Attitude> {
        let yaw = draw_yaw(frame, stream);
        let on_surface = |laid: DQuat| frame.tilt() * if frame.yaw.is_some() { fronted(yaw, laid) } else { yaw };
        let stands = stream.unit() < rules.upright_share;
        if let Some(face) = asset.standing.as_ref().filter(|_| stands) {
            let rotation = (on_surface(face.rotation) * face.rotation).as_quat();
            return Some(Attitude { rotation, pose: Pose::Standing, margin: 0.0 });
        }
        let axis = short_axis(asset);
        let topple = DQuat::from_rotation_arc(if stream.unit() < 0.5 { axis } else { -axis }, DVec3::Y);
        let mut angle = |most: f64| stream.between([-most, most]).to_radians();
        let jitter = if axis == DVec3::Y {
            DQuat::from_rotation_x(angle(FLAT_JITTER)) * DQuat::from_rotation_y(angle(180.0))
        } else {
            DQuat::from_rotation_x(angle(TOPPLED_JITTER)) * DQuat::from_rotation_z(angle(TOPPLED_JITTER))
        };
        let rotation = (on_surface(jitter * topple) * jitter * topple).normalize().as_quat();
        Some(Attitude { rotation, pose: Pose::Resting, margin: 0.0 })
    }

    fn accept(&self, frame: &SpotFrame, asset: &Measure, rotation: Quat) -> Option<Attitude> {
        fallen::accept(frame, asset, rotation)
    }
}

/// The box's shortest axis, or the hull's where the asset was modelled askew in its box.
#[inline]
fn short_axis(asset: &Measure) -> DVec3 {
    let size = asset.size();
    let box_axis = if size.y <= size.min_element() { DVec3::Y } else { DVec3::AXES[size.min_position()] };
    let is_true = asset.short_axes.iter().any(|axis| axis.dot(box_axis).abs() > BOX_IS_TRUE);
    if is_true { box_axis } else { asset.short_axes[0] }
}
