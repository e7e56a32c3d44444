//! Refuses parts that would never finish.

use crate::{Conditions, PartPlan};
use strew_model::{Code, Diagnostic, LayerDiagnostic, settings::Layer};

/// One job holds all of a tile's candidates in memory.
const MOST_CANDIDATES_ON_A_TILE: f64 = 8e6;
/// Bounds the time that one part can take.
const MOST_CANDIDATES: f64 = 1e9;
/// Each tile reads those within its rules' reach, so tiles far smaller than the reach make for quadratic work.
const MOST_TILE_PAIRS: f64 = 5e7;
/// The largest `tile_size` that a pipeline may have, and so the most that is advised.
const LARGEST_TILE: f64 = 4096.0;
/// The most props on a square as wide as one footprint. Not even needles lie so densely.
const MOST_CROWDING: f64 = 50.0;
/// A part with so few props falls short quickly, and then says why, so it is not refused beforehand.
const FEW_PROPS: f64 = 200_000.0;
/// Patches per square metre. Any closer, they could not be told apart.
const MOST_PATCH_DENSITY: f64 = 100.0;
/// So few patches are quick to search for, and are never refused.
const FEW_PATCHES: f64 = 10_000.0;

/// Refuses too many candidates, at `tries` to the square metre.
pub fn check_candidates(
    layer: &Layer,
    part: &PartPlan,
    &Conditions { area, tile_size, .. }: &Conditions,
    tries: f64,
) -> Result<(), LayerDiagnostic> {
    let (in_all, on_a_tile) = (tries * area, tries * area.min(tile_size * tile_size));
    let (found, limit, unit, help) = if in_all > MOST_CANDIDATES {
        (in_all, MOST_CANDIDATES, "in all", "ask for fewer props, or narrow the layer with `within`")
    } else if on_a_tile > MOST_CANDIDATES_ON_A_TILE {
        (on_a_tile, MOST_CANDIDATES_ON_A_TILE, "on a tile", "ask for fewer props, or lower `tile_size`")
    } else {
        return Ok(());
    };
    let message = format!("`{}` would need {found:.0} candidates {unit}, and the most is {limit:.0}", part.name);
    Err(Code::PastLimit.error(message).help(help).about(layer.amount.key()))
}

/// Refuses so many tiles, if they are too small for rules that read `reach` metres beyond each.
pub fn check_tile_size(part: &PartPlan, tiles: usize, tile_size: f64, reach: f64) -> Result<(), Diagnostic> {
    let (tiles, across) = (tiles as f64, 2.0 * (reach / tile_size).ceil() + 1.0);
    if tiles * tiles.min(across * across) <= MOST_TILE_PAIRS {
        return Ok(());
    }
    let name = &part.name;
    let message = format!("`{name}` has {tiles} tiles of {tile_size} m, too many for rules that reach {reach:.0} m");
    Err(Code::PastLimit
        .error(message)
        .help(format!("raise `tile_size` to {:.0} or more", reach.min(LARGEST_TILE).ceil())))
}

/// Refuses far more props than the ground could hold, unless they may overlap or `spacing` already bounds the effort.
pub fn check_room(layer: &Layer, part: &PartPlan, conditions: &Conditions) -> Result<(), LayerDiagnostic> {
    let (area, width) = (conditions.area, conditions.props.footprint);
    let wanted = part.target.on_area(area) as f64;
    let is_bounded = layer.overlap.own || layer.spacing >= width;
    if wanted <= FEW_PROPS || is_bounded || area == 0.0 || wanted * width * width <= MOST_CROWDING * area {
        return Ok(());
    }
    let message = format!("`{}` has no room for {wanted} props of {width:.2} m on {area:.0} square metres", part.name);
    let help = "ask for fewer props, or check the family's `unit` and `scale`";
    Err(Code::PastLimit.error(message).help(help).about(layer.amount.key()))
}

/// Refuses a count of patches that could not be told apart on `area`.
pub(crate) fn check_patches(part: &PartPlan, count: f64, area: f64) -> Result<(), LayerDiagnostic> {
    if count <= FEW_PATCHES.max(MOST_PATCH_DENSITY * area) {
        return Ok(());
    }
    let message = format!("`{}` has no room for {count} patches on {area:.0} square metres", part.name);
    let help = "this `count` is of patches, not of props; lower it";
    Err(Code::PastLimit.error(message).help(help).about(format!("mix.{}.patches.count", part.entry)))
}
