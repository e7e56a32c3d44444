//! A loose grid, for boxes that are all of about one size, as those of a terrain's triangles are.
//!
//! A box is listed only in the cell of its least corner, and no box is wider than a cell. So the grid is quick to fill,
//! and a search reads a few boxes that lie side by side in memory.

use crate::{Rect, floor, in_order::visit_in_order, small_box::SmallBox};
use glam::{DVec2, Vec2};

/// With more boxes than this in a cell, some are far smaller than others, and this grid does not suit.
const MOST_IN_A_CELL: u32 = 12;
/// A cell is this many times as wide as the widest box, so that rounding loses none.
const CELL_SLACK: f64 = 1.0 + 1e-9;

#[derive(Clone, Debug)]
pub(crate) struct LooseGrid {
    origin: DVec2,
    cells_per_metre: DVec2,
    columns: i64,
    rows: i64,
    /// Where each cell's boxes begin, with one more entry for the end.
    starts: Vec<u32>,
    /// Cell by cell, each with its number.
    boxes: Vec<(SmallBox, u32)>,
}

impl LooseGrid {
    /// None if the boxes differ too much in size, or lie too far apart.
    pub fn new(boxes: &[SmallBox]) -> Option<Self> {
        let (mut least, mut most, mut widest) = (Vec2::MAX, Vec2::MIN, DVec2::ZERO);
        for own in boxes {
            (least, most) = (least.min(own.min), most.max(own.min));
            widest = widest.max(own.max.as_dvec2() - own.min.as_dvec2());
        }
        let (origin, cells_per_metre) = (least.as_dvec2(), (widest * CELL_SLACK).recip());
        let counts = ((most.as_dvec2() - origin) * cells_per_metre).floor() + 1.0;
        let (cells, count) = (counts.element_product(), boxes.len() as f64);
        (count / f64::from(MOST_IN_A_CELL)..=2.0 * count).contains(&cells).then_some(())?;
        let (columns, rows) = (counts.x as i64, counts.y as i64);
        let mut grid = Self { origin, cells_per_metre, columns, rows, starts: Vec::new(), boxes: Vec::new() };
        let cell = |own: &SmallBox| {
            let [column, row] = grid.cell(own.min);
            (row * columns + column) as u32
        };
        // Counting sort. Filling backward leaves each entry at its cell's start, with the boxes in order.
        let (places, mut starts, mut end) = (Vec::from_iter(boxes.iter().map(cell)), vec![0; cells as usize + 1], 0);
        places.iter().for_each(|&cell| starts[cell as usize] += 1);
        for count in &mut starts {
            (*count <= MOST_IN_A_CELL).then_some(())?;
            end += *count;
            *count = end;
        }
        grid.boxes.resize(boxes.len(), Default::default());
        for (number, (own, &cell)) in boxes.iter().zip(&places).enumerate().rev() {
            starts[cell as usize] -= 1;
            grid.boxes[starts[cell as usize] as usize] = (*own, number as u32);
        }
        Some(Self { starts, ..grid })
    }

    pub fn cells_across(&self, rect: Rect) -> f64 {
        (rect.size() * self.cells_per_metre).max_element()
    }

    /// It may be outside the grid.
    #[inline(always)]
    fn cell(&self, point: Vec2) -> [i64; 2] {
        let at = (point.as_dvec2() - self.origin) * self.cells_per_metre;
        let index = |value: f64, count: i64| floor(if value < -1.0 { -1.0 } else { value }).min(count);
        [index(at.x, self.columns), index(at.y, self.rows)]
    }

    /// Visits, in rising order, the numbers of the boxes that may reach from `min` to `max` and are wanted.
    #[inline(always)]
    pub fn visit(&self, [min, max]: [Vec2; 2], is_wanted: impl Fn(&SmallBox) -> bool, visit: impl FnMut(usize)) {
        let ([x0, z0], [x1, z1]) = (self.cell(min), self.cell(max));
        let (first, end) = ((x0 - 1).max(0), (x1 + 1).clamp(0, self.columns).max(x0 - 1));
        let rows = (z0 - 1).max(0)..(z1 + 1).min(self.rows);
        let start = |row: i64, column: i64| self.starts[(row * self.columns + column) as usize] as usize;
        let runs = rows.map(|row| &self.boxes[start(row, first)..start(row, end)]);
        visit_in_order(runs, |(own, number)| (*number, is_wanted(own)), visit);
    }
}
