//! Where props or the ground have changed since the last whole build, and where a step looked at them.

use crate::tiles::on_tiles;
use std::{cell::Cell, collections::BTreeMap};
use strew_geometry::Rect;
use strew_model::{SizedTile, Tile};
use strew_runner::Digest;

/// A layer's props on one tile.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TileProps {
    /// Of all that later jobs can read of them.
    pub digest: Digest,
    /// Holds their centres.
    pub bounds: Rect,
}

thread_local!(static LOOKED_AT: Cell<Rect> = const { Cell::new(Rect::EMPTY) });

/// Says that this thread's step, if it is in one, depends on the props whose centres are in `window`.
pub(crate) fn look_at(window: Rect) {
    LOOKED_AT.set(LOOKED_AT.get().union(window));
}

/// Also gives the box around all that `work` looked at.
pub(super) fn watching<T>(work: impl FnOnce() -> T) -> (T, Rect) {
    let interrupted = LOOKED_AT.replace(Rect::EMPTY);
    let result = work();
    (result, LOOKED_AT.replace(interrupted))
}

#[derive(Default)]
pub(super) struct Changes {
    /// Each layer as it was last placed, sorted by tile.
    layers: BTreeMap<usize, Vec<(Tile, TileProps)>>,
    /// Each tile's ground as it was last read, by the bits of its margin.
    grounds: BTreeMap<(Tile, u64), Digest>,
    /// The centres of the props that were there and of those that are, and the middle of a tile whose ground changed.
    /// A build that is cut short only adds to these.
    changed: BTreeMap<Tile, Rect>,
    around_all: Rect,
}

impl Changes {
    pub fn replace_layer(&mut self, index: usize, tiles: Vec<(Tile, TileProps)>) {
        let before = self.layers.remove(&index).filter(|before| *before != tiles);
        for (these, those) in before.iter().flat_map(|before| [(&tiles, before), (before, &tiles)]) {
            let mut those = those.iter().peekable();
            for entry @ (tile, props) in these {
                while those.next_if(|other| other.0 < *tile).is_some() {}
                if those.peek() != Some(&entry) {
                    self.mark(*tile, props.bounds);
                }
            }
        }
        self.layers.insert(index, tiles);
    }

    /// The middle of the tile stands for its ground, in what a step looks at and in what has changed.
    pub fn read_ground(&mut self, square: SizedTile, margin: f64, digest: Digest) {
        let middle = Rect::around(square.rect().centre(), 0.0);
        look_at(middle);
        if self.grounds.insert((square.tile, margin.to_bits()), digest).is_some_and(|before| before != digest) {
            self.mark(square.tile, middle);
        }
    }

    pub fn grounds_read(&self) -> Vec<(Tile, f64)> {
        self.grounds.keys().map(|&(tile, margin)| (tile, f64::from_bits(margin))).collect()
    }

    fn mark(&mut self, tile: Tile, rect: Rect) {
        let bounds = self.changed.entry(tile).or_default();
        (*bounds, self.around_all) = (bounds.union(rect), self.around_all.union(rect));
    }

    pub fn changed_tiles(&self) -> usize {
        self.changed.len()
    }

    pub fn reach(&self, window: Rect, tile_size: f64) -> bool {
        self.around_all.overlaps(window)
            && on_tiles(&self.changed, window, tile_size).any(|(_, it)| it.overlaps(window))
    }

    /// Called once every step has been brought up to date.
    pub fn clear(&mut self) {
        (self.changed, self.around_all) = (BTreeMap::new(), Rect::EMPTY);
    }
}
