//! Numbers at the multiples of a step along X and Z. Every tile's lattice has the same nodes where they overlap.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use strew_geometry::{Rect, floor};
use strew_model::{Code, Diagnostic, Pick, Terrain, picked};

/// One job holds a few lattices of this many nodes in memory.
const MOST_NODES: f64 = 8e6;

/// The eight nodes round one, as steps along X and Z. The opposite of each is as far from the other end.
pub(super) const NEIGHBOURS: [[i64; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// The length of so many steps along X and Z, in steps.
pub(super) fn steps_across([x, z]: [i64; 2]) -> f64 {
    ((x * x + z * z) as f64).sqrt()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lattice {
    step: f64,
    /// The first node, in steps from the world's origin.
    first: [i64; 2],
    size: [i64; 2],
    /// Row by row. Not a number where there is no ground.
    pub(super) values: Vec<f64>,
}

/// How a source turns a lattice of heights into one of its values.
pub(super) struct LatticePlan {
    pub step: f64,
    /// A node's value depends on no height more steps away than this.
    pub steps: i64,
    pub values: Box<dyn Fn(&Lattice) -> Lattice>,
}

impl LatticePlan {
    /// How far beyond a window the ground is read. The nodes round the window lie up to a step outside it.
    pub fn reach(&self) -> f64 {
        (self.steps + 3) as f64 * self.step
    }

    pub fn bake(&self, terrain: &Terrain, on: &[Pick], window: Rect) -> Result<Lattice, Diagnostic> {
        let (ground, is_ground) = (&terrain.ground, picked(on, &terrain.surfaces));
        let of_facets = ground.boxes().map(|(surface, bounds)| (surface, bounds.in_plan()));
        let boxes = of_facets.chain(ground.height_fields().iter().map(|it| (it.surface, it.bounds())));
        let extent = boxes.filter(|it| is_ground[it.0 as usize]).fold(Rect::EMPTY, |all, it| all.union(it.1));
        let read = window.grown((self.steps + 1) as f64 * self.step).intersection(extent);
        let nodes = (read.size() / self.step).element_product();
        if nodes > MOST_NODES {
            let message = format!("the field would need {nodes:.0} samples on a tile, and the most is {MOST_NODES}");
            return Err(Code::PastLimit.error(message).help("lower `tile_size`, or raise its `reach` or `size`"));
        }
        let heights = Lattice::over(read, self.step, |node| {
            let mut top = f64::NAN;
            ground.visit_column(DVec2::from(node.map(|steps| steps as f64)) * self.step, |hit| {
                top = if is_ground[hit.surface as usize] { top.max(hit.y) } else { top };
            });
            top
        });
        let values = (self.values)(&heights);
        Ok(Lattice::over(window.intersection(extent), self.step, |node| values.at(node)))
    }
}

impl Lattice {
    /// With every node of the cells that meet `rect`.
    fn over(rect: Rect, step: f64, value: impl FnMut([i64; 2]) -> f64) -> Self {
        let cell = |corner: DVec2| (corner / step).to_array().map(floor);
        let [first, last] = if rect.is_empty() { [[0; 2], [-2; 2]] } else { [cell(rect.min), cell(rect.max)] };
        Self { step, first, size: [0, 1].map(|axis| last[axis] - first[axis] + 2), values: Vec::new() }.mapped(value)
    }

    /// Row by row.
    pub(super) fn nodes(&self) -> impl Iterator<Item = [i64; 2]> + use<> {
        let Self { first: [left, top], size: [columns, rows], .. } = *self;
        (top..top + rows).flat_map(move |z| (left..left + columns).map(move |x| [x, z]))
    }

    /// The same nodes with other values.
    pub(super) fn mapped(&self, value: impl FnMut([i64; 2]) -> f64) -> Self {
        self.with(self.nodes().map(value).collect())
    }

    pub(super) fn with(&self, values: Vec<f64>) -> Self {
        Self { values, ..*self }
    }

    #[inline]
    pub(super) fn index(&self, [x, z]: [i64; 2]) -> Option<usize> {
        let [column, row] = [x - self.first[0], z - self.first[1]];
        ((0..self.size[0]).contains(&column) && (0..self.size[1]).contains(&row))
            .then(|| (row * self.size[0] + column) as usize)
    }

    #[inline]
    pub(super) fn at(&self, node: [i64; 2]) -> f64 {
        self.index(node).map_or(f64::NAN, |index| self.values[index])
    }

    #[inline]
    pub(super) fn beside(&self, [x, z]: [i64; 2], [across, down]: [i64; 2]) -> f64 {
        self.at([x + across, z + down])
    }

    /// A 3 x 3 box filter. A node at the edge of the ground keeps its value, since half a box would shift it.
    pub(super) fn smoothed(&self) -> Self {
        self.mapped(|node| {
            let mean = NEIGHBOURS.iter().fold(self.at(node), |sum, &way| sum + self.beside(node, way)) / 9.0;
            if mean.is_nan() { self.at(node) } else { mean }
        })
    }

    /// Bilinear, among those of the four nodes that have ground. With none, zero.
    #[inline]
    pub(super) fn interpolated(&self, point: DVec2) -> f64 {
        /// Keeps a node in the mean even when the point lies exactly on the far side of its cell.
        const LEAST_WEIGHT: f64 = 1e-12;
        let place = point / self.step;
        let cell = place.to_array().map(floor);
        let within = place - DVec2::from(cell.map(|steps| steps as f64));
        let (mut sum, mut weights) = (0.0, 0.0);
        for [x, z] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let value = self.beside(cell, [x as i64, z as i64]);
            if !value.is_nan() {
                let weight = [1.0 - within.x, within.x][x] * [1.0 - within.y, within.y][z] + LEAST_WEIGHT;
                (sum, weights) = (sum + weight * value, weights + weight);
            }
        }
        if weights > 0.0 { sum / weights } else { 0.0 }
    }
}
