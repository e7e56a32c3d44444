//! Finds the triangles under a point or in a box: a uniform grid, with a finer one in each crowded cell.
//!
//! One level alone is slow where detail gathers, as in a bowl on the floor of a hall.

use crate::{Facet, PlanGrid, Rect};
use glam::{DVec2, Vec2};
use std::sync::OnceLock;

/// A cell with more triangles than this gets a grid of its own, when it is first asked about.
const CROWDED: usize = 96;

/// Ground with more triangles than this is a whole level, which is mostly asked for whole tiles. So its grid is coarse.
const MANY: usize = 200_000;
const TRIANGLES_TO_A_COARSE_CELL: usize = 24;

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
        let to_a_cell = if facets.len() > MANY { TRIANGLES_TO_A_COARSE_CELL } else { 1 };
        Self {
            grid: PlanGrid::coarse(to_a_cell, facets.len(), window, |index| facets[index].bounds()),
            boxes,
            finer: OnceLock::new(),
        }
    }

    /// Visits, in their stored order, the triangles that may hold `point`.
    #[inline]
    pub fn visit_at(&self, facets: &[Facet], point: DVec2, mut visit: impl FnMut(&Facet)) {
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

    /// The triangle that reaches into `rect`, if no other does. Where triangles are crowded, it does not look.
    #[inline]
    pub fn only_one_in<'f>(&self, facets: &'f [Facet], rect: Rect) -> Option<&'f Facet> {
        if self.grid.at(rect.centre()).len() > CROWDED {
            return None;
        }
        let (min, max, mut first, mut has_other) = (rect.min.as_vec2(), rect.max.as_vec2(), None, false);
        self.grid.visit(rect, |index| {
            if self.boxes[index].meets_in_plan(min, max) & !has_other & (first != Some(index))
                && facets[index].meets(rect)
            {
                has_other = first.replace(index).is_some();
            }
        });
        first.filter(|_| !has_other).map(|index| &facets[index])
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
