//! The jobs that every prop goes through on a tile: gate, features, orient, seat, thin, select and bed.

use crate::{
    failure::Result,
    job::field::JobField,
    jobs::{features, fields, gate, merged::MergedFootprints, neighbours::Neighbours, orient, seat, topup},
    load::family::LoadedFamily,
    place::{layer_driver::LayerDriver, spawn_area::SpawnArea},
    placed::{KeptTile, PartSetup, PlacedPart, TriedTile},
    tiles::{digest_on_tiles, on_tiles},
};
use serde::Serialize;
use std::{collections::BTreeMap, sync::Arc};
use strew_audit::Role;
use strew_features::pattern::stands::{RankFront, StandMap, rank_front};
use strew_gate::{Blend, Passed, Rules};
use strew_geometry::{Outline, Rect};
use strew_model::{
    Address, FACE_REACH, GatedSpots, KeepOut, PackedAttitudes, PackedDraws, Placed, PropValues, Proposal, Reason,
    Refusal, Seats, Target, Tile, settings::Variation,
};
use strew_runner::{Artifact, Digest, Job};
use strew_topup::{CandidateCounts, RankLimits, Selection, Verdicts, conflict_reach};

/// A tile with fewer props is read whole in less time than one more job takes.
const FEWEST_FOR_AN_EDGE: u64 = 1000;

/// Asks for the jobs of one family's props in one spawn area.
#[derive(Clone)]
pub struct TileJobs<'a> {
    pub(crate) layer: &'a LayerDriver<'a>,
    /// What the jobs are labelled with.
    pub(crate) name: String,
    pub(crate) family: &'a Arc<LoadedFamily>,
    pub(crate) area: SpawnArea<'a>,
    pub(crate) seat_rules: Arc<strew_seat::Rules>,
    /// Holds the centre of every prop.
    pub(crate) bounds: Rect,
    stands: Option<Artifact<StandMap>>,
    /// Those of its part, unless it is held by hand.
    address_and_entry: Option<(Address, usize)>,
    /// The parts of its own layer that it keeps out of.
    pub(crate) siblings: Vec<&'a PlacedPart>,
    /// Whether nothing is placed afterwards.
    pub(crate) is_last: bool,
}

/// What a tile keeps, and what became of its seated props.
#[derive(Clone)]
pub(crate) struct Kept {
    tile: Tile,
    artifacts: KeptTile,
    counts: Arc<CandidateCounts>,
}

impl<'a> TileJobs<'a> {
    pub(crate) fn new(
        layer: &'a LayerDriver<'a>,
        name: &str,
        family: &'a Arc<LoadedFamily>,
        area: SpawnArea<'a>,
    ) -> Self {
        let seat_rules = strew_seat::Rules::new(&family.settings, &family.measures, area.rules.site.clone());
        let mut jobs = Self {
            layer,
            name: name.into(),
            family,
            bounds: area.ground.bounds,
            area,
            seat_rules: Arc::new(seat_rules),
            stands: None,
            address_and_entry: None,
            siblings: Vec::new(),
            is_last: false,
        };
        jobs.bounds = jobs.bounds.grown(jobs.drift());
        jobs
    }

    pub fn for_part(layer: &'a LayerDriver<'a>, PartSetup { plan, family, stands }: &'a PartSetup) -> Result<Self> {
        let mut area = match plan.pattern.band() {
            Some(band) => SpawnArea::band(layer, &plan.name, &band.around, band.distance)?,
            None => SpawnArea::whole(layer),
        };
        if matches!(plan.target, Target::Each(_)) {
            area = area.under(|rules| Rules { per_node: true, ..rules.clone() });
        }
        if let Some(blend) = Blend::of(layer.layer, &strew_features::shares(&layer.layer.mix), plan.entry) {
            area = area.under(|rules| Rules { blend: Some(blend), ..rules.clone() });
        }
        Ok(Self {
            stands: *stands,
            address_and_entry: Some((plan.address, plan.entry)),
            ..Self::new(layer, &plan.name, family, area)
        })
    }

    /// The key of some steps. It covers all that jobs read of this but its siblings, and `what` must cover the rest.
    pub(crate) fn key(&self, what: impl Serialize) -> Digest {
        let own = (
            &self.name,
            self.address_and_entry,
            &self.family.name,
            &self.area.rules,
            self.bounds,
            self.stands,
            self.is_last,
        );
        Digest::of_value(&(self.layer.digest(), own, what))
    }

    /// See [`crate::context::Phase::steps`].
    pub(crate) fn steps<I: Sync, T: Clone + Send + Sync + 'static>(
        &self,
        what: impl Serialize,
        items: &[I],
        about: impl Fn(&I) -> (Tile, Digest),
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.layer.context.steps(&self.name, self.key(what), items, about, work)
    }

    pub(crate) fn run<J: Job + JobField>(&self, tile: Tile, job: &J) -> Result<Artifact<J::Output>> {
        self.layer.context.run(&self.name, Some(tile), job)
    }

    pub(crate) fn admit(&self, tile: Tile, proposals: Artifact<Vec<Proposal>>) -> Result<Artifact<GatedSpots>> {
        self.run(tile, &gate::Admit { proposals, rules: self.area.rules.clone(), around: self.area.around(tile, 0.0)? })
    }

    /// What the gate makes of one point, with nothing left to chance, and with the rule `first` asked first.
    pub fn weigh(
        &self,
        tile: Tile,
        proposal: Proposal,
        first: Option<Reason>,
    ) -> Result<Artifact<std::result::Result<Passed, Refusal>>> {
        self.run(
            tile,
            &gate::Weigh { proposal, first, rules: self.area.rules.clone(), around: self.area.around(tile, 0.0)? },
        )
    }

    /// The spots with the headings that the layer's `facing` gives them.
    pub(crate) fn face(&self, tile: Tile, spots: Artifact<GatedSpots>) -> Result<Artifact<GatedSpots>> {
        let (layer, faced) = (self.layer.layer, self.layer.setup.faced);
        let job = |facing| features::Face { spots, facing, faced, open_sky: layer.site.open_sky };
        layer.facing.clone().map_or(Ok(spots), |facing| self.run(tile, &job(facing)))
    }

    /// Draws, orients and seats a prop on each spot.
    pub fn try_spots(&self, tile: Tile, spots: Artifact<GatedSpots>) -> Result<TriedTile> {
        self.try_again(tile, spots, None)
    }

    /// The same in a further pass of a top-up, after the `last` one on this tile.
    pub(crate) fn try_again(
        &self,
        tile: Tile,
        spots: Artifact<GatedSpots>,
        last: Option<&TriedTile>,
    ) -> Result<TriedTile> {
        let (context, family, spots) = (self.layer.context, self.family, self.face(tile, spots)?);
        if let Some(&last) = last.filter(|last| last.gated.digest() == spots.digest()) {
            return Ok(last);
        }
        let (stands, front) = (self.stands, self.rank_front(tile)?);
        let draws = self.run(tile, &features::Draw { spots, assets: family.pool.clone(), stands, front })?;
        let draws = self.scale(tile, spots, draws)?;
        let job = orient::Orient { spots, draws, assets: family.catalogue, rules: family.orient };
        let attitudes = self.run(tile, &job)?;
        let last_pass = last.map(|last| seat::LastPass { spots: last.gated, seats: last.seats });
        let seats = self.seat(tile, spots, draws, attitudes, last_pass)?;
        let refusals = self.run(tile, &topup::Refusals { spots, seats })?;
        let inner = strew_topup::inner_rect(context.square(tile), self.thinning_reach());
        let border = if inner.is_empty() { seats } else { self.run(tile, &topup::Border { seats, inner })? };
        context.runner.release(spots);
        context.runner.release(draws);
        context.runner.release(attitudes);
        Ok(TriedTile { gated: spots, draws, attitudes, seats, border, refusals })
    }

    /// The draws with the sizes that the layer's `scale_by` gives them.
    fn scale(
        &self,
        tile: Tile,
        spots: Artifact<GatedSpots>,
        draws: Artifact<PackedDraws>,
    ) -> Result<Artifact<PackedDraws>> {
        let Some(scale_by) = &self.layer.layer.variation.scale_by else { return Ok(draws) };
        let field = self.layer.fields().on_tile(&scale_by.field, tile, 0.0)?;
        self.run(tile, &fields::Scale { spots, draws, field, to: scale_by.to })
    }

    /// The tints and attributes of a tile's finished props, if the layer has any.
    fn values(&self, tile: Tile, placed: Artifact<Placed>) -> Result<Option<Artifact<PropValues>>> {
        let Variation { tint, attributes, .. } = &self.layer.layer.variation;
        if tint.is_none() && attributes.is_empty() {
            return Ok(None);
        }
        let field = |used| self.layer.fields().on_tile(used, tile, 0.0);
        let job = fields::Values {
            placed,
            ground: self.layer.ground(tile, 0.0)?,
            tint: tint.clone(),
            tint_field: tint.as_ref().and_then(|tint| tint.field.as_ref()).map(field).transpose()?,
            attributes: attributes.iter().map(|(_, used)| field(used)).collect::<Result<_>>()?,
        };
        self.run(tile, &job).map(Some)
    }

    fn rank_front(&self, tile: Tile) -> Result<Option<Artifact<Outline>>> {
        let front = rank_front(self.layer.layer).map(|front| match front {
            RankFront::Nodes { picks, reach } => self.layer.outline("stands.from", picks, tile, reach),
            RankFront::Path(outline) => Ok(self.layer.context.runner.lend_value("`stands.path`", outline)),
        });
        front.transpose()
    }

    pub(crate) fn seat(
        &self,
        tile: Tile,
        spots: Artifact<GatedSpots>,
        draws: Artifact<PackedDraws>,
        attitudes: Artifact<PackedAttitudes>,
        last_pass: Option<seat::LastPass>,
    ) -> Result<Artifact<Seats>> {
        let (assets, reach, rules) = (self.family.catalogue, self.family.size.reach, self.seat_rules.clone());
        let reach = if rules.site.any_face { reach + self.drift() } else { reach.max(self.drift()) };
        let (ground, avoid) = (self.layer.ground(tile, reach)?, self.layer.avoided(&rules.site.avoid, tile, reach)?);
        if rules.site.against.is_empty() {
            return self.run(tile, &seat::Seat { spots, draws, attitudes, assets, rules, ground, avoid, last_pass });
        }
        let (lean, gate) = (self.family.settings.lean, self.area.gate_beyond(tile, reach)?);
        self.run(tile, &seat::Against { spots, draws, attitudes, assets, rules, lean, ground, avoid, gate, last_pass })
    }

    /// How far a prop may end from the spot that it was tried on.
    pub(crate) fn drift(&self) -> f64 {
        match &self.seat_rules.site {
            site if site.any_face => FACE_REACH,
            site if site.against.is_empty() => 0.0,
            _ => strew_seat::reach_against(self.family.size.reach),
        }
    }

    /// `tiles`, and those that their props may end on. The result is sorted.
    pub(crate) fn tiles_reached(&self, tiles: &[Tile]) -> Vec<Tile> {
        let (size, drift) = (self.layer.tile_size(), self.drift());
        let reached =
            tiles.iter().filter(|_| drift > 0.0).map(|tile| tile.rect(size).grown(drift).intersection(self.bounds));
        let reached = reached.filter(|rect| !rect.is_empty()).flat_map(|rect| Tile::covering(rect, size));
        let mut reached =
            Vec::from_iter(tiles.iter().copied().chain(reached.filter(|tile| tiles.binary_search(tile).is_err())));
        reached.sort();
        reached.dedup();
        reached
    }

    /// Hands each prop that has left its spot to the tile where it ended. `tried` must hold all of `tiles_reached`.
    pub(crate) fn hand_over(&self, tried: &BTreeMap<Tile, TriedTile>) -> Result<BTreeMap<Tile, TriedTile>> {
        if self.drift() == 0.0 {
            return Ok(tried.clone());
        }
        let job = |tile: Tile| {
            let square = self.layer.context.square(tile);
            let around = on_tiles(tried, square.rect().grown(self.drift()), square.size).filter(|it| *it.0 != tile);
            topup::Arrivals { square, seats: tried[&tile].seats, around: around.map(|it| it.1.seats).collect() }
        };
        let (seats, size) =
            (Vec::from_iter(tried.iter().map(|(&tile, it)| (tile, it.seats.digest()))), self.layer.tile_size());
        let about = |&(tile, own): &(Tile, Digest)| {
            (tile, digest_on_tiles(&seats, tile.rect(size).grown(self.drift()), size).then(own))
        };
        let arrived = self.steps("hand over", &seats, about, |&(tile, _)| self.run(tile, &job(tile)))?;
        let handed =
            tried.iter().zip(arrived).map(|((&tile, own), seats)| (tile, TriedTile { seats, border: seats, ..*own }));
        Ok(BTreeMap::from_iter(handed))
    }

    /// The props already in place that could matter to one of these in `rect`: those in blocks, and the others.
    pub(crate) fn neighbours(&self, rect: Rect) -> (Vec<MergedFootprints>, Vec<Neighbours>) {
        let (layer, size) = (self.layer, self.family.size);
        let merged = layer.blocks.iter().filter_map(|block| {
            let reach = conflict_reach(0.0, size.reach.max(size.radius), block.reach);
            block.footprints(
                rect.intersection(self.bounds).grown(reach),
                layer.layer.site.collide.into(),
                layer.tile_size(),
            )
        });
        let earlier = layer.unmerged.iter().filter_map(|&(it, keep_out)| self.near(it.part, rect, 0.0, keep_out));
        (merged.collect(), earlier.chain(self.siblings_near(self.siblings.iter().copied(), rect)).collect())
    }

    /// The same among some parts of its own layer.
    pub(crate) fn siblings_near<'p>(&self, parts: impl Iterator<Item = &'p PlacedPart>, rect: Rect) -> Vec<Neighbours> {
        let layer = self.layer.layer;
        parts.filter_map(|part| self.near(part, rect, layer.spacing, layer.keep_out())).collect()
    }

    fn near(&self, part: &PlacedPart, rect: Rect, spacing: f64, keep_out: KeepOut) -> Option<Neighbours> {
        let (own, size) = (self.family.occupants(0.0, keep_out), self.family.size);
        let radius = if own.has_crown_among(&part.family.occupants(0.0, keep_out)) { size.reach } else { size.radius };
        let window = rect.intersection(self.bounds).grown(conflict_reach(spacing, radius, part.family.size.radius));
        part.neighbours(window, spacing, keep_out, self.layer.tile_size())
    }

    /// The props of earlier layers and of `siblings` that have any part in `rect`, or are within `spacing` of it.
    pub(crate) fn shapes_near<'p>(
        &self,
        rect: Rect,
        siblings: impl Iterator<Item = &'p PlacedPart>,
    ) -> Vec<Neighbours> {
        let earlier = self.layer.obstacles().filter_map(|earlier| self.shapes_of(earlier.part, rect, 0.0));
        earlier.chain(self.sibling_shapes_near(rect, siblings)).collect()
    }

    /// The same among `siblings` alone.
    pub(crate) fn sibling_shapes_near<'p>(
        &self,
        rect: Rect,
        siblings: impl Iterator<Item = &'p PlacedPart>,
    ) -> Vec<Neighbours> {
        siblings.filter_map(|part| self.shapes_of(part, rect, self.layer.layer.spacing)).collect()
    }

    fn shapes_of(&self, part: &PlacedPart, rect: Rect, spacing: f64) -> Option<Neighbours> {
        let window = rect.grown(conflict_reach(spacing, 0.0, part.family.size.reach));
        part.neighbours(window, spacing, KeepOut::Shape, self.layer.tile_size())
    }

    pub(crate) fn thinning_reach(&self) -> f64 {
        strew_topup::thinning_reach(self.layer.layer.spacing, self.thinning_radius())
    }

    /// The room that each prop takes from the others of its part.
    fn thinning_radius(&self) -> f64 {
        if self.layer.layer.overlap.own { 0.0 } else { self.family.size.radius }
    }

    /// `tried` must hold every tile of the part within `thinning_reach`. `deleted` are sorted ids.
    pub(crate) fn thin(
        &self,
        tile: Tile,
        tried: &BTreeMap<Tile, TriedTile>,
        deleted: Vec<u64>,
    ) -> Result<Artifact<Verdicts>> {
        let square = self.layer.context.square(tile);
        let window = square.rect().grown(self.thinning_reach());
        let around = on_tiles(tried, window, square.size).filter(|(other, _)| **other != tile);
        let (merged, unmerged) = self.neighbours(window);
        let (earlier, kinds) = unmerged.into_iter().map(|it| (it.footprints, it.kind)).unzip();
        let (size, spacing) = (self.family.size, self.layer.layer.spacing);
        let around = around.map(|(_, tried)| tried.border).collect();
        let halo =
            self.run(tile, &topup::FindHalo { window, around, reach: size.reach.max(size.radius), spacing, earlier })?;
        let job = topup::Thin {
            square,
            seats: tried[&tile].seats,
            halo,
            assets: self.family.catalogue,
            rest: self.family.settings.rest,
            spacing,
            keep_out: self.layer.layer.keep_out(),
            radius: self.thinning_radius(),
            earlier: kinds,
            merged,
            deleted,
        };
        let verdicts = self.run(tile, &job)?;
        self.layer.context.runner.release(halo);
        Ok(verdicts)
    }

    /// Takes a tile's share of the seated props and beds them in.
    pub(crate) fn keep(
        &self,
        tile: Tile,
        seats: Artifact<Seats>,
        verdicts: Option<Artifact<Verdicts>>,
        cut: Option<RankLimits>,
    ) -> Result<Kept> {
        let runner = &self.layer.context.runner;
        let selection = self.run(tile, &topup::Select { seats, verdicts, cut })?;
        let footprints =
            (!self.is_last).then(|| self.run(tile, &topup::Footprints { seats, selection })).transpose()?;
        let placed = self.run(tile, &seat::Bed { seats, selection, bed_in: self.family.settings.bed_in })?;
        runner.release(seats);
        // Later jobs leave a tile out of their inputs only if it is known to be empty.
        let one = || CandidateCounts { kept: 1, ..CandidateCounts::default() };
        let selected =
            runner.load_or(selection, || Selection { kept: Vec::new(), counts: one(), bounds: Rect::EVERYWHERE })?;
        let (counts, bounds) = (Arc::new(selected.counts.clone()), selected.bounds);
        let values = if counts.kept > 0 { self.values(tile, placed)? } else { None };
        let reach = self.family.size.reach;
        let inner = strew_topup::inner_rect(
            self.layer.context.square(tile),
            strew_audit::reach::of_neighbours(self.layer.layer.spacing, reach, reach),
        );
        let has_edge = counts.kept >= FEWEST_FOR_AN_EDGE && !inner.is_empty();
        let edge =
            has_edge.then(|| self.run(tile, &topup::Edge { placed, inner })).transpose()?.map(|edge| (inner, edge));
        let artifacts =
            KeptTile { edge, count: counts.kept, bounds, seats, verdicts, selection, footprints, placed, values };
        Ok(Kept { tile, artifacts, counts })
    }

    /// The finished part. It is taken to have been asked for just what it kept.
    pub(crate) fn finish(&self, role: Role, tried: BTreeMap<Tile, TriedTile>, kept: Vec<Kept>) -> Result<PlacedPart> {
        let mut counts = CandidateCounts::default();
        let refusals = Vec::from_iter(tried.iter().map(|(&tile, tried)| (tile, tried.refusals)));
        let load = |&(_, refusals): &_| self.layer.context.runner.load_or(refusals, CandidateCounts::default);
        for refused in self.steps("refusals", &refusals, |&(tile, refusals)| (tile, refusals.digest()), load)? {
            counts.absorb(&refused);
        }
        kept.iter().for_each(|kept| counts.absorb(&kept.counts));
        Ok(PlacedPart {
            name: self.name.clone(),
            family: self.family.clone(),
            role,
            bounds: self.bounds,
            tried,
            kept: kept.into_iter().map(|kept| (kept.tile, kept.artifacts)).collect(),
            requested: counts.kept,
            counts,
            lacking: Vec::new(),
            cover_tries: Vec::new(),
            cover: None,
            parents: Default::default(),
        })
    }
}
