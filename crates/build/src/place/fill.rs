//! Takes a part's spots through the stages on all of its tiles: once, or pass by pass until its count is met.

use crate::{
    context::side_by_side,
    failure::Result,
    jobs::topup,
    place::part_driver::PartDriver,
    placed::{PlacedPart, TriedTile},
    reuse::Reuse,
    stage::Stage,
};
use std::collections::BTreeMap;
use strew_audit::Role;
use strew_features::limits;
use strew_gate::reach;
use strew_model::{Effort, GatedSpots, Proposal, Seats, Tile};
use strew_runner::{Artifact, Digest, Error};
use strew_topup::{CountTopUp, Progress, Verdicts};

/// Each pair of threads seats and thins this many tiles at a time, so that each is used again while it is in memory.
const BATCH: usize = 32;

/// Asks for the gate's job on each tile.
#[derive(Clone, Copy)]
pub struct Spots<'s> {
    pub ask: &'s (dyn Fn(Tile) -> Result<Artifact<GatedSpots>> + Sync),
    /// Covers all that `ask` reads on a tile beside the part's `jobs`. With this, a watch can skip the tile after an edit.
    pub inputs: Option<&'s (dyn Fn(Tile) -> Digest + Sync)>,
}

/// The same at some effort.
#[derive(Clone, Copy)]
pub struct SpotsAtEffort<'s> {
    pub ask: &'s (dyn Fn(Tile, f64) -> Result<Artifact<GatedSpots>> + Sync),
    /// The same for every tile.
    pub inputs: Option<&'s dyn Fn(f64) -> Digest>,
}

/// What a pass made of each tile.
struct Pass<T> {
    /// Before any prop was handed to the tile where it ended.
    where_tried: BTreeMap<Tile, TriedTile>,
    tried: BTreeMap<Tile, TriedTile>,
    results: Vec<T>,
}

/// Some tiles to seat, and those that can be thinned once they are.
struct Batch<'t> {
    number: usize,
    to_try: &'t [Tile],
    to_thin: &'t [Tile],
}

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
            let placed = keep_all(part, tiles, Spots { ask: &|tile| spots(tile, tries), inputs: None })?;
            Ok(part.conclude(placed, |delivery| delivery.of_expected(expected)))
        }
        Effort::Growing { first, most } => {
            to_count(part, tiles, first, most, SpotsAtEffort { ask: &spots, inputs: None })
        }
    }
}

/// Keeps every prop that seats and survives thinning.
pub fn keep_all(part: &PartDriver, tiles: &[Tile], spots: Spots) -> Result<PlacedPart> {
    let keep = |tile, seats, verdicts| part.jobs.keep(tile, seats, Some(verdicts), None);
    let Pass { tried, results, .. } = pass(part, tiles, spots, &BTreeMap::new(), keep)?;
    part.jobs.finish(Role::Scattered, tried, results)
}

/// Runs the passes that `CountTopUp` asks for.
pub fn to_count(part: &PartDriver, tiles: &[Tile], first: f64, most: f64, spots: SpotsAtEffort) -> Result<PlacedPart> {
    let (context, jobs, name) = (part.layer.context, &part.jobs, &part.plan.name);
    let mut top_up = CountTopUp::new(&part.plan.target, |home| part.held_on(home), first, most)
        .with_weights(jobs.area.rules.has_weights())
        .at_walls(part.layer.layer.site.any_face || !part.layer.layer.site.against.is_empty());
    let mut last = BTreeMap::new();
    loop {
        let (effort, full) = (top_up.effort(), Some(top_up.full_nodes()).filter(|full| !full.is_empty()));
        let full = full.map(|full| context.runner.lend_value("the nodes that are full", full.clone()));
        let ask = |tile| {
            let spots = (spots.ask)(tile, effort)?;
            full.map_or(Ok(spots), |full| jobs.run(tile, &topup::Wanted { spots, full }))
        };
        let inputs = spots.inputs.map(|inputs| Digest::of_value(&(inputs(effort), full))).map(|digest| move |_| digest);
        let wanted = Spots { ask: &ask, inputs: inputs.as_ref().map(|inputs| inputs as _) };
        let rank = |tile, seats, verdicts| Ok((verdicts, jobs.run(tile, &topup::Rank { seats, verdicts })?));
        let Pass { where_tried, tried, results } = pass(part, tiles, wanted, &last, rank)?;
        let (verdicts, survivors): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let allocation =
            context.get(name, None, &topup::Count { tiles: survivors, count: top_up.wanted().to_vec() })?;
        if top_up.doubts_the_ground(&allocation) && !jobs.area.may_pass_any(name, tiles)? {
            top_up.end_search();
        }
        let progress = top_up.advance(&allocation);
        let number = top_up.lacking().len() - 1;
        tracing::info!(
            "{name}: pass {number} had {} spots, and is {} short",
            allocation.passed_gate,
            top_up.lacking()[number]
        );
        if progress == Progress::Continue {
            last = where_tried;
            continue;
        }
        let shares = tried.iter().zip(verdicts).zip(&allocation.limits);
        let shares = Vec::from_iter(shares.map(|(((&tile, tried), verdicts), cut)| (tile, tried.seats, verdicts, cut)));
        let kept = jobs.steps(
            "keep",
            &shares,
            |share| (share.0, Digest::of_value(share)),
            |&(tile, seats, verdicts, cut)| jobs.keep(tile, seats, Some(verdicts), Some(cut.clone())),
        )?;
        let placed = PlacedPart { lacking: top_up.lacking().to_vec(), ..jobs.finish(Role::Scattered, tried, kept)? };
        return Ok(
            part.conclude(placed, |delivery| delivery.of_count(&part.plan.target, top_up.total(), &allocation.missing))
        );
    }
}

/// Seats every spot that the `last` pass did not, thins them, and does `then` with each tile's seats and verdicts.
fn pass<T: Clone + Send + Sync + 'static>(
    part: &PartDriver,
    tiles: &[Tile],
    spots: Spots,
    last: &BTreeMap<Tile, TriedTile>,
    then: impl Fn(Tile, Artifact<Seats>, Artifact<Verdicts>) -> Result<T> + Sync,
) -> Result<Pass<T>> {
    let (context, jobs) = (part.layer.context, &part.jobs);
    check_tile_size(part, tiles.len())?;
    context.journal.supersede(&part.plan.name);
    if jobs.is_last && !context.options.narrowing.reaches(Stage::Topup) {
        return Err(stop_early(part, tiles, spots));
    }
    let reached = jobs.tiles_reached(tiles);
    let phase = context.phase(&part.plan.name, 2 * reached.len());
    let [try_key, thin_key] = ["try", "thin"].map(|what| jobs.key((what, std::any::type_name::<T>())));
    let try_tiles = |number: usize, batch: &[Tile]| {
        let has_spots = |tile| tiles.binary_search(&tile).is_ok();
        let work = |&tile: &Tile| {
            let none = || Ok(context.runner.lend_value("no spots", GatedSpots::default()));
            Ok((
                tile,
                jobs.try_again(tile, if has_spots(tile) { (spots.ask)(tile) } else { none() }?, last.get(&tile))?,
            ))
        };
        let Some(inputs) = spots.inputs else { return phase.each(batch, work) };
        let about = |&tile: &Tile| {
            let own = if has_spots(tile) { inputs(tile) } else { try_key };
            (tile, last.get(&tile).map_or(own, |last| own.then(last.gated.digest()).then(last.seats.digest())))
        };
        phase.steps(try_key.and(&number.to_le_bytes()), batch, about, work)
    };
    let thin_tiles = |number: usize, batch: &[Tile], tried: &BTreeMap<Tile, TriedTile>, borders: &[(Tile, Digest)]| {
        let work = |&tile: &Tile| then(tile, tried[&tile].seats, part.thin(tile, tried)?);
        phase.steps(
            thin_key.and(&number.to_le_bytes()),
            batch,
            |&tile| (tile, part.thinned_from(tile, tried[&tile].seats, borders)),
            work,
        )
    };
    let border = |(&tile, tried): (&Tile, &TriedTile)| (tile, tried.border.digest());
    if jobs.drift() > 0.0 {
        let where_tried = BTreeMap::from_iter(try_tiles(0, &reached)?);
        let tried = jobs.hand_over(&where_tried)?;
        return Ok(Pass {
            results: thin_tiles(0, &reached, &tried, &Vec::from_iter(tried.iter().map(border)))?,
            where_tried,
            tried,
        });
    }
    let (mut tried, mut borders, mut results) = (BTreeMap::new(), Vec::new(), Vec::new());
    let batches = batches(tiles, (jobs.thinning_reach() / part.conditions.tile_size) as i64 + 1);
    // After a small edit most batches have nothing to do, and the others too little to keep the threads busy.
    let is_small_edit = context.reuse.and_then(Reuse::changed_tiles).is_some_and(|changed| changed <= BATCH);
    for together in batches.chunks(if is_small_edit { batches.len().max(1) } else { 1 }) {
        let just_tried = side_by_side(together, |batch| try_tiles(batch.number, batch.to_try))?.concat();
        borders.extend(just_tried.iter().map(|(tile, tried)| border((tile, tried))));
        tried.extend(just_tried);
        let thinned = side_by_side(together, |batch| thin_tiles(batch.number, batch.to_thin, &tried, &borders))?;
        results.extend(thinned.into_iter().flatten());
    }
    Ok(Pass { where_tried: tried.clone(), tried, results })
}

/// Tiles go row by row, so a tile can be thinned once seating is `lag` rows and columns past it.
fn batches(tiles: &[Tile], lag: i64) -> Vec<Batch<'_>> {
    let (mut tried, mut thinned) = (0, 0);
    let batch = |(number, to_try): (usize, &'_ [Tile])| {
        tried += to_try.len();
        let is_ready =
            |tile: &Tile| tiles.get(tried).is_none_or(|next| Tile { z: tile.z + lag, x: tile.x + lag } < *next);
        let waiting = &tiles[thinned..tried];
        let to_thin = &waiting[..waiting.partition_point(is_ready)];
        thinned += to_thin.len();
        Batch { number, to_try: &tiles[tried - to_try.len()..tried], to_thin }
    };
    tiles.chunks(BATCH * rayon::current_num_threads().div_ceil(2)).enumerate().map(batch).collect()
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
        match (spots.ask)(tile).and_then(|spots| part.jobs.try_spots(tile, spots)) {
            Ok(_) | Err(Error::Cancelled) => Ok(()),
            Err(error) => Err(error),
        }
    });
    tried.err().unwrap_or(Error::Cancelled)
}
