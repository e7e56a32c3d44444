//! The control that reads a weight from a greyscale image.

use super::{Control, Weighting};
use crate::{Rules, Surroundings};
use glam::DVec2;
use strew_geometry::heading;
use strew_model::{Raster, Reason, settings::Mask};

pub(super) fn masks<'a>(rules: &'a Rules, around: &'a Surroundings) -> impl Iterator<Item = Control<'a>> {
    rules.controls.masks.iter().zip(&around.masks).map(|(mask, raster)| {
        let brightness = brightness(mask);
        Control::new(Reason::Mask, move |point| Weighting::of(brightness(raster, point.at)))
    })
}

/// Reads a mask's image at a point of the world, from 0 to 1.
pub(crate) fn brightness(
    &Mask { origin, size, yaw, mirrored, invert, .. }: &Mask,
) -> impl Fn(&Raster, DVec2) -> f64 + use<> {
    let (turn, size) = (heading(yaw.to_radians()), if mirrored { size.with_x(-size.x) } else { size });
    move |raster, point| {
        let grey = grey_at(raster, turn.rotate(point - origin) / size);
        if invert { 1.0 - grey } else { grey }
    }
}

/// The pixel at these shares of the image's sides, unblended so that nothing lands on black. Beyond the image is black.
fn grey_at(raster: &Raster, across: DVec2) -> f64 {
    if across.min_element() < 0.0 || across.max_element() >= 1.0 {
        return 0.0;
    }
    let (column, row) = (across.x * f64::from(raster.columns), across.y * f64::from(raster.rows));
    let value = raster.values.get(row as usize * raster.columns as usize + column as usize);
    value.map_or(0.0, |&value| f64::from(value) / f64::from(u16::MAX))
}
