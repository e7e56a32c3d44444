//! What placing leaves: for each layer, part and tile, the artifacts that hold its props.

use crate::{
    block::Block,
    jobs::neighbours::{NeighbourKind, Neighbours},
    load::family::LoadedFamily,
    parent_names::ParentNames,
    reuse::{self, TileProps},
    tiles::on_tiles,
};
use std::{collections::BTreeMap, sync::Arc};
use strew_audit::{Role, Siting};
use strew_features::{PartPlan, pattern::stands::StandMap};
use strew_geometry::{Outline, Rect, plan};
use strew_import::GroundTiles;
use strew_model::{
    Address, Diagnostic, GatedSpots, KeepOut, PackedAttitudes, PackedDraws, PackedSeated, Placed, Prop, PropValues,
    Raster, Seats, Tile,
    settings::{Collide, Layer},
};
use strew_runner::{Artifact, Digest};
use strew_topup::{CandidateCounts, Selection, Verdicts, cover::CoverReport};

/// A tile's candidates, from the gate to the ground.
#[derive(Clone, Copy)]
pub struct TriedTile {
    pub gated: Artifact<GatedSpots>,
    pub draws: Artifact<PackedDraws>,
    pub attitudes: Artifact<PackedAttitudes>,
    pub seats: Artifact<Seats>,
    /// Those of `seats` that thinning on other tiles can see.
    pub(crate) border: Artifact<Seats>,
    pub refusals: Artifact<CandidateCounts>,
}

/// The props that a part keeps on a tile.
#[derive(Clone, Copy)]
pub struct KeptTile {
    pub count: u64,
    /// Holds the centre of each.
    pub(crate) bounds: Rect,
    pub seats: Artifact<Seats>,
    pub verdicts: Option<Artifact<Verdicts>>,
    pub selection: Artifact<Selection>,
    /// Absent when nothing comes later to keep out of them.
    pub(crate) footprints: Option<Artifact<PackedSeated>>,
    pub placed: Artifact<Placed>,
    /// For a tile with many props: those of `placed` outside this box.
    pub(crate) edge: Option<(Rect, Artifact<Placed>)>,
    /// Absent when the layer has no tint and no attributes.
    pub values: Option<Artifact<PropValues>>,
}

impl KeptTile {
    /// At least those of its finished props that are in `window`.
    pub(crate) fn placed_in(&self, window: Rect) -> Artifact<Placed> {
        self.edge.filter(|(inner, _)| !inner.overlaps(window)).map_or(self.placed, |(_, edge)| edge)
    }
}

/// The spots that one pass of cover tried on a tile, and how they seated.
#[derive(Clone, Copy)]
pub struct CoverTry {
    pub spots: Artifact<GatedSpots>,
    pub seats: Artifact<Seats>,
}

/// One family placed in one pattern.
pub struct PlacedPart {
    /// What its jobs are labelled with.
    pub name: String,
    pub family: Arc<LoadedFamily>,
    pub role: Role,
    /// Holds the centre of every prop.
    pub bounds: Rect,
    pub tried: BTreeMap<Tile, TriedTile>,
    pub kept: BTreeMap<Tile, KeptTile>,
    pub requested: u64,
    pub counts: CandidateCounts,
    /// How many props a count lacked at first, and after each pass of its top-up.
    pub lacking: Vec<u64>,
    /// Cover tries a tile again and again, so it has these in place of `tried`.
    pub cover_tries: Vec<CoverTry>,
    pub cover: Option<CoverReport>,
    pub parents: ParentNames,
}

impl PlacedPart {
    /// What the audit holds its props to as neighbours, which is not their layer's siting again.
    pub(crate) fn audit_rules(&self, layer: &Layer) -> strew_audit::Rules {
        let (site, family) = (&layer.site, &self.family.settings);
        strew_audit::Rules {
            rest: family.rest,
            on: site.on.clone(),
            open_sky: site.open_sky,
            headroom: site.headroom,
            spacing: layer.spacing,
            settle: family.settle,
            bed_in: family.bed_in,
            sink: family.sink,
            role: self.role,
            may_overlap: layer.overlap.own,
            collides_by_shape: layer.site.collide == Collide::Shape,
            lean: family.lean,
            against: Vec::new(),
            siting: Siting::default(),
        }
    }

    /// The tiles where it has props.
    pub fn occupied(&self) -> impl Iterator<Item = (Tile, &KeptTile)> {
        self.kept.iter().filter(|(_, kept)| kept.count > 0).map(|(&tile, kept)| (tile, kept))
    }

    /// What it keeps on the tiles that may have a prop's centre in `rect`.
    pub fn kept_in(&self, rect: Rect, tile_size: f64) -> impl Iterator<Item = &KeptTile> {
        reuse::look_at(rect);
        let tiles = on_tiles(&self.kept, rect.intersection(self.bounds), tile_size);
        tiles.map(|(_, kept)| kept).filter(move |kept| kept.bounds.overlaps(rect))
    }

    /// Its props on the tiles that may have one's centre in `window`, for a newcomer to keep `spacing` from.
    pub(crate) fn neighbours(
        &self,
        window: Rect,
        spacing: f64,
        keep_out: KeepOut,
        tile_size: f64,
    ) -> Option<Neighbours> {
        let footprints: Vec<_> = self.kept_in(window, tile_size).filter_map(|kept| kept.footprints).collect();
        let (catalogue, rest) = (self.family.catalogue, self.family.settings.rest);
        (!footprints.is_empty())
            .then_some(Neighbours { footprints, kind: NeighbourKind { catalogue, rest, spacing, keep_out } })
    }
}

/// What all of a layer's parts share.
#[derive(Clone)]
pub struct LayerSetup {
    /// Its place among the pipeline's layers.
    pub index: usize,
    pub address: Address,
    /// The gate's rules for the layer as a whole.
    pub rules: Arc<strew_gate::Rules>,
    pub masks: Vec<Artifact<Raster>>,
    /// Its ground inside its regions. No gate but `within` is taken off the area.
    pub ground: GroundTiles,
    /// What the picks of its `facing` name.
    pub faced: Option<Artifact<Outline>>,
    /// The ground that is shut in. A layer under open sky has no need of it.
    pub enclosed: Option<Artifact<Vec<strew_gate::Foothold>>>,
    /// The sparse layers before it, merged. Only a layer that is sparse itself has these, though they may be none.
    pub(crate) blocks: Option<Vec<Arc<Block>>>,
}

/// A part's plan, with what its jobs read.
pub struct PartSetup {
    pub plan: PartPlan,
    pub family: Arc<LoadedFamily>,
    pub(crate) stands: Option<Artifact<StandMap>>,
}

pub struct PlacedLayer {
    pub settings: Layer,
    pub(crate) setup: LayerSetup,
    /// One for each of `parts` but the held ones.
    pub planned: Vec<PartSetup>,
    pub parts: Vec<PlacedPart>,
    /// How many of the first parts are props held by hand edits.
    pub held_parts: usize,
    /// By id, the warning for each hand edit that does not hold.
    pub unmet_edits: BTreeMap<u64, Diagnostic>,
}

impl PlacedLayer {
    /// Its place among the pipeline's layers.
    pub fn index(&self) -> usize {
        self.setup.index
    }

    /// Holds the centre of every prop.
    pub fn bounds(&self) -> Rect {
        self.parts.iter().fold(Rect::default(), |all, part| part.bounds.union(all))
    }

    /// The id, or the node's name, of what one of its props is a child of.
    pub fn parent_of(&self, prop: &Prop) -> Option<&str> {
        self.parts.iter().find_map(|part| part.parents.near(prop.group?, plan(prop.spot)))
    }

    /// What later jobs can read of it on each tile, sorted.
    pub(crate) fn tile_props(&self) -> Vec<(Tile, TileProps)> {
        let mut all = Vec::new();
        for (number, part) in self.parts.iter().enumerate() {
            let of_part = Digest::of_value(&(&part.family.name, part.role, number < self.held_parts));
            all.extend(part.occupied().map(|(tile, kept)| {
                let digest =
                    kept.footprints.iter().fold(of_part.then(kept.placed.digest()), |all, it| all.then(it.digest()));
                (tile, TileProps { digest, bounds: kept.bounds })
            }));
        }
        all.sort_by_key(|&(tile, _)| tile);
        all.dedup_by(|(tile, next), (first_tile, first)| {
            if tile == first_tile {
                *first = TileProps { digest: first.digest.then(next.digest), bounds: first.bounds.union(next.bounds) };
            }
            tile == first_tile
        });
        all
    }

    /// What became of all its candidates.
    pub fn counts(&self) -> CandidateCounts {
        let mut counts = CandidateCounts::default();
        self.parts.iter().for_each(|part| counts.absorb(&part.counts));
        counts
    }
}
