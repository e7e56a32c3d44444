//! Which props can be turned by hand, and about what.

use glam::DVec3;
use strew_build::{Result, place::LayerDriver};
use strew_features::MeasuredFamily;
use strew_geometry::plan;
use strew_model::{
    Tile,
    settings::{Layer, Rest},
};

/// In metres. A point that was picked on screen may be this far under the ground that it stands for.
const PICKING_ERROR: f64 = 0.05;

/// A prop that is on or against a wall takes its heading from that.
pub(crate) fn can_turn(layer: &Layer, family: &MeasuredFamily) -> bool {
    layer.site.against.is_empty() && !matches!(family.settings.rest, Rest::Leaning | Rest::Attached)
}

/// What a prop at this point can spin about and still sit as it did: the ground's normal, as far as it follows that.
pub(super) fn up_axis(driver: &LayerDriver, family: &MeasuredFamily, at: DVec3) -> Result<DVec3> {
    let context = driver.context;
    let terrain = context.load(driver.ground(Tile::of(plan(at), context.settings.tile_size), 0.0)?)?;
    let normal = terrain.ground.below(plan(at), at.y + PICKING_ERROR).map_or(DVec3::Y, |hit| hit.up());
    let share = if family.settings.rest == Rest::Planted { family.settings.align } else { 1.0 };
    Ok(DVec3::Y.lerp(normal, share).normalize_or(DVec3::Y))
}
