//! Finds the hollow of a container: where water poured from above would stay.
//!
//! The container is drawn from above into a grid that keeps the highest point in each cell, so that thin walls, slats
//! and wire all count as solid. Priority-flood (Barnes, Lehman and Mulla) then gives the height at which each cell spills.

use glam::{DVec2, DVec3};
use std::{cmp::Reverse, collections::BinaryHeap};
use strew_geometry::{Bounds, Rect, plan, polygon};

/// About this many cells cover a container.
const CELLS: f64 = 48.0 * 48.0;
/// Heights are compared in steps of this many metres.
const HEIGHT_STEP: f64 = 1e-5;
/// Compartments whose rims are within this share of the depth of each other are one hollow.
const SAME_RIM: f64 = 0.15;
/// This share of the hollow may be lower than its floor, as the gaps between slats are.
const BELOW_FLOOR: f64 = 0.05;
/// A hollow is deeper than this share of its container's width. Less is a dent.
const LEAST_DEPTH: f64 = 0.02;

pub(super) struct Hollow {
    /// The heights of its floor and of the lowest point of its rim.
    pub floor: f64,
    pub rim: f64,
    /// The middle of each of its cells, with the height of the container there.
    pub cells: Vec<DVec3>,
    pub cell_size: f64,
    grid: Grid,
    /// For each cell of the grid, the container's height, if the cell is in the hollow.
    heights: Vec<Option<f64>>,
}

#[derive(Clone, Copy)]
struct Grid {
    origin: DVec2,
    size: f64,
    columns: usize,
    rows: usize,
}

impl Grid {
    fn rect(self, cell: usize) -> Rect {
        let min = self.origin + DVec2::new((cell % self.columns) as f64, (cell / self.columns) as f64) * self.size;
        Rect { min, max: min + self.size }
    }

    fn covering(self, rect: Rect) -> impl Iterator<Item = usize> {
        let [first, last] = [rect.min, rect.max].map(|corner| (corner - self.origin) / self.size);
        let columns = first.x as usize..=(last.x as usize).min(self.columns - 1);
        (first.y as usize..=(last.y as usize).min(self.rows - 1))
            .flat_map(move |row| columns.clone().map(move |column| row * self.columns + column))
    }
}

impl Hollow {
    pub fn of(triangles: &[[DVec3; 3]]) -> Option<Self> {
        let bounds = Bounds::of(triangles.iter().flatten().copied());
        let extent = bounds.in_plan().size();
        let size = (extent.element_product() / CELLS).sqrt().max(extent.max_element() / CELLS);
        if bounds.is_empty() || size <= 0.0 {
            return None;
        }
        // A ring of empty cells lets the flood start from any one of them.
        let [columns, rows] = extent.to_array().map(|side| (side / size) as usize + 4);
        let grid = Grid { origin: plan(bounds.low) - 1.5 * size, size, columns, rows };
        let tops = highest(triangles, grid, bounds.low.y);
        let spills = spill_heights(&tops, grid);
        let mut wet: Vec<usize> = (0..tops.len()).filter(|&cell| spills[cell] > tops[cell] + HEIGHT_STEP).collect();
        wet.sort_by(|&a, &b| spills[a].total_cmp(&spills[b]));
        let volume = |pool: &[usize]| pool.iter().map(|&cell| spills[cell] - tops[cell]).sum::<f64>();
        let largest = wet.chunk_by(|&a, &b| spills[a] == spills[b]).max_by(|a, b| volume(a).total_cmp(&volume(b)))?;
        let mut floors: Vec<f64> = largest.iter().map(|&cell| tops[cell]).collect();
        floors.sort_by(f64::total_cmp);
        let (rim, floor) = (spills[largest[0]], floors[(BELOW_FLOOR * floors.len() as f64) as usize]);
        let is_in = |cell: usize| {
            (spills[cell] - rim).abs() <= SAME_RIM * (rim - floor) && tops[cell] < rim - SAME_RIM * (rim - floor)
        };
        let heights: Vec<Option<f64>> =
            (0..tops.len()).map(|cell| is_in(cell).then_some(tops[cell].max(floor))).collect();
        let middle =
            |(cell, height): (usize, &Option<f64>)| Some(strew_geometry::lift(grid.rect(cell).centre(), (*height)?));
        let cells: Vec<DVec3> = heights.iter().enumerate().filter_map(middle).collect();
        let is_deep = rim - floor > LEAST_DEPTH * extent.min_element() && !cells.is_empty();
        is_deep.then_some(Self { floor, rim, cells, cell_size: size, grid, heights })
    }

    /// The side of a square with its area.
    pub fn width(&self) -> f64 {
        (self.cells.len() as f64).sqrt() * self.cell_size
    }

    /// The height of the container under `point`, if that is in the hollow.
    pub fn height(&self, point: DVec2) -> Option<f64> {
        let cell = self.grid.covering(Rect { min: point, max: point }).next()?;
        self.heights[cell]
    }
}

/// The highest point of any triangle in each cell, or else `bottom`.
fn highest(triangles: &[[DVec3; 3]], grid: Grid, bottom: f64) -> Vec<f64> {
    let (mut tops, mut part) = (vec![bottom; grid.columns * grid.rows], Vec::new());
    for corners in triangles {
        let bounds = Bounds::of(*corners);
        for cell in grid.covering(bounds.in_plan()) {
            if tops[cell] < bounds.high.y {
                part.clear();
                part.extend(corners);
                polygon::clip_to_plan(&mut part, &grid.rect(cell).corners());
                tops[cell] = part.iter().map(|point| point.y).fold(tops[cell], f64::max);
            }
        }
    }
    tops
}

/// For each cell, the lowest height at which there is a way from it to the outside.
fn spill_heights(tops: &[f64], grid: Grid) -> Vec<f64> {
    let mut spills = vec![f64::NAN; tops.len()];
    spills[0] = tops[0];
    let mut shore = BinaryHeap::from([Reverse((i64::MIN, 0))]);
    while let Some(Reverse((_, cell))) = shore.pop() {
        let (column, row) = (cell % grid.columns, cell / grid.columns);
        let beside = [(column > 0).then(|| cell - 1), (column + 1 < grid.columns).then_some(cell + 1)];
        let around = [(row > 0).then(|| cell - grid.columns), (row + 1 < grid.rows).then_some(cell + grid.columns)];
        for next in beside.into_iter().chain(around).flatten() {
            if spills[next].is_nan() {
                spills[next] = tops[next].max(spills[cell]);
                shore.push(Reverse(((spills[next] / HEIGHT_STEP) as i64, next)));
            }
        }
    }
    spills
}
