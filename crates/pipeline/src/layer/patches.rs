use super::{
    centres::Centres,
    chain::{Pitch, Plan},
    fill, limits,
    part::Part,
    pattern::{Pattern, Turn},
    recipe::Target,
    rung, shortfall,
};
use crate::{Result, jobs::features};
use std::{collections::BTreeMap, sync::Arc};
use strew_features::{PATCH_REACH, natural_spread};
use strew_gate::Yield;
use strew_geometry::{Rect, plan as in_plan};
use strew_model::{
    Spot, Tile,
    settings::{PatchAmount, Patches},
};

/// The most members that are tried for each one that is wanted.
const MOST_TRIES: f64 = 100.0;

impl Pattern for &Patches {
    fn place<'a>(&self, plan: &Plan<'a, '_>) -> Result<Part<'a>> {
        place(plan, self)
    }

    fn why_empty(&self) -> &'static str {
        "props go only around the centres of patches"
    }

    fn turn(&self) -> Turn {
        Turn::Groups
    }
}

fn place<'a>(plan: &Plan<'a, '_>, patches: &Patches) -> Result<Part<'a>> {
    let (stage, recipe, stock) = (plan.stage, plan.recipe, plan.stock);
    let subject = format!("{}/centres", recipe.name);
    let mut pitch = if patches.around.is_empty() {
        Pitch::whole(stage)
    } else {
        Pitch::band(stage, &subject, &patches.around, patches.distance)?
    };
    let area = stage.nominal_area();
    let density = match recipe.target {
        Target::Density { density, .. } => density,
        ref target => target.nominal(area) as f64 / area,
    };
    let members = match patches.amount {
        PatchAmount::Count(count) => density * area / count as f64,
        PatchAmount::Density(patches) => density / patches,
    };
    let room = stage.layer.spacing.max(stock.footprint);
    let natural = || rung(natural_spread(members, stock.width, room, 0.47 / density.sqrt()), 4.0);
    let spread = patches.spread.unwrap_or_else(natural);
    let centres = find_centres(plan, &mut pitch, subject, patches, spread)?;
    let tile_size = plan.context.settings.tile_size;
    let mut by_tile: BTreeMap<Tile, Vec<Spot>> = BTreeMap::new();
    for centre in &centres {
        let reach = Rect::around(in_plan(centre.at), PATCH_REACH * spread).intersection(stage.coverage.bounds);
        let on_ground =
            Tile::covering(reach, tile_size).filter(|tile| stage.coverage.tiles.binary_search(tile).is_ok());
        on_ground.for_each(|tile| by_tile.entry(tile).or_default().push(*centre));
    }
    let tiles: Vec<Tile> = by_tile.keys().copied().collect();
    let supply = |tile: Tile, members: f64| {
        let job =
            features::Members { patches: by_tile[&tile].clone(), spread, members, square: plan.context.square(tile) };
        plan.admit(tile, plan.run(tile, &job)?)
    };
    let tries = |members: f64| tries_for(members, spread, stage.layer.spacing, density).min(MOST_TRIES * members);
    limits::check_size(plan, &stage.coverage, density)?;
    if let Target::Count(count) = recipe.target {
        let each = count as f64 / centres.len().max(1) as f64;
        return fill::top_up(plan, &tiles, [tries(1.1 * each + 1.0), rung(MOST_TRIES * each + 1000.0, 1.0)], &supply);
    }
    let mut part = fill::take_all(plan, &tiles, &|tile| supply(tile, tries(members)))?;
    let gated: u64 =
        part.account.refused.iter().filter(|(reason, _)| reason.is_from_gate()).map(|(_, count)| count).sum();
    let allowed = 1.0 - gated as f64 / part.account.candidates().max(1) as f64;
    part.requested = (members * centres.len() as f64 * allowed).round() as u64;
    shortfall::of_density(plan, &part, None);
    Ok(part)
}

/// How many members to try so that `members` are left after spacing, which bites hardest in the middle.
fn tries_for(members: f64, spread: f64, spacing: f64, density: f64) -> f64 {
    // `Yield` integrated over the bell curve gives members = room * ln(1 + tries / room).
    let room = std::f64::consts::TAU * spread * spread / Yield::shadow(spacing);
    let alone = if room.is_finite() { room * libm::expm1(members / room) } else { members };
    // Other patches crowd it too. Their centres keep apart, so it meets about half of their mean density.
    alone / (1.0 - 0.5 * Yield::shadow(spacing) * density * alone / members).max(0.25)
}

fn find_centres(plan: &Plan, pitch: &mut Pitch, subject: String, patches: &Patches, spread: f64) -> Result<Vec<Spot>> {
    let (stage, address) = (plan.stage, plan.recipe.address.named("patches"));
    let spacing = |density: f64| rung((6.0 * spread).min(0.45 / density.sqrt()), 2.0);
    match patches.amount {
        PatchAmount::Density(density) => {
            limits::check_size(plan, &pitch.coverage, density)?;
            // Members are thinned by the soft edges, and thinning their centres too would square the effect.
            Arc::make_mut(&mut pitch.rules).harden();
            Centres { stage, pitch, subject, address }.by_density(density, spacing(density))
        }
        PatchAmount::Count(count) => {
            limits::check_patches(plan, count as f64, pitch.coverage.area)?;
            // With only a few patches, one that is cut off by the end of the world would be missed.
            let (bounds, is_counted) = (pitch.coverage.bounds, matches!(plan.recipe.target, Target::Count(_)));
            let inset = (bounds.size() * 0.25).min(glam::DVec2::splat(PATCH_REACH * spread));
            let inner = Rect { min: bounds.min + inset, max: bounds.max - inset };
            if is_counted && patches.around.is_empty() && pitch.coverage.area > 0.7 * bounds.size().element_product() {
                Arc::make_mut(&mut pitch.rules).window = inner;
            }
            let spacing = spacing(count as f64 / pitch.coverage.area.max(1e-6));
            let (found, account) = Centres { stage, pitch, subject, address }.by_count(count, spacing)?;
            if (found.len() as u64) < count {
                shortfall::report(
                    plan,
                    format!("`{}` found room for {} of {count} patches", plan.recipe.name, found.len()),
                    &account,
                );
            }
            Ok(found)
        }
    }
}
