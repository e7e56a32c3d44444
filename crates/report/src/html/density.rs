//! A sparse two-dimensional histogram, for maps with too many spots to draw singly.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use strew_geometry::Rect;

/// How many spots of each class lie in each cell of a square grid over a map.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Density<C> {
    pub(super) side: u32,
    /// A cell, numbered row by row, a class and a count. Tiles that share a cell each have an entry.
    /// `strew inspect` prints each as an array.
    counts: Vec<(u32, C, u64)>,
}

/// A cell that has spots in it.
pub(super) struct Cell<C> {
    pub column: u32,
    pub row: u32,
    /// The commonest among its spots.
    pub class: C,
    pub count: u64,
}

impl<C> Default for Density<C> {
    fn default() -> Self {
        Self { side: 1, counts: Vec::new() }
    }
}

/// Sorted, with one entry for each class in each cell.
fn merged<C: Ord + Copy>(mut counts: Vec<(u32, C, u64)>) -> Vec<(u32, C, u64)> {
    counts.sort_by_key(|&(cell, class, _)| (cell, class));
    counts.dedup_by(|next, kept| {
        let is_same = (next.0, next.1) == (kept.0, kept.1);
        kept.2 += if is_same { next.2 } else { 0 };
        is_same
    });
    counts
}

impl<C: Ord + Copy> Density<C> {
    /// Spots outside `frame` are left out.
    pub fn of(frame: Rect, side: u32, spots: impl Iterator<Item = (DVec2, C)>) -> Self {
        let counts = spots.filter(|(at, _)| frame.contains(*at)).map(|(at, class)| {
            let within = (at - frame.min) / frame.size() * f64::from(side);
            ((within.y as u32).min(side - 1) * side + (within.x as u32).min(side - 1), class, 1)
        });
        Self { side, counts: merged(counts.collect()) }
    }

    /// Adds another over the same frame and of the same side.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.side = other.side;
        self.counts.extend_from_slice(&other.counts);
    }

    pub(super) fn cells(&self) -> Vec<Cell<C>> {
        let sum_up = |entries: &[(u32, C, u64)]| {
            let &(cell, class, _) = entries.iter().max_by_key(|&&(_, _, count)| count)?;
            let count = entries.iter().map(|&(_, _, count)| count).sum();
            Some(Cell { column: cell % self.side, row: cell / self.side, class, count })
        };
        merged(self.counts.clone()).chunk_by(|a, b| a.0 == b.0).filter_map(sum_up).collect()
    }
}
