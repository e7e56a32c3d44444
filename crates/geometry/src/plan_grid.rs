//! A uniform grid for finding boxes in plan, filled by counting sort.

use crate::{Rect, floor, in_order::visit_in_order};
use glam::DVec2;

/// In metres. It keeps the number of cells finite when all the boxes are one point.
const SMALLEST_CELL: f64 = 1e-3;
/// The grid may hold this many entries for each box, and this many besides, so its memory stays linear.
const ENTRIES_PER_BOX: usize = 12;
const SPARE_ENTRIES: usize = 256;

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
        Self::coarse(1, count, window, box_of)
    }

    /// The same with a cell for every so many boxes, which is quicker to fill and slower to search.
    pub(crate) fn coarse(boxes_to_a_cell: usize, count: usize, window: Rect, box_of: impl Fn(usize) -> Rect) -> Self {
        let boxes = || {
            let all = (0..count).map(|item| (item as u32, box_of(item).intersection(window)));
            all.filter(|(_, rect)| !rect.is_empty())
        };
        let bounds = boxes().fold(Rect::EMPTY, |all, (_, rect)| all.union(rect));
        if bounds.is_empty() {
            return Self::default();
        }
        let (size, cells) = (bounds.size(), count.div_ceil(boxes_to_a_cell) as f64);
        let cell = (size.x * size.y / cells).sqrt().max(size.max_element() / cells).max(SMALLEST_CELL);
        let mut grid = Self { bounds, cells_per_metre: 2.0 / cell, ..Self::default() };
        let mut spans: Vec<(u32, [u32; 4])> = Vec::with_capacity(count);
        // Coarsen until large boxes no longer swamp the grid.
        loop {
            grid.cells_per_metre /= 2.0;
            grid.columns = (size.x * grid.cells_per_metre) as usize + 1;
            grid.rows = (size.y * grid.cells_per_metre) as usize + 1;
            spans.clear();
            let mut entries = 0;
            for (item, rect) in boxes() {
                let ([x0, x1], [z0, z1]) = grid.span(rect);
                entries += (x1 - x0 + 1) * (z1 - z0 + 1);
                spans.push((item, [x0, x1, z0, z1].map(|index| index as u32)));
            }
            if entries <= ENTRIES_PER_BOX * count + SPARE_ENTRIES {
                break;
            }
        }
        let mut starts = grid.cell_ends(&spans);
        // Filling backward leaves each entry at its cell's start, with the items in order.
        let mut items = vec![0u32; starts[starts.len() - 1] as usize];
        for &(item, span) in spans.iter().rev() {
            let [x0, x1, z0, z1] = span.map(|index| index as usize);
            for row in z0..z1 + 1 {
                for start in &mut starts[row * grid.columns + x0..row * grid.columns + x1 + 1] {
                    *start -= 1;
                    items[*start as usize] = item;
                }
            }
        }
        Self { starts, items, ..grid }
    }

    /// Where each cell's items end, and then where all do. Each box marks only its corners, as for a summed-area table.
    fn cell_ends(&self, spans: &[(u32, [u32; 4])]) -> Vec<u32> {
        let (stride, mut marks) = (self.columns + 1, vec![0i32; (self.columns + 1) * (self.rows + 1)]);
        for (_, span) in spans {
            let [x0, x1, z0, z1] = span.map(|index| index as usize);
            marks[z0 * stride + x0] += 1;
            marks[z0 * stride + x1 + 1] -= 1;
            marks[(z1 + 1) * stride + x0] -= 1;
            marks[(z1 + 1) * stride + x1 + 1] += 1;
        }
        let (mut ends, mut end) = (Vec::with_capacity(self.cell_count() + 1), 0);
        for row in 0..self.rows {
            let (own, below) = marks[row * stride..].split_at_mut(stride);
            let mut count = 0;
            ends.extend(own[..self.columns].iter().zip(below).map(|(&mark, below)| {
                *below += mark;
                count += mark;
                end += count as u32;
                end
            }));
        }
        ends.push(end);
        ends
    }

    #[inline(always)]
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

    /// The boxes that may hold `point`, in rising order.
    #[inline(always)]
    pub fn at(&self, point: DVec2) -> &[u32] {
        if !self.bounds.contains(point) {
            return &[];
        }
        let (column, row) = self.cell(point);
        let cell = row * self.columns + column;
        &self.items[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    /// For each row of cells that `rect` meets, the boxes of those cells.
    #[inline]
    pub fn runs(&self, rect: Rect) -> impl Iterator<Item = &[u32]> + Clone {
        let ([x0, x1], [z0, z1]) = if self.bounds.overlaps(rect) { self.span(rect) } else { ([0, 0], [1, 0]) };
        (z0..z1 + 1).map(move |row| {
            let first = row * self.columns;
            &self.items[self.starts[first + x0] as usize..self.starts[first + x1 + 1] as usize]
        })
    }

    /// Visits the boxes that may meet `rect`, in no set order. A box that spans cells may come more than once.
    #[inline]
    pub fn visit(&self, rect: Rect, mut visit: impl FnMut(usize)) {
        for run in self.runs(rect) {
            run.iter().for_each(|&item| visit(item as usize));
        }
    }

    /// Visits those that may meet `rect` and are wanted, once each and in rising order.
    #[inline]
    pub(crate) fn visit_in_order(&self, rect: Rect, is_wanted: impl Fn(usize) -> bool, visit: impl FnMut(usize)) {
        visit_in_order(self.runs(rect), |&item| (item, is_wanted(item as usize)), visit);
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
