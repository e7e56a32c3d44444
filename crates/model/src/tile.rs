//! The squares that the world is divided into for jobs.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_geometry::{Rect, floor};

/// A square of a grid laid over the world from its origin. Tiles sort row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tile {
    pub z: i64,
    pub x: i64,
}

impl Tile {
    /// The one tile that owns `point`.
    #[inline]
    pub fn of(point: DVec2, size: f64) -> Self {
        Self { x: floor(point.x / size), z: floor(point.y / size) }
    }

    pub fn rect(self, size: f64) -> Rect {
        let corner = DVec2::new(self.x as f64, self.z as f64);
        Rect { min: corner * size, max: (corner + 1.0) * size }
    }

    /// The tiles that meet `rect`, in order.
    pub fn covering(rect: Rect, size: f64) -> impl Iterator<Item = Self> {
        let (first, last) = (Self::of(rect.min, size), Self::of(rect.max, size));
        (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| Self { x, z }))
    }

    /// Hands each item to the tile that owns its position, keeping their order.
    pub fn sort_into<T>(
        items: impl IntoIterator<Item = T>,
        size: f64,
        at: impl Fn(&T) -> DVec2,
    ) -> BTreeMap<Self, Vec<T>> {
        let mut tiles: BTreeMap<Self, Vec<T>> = BTreeMap::new();
        items.into_iter().for_each(|item| tiles.entry(Self::of(at(&item), size)).or_default().push(item));
        tiles
    }
}

impl std::fmt::Display for Tile {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{},{}", self.x, self.z)
    }
}

/// A tile with its size: the share of the world that one job works on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizedTile {
    pub tile: Tile,
    pub size: f64,
}

impl SizedTile {
    #[inline]
    pub fn owns(self, point: DVec2) -> bool {
        Tile::of(point, self.size) == self.tile
    }

    pub fn rect(self) -> Rect {
        self.tile.rect(self.size)
    }
}
