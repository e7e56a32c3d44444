//! Adds up areas of ground, for the inventory and for the tiles of a layer.

use glam::{DVec2, DVec3};
use std::ops::Range;
use strew_geometry::{HeightField, Rect};

/// A thread takes this many of a level's triangles at a time.
pub(crate) const FACETS_AT_ONCE: usize = 1 << 15;

/// Square metres in fixed point, so that the order of the terms cannot change the sum.
#[derive(Clone, Copy, Default)]
pub(crate) struct AreaSum(u128);

impl AreaSum {
    /// Resolves 10^-13 square metres, and leaves 84 bits for the whole ones.
    const STEPS: f64 = (1u64 << 44) as f64;

    #[inline]
    pub fn of(area: f64) -> Self {
        // The processor has an instruction only for the narrower conversion.
        let steps = area * Self::STEPS + 0.5;
        Self(if steps < u64::MAX as f64 { u128::from(steps as u64) } else { steps as u128 })
    }

    #[inline]
    pub fn add(&mut self, area: f64) {
        *self = self.plus(Self::of(area));
    }

    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    pub fn total(self) -> f64 {
        self.0 as f64 / Self::STEPS
    }
}

/// The square of the sine of the lean that a wall may get from a rotation that its file rounded to f32.
const WALL_LEAN_SQUARED: f64 = 1e-12;

/// Whether a triangle with this normal is a wall.
#[inline]
pub(crate) fn is_vertical(cross: DVec3) -> bool {
    cross.y * cross.y <= WALL_LEAN_SQUARED * cross.length_squared()
}

/// Quads side by side in one row of a height field, with no hole among them.
pub(crate) struct Strip<'a> {
    /// The column and row of the first quad, in the whole grid.
    pub first: [i64; 2],
    /// The samples along the strip's two long sides.
    pub sides: [&'a [f32]; 2],
    pub rect: Rect,
}

/// Every strip of a height field, row by row.
pub(crate) fn strips(field: &HeightField) -> impl Iterator<Item = Strip<'_>> {
    let rows = || field.heights.chunks_exact(field.columns.max(1) as usize);
    rows().zip(rows().skip(1)).zip(i64::from(field.first[1])..).flat_map(move |((near, far), row)| {
        solid_runs(near, far).map(move |run| {
            let [first, last] = [run.start, run.end - 1].map(|column| i64::from(field.first[0]) + column as i64);
            let at = |column: i64, row: i64| field.origin + DVec2::new(column as f64, row as f64) * field.cell_size;
            let rect = Rect { min: at(first, row), max: at(last, row + 1) };
            Strip { first: [first, row], sides: [&near[run.clone()], &far[run]], rect }
        })
    })
}

/// The runs of two or more columns where both rows have a height.
fn solid_runs(near: &[f32], far: &[f32]) -> impl Iterator<Item = Range<usize>> {
    // Most rows have no hole, which a loop with no branch is far quicker to show.
    let has_hole = near.iter().zip(far).fold(false, |has_hole, (near, far)| has_hole | near.is_nan() | far.is_nan());
    let columns = near.iter().zip(if has_hole { far } else { &[] }).enumerate();
    let holes = columns.filter(|(_, (near, far))| near.is_nan() || far.is_nan());
    let ends = holes.map(|(column, _)| column).chain([near.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).filter(|run| run.len() >= 2)
}
