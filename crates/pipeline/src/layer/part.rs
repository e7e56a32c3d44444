use crate::{CoverReport, family::Stock, jobs::Neighbours};
use std::collections::BTreeMap;
use strew_audit::Role;
use strew_geometry::Rect;
use strew_model::{Attitudes, Draws, Finding, Offers, Placed, Seated, Seats, Tile};
use strew_runner::Artifact;
use strew_topup::{Account, Selection, Verdicts};

/// A tile's candidates, from the gate to the ground.
#[derive(Clone, Copy)]
pub(crate) struct Tried {
    pub offers: Artifact<Offers>,
    pub draws: Artifact<Draws>,
    pub attitudes: Artifact<Attitudes>,
    pub seats: Artifact<Seats>,
    /// Those of `seats` that thinning on other tiles can see.
    pub border: Artifact<Seats>,
    pub refusals: Artifact<Account>,
}

/// The props that a part keeps on a tile.
#[derive(Clone, Copy)]
pub(crate) struct Kept {
    pub count: u64,
    pub seats: Artifact<Seats>,
    pub verdicts: Option<Artifact<Verdicts>>,
    pub selection: Artifact<Selection>,
    /// Absent when nothing comes later to keep out of them.
    pub footprints: Option<Artifact<Vec<Seated>>>,
    pub placed: Artifact<Placed>,
}

/// One family placed in one pattern.
pub(crate) struct Part<'a> {
    /// What its jobs are labelled with.
    pub name: String,
    pub stock: &'a Stock,
    pub role: Role,
    /// Holds the centre of every prop.
    pub bounds: Rect,
    pub tried: BTreeMap<Tile, Tried>,
    pub kept: BTreeMap<Tile, Kept>,
    pub requested: u64,
    pub account: Account,
    /// How many props a count lacked at first, and after each pass of its top-up.
    pub lacking: Vec<u64>,
    /// For cover, which tries a tile again and again: the spots of each try, and how they seated.
    pub passes: Vec<(Artifact<Offers>, Artifact<Seats>)>,
    /// For cover: what it did, and what the audit still sees.
    pub covered: Option<(CoverReport, Vec<Finding>)>,
}

/// The entries of `tiles` that meet `rect`.
pub(super) fn on_tiles<T>(tiles: &BTreeMap<Tile, T>, rect: Rect, size: f64) -> impl Iterator<Item = (&Tile, &T)> {
    let (first, last) = (Tile::of(rect.min, size), Tile::of(rect.max, size));
    let rows = tiles.first_key_value().zip(tiles.last_key_value()).filter(|_| !rect.is_empty());
    let rows = rows.into_iter().flat_map(move |(top, bottom)| first.z.max(top.0.z)..=last.z.min(bottom.0.z));
    rows.flat_map(move |z| tiles.range(Tile { z, x: first.x }..=Tile { z, x: last.x }))
}

impl Part<'_> {
    /// What it keeps on the tiles that may have a prop's centre in `rect`.
    pub fn kept_in(&self, rect: Rect, tile_size: f64) -> impl Iterator<Item = &Kept> {
        on_tiles(&self.kept, rect.intersection(self.bounds), tile_size)
            .map(|(_, kept)| kept)
            .filter(|kept| kept.count > 0)
    }

    /// Its props that could matter to a newcomer of `radius` in `rect`.
    pub fn neighbours(&self, rect: Rect, radius: f64, spacing: f64, tile_size: f64) -> Option<Neighbours> {
        let reach = spacing.max(radius + self.stock.radius + strew_model::CLEARANCE);
        let footprints: Vec<_> =
            self.kept_in(rect.grown(reach), tile_size).filter_map(|kept| kept.footprints).collect();
        let (catalogue, rest) = (self.stock.catalogue, self.stock.family.rest);
        (!footprints.is_empty()).then_some(Neighbours { footprints, catalogue, rest, spacing })
    }
}
