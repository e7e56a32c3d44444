//! Lays a mask over a heightmap, the same way round.

use glam::DVec2;
use strew_geometry::{HeightField, heading, plan};
use strew_model::{
    Raster,
    settings::{Heightmap, Mask, MaskImage},
};

/// How to read an image that goes over this terrain.
pub fn mask_image_over(image: &MaskImage, terrain: &Heightmap) -> MaskImage {
    let (flip_rows, shared_edges) =
        (image.flip_rows.or(Some(terrain.flip_rows)), image.shared_edges.or(terrain.shared_edges));
    MaskImage { flip_rows, shared_edges, ..image.clone() }
}

/// The mask with the place, size and turn of its terrain.
///
/// An image with a pixel for each sample, or for every second or fourth, has its pixels centred on the samples. Any other
/// is stretched from edge to edge.
pub fn mask_over(mask: &Mask, raster: &Raster, terrain: &Heightmap, heights: &HeightField) -> Mask {
    let (bounds, pivot) = (heights.bounds(), plan(terrain.origin));
    let overhang = |pixels: u32, samples: u32| {
        let (gaps, quads) = (pixels.saturating_sub(1), samples - 1);
        let is_on_samples =
            pixels == samples || (gaps > 1 && (quads.is_multiple_of(gaps) || gaps.is_multiple_of(quads)));
        if is_on_samples { 0.5 / f64::from(gaps) } else { 0.0 }
    };
    let margin =
        bounds.size() * DVec2::new(overhang(raster.columns, heights.columns), overhang(raster.rows, heights.rows));
    let (low, high) = (bounds.min - margin, bounds.max + margin);
    let corner = if terrain.mirrored { low.with_x(high.x) } else { low };
    let origin = pivot + heading(-terrain.yaw.to_radians()).rotate(corner - pivot);
    Mask { origin, size: high - low, yaw: terrain.yaw, mirrored: terrain.mirrored, ..mask.clone() }
}
