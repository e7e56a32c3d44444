//! Finds the triangles of a whole level in a large box, such as a tile.
//!
//! Meshes mostly list neighbouring triangles together. So only runs of those are put in a grid, which is far quicker than
//! indexing each triangle. Triangles in no order make runs of one.

use crate::{Facet, PlanGrid, Rect};
use std::ops::Range;

/// A longer run is quicker to index, but has more triangles outside the box that is asked for.
const LONGEST_RUN: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct FacetRuns {
    runs: Vec<(Range<usize>, Rect)>,
    grid: PlanGrid,
}

impl FacetRuns {
    pub fn new(facets: &[Facet]) -> Self {
        let mut runs: Vec<(Range<usize>, Rect)> = Vec::new();
        for (index, own) in facets.iter().map(Facet::bounds).enumerate() {
            match runs.last_mut().filter(|(run, rect)| run.len() < LONGEST_RUN && rect.overlaps(own)) {
                Some((run, rect)) => (run.end, *rect) = (index + 1, rect.union(own)),
                None => runs.push((index..index + 1, own)),
            }
        }
        Self { grid: PlanGrid::new(runs.len(), Rect::EVERYWHERE, |run| runs[run].1), runs }
    }

    /// Visits, in their stored order, the triangles whose bounds meet `rect`.
    pub fn visit_in(&self, facets: &[Facet], rect: Rect, mut visit: impl FnMut(&Facet)) {
        let visit_run = |run: usize| {
            facets[self.runs[run].0.clone()].iter().filter(|facet| facet.bounds().overlaps(rect)).for_each(&mut visit);
        };
        self.grid.visit_in_order(rect, |run| self.runs[run].1.overlaps(rect), visit_run);
    }
}
