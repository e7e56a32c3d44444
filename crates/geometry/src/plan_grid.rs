//! A uniform grid for finding boxes in plan, filled by counting sort.

use crate::{Rect, floor};
use glam::DVec2;

/// In metres. It keeps the number of cells finite when all the boxes are one point.
const SMALLEST_CELL: f64 = 1e-3;
/// The grid may hold this many entries for each box, and this many besides, so its memory stays linear.
const ENTRIES_PER_BOX: usize = 12;
const SPARE_ENTRIES: usize = 256;
/// Room for what most searches find, so that the list seldom has to grow.
const USUAL_FOUND: usize = 128;

/// A uniform grid in plan over numbered boxes. It answers with candidates, which the caller tests exactly.
#[derive(Clone, Debug, Default)]
pub struct PlanGrid {
    bounds: Rect,
    cells_per_metre: f64,
    columns: usize,
    rows: usize,
    /// Where each cell's items begin in `items`, with one more entry for the end.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl PlanGrid {
    /// Indexes `count` boxes. Only their parts inside `window` can be found.
    pub fn new(count: usize, window: Rect, box_of: impl Fn(usize) -> Rect) -> Self {
        let all = (0..count).map(|item| (item as u32, box_of(item).intersection(window)));
        let mut boxes = Vec::with_capacity(count);
        boxes.extend(all.filter(|(_, rect)| !rect.is_empty()));
        let bounds = boxes.iter().fold(Rect::EMPTY, |all, (_, rect)| all.union(*rect));
        if bounds.is_empty() {
            return Self::default();
        }
        let size = bounds.size();
        let cell = (size.x * size.y / count as f64).sqrt().max(size.max_element() / count as f64).max(SMALLEST_CELL);
        let mut grid = Self { bounds, cells_per_metre: 2.0 / cell, ..Self::default() };
        let mut spans = Vec::with_capacity(boxes.len());
        // Coarsen until large boxes no longer swamp the grid.
        loop {
            grid.cells_per_metre /= 2.0;
            grid.columns = (size.x * grid.cells_per_metre) as usize + 1;
            grid.rows = (size.y * grid.cells_per_metre) as usize + 1;
            spans.clear();
            spans.extend(boxes.iter().map(|(_, rect)| grid.span(*rect)));
            let entries: usize = spans.iter().map(|([x0, x1], [z0, z1])| (x1 - x0 + 1) * (z1 - z0 + 1)).sum();
            if entries <= ENTRIES_PER_BOX * count + SPARE_ENTRIES {
                break;
            }
        }
        let mut starts = vec![0u32; grid.columns * grid.rows + 1];
        spans.iter().for_each(|&span| grid.each_cell(span, |cell| starts[cell] += 1));
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        // Each entry now marks its cell's end; filling backward leaves it at the start, with the items in order.
        let mut items = vec![0u32; starts[starts.len() - 1] as usize];
        for (&(item, _), &span) in boxes.iter().zip(&spans).rev() {
            grid.each_cell(span, |cell| {
                starts[cell] -= 1;
                items[starts[cell] as usize] = item;
            });
        }
        Self { starts, items, ..grid }
    }

    #[inline]
    fn cell(&self, point: DVec2) -> (usize, usize) {
        let at = (point - self.bounds.min) * self.cells_per_metre;
        let index = |value: f64, count: usize| floor(value).clamp(0, count as i64 - 1) as usize;
        (index(at.x, self.columns), index(at.y, self.rows))
    }

    #[inline]
    fn span(&self, rect: Rect) -> ([usize; 2], [usize; 2]) {
        let ((x0, z0), (x1, z1)) = (self.cell(rect.min), self.cell(rect.max));
        ([x0, x1], [z0, z1])
    }

    #[inline]
    fn each_cell(&self, ([x0, x1], [z0, z1]): ([usize; 2], [usize; 2]), mut visit: impl FnMut(usize)) {
        for row in z0..z1 + 1 {
            (x0..x1 + 1).for_each(|column| visit(row * self.columns + column));
        }
    }

    /// The boxes that may hold `point`, in rising order.
    #[inline]
    pub fn at(&self, point: DVec2) -> &[u32] {
        if !self.bounds.contains(point) {
            return &[];
        }
        let (column, row) = self.cell(point);
        let cell = row * self.columns + column;
        &self.items[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    /// Visits the boxes that may meet `rect`, in no set order. A box that spans cells may come more than once.
    #[inline]
    pub fn visit(&self, rect: Rect, mut visit: impl FnMut(usize)) {
        if !self.bounds.overlaps(rect) {
            return;
        }
        let ([x0, x1], [z0, z1]) = self.span(rect);
        for row in z0..z1 + 1 {
            let first = row * self.columns;
            let run = &self.items[self.starts[first + x0] as usize..self.starts[first + x1 + 1] as usize];
            run.iter().for_each(|&item| visit(item as usize));
        }
    }

    /// Visits those that may meet `rect` and are wanted, once each and in rising order.
    #[inline]
    pub(crate) fn visit_in_order(&self, rect: Rect, is_wanted: impl Fn(usize) -> bool, visit: impl FnMut(usize)) {
        if !self.bounds.overlaps(rect) {
            return;
        }
        if self.cell(rect.min) == self.cell(rect.max) {
            let listed = self.at(rect.intersection(self.bounds).min).iter().map(|&item| item as usize);
            return listed.filter(|&item| is_wanted(item)).for_each(visit);
        }
        let mut found = Vec::with_capacity(USUAL_FOUND);
        self.visit(rect, |item| {
            if is_wanted(item) {
                found.push(item as u32);
            }
        });
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|item| item as usize).for_each(visit);
    }

    /// The boxes that may meet `rect`, once each and in rising order.
    pub fn near(&self, rect: Rect) -> Vec<usize> {
        let mut found = Vec::new();
        self.visit_in_order(rect, |_| true, |item| found.push(item));
        found
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.columns * self.rows
    }

    /// The number of the cell that holds `point`, and a box that holds all of that cell whatever the rounding.
    pub(crate) fn cell_around(&self, point: DVec2) -> (usize, Rect) {
        let ((column, row), side) = (self.cell(point), self.cells_per_metre.recip());
        let centre = self.bounds.min + (DVec2::new(column as f64, row as f64) + 0.5) * side;
        (row * self.columns + column, Rect::around(centre, 0.51 * side))
    }
}
