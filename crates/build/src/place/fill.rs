//! Takes a part's spots through the stages on all of its tiles: once, or pass by pass until its count is met.

use crate::{
    failure::Result,
    jobs::topup,
    place::part_driver::PartDriver,
    placed::{PlacedPart, TriedTile},
    stage::Stage,
};
use std::collections::BTreeMap;
use strew_audit::Role;
use strew_features::limits;
use strew_gate::reach;
use strew_model::{Effort, GatedSpots, Proposal, Tile};
use strew_runner::{Artifact, Error};
use strew_topup::{CountTopUp, Progress, Verdicts};

/// Each pair of threads seats and thins this many tiles at a time, so that each is used again while it is in memory.
const BATCH: usize = 32;

/// Asks for the gate's job on a tile.
pub type Spots<'s> = &'s (dyn Fn(Tile) -> Result<Artifact<GatedSpots>> + Sync);
/// The same at some effort.
pub type SpotsAtEffort<'s> = &'s (dyn Fn(Tile, f64) -> Result<Artifact<GatedSpots>> + Sync);

/// Meets the part's count or density from the points that `propose` gives for a tile at some effort.
pub fn from_proposals(
    part: &PartDriver,
    tiles: &[Tile],
    effort: Effort,
    propose: &(dyn Fn(Tile, f64) -> Result<Artifact<Vec<Proposal>>> + Sync),
) -> Result<PlacedPart> {
    let spots = |tile, effort| part.jobs.admit(tile, propose(tile, effort)?);
    match effort {
        Effort::Once { tries, expected } => {
            let placed = keep_all(part, tiles, &|tile| spots(tile, tries))?;
            Ok(part.conclude(placed, |delivery| delivery.of_expected(expected)))
        }
        Effort::Growing { first, most } => to_count(part, tiles, first, most, &spots),
    }
}

/// Keeps every prop that seats and survives thinning.
pub fn keep_all(part: &PartDriver, tiles: &[Tile], spots: Spots) -> Result<PlacedPart> {
    let keep = |tile, tried: &TriedTile, verdicts| part.jobs.keep(tile, tried.seats, Some(verdicts), None);
    let (tried, kept) = pass(part, tiles, spots, keep)?;
    part.jobs.finish(Role::Scattered, tried, kept)
}

/// Runs the passes that `CountTopUp` asks for.
pub fn to_count(part: &PartDriver, tiles: &[Tile], first: f64, most: f64, spots: SpotsAtEffort) -> Result<PlacedPart> {
    let (context, jobs, name) = (part.layer.context, &part.jobs, &part.plan.name);
    let mut top_up = CountTopUp::new(&part.plan.target, |home| part.held_on(home), first, most)
        .at_walls(!part.layer.layer.site.against.is_empty());
    loop {
        let wanted_spots = |tile| match spots(tile, top_up.effort())? {
            spots if top_up.full_nodes().is_empty() => Ok(spots),
            spots => jobs.run(tile, &topup::Wanted { spots, full: top_up.full_nodes().clone() }),
        };
        let rank = |tile, tried: &TriedTile, verdicts| {
            Ok((verdicts, jobs.run(tile, &topup::Rank { seats: tried.seats, verdicts })?))
        };
        let (tried, ranked) = pass(part, tiles, &wanted_spots, rank)?;
        let (verdicts, survivors): (Vec<_>, Vec<_>) = ranked.into_iter().unzip();
        let allocation =
            context.get(name, None, &topup::Count { tiles: survivors, count: top_up.wanted().to_vec() })?;
        let progress = top_up.advance(&allocation);
        let number = top_up.lacking().len() - 1;
        tracing::info!(
            "{name}: pass {number} had {} spots, and is {} short",
            allocation.passed_gate,
            top_up.lacking()[number]
        );
        if progress == Progress::Continue {
            continue;
        }
        let kept = context.each(name, &Vec::from_iter(tried.keys().enumerate()), |&(index, &tile)| {
            let cut = allocation.limits[index].clone();
            jobs.keep(tile, tried[&tile].seats, Some(verdicts[index]), Some(cut))
        })?;
        let placed = PlacedPart { lacking: top_up.lacking().to_vec(), ..jobs.finish(Role::Scattered, tried, kept)? };
        return Ok(
            part.conclude(placed, |delivery| delivery.of_count(&part.plan.target, top_up.total(), &allocation.missing))
        );
    }
}

/// Seats every spot, thins them, and does `then` with each tile's verdicts.
fn pass<T: Send>(
    part: &PartDriver,
    tiles: &[Tile],
    spots: Spots,
    then: impl Fn(Tile, &TriedTile, Artifact<Verdicts>) -> Result<T> + Sync,
) -> Result<(BTreeMap<Tile, TriedTile>, Vec<T>)> {
    let (context, jobs) = (part.layer.context, &part.jobs);
    check_tile_size(part, tiles.len())?;
    context.journal.supersede(&part.plan.name);
    if jobs.is_last && !context.options.narrowing.reaches(Stage::Topup) {
        return Err(stop_early(part, tiles, spots));
    }
    if jobs.drift() > 0.0 {
        let none = || context.runner.lend_value("no spots", GatedSpots::default());
        let own = |tile| if tiles.binary_search(&tile).is_ok() { spots(tile) } else { Ok(none()) };
        let reached = jobs.tiles_reached(tiles);
        let tried = context.each(&part.plan.name, &reached, |&tile| Ok((tile, jobs.try_spots(tile, own(tile)?)?)))?;
        let tried = jobs.hand_over(BTreeMap::from_iter(tried))?;
        let results =
            context.each(&part.plan.name, &reached, |&tile| then(tile, &tried[&tile], part.thin(tile, &tried)?))?;
        return Ok((tried, results));
    }
    let (mut tried, mut results) = (BTreeMap::new(), Vec::new());
    // Tiles go row by row, so a tile can be thinned once seating is this many rows and columns past it.
    let lag = (jobs.thinning_reach() / part.conditions.tile_size) as i64 + 1;
    let phase = context.phase(&part.plan.name, 2 * tiles.len());
    for batch in tiles.chunks(BATCH * rayon::current_num_threads().div_ceil(2)) {
        tried.extend(phase.each(batch, |&tile| Ok((tile, jobs.try_spots(tile, spots(tile)?)?)))?);
        let is_ready =
            |tile: &Tile| tiles.get(tried.len()).is_none_or(|next| Tile { z: tile.z + lag, x: tile.x + lag } < *next);
        let waiting = &tiles[results.len()..tried.len()];
        let ready = &waiting[..waiting.partition_point(is_ready)];
        results.extend(phase.each(ready, |&tile| then(tile, &tried[&tile], part.thin(tile, &tried)?))?);
    }
    Ok((tried, results))
}

fn check_tile_size(part: &PartDriver, tiles: usize) -> Result<()> {
    let (layer, controls) = (part.layer, &part.layer.layer.controls);
    let own = [part.jobs.thinning_reach(), part.conditions.props.reach];
    let reach = reach::of_near(controls).chain(reach::of_away(controls)).chain(own).fold(0.0, f64::max);
    let checked = limits::check_tile_size(part.plan, tiles, part.conditions.tile_size, reach);
    Ok(checked.map_err(|refusal| refusal.at(layer.context.place("tile_size").or_else(|| layer.place(""))))?)
}

/// Of `tiles`, those that decide the props in a narrowed build's region when there is no count to meet.
pub fn deciding_tiles(part: &PartDriver, tiles: &[Tile]) -> Vec<Tile> {
    let (layer, jobs) = (part.layer, &part.jobs);
    // A later part may need any tile, and a hand edit may bring a prop into the region from anywhere.
    let needs_all = !jobs.is_last || layer.project.edits_of(layer.setup.index).next().is_some();
    let is_near =
        |tile| layer.context.options.narrowing.meets(tile, layer.tile_size(), jobs.thinning_reach() + jobs.drift());
    tiles.iter().copied().filter(|&tile| needs_all || is_near(tile)).collect()
}

/// For a build that is to stop before top-up: takes each tile as far as it may go, and cancels the rest.
fn stop_early(part: &PartDriver, tiles: &[Tile], spots: Spots) -> Error {
    part.layer.context.halt();
    let tried = part.layer.context.each(&part.plan.name, &deciding_tiles(part, tiles), |&tile| {
        match spots(tile).and_then(|spots| part.jobs.try_spots(tile, spots)) {
            Ok(_) | Err(Error::Cancelled) => Ok(()),
            Err(error) => Err(error),
        }
    });
    tried.err().unwrap_or(Error::Cancelled)
}
