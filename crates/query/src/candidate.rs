//! One candidate, pieced together from its tile's artifacts.

use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};
use strew_build::{Context, KeptTile, LayerReport, PlacedPart, Result, TriedTile, on_tiles};
use strew_geometry::Rect;
use strew_model::{Attitude, Draw, Prop, Reason, Refusal, Seated, Spot, Tile};
use strew_runner::Runner;

/// Each field is set if the candidate got that far. Piles and cover keep no record from before seating.
#[derive(Clone, Default)]
pub(crate) struct Candidate {
    pub id: u64,
    pub at: DVec3,
    pub spot: Option<Spot>,
    pub draw: Option<Draw>,
    pub attitude: Option<Attitude>,
    pub refusal: Option<Refusal>,
    pub seated: Option<Seated>,
    /// Why it was dropped after seating.
    pub verdict: Option<Reason>,
    pub placed: Option<Prop>,
}

impl Candidate {
    pub fn fate(&self) -> &'static str {
        match self.refusal.as_ref().map(|refusal| refusal.reason).or(self.verdict) {
            _ if self.placed.is_some() => "placed",
            Some(reason) => reason.name(),
            None => LayerReport::NOT_NEEDED,
        }
    }
}

/// A part's candidates on the tiles that meet `rect`, if `is_wanted` says so of their id and position.
pub(crate) fn candidates(
    context: &Context,
    part: &PlacedPart,
    rect: Rect,
    is_wanted: &(dyn Fn(u64, DVec3) -> bool + Sync),
) -> Result<Vec<Candidate>> {
    let size = context.settings.tile_size;
    let tiles: BTreeSet<Tile> = on_tiles(&part.tried, rect, size)
        .map(|it| *it.0)
        .chain(on_tiles(&part.kept, rect, size).map(|it| *it.0))
        .collect();
    let on_tile = |tile: &Tile| candidates_of(&context.runner, part.tried.get(tile), part.kept.get(tile), is_wanted);
    let (mut all, mut places) = (Vec::<Candidate>::new(), BTreeMap::new());
    for found in context.each(&part.name, &Vec::from_iter(tiles), on_tile)?.concat() {
        // A prop that went to a wall has its spot on one tile, and may have its seat on the next.
        match *places.entry(found.id).or_insert(all.len()) {
            place if place == all.len() => all.push(found),
            place => {
                let (tried, seated) =
                    if found.seated.is_some() { (&all[place], &found) } else { (&found, &all[place]) };
                all[place] =
                    Candidate { spot: tried.spot, draw: tried.draw, attitude: tried.attitude, ..seated.clone() };
            }
        }
    }
    Ok(all)
}

/// The same for one tile.
pub(crate) fn candidates_of(
    runner: &Runner,
    tried: Option<&TriedTile>,
    kept: Option<&KeptTile>,
    is_wanted: &dyn Fn(u64, DVec3) -> bool,
) -> Result<Vec<Candidate>> {
    let mut found: BTreeMap<u64, Candidate> = BTreeMap::new();
    let mut record = |id: u64, at: DVec3, set: &dyn Fn(&mut Candidate)| {
        if is_wanted(id, at) {
            set(found.entry(id).or_insert_with(|| Candidate { id, at, ..Candidate::default() }));
        }
    };
    if let Some(tried) = tried {
        let (gated, seats) = (runner.load(tried.gated)?, runner.load(tried.seats)?);
        let (draws, attitudes) = (runner.load(tried.draws)?, runner.load(tried.attitudes)?);
        for ((spot, draw), attitude) in gated.spots.iter().zip(draws.iter()).zip(attitudes.iter()) {
            record(spot.id, spot.at, &|it| (it.spot, it.draw, it.attitude) = (Some(*spot), *draw, *attitude));
        }
        for refusal in gated.refused.iter().chain(&seats.refused) {
            record(refusal.id, refusal.at, &|it| it.refusal = Some(refusal.clone()));
        }
    }
    if let Some(kept) = kept {
        let verdicts = kept.verdicts.map(|verdicts| runner.load(verdicts)).transpose()?.unwrap_or_default();
        for (index, seated) in runner.load(kept.seats)?.seated.iter().enumerate() {
            let verdict = verdicts.get(index).copied().flatten();
            record(seated.prop.id, seated.prop.spot, &|it| {
                (it.at, it.seated, it.verdict) = (seated.prop.spot, Some(*seated), verdict)
            });
        }
        for prop in &runner.load(kept.placed)?.props {
            record(prop.id, prop.spot, &|it| it.placed = Some(*prop));
        }
    }
    Ok(found.into_values().collect())
}
