//! One planned part while it is being placed: its jobs, its plan, and the hand edits that bear on it.

use crate::{
    failure::Result,
    jobs::topup,
    place::{layer_driver::LayerDriver, tile_jobs::TileJobs},
    placed::{PartSetup, PlacedPart, TriedTile},
    tiles::digest_on_tiles,
};
use std::collections::BTreeMap;
use strew_features::{Conditions, PartPlan, held::EditEffects, limits};
use strew_model::{Seats, Tile};
use strew_runner::{Artifact, Digest};
use strew_topup::{
    Verdicts,
    shortfall::{Delivery, Outcome},
};

/// Props that are held by hand, seated as a part.
pub struct HeldPart {
    /// The part that their originals are in, if they have any.
    pub from: Option<usize>,
    pub placed: PlacedPart,
}

/// What a layer's hand edits ask of its planned parts.
#[derive(Default)]
pub struct AppliedEdits {
    pub held: Vec<HeldPart>,
    pub effects: EditEffects,
}

pub struct PartDriver<'a> {
    pub layer: &'a LayerDriver<'a>,
    pub plan: &'a PartPlan,
    pub jobs: TileJobs<'a>,
    pub conditions: Conditions,
    /// Its place among the layer's planned parts.
    number: usize,
    edits: &'a AppliedEdits,
}

impl<'a> PartDriver<'a> {
    /// `before` are the layer's parts before this one. `is_last` says that nothing is placed after it.
    pub fn new(
        layer: &'a LayerDriver<'a>,
        setup: &'a PartSetup,
        before: &'a [PlacedPart],
        edits: &'a AppliedEdits,
        is_last: bool,
    ) -> Result<Self> {
        let (plan, number, mut jobs) = (&setup.plan, before.len(), TileJobs::for_part(layer, setup)?);
        let held = edits.held.iter().filter(|held| EditEffects::keeps_out_of(plan, number, held.from));
        jobs.siblings = before.iter().chain(held.map(|held| &held.placed)).collect();
        jobs.is_last = is_last;
        let conditions = jobs.area.conditions(setup.family.size);
        limits::check_room(layer.layer, plan, &conditions).map_err(|refusal| layer.fail(refusal))?;
        Ok(Self { layer, plan, jobs, conditions, number, edits })
    }

    /// The tiles of its spawn area, sorted.
    pub fn tiles(&self) -> &[Tile] {
        &self.jobs.area.ground.tiles
    }

    /// Refuses too many candidates, at `tries` to the square metre.
    pub fn check_candidates(&self, tries: f64) -> Result<()> {
        let checked = limits::check_candidates(self.layer.layer, self.plan, &self.conditions, tries);
        checked.map_err(|refusal| self.layer.fail(refusal))
    }

    /// How many held props count toward its target on a node, or on the whole layer.
    pub fn held_on(&self, home: Option<u64>) -> u64 {
        self.edits.effects.counted(self.number, home)
    }

    pub fn is_deleted(&self, id: u64) -> bool {
        self.edits.effects.is_deleted(id)
    }

    pub fn all_deleted(&self) -> Vec<u64> {
        self.edits.effects.all_deleted()
    }

    /// Covers all that `thin` reads on a tile, as the inputs of a step. `borders` are those of the part's tiles, sorted.
    pub fn thinned_from(&self, tile: Tile, seats: Artifact<Seats>, borders: &[(Tile, Digest)]) -> Digest {
        let (jobs, AppliedEdits { held, effects }, size) = (&self.jobs, self.edits, self.conditions.tile_size);
        let rect = tile.rect(size);
        let seats = digest_on_tiles(borders, rect.grown(jobs.thinning_reach()), size).then(seats.digest());
        let siblings = jobs.siblings_near(jobs.siblings.iter().copied(), rect.grown(jobs.thinning_reach()));
        let held = jobs.siblings_near(held.iter().map(|held| &held.placed), rect);
        let edited = [effects.deleted(self.number, tile), effects.replaced(self.number, tile)];
        let is_alone = siblings.is_empty() && held.is_empty() && edited.iter().all(Vec::is_empty);
        if is_alone { seats } else { Digest::of_value(&(seats, siblings, held, edited)) }
    }

    /// Thins a tile's props. Then drops the originals of held props, and whatever is in the way of those.
    pub fn thin(&self, tile: Tile, tried: &BTreeMap<Tile, TriedTile>) -> Result<Artifact<Verdicts>> {
        let (jobs, AppliedEdits { held, effects }) = (&self.jobs, self.edits);
        let verdicts = jobs.thin(tile, tried, effects.deleted(self.number, tile))?;
        let rect = tile.rect(self.conditions.tile_size);
        let held = jobs.siblings_near(held.iter().map(|held| &held.placed), rect);
        let edited = effects.replaced(self.number, tile);
        if held.is_empty() && edited.is_empty() {
            return Ok(verdicts);
        }
        let (seats, assets, rest) = (tried[&tile].seats, jobs.family.catalogue, jobs.family.settings.rest);
        jobs.run(tile, &topup::MakeRoom { seats, verdicts, assets, rest, held, edited })
    }

    /// Has `judge` hold the placed part against what was asked of it, and notes any shortfall.
    pub fn conclude(&self, placed: PlacedPart, judge: impl FnOnce(Delivery) -> Outcome) -> PlacedPart {
        let outcome = judge(Delivery {
            layer: self.layer.layer,
            name: &placed.name,
            counts: &placed.counts,
            held: self.held_on(None),
        });
        self.layer.note(outcome.shortfall);
        PlacedPart { requested: outcome.requested, ..placed }
    }
}
