//! Finds the triangles under a point or in a box: a uniform grid, with a finer one in each crowded cell.
//!
//! One level alone is slow where detail gathers, as in a bowl on the floor of a hall.

use crate::{Facet, PlanGrid, Rect};
use glam::DVec2;
use std::sync::OnceLock;

/// A cell with more triangles than this gets a grid of its own, when it is first asked about.
const CROWDED: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct FacetIndex {
    grid: PlanGrid,
    /// One for each cell of `grid`. Each numbers the triangles by their places in that cell.
    finer: OnceLock<Vec<OnceLock<Box<PlanGrid>>>>,
}

impl FacetIndex {
    pub fn new(facets: &[Facet], window: Rect) -> Self {
        Self { grid: PlanGrid::new(facets.len(), window, |index| facets[index].bounds()), finer: OnceLock::new() }
    }

    /// Visits, in their stored order, the triangles that may hold `point`.
    #[inline]
    pub fn visit_at(&self, facets: &[Facet], point: DVec2, mut visit: impl FnMut(&Facet)) {
        let listed = self.grid.at(point);
        let facet = |place: usize| &facets[listed[place] as usize];
        if listed.len() <= CROWDED {
            return (0..listed.len()).for_each(|place| visit(facet(place)));
        }
        let (cell, rect) = self.grid.cell_around(point);
        let cells = self.finer.get_or_init(|| vec![OnceLock::new(); self.grid.cell_count()]);
        // A floorboard that is laid askew has a box over many cells that it never enters.
        let part_in_cell = |place: usize| if facet(place).meets(rect) { facet(place).bounds() } else { Rect::EMPTY };
        let finer = cells[cell].get_or_init(|| Box::new(PlanGrid::new(listed.len(), rect, part_in_cell)));
        finer.at(point).iter().for_each(|&place| visit(facet(place as usize)));
    }

    /// Visits, in their stored order, the triangles that are wanted and whose bounds meet `rect`.
    #[inline]
    pub fn visit_in(
        &self,
        facets: &[Facet],
        rect: Rect,
        is_wanted: impl Fn(&Facet) -> bool,
        mut visit: impl FnMut(&Facet),
    ) {
        let is_wanted = |index: usize| is_wanted(&facets[index]) && facets[index].bounds().overlaps(rect);
        self.grid.visit_in_order(rect, is_wanted, |index| visit(&facets[index]));
    }
}
