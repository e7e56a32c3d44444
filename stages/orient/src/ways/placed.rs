//! `rest = "placed"`: on the face that the asset was modelled on.

use super::{Way, draw_yaw};
use crate::{
    Rules,
    stable_face::{NEARLY_DOWN, cosine_from_down, held_on, normal_in_asset, on_face},
};
use glam::Quat;
use strew_model::{Attitude, Measure, SpotFrame, Stream};

pub(super) struct Placed;

impl Way for Placed {
    fn suits(&self, asset: &Measure, _: &Rules) -> bool {
        asset.base.is_some()
    }

    #[inline]
    fn choose(&self, frame: &SpotFrame, asset: &Measure, _: &Rules, stream: &mut Stream) -> Option<Attitude> {
        on_face(frame, draw_yaw(frame, stream), asset.base.as_ref()?)
    }

    fn accept(&self, frame: &SpotFrame, asset: &Measure, rotation: Quat) -> Option<Attitude> {
        let base = asset.base.as_ref()?;
        (cosine_from_down(base, normal_in_asset(frame, rotation)) >= NEARLY_DOWN).then(|| held_on(base, rotation))
    }
}
