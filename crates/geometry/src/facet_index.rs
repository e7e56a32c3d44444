//! Finds the triangles under a point or in a box: a uniform grid, with a finer one in each crowded cell.
//!
//! One level alone is slow where detail gathers, as in a bowl on the floor of a hall.

use crate::{Facet, PlanGrid, Rect};
use glam::{DVec2, Vec2};
use std::sync::OnceLock;

/// A cell with more triangles than this gets a grid of its own, when it is first asked about.
const CROWDED: usize = 96;

/// A box in single precision, which is far quicker to test than its triangle.
///
/// Rounding keeps the order of numbers, so two boxes that meet still meet once both are rounded.
#[derive(Clone, Copy, Debug)]
struct SmallBox {
    min: Vec2,
    max: Vec2,
    span: [f32; 2],
}

impl SmallBox {
    #[inline]
    fn new(rect: Rect, [low, high]: [f64; 2]) -> Self {
        Self { min: rect.min.as_vec2(), max: rect.max.as_vec2(), span: [low as f32, high as f32] }
    }

    #[inline]
    fn meets_in_plan(&self, min: Vec2, max: Vec2) -> bool {
        (self.min.x <= max.x) & (self.min.y <= max.y) & (min.x <= self.max.x) & (min.y <= self.max.y)
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        self.meets_in_plan(other.min, other.max) & (self.span[0] <= other.span[1]) & (other.span[0] <= self.span[1])
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FacetIndex {
    grid: PlanGrid,
    boxes: Vec<SmallBox>,
    /// One for each cell of `grid`. Each numbers the triangles by their places in that cell.
    finer: OnceLock<Vec<OnceLock<Box<PlanGrid>>>>,
}

impl FacetIndex {
    pub fn new(facets: &[Facet], window: Rect) -> Self {
        let boxes = facets.iter().map(|facet| SmallBox::new(facet.bounds(), facet.span())).collect();
        Self {
            grid: PlanGrid::new(facets.len(), window, |index| facets[index].bounds()),
            boxes,
            finer: OnceLock::new(),
        }
    }

    /// Visits, in their stored order, the triangles that may hold `point`.
    #[inline]
    pub fn visit_at(&self, facets: &[Facet], point: DVec2, mut visit: impl FnMut(&Facet)) {
        let (listed, rounded) = (self.grid.at(point), point.as_vec2());
        let mut offer = |index: u32| {
            if self.boxes[index as usize].meets_in_plan(rounded, rounded) {
                visit(&facets[index as usize]);
            }
        };
        if listed.len() <= CROWDED {
            return listed.iter().for_each(|&index| offer(index));
        }
        let (cell, rect) = self.grid.cell_around(point);
        let cells = self.finer.get_or_init(|| vec![OnceLock::new(); self.grid.cell_count()]);
        // A floorboard that is laid askew has a box over many cells that it never enters.
        let part_in_cell = |place: usize| {
            Some(&facets[listed[place] as usize]).filter(|facet| facet.meets(rect)).map_or(Rect::EMPTY, Facet::bounds)
        };
        let finer = cells[cell].get_or_init(|| Box::new(PlanGrid::new(listed.len(), rect, part_in_cell)));
        finer.at(point).iter().for_each(|&place| offer(listed[place as usize]));
    }

    /// Visits, in their stored order, the triangles whose bounds meet `rect` and `heights`.
    #[inline]
    pub fn visit_in(
        &self,
        facets: &[Facet],
        rect: Rect,
        heights @ [low, high]: [f64; 2],
        mut visit: impl FnMut(&Facet),
    ) {
        let rounded = SmallBox::new(rect, heights);
        self.grid.visit_in_order(
            rect,
            |index| self.boxes[index].meets(&rounded),
            |index| {
                let (facet, [bottom, top]) = (&facets[index], facets[index].span());
                if bottom <= high && top >= low && facet.bounds().overlaps(rect) {
                    visit(facet);
                }
            },
        );
    }
}
