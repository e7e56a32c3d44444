use glam::DVec2;
use serde::{Deserialize, Serialize};
use strew_geometry::Rect;

/// How many spots of each class lie in each cell of a square grid over a map.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Density<C> {
    pub(super) side: u32,
    /// A cell, numbered row by row, a class and a count. Tiles that share a cell each have an entry.
    counts: Vec<(u32, C, u64)>,
}

impl<C> Default for Density<C> {
    fn default() -> Self {
        Self { side: 1, counts: Vec::new() }
    }
}

/// Sorted, with one entry for each class in each cell.
fn merged<C: Ord + Copy>(mut counts: Vec<(u32, C, u64)>) -> Vec<(u32, C, u64)> {
    counts.sort_by_key(|entry| (entry.0, entry.1));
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
    pub fn absorb(&mut self, other: &Self) {
        self.side = other.side;
        self.counts.extend_from_slice(&other.counts);
    }

    /// The column and row of each cell that has any spots, their commonest class, and how many there are.
    pub(super) fn cells(&self) -> Vec<([u32; 2], C, u64)> {
        let sum_up = |entries: &[(u32, C, u64)]| {
            let &(cell, class, _) = entries.iter().max_by_key(|entry| entry.2)?;
            Some(([cell % self.side, cell / self.side], class, entries.iter().map(|entry| entry.2).sum()))
        };
        merged(self.counts.clone()).chunk_by(|a, b| a.0 == b.0).filter_map(sum_up).collect()
    }
}
