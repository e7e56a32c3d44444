//! The control that reads a weight from a greyscale image.

use super::{Control, Weighting};
use crate::{Rules, Surroundings};
use glam::DVec2;
use strew_model::{Raster, Reason, settings::Mask};

pub(super) fn masks<'a>(rules: &'a Rules, around: &'a Surroundings) -> impl Iterator<Item = Control<'a>> {
    rules.controls.masks.iter().zip(&around.masks).map(|(mask, raster)| {
        Control::new(Reason::Mask, move |point| {
            let grey = grey_at(mask, raster, point.at);
            Weighting::of(if mask.invert { 1.0 - grey } else { grey })
        })
    })
}

/// The pixel under `point`, unblended so that nothing lands on black. Beyond the image is black.
fn grey_at(mask: &Mask, raster: &Raster, point: DVec2) -> f64 {
    let across = (point - mask.origin) / mask.size;
    if across.min_element() < 0.0 || across.max_element() >= 1.0 {
        return 0.0;
    }
    let (column, row) = (across.x * f64::from(raster.columns), across.y * f64::from(raster.rows));
    let value = raster.values.get(row as usize * raster.columns as usize + column as usize);
    value.map_or(0.0, |&value| f64::from(value) / f64::from(u16::MAX))
}
