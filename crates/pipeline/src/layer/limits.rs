//! Refuses parts that would never finish.

use super::{chain::Plan, shortfall};
use crate::Result;
use strew_import::GroundTiles;
use strew_model::Diagnostic;

const MOST_PER_TILE: f64 = 8e6;
const MOST_IN_ALL: f64 = 1e9;
/// Each tile reads those within its rules' reach, so tiles far smaller than the reach make for quadratic work.
const MOST_TILE_PAIRS: f64 = 5e7;
/// Not even needles lie this many to the square of their length. A job of few props is left to fall short by itself.
const MOST_CROWDING: f64 = 50.0;
const FEW_PROPS: f64 = 200_000.0;
/// Patches to the square metre, of more than a few.
const MOST_PATCH_DENSITY: f64 = 100.0;
const FEW_PATCHES: f64 = 10_000.0;

/// Refuses too many candidates, at `tries` to the square metre.
pub(super) fn check_size(plan: &Plan, coverage: &GroundTiles, tries: f64) -> Result<()> {
    let tile_size = plan.context.settings.tile_size;
    let (in_all, per_tile) = (tries * coverage.area, tries * coverage.area.min(tile_size * tile_size));
    let (found, limit, unit, help) = if in_all > MOST_IN_ALL {
        (in_all, MOST_IN_ALL, "in all", "ask for fewer props, or narrow the layer with `within`")
    } else if per_tile > MOST_PER_TILE {
        (per_tile, MOST_PER_TILE, "on a tile", "ask for fewer props, or lower `tile_size`")
    } else {
        return Ok(());
    };
    let message = format!("`{}` would need {found:.0} candidates {unit}, and the most is {limit:.0}", plan.recipe.name);
    Err(plan.stage.at(shortfall::amount_key(plan.stage.layer), Diagnostic::error(message).help(help)).into())
}

/// Refuses tiles that are too small for how far the part's rules reach.
pub(super) fn check_reach(plan: &Plan, tiles: usize) -> Result<()> {
    let (controls, tile_size, tiles) = (&plan.stage.layer.controls, plan.context.settings.tile_size, tiles as f64);
    let near = controls.near.iter().map(|near| near.distance + near.fade);
    let away = controls.away.iter().map(|away| away.distance + away.fade);
    let reach = near.chain(away).fold(plan.thinning_reach().max(plan.stock.reach), f64::max);
    let across = 2.0 * (reach / tile_size).ceil() + 1.0;
    if tiles * tiles.min(across * across) <= MOST_TILE_PAIRS {
        return Ok(());
    }
    let name = &plan.recipe.name;
    let message = format!("`{name}` has {tiles} tiles of {tile_size} m, too many for rules that reach {reach:.0} m");
    let help = format!("raise `tile_size` to {:.0} or more", reach.min(4096.0).ceil());
    let place = plan.context.place("tile_size").or_else(|| plan.context.place(&plan.stage.key));
    Err(Diagnostic::error(message).help(help).at(place).into())
}

/// Refuses far more props than the ground could hold, unless `spacing` already bounds the effort.
pub(super) fn check_room(plan: &Plan) -> Result<()> {
    let (area, width, layer) = (plan.pitch.coverage.area, plan.stock.footprint, plan.stage.layer);
    let wanted = plan.recipe.target.nominal(area) as f64;
    if wanted <= FEW_PROPS || layer.spacing >= width || area == 0.0 || wanted * width * width <= MOST_CROWDING * area {
        return Ok(());
    }
    let name = &plan.recipe.name;
    let message = format!("`{name}` has no room for {wanted} props of {width:.2} m on {area:.0} square metres");
    let mistake = Diagnostic::error(message).help("ask for fewer props, or check the family's `unit` and `scale`");
    Err(plan.stage.at(shortfall::amount_key(layer), mistake).into())
}

/// Refuses a count of patches that could not be told apart on `area`.
pub(super) fn check_patches(plan: &Plan, count: f64, area: f64) -> Result<()> {
    if count <= FEW_PATCHES.max(MOST_PATCH_DENSITY * area) {
        return Ok(());
    }
    let message = format!("`{}` has no room for {count} patches on {area:.0} square metres", plan.recipe.name);
    let mistake = Diagnostic::error(message).help("this `count` is of patches, not of props; lower it");
    Err(plan.stage.at(&format!("mix.{}.patches.count", plan.recipe.entry), mistake).into())
}
