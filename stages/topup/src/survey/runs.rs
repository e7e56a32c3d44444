//! Joins pieces into connected runs, and measures them.

use super::{
    Piece,
    extent::{Extent, extent},
};
use glam::DVec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_geometry::{Bounds, DisjointSets, floor};

/// Pieces this near are one run, and so are some that are up to about three times as far.
const LINK: f64 = 0.03;
/// The same, upward.
const STOREY_LINK: f64 = 0.3;
/// The link grows once the pieces' rims are this many links long, which bounds the memory.
const MOST_LINKS: f64 = 4e6;
/// Of the 27 boxes around and including one, those numbered after it. So each pair of boxes is met once.
const LATER_NEIGHBOURS: std::ops::Range<i64> = 14..27;

/// A connected stretch of what shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// A point on it, where it stands highest over the ground.
    pub at: DVec3,
    /// The corners of its box.
    pub min: DVec3,
    pub max: DVec3,
    /// Metres along the seam, in plan.
    pub length: f64,
    /// Square metres, in plan.
    pub area: f64,
    /// The most that it stands over the ground.
    pub height: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub runs: u64,
    pub length: f64,
    pub area: f64,
}

impl Totals {
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let mut all = Self::default();
        runs.into_iter().for_each(|run| all += Self { runs: 1, length: run.length, area: run.area });
        all
    }
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        *self = Self { runs: self.runs + other.runs, length: self.length + other.length, area: self.area + other.area };
    }
}

/// The connected runs, longest first.
pub fn runs(pieces: &[Piece]) -> Vec<Run> {
    let link = LINK.max(pieces.iter().map(Piece::perimeter).sum::<f64>() / MOST_LINKS);
    let size = DVec3::new(link, link.max(STOREY_LINK), link);
    let mut runs: Vec<Run> = connected(pieces, size).par_iter().filter_map(|run| measure(run)).collect();
    runs.sort_by(|a, b| b.length.total_cmp(&a.length));
    runs
}

fn measure(pieces: &[&Piece]) -> Option<Run> {
    let highest = pieces.iter().max_by(|a, b| a.height.total_cmp(&b.height))?;
    let at = highest.corners.iter().copied().max_by(|a, b| a.y.total_cmp(&b.y))?;
    let Bounds { low: min, high: max } = Bounds::of(pieces.iter().flat_map(|piece| piece.corners.iter().copied()));
    let Extent { length, area } = extent(pieces);
    Some(Run { at, min, max, length, area, height: highest.height })
}

/// Groups the pieces whose rims pass through the same or neighbouring boxes of the world, of size `link`.
///
/// These are connected components, by union-find.
pub(crate) fn connected(pieces: &[Piece], link: DVec3) -> Vec<Vec<&Piece>> {
    let mut sets = DisjointSets::new(pieces.len());
    let mut boxes: BTreeMap<[i64; 3], usize> = BTreeMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        // A point is often in the box of the last, which is far quicker to tell than to look up.
        let mut last = None;
        piece.visit_rim(link.min_element() / 2.0, |point| {
            let cell = (point / link).to_array().map(floor);
            if last.replace(cell) != Some(cell) {
                sets.join(*boxes.entry(cell).or_insert(index), index);
            }
        });
    }
    for (&[x, y, z], &index) in &boxes {
        let onward = LATER_NEIGHBOURS.map(|way| [x + way / 9 - 1, y + way / 3 % 3 - 1, z + way % 3 - 1]);
        onward.filter_map(|next| boxes.get(&next)).for_each(|&other| sets.join(index, other));
    }
    sets.groups().into_iter().map(|run| run.into_iter().map(|index| &pieces[index]).collect()).collect()
}
