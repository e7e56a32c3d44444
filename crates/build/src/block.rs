//! Several finished layers, merged tile by tile. `place::merging` makes them.

use crate::{
    jobs::merged::{MergedFootprints, MergedNeighbours, NamedPart},
    jobs::neighbours::NeighbourKind,
    load::family::LoadedFamily,
    reuse,
    tiles::on_tiles,
};
use std::{collections::BTreeMap, sync::Arc};
use strew_geometry::Rect;
use strew_model::{KeepOut, MergedProps, Prop, Seated, Tile};
use strew_runner::Artifact;

#[derive(Clone, Copy)]
pub(crate) struct BlockTile {
    /// Holds the centre of each prop.
    pub bounds: Rect,
    /// Numbered by family.
    pub footprints: Artifact<MergedProps<Seated>>,
    /// Numbered by part.
    pub placed: Artifact<MergedProps<Prop>>,
}

/// It leaves out the props that are held by hand, so that a new one renumbers nothing.
pub(crate) struct Block {
    /// Their places among the pipeline's layers, sorted.
    pub layers: Vec<usize>,
    pub families: Vec<Arc<LoadedFamily>>,
    pub parts: Artifact<Vec<NamedPart>>,
    /// No part of a prop is farther than this from its spot.
    pub reach: f64,
    pub tiles: BTreeMap<Tile, BlockTile>,
}

impl Block {
    /// The tiles that may have a prop's centre in `window`.
    fn tiles_in(&self, window: Rect, tile_size: f64) -> impl Iterator<Item = &BlockTile> {
        reuse::look_at(window);
        let tiles = on_tiles(&self.tiles, window, tile_size).filter(move |(_, it)| it.bounds.overlaps(window));
        tiles.map(move |(place, tile)| {
            // The job names the whole tile, which must still be in the cache when a question runs it again.
            reuse::look_at(place.rect(tile_size));
            tile
        })
    }

    /// For thinning to keep out of.
    pub fn footprints(&self, window: Rect, keep_out: KeepOut, tile_size: f64) -> Option<MergedFootprints> {
        let (tiles, extents): (Vec<_>, _) =
            self.tiles_in(window, tile_size).map(|tile| (tile.footprints, tile.bounds.grown(self.reach))).unzip();
        let kind = |family: &Arc<LoadedFamily>| NeighbourKind {
            catalogue: family.catalogue,
            rest: family.settings.rest,
            spacing: 0.0,
            keep_out,
        };
        (!tiles.is_empty()).then(|| MergedFootprints {
            tiles,
            extents,
            families: self.families.iter().map(kind).collect(),
        })
    }

    /// For the audit.
    pub fn neighbours(&self, window: Rect, tile_size: f64) -> Option<MergedNeighbours> {
        let (tiles, extents): (Vec<_>, _) =
            self.tiles_in(window, tile_size).map(|tile| (tile.placed, tile.bounds.grown(self.reach))).unzip();
        let families = || self.families.iter().map(|family| family.for_audit).collect();
        (!tiles.is_empty()).then(|| MergedNeighbours { tiles, extents, parts: self.parts, families: families() })
    }
}
