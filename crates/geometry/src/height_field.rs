//! Ground as a regular grid of heights, with two triangles to each quad.

use crate::{Facet, Hit, Rect, floor, lift};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Deserializer, Serialize};
use std::sync::Arc;

/// Which diagonal divides each quad of a height field, in (column, row).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Split {
    /// From (0, 0) to (1, 1).
    #[default]
    Main,
    /// From (1, 0) to (0, 1).
    Cross,
    /// `Main` where column + row is even, else `Cross`.
    MainOnEven,
    /// `Main` where column + row is odd, else `Cross`.
    MainOnOdd,
}

/// A window onto a grid of heights. Columns run along +X and rows along +Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeightField {
    /// Where sample (0, 0) of the whole grid lies. Every window shares it, so they agree to the bit.
    pub origin: DVec2,
    pub cell_size: DVec2,
    /// The column and row, in the whole grid, of this window's first sample.
    pub first: [u32; 2],
    pub columns: u32,
    pub rows: u32,
    /// Added to each of `heights`, which keeps high ground precise.
    pub base: f64,
    /// Row by row. A quad with a NaN corner is a hole. A level shares them with the file that they were read from.
    #[serde(serialize_with = "crate::packed::serialize", deserialize_with = "deserialize_shared")]
    pub heights: Arc<Vec<f32>>,
    pub split: Split,
    pub surface: u32,
}

fn deserialize_shared<'de, D: Deserializer<'de>>(input: D) -> Result<Arc<Vec<f32>>, D::Error> {
    crate::packed::deserialize(input).map(Arc::new)
}

impl HeightField {
    #[inline]
    fn position(&self, column: i64, row: i64) -> DVec2 {
        self.origin + DVec2::new(column as f64, row as f64) * self.cell_size
    }

    /// The first and last column, then row, that start a quad.
    #[inline]
    fn quads(&self) -> ([i64; 2], [i64; 2]) {
        let [column, row] = self.first.map(i64::from);
        ([column, column + i64::from(self.columns) - 2], [row, row + i64::from(self.rows) - 2])
    }

    #[inline]
    fn quads_in(&self, rect: Rect) -> ([i64; 2], [i64; 2]) {
        let (low, high) = ((rect.min - self.origin) / self.cell_size, (rect.max - self.origin) / self.cell_size);
        let (columns, rows) = self.quads();
        (
            [floor(low.x).max(columns[0]), floor(high.x).min(columns[1])],
            [floor(low.y).max(rows[0]), floor(high.y).min(rows[1])],
        )
    }

    #[inline]
    fn index(&self, column: i64, row: i64) -> usize {
        (row as usize - self.first[1] as usize) * self.columns as usize + column as usize - self.first[0] as usize
    }

    /// The heights at (0, 0), (1, 0), (0, 1) and (1, 1) of a quad, unless it is a hole.
    #[inline]
    fn quad(&self, column: i64, row: i64) -> Option<[f64; 4]> {
        let (at, stride) = (self.index(column, row), self.columns as usize);
        let rows = &self.heights[at..at + stride + 2];
        let height = |index: usize| self.base + f64::from(rows[index]);
        let heights = [height(0), height(1), height(stride), height(stride + 1)];
        (!(heights[0] + heights[1] + heights[2] + heights[3]).is_nan()).then_some(heights)
    }

    /// Whether the quad at this column and row of the whole grid is split from (0, 0) to (1, 1).
    #[inline]
    pub fn splits_main(&self, column: i64, row: i64) -> bool {
        match self.split {
            Split::Main => true,
            Split::Cross => false,
            Split::MainOnEven => (column + row) % 2 == 0,
            Split::MainOnOdd => (column + row) % 2 == 1,
        }
    }

    pub fn bounds(&self) -> Rect {
        let (columns, rows) = self.quads();
        Rect { min: self.position(columns[0], rows[0]), max: self.position(columns[1] + 1, rows[1] + 1) }
    }

    /// The sample at this column and row of `heights`. In a hole, its height is not a number.
    pub fn vertex(&self, column: usize, row: usize) -> DVec3 {
        let at = self.bounds().min + DVec2::new(column as f64, row as f64) * self.cell_size;
        lift(at, self.base + f64::from(self.heights[row * self.columns as usize + column]))
    }

    /// The height over `point`, and its rise per metre along X and Z.
    #[inline(always)]
    pub fn sample(&self, point: DVec2) -> Option<(f64, DVec2)> {
        let at = (point - self.origin) / self.cell_size;
        let (column, row) = (floor(at.x), floor(at.y));
        let (columns, rows) = self.quads();
        if column < columns[0] || column > columns[1] || row < rows[0] || row > rows[1] {
            return None;
        }
        let [h00, h10, h01, h11] = self.quad(column, row)?;
        let (u, v) = (at.x - column as f64, at.y - row as f64);
        // Indexing, since no processor can predict which half a point falls in.
        let (start, rise) = if self.splits_main(column, row) {
            let half = usize::from(u >= v);
            (h00, DVec2::new([h11 - h01, h10 - h00][half], [h01 - h00, h11 - h10][half]))
        } else {
            let half = usize::from(u + v <= 1.0);
            ([h10 + h01 - h11, h00][half], DVec2::new([h11 - h01, h10 - h00][half], [h11 - h10, h01 - h00][half]))
        };
        Some((start + rise.x * u + rise.y * v, rise / self.cell_size))
    }

    /// Whether `rect` lies within one triangle.
    #[inline]
    pub fn is_one_plane(&self, rect: Rect) -> bool {
        let (low, high) = ((rect.min - self.origin) / self.cell_size, (rect.max - self.origin) / self.cell_size);
        let (column, row) = (floor(low.x), floor(low.y));
        let corner = DVec2::new(column as f64, row as f64);
        let (low, high) = (low - corner, high - corner);
        let is_in_a_half = if self.splits_main(column, row) {
            (low.x > high.y) | (high.x < low.y)
        } else {
            (high.element_sum() < 1.0) | (low.element_sum() > 1.0)
        };
        is_in_a_half & (high.max_element() < 1.0)
    }

    #[inline]
    pub(crate) fn hit(&self, point: DVec2) -> Option<Hit> {
        let (y, rise) = self.sample(point)?;
        Some(Hit { y, cross: DVec3::new(-rise.x, 1.0, -rise.y), surface: self.surface })
    }

    /// Visits both triangles of every quad that meets `rect`.
    #[inline]
    pub fn visit_facets(&self, rect: Rect, mut visit: impl FnMut(Facet)) {
        let (columns, rows) = self.quads_in(rect);
        for row in rows[0]..rows[1] + 1 {
            for column in columns[0]..columns[1] + 1 {
                let Some([h00, h10, h01, h11]) = self.quad(column, row) else { continue };
                let (low, high) = (self.position(column, row), self.position(column + 1, row + 1));
                let (a, b) = (DVec3::new(low.x, h00, low.y), DVec3::new(low.x, h01, high.y));
                let (c, d) = (DVec3::new(high.x, h11, high.y), DVec3::new(high.x, h10, low.y));
                let halves =
                    if self.splits_main(column, row) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
                for corners in halves {
                    visit(Facet { corners, surface: self.surface });
                }
            }
        }
    }

    /// The window that holds every quad meeting `rect`, if there is one.
    pub fn window(&self, rect: Rect) -> Option<Self> {
        let (columns, rows) = self.quads_in(rect);
        if columns[0] > columns[1] || rows[0] > rows[1] {
            return None;
        }
        let width = (columns[1] - columns[0] + 2) as usize;
        let mut heights = Vec::with_capacity(width * (rows[1] - rows[0] + 2) as usize);
        for row in rows[0]..=rows[1] + 1 {
            heights.extend_from_slice(&self.heights[self.index(columns[0], row)..][..width]);
        }
        Some(Self {
            first: [columns[0] as u32, rows[0] as u32],
            columns: width as u32,
            rows: (rows[1] - rows[0] + 2) as u32,
            heights: Arc::new(heights),
            ..*self
        })
    }
}
