//! Finds the triangles under a point or in a box. Every query visits them in their stored order.

use crate::{Facet, PlanGrid, Rect, loose_grid::LooseGrid, small_box::SmallBox};
use glam::DVec2;
use std::sync::OnceLock;

/// A cell with more triangles than this gets a grid of its own, when it is first asked about.
const CROWDED: usize = 96;
/// A box that is wider than this many cells of even triangles has more than a few in it.
const FEW_CELLS: f64 = 1.5;

/// Ground with more triangles than this is a whole level. Its grid is coarse, which is quicker to fill and smaller.
const MANY: usize = 200_000;
const TRIANGLES_TO_A_COARSE_CELL: usize = 24;

#[derive(Clone, Debug)]
pub(crate) enum FacetIndex {
    /// With the window, which every triangle reaches into.
    Even(LooseGrid, Rect),
    Mixed(TwoLevelGrid),
}

impl FacetIndex {
    pub fn new(facets: &[Facet], window: Rect) -> Self {
        let mut are_all_inside = true;
        let boxes = Vec::from_iter(facets.iter().map(|facet| {
            are_all_inside &= facet.bounds().overlaps(window);
            SmallBox::new(facet.bounds(), facet.span())
        }));
        match are_all_inside.then(|| LooseGrid::new(&boxes)).flatten() {
            Some(grid) => Self::Even(grid, window),
            None => Self::Mixed(TwoLevelGrid::new(facets, boxes, window)),
        }
    }

    /// Visits the triangles that may hold `point`.
    #[inline]
    pub fn visit_at(&self, facets: &[Facet], point: DVec2, mut visit: impl FnMut(&Facet)) {
        match self {
            Self::Even(grid, window) if window.contains(point) => {
                let at = point.as_vec2();
                grid.visit([at; 2], |own| own.meets_in_plan(at, at), |index| visit(&facets[index]));
            }
            Self::Even(..) => {}
            Self::Mixed(grid) => grid.visit_at(facets, point, visit),
        }
    }

    /// Lists the triangles that reach into `rect`, and gives their number. None if they do not fit, or are unlikely to.
    pub fn list_few_in(&self, facets: &[Facet], rect: Rect, listed: &mut [u32]) -> Option<usize> {
        let (min, max, mut count) = (rect.min.as_vec2(), rect.max.as_vec2(), 0);
        let add = |index: usize| {
            if count <= listed.len() && facets[index].meets(rect) {
                listed.get_mut(count).into_iter().for_each(|place| *place = index as u32);
                count += 1;
            }
        };
        match self {
            Self::Even(grid, _) if grid.cells_across(rect) <= FEW_CELLS => {
                grid.visit([min, max], |own| own.meets_in_plan(min, max), add);
            }
            Self::Mixed(TwoLevelGrid { grid, boxes, .. }) if grid.at(rect.centre()).len() <= CROWDED => {
                grid.visit_in_order(rect, |index| boxes[index].meets_in_plan(min, max), add);
            }
            _ => return None,
        }
        (count <= listed.len()).then_some(count)
    }

    /// Visits the triangles whose bounds meet `rect` and `heights`.
    #[inline]
    pub fn visit_in(
        &self,
        facets: &[Facet],
        rect: Rect,
        heights @ [low, high]: [f64; 2],
        mut visit: impl FnMut(&Facet),
    ) {
        let rounded = SmallBox::new(rect, heights);
        let test = |index: usize| {
            let (facet, [bottom, top]) = (&facets[index], facets[index].span());
            if bottom <= high && top >= low && facet.bounds().overlaps(rect) {
                visit(facet);
            }
        };
        match self {
            Self::Even(grid, window) if window.overlaps(rect) => {
                grid.visit([rounded.min, rounded.max], |own| own.meets(&rounded), test);
            }
            Self::Even(..) => {}
            Self::Mixed(TwoLevelGrid { grid, boxes, .. }) => {
                grid.visit_in_order(rect, |index| boxes[index].meets(&rounded), test);
            }
        }
    }
}

/// A uniform grid, with a finer one in each crowded cell. One level alone is slow where detail gathers, as in a bowl on
/// the floor of a hall.
#[derive(Clone, Debug)]
pub(crate) struct TwoLevelGrid {
    grid: PlanGrid,
    boxes: Vec<SmallBox>,
    /// One for each cell of `grid`. Each numbers the triangles by their places in that cell.
    finer: OnceLock<Vec<OnceLock<Box<PlanGrid>>>>,
}

impl TwoLevelGrid {
    fn new(facets: &[Facet], boxes: Vec<SmallBox>, window: Rect) -> Self {
        let to_a_cell = if facets.len() > MANY { TRIANGLES_TO_A_COARSE_CELL } else { 1 };
        Self {
            grid: PlanGrid::coarse(to_a_cell, facets.len(), window, |index| facets[index].bounds()),
            boxes,
            finer: OnceLock::new(),
        }
    }

    #[inline]
    fn visit_at(&self, facets: &[Facet], point: DVec2, mut visit: impl FnMut(&Facet)) {
        let (listed, rounded) = (self.grid.at(point), point.as_vec2());
        let may_hold = |index: u32| self.boxes[index as usize].meets_in_plan(rounded, rounded);
        if listed.len() <= CROWDED {
            // The boxes are tested into a mask first, since no processor can predict which will pass.
            for run in listed.chunks(u64::BITS as usize) {
                let mut mask = run.iter().rfold(0, |mask, &index| mask << 1 | u64::from(may_hold(index)));
                while mask != 0 {
                    visit(&facets[run[mask.trailing_zeros() as usize] as usize]);
                    mask &= mask - 1;
                }
            }
            return;
        }
        let (cell, rect) = self.grid.cell_around(point);
        let cells = self.finer.get_or_init(|| vec![OnceLock::new(); self.grid.cell_count()]);
        // A floorboard that is laid askew has a box over many cells that it never enters.
        let part_in_cell = |&index: &u32| {
            Some(&facets[index as usize]).filter(|facet| facet.meets(rect)).map_or(Rect::EMPTY, Facet::bounds)
        };
        let finer = cells[cell].get_or_init(|| {
            let parts = Vec::from_iter(listed.iter().map(part_in_cell));
            Box::new(PlanGrid::new(parts.len(), rect, |place| parts[place]))
        });
        let found = finer.at(point).iter().map(|&place| listed[place as usize]);
        found.filter(|&index| may_hold(index)).for_each(|index| visit(&facets[index as usize]));
    }
}
