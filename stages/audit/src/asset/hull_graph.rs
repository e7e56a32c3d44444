//! A hull's vertices and edges as a graph, so that a query on a dense scan visits few of them.
//!
//! Extreme vertices are found by hill climbing from a cube map of known ones, and low ones by flood fill.

use super::convex_hull::ConvexHull;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use strew_geometry::polygon::sides;

/// A hull with no more vertices than this is simply gone through.
const MOST_SAMPLES: usize = 48;
/// Each face of the cube map has this many cells each way.
const MAP_CELLS: usize = 16;

/// The renamed members keep the names that `strew inspect --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct HullGraph {
    #[serde(with = "strew_geometry::packed")]
    pub vertices: Vec<DVec3>,
    /// An even share of the vertices, with their indices; all of them in a small hull.
    #[serde(rename = "sketch")]
    pub samples: Vec<(u32, DVec3)>,
    /// The length of each vertex's longest edge.
    #[serde(rename = "strides")]
    pub longest_edges: Vec<f64>,
    /// Where each vertex's neighbours begin in `neighbours`, with one more entry for the end.
    starts: Vec<u32>,
    neighbours: Vec<u32>,
    /// Of a dense hull: for each cell of the cube map, the vertex that lies farthest toward its middle.
    farthest: Vec<u32>,
}

/// Buffers for `HullGraph::flood` to work in, which are all clear between calls.
#[derive(Default)]
pub(crate) struct FloodBuffers {
    is_reached: Vec<bool>,
    reached: Vec<u32>,
}

impl HullGraph {
    pub fn over(hull: &ConvexHull) -> Self {
        let mut edges: Vec<(u32, u32)> = hull.faces.iter().flat_map(|face| sides(face)).collect();
        edges.sort_unstable();
        let count = hull.vertices.len();
        let mut longest_edges = vec![0.0f64; count];
        for &(from, to) in &edges {
            let length = hull.vertices[from as usize].distance(hull.vertices[to as usize]);
            longest_edges[from as usize] = longest_edges[from as usize].max(length);
        }
        let mut graph = Self {
            longest_edges,
            vertices: hull.vertices.clone(),
            samples: (0..).zip(hull.vertices.iter().copied()).step_by(count.div_ceil(MOST_SAMPLES)).collect(),
            starts: (0..=count as u32).map(|vertex| edges.partition_point(|edge| edge.0 < vertex) as u32).collect(),
            neighbours: edges.iter().map(|edge| edge.1).collect(),
            farthest: Vec::new(),
        };
        if graph.is_dense() {
            let farthest = |cell: usize| {
                let way = middle_of_cell(cell);
                graph.climb(graph.extreme_samples(way)[1], way)
            };
            graph.farthest = (0..6 * MAP_CELLS * MAP_CELLS).map(farthest).collect();
        }
        graph
    }

    #[inline]
    pub fn is_dense(&self) -> bool {
        self.samples.len() < self.vertices.len()
    }

    #[inline]
    pub fn neighbours(&self, vertex: u32) -> &[u32] {
        &self.neighbours[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// The vertices that lie least and most far along `direction`.
    #[inline]
    pub fn extremes(&self, direction: DVec3) -> [u32; 2] {
        if self.is_dense() {
            [-direction, direction].map(|way| self.climb(self.farthest[cell_toward(way)], way))
        } else {
            self.extreme_samples(direction)
        }
    }

    #[inline]
    fn extreme_samples(&self, direction: DVec3) -> [u32; 2] {
        let (mut least, mut most) = ((f64::MAX, 0), (f64::MIN, 0));
        for &(index, vertex) in &self.samples {
            let along = vertex.dot(direction);
            least = if along < least.0 { (along, index) } else { least };
            most = if along > most.0 { (along, index) } else { most };
        }
        [least.1, most.1]
    }

    /// The least and greatest dot product of a vertex with `direction`.
    #[inline]
    pub fn span(&self, direction: DVec3) -> [f64; 2] {
        self.extremes(direction).map(|vertex| self.vertices[vertex as usize].dot(direction))
    }

    #[inline]
    pub fn width(&self, direction: DVec3) -> f64 {
        let [least, most] = self.span(direction);
        most - least
    }

    /// On a convex surface, a vertex with no higher neighbour is the highest.
    fn climb(&self, mut vertex: u32, direction: DVec3) -> u32 {
        let mut best = self.vertices[vertex as usize].dot(direction);
        loop {
            let from = vertex;
            for &next in self.neighbours(from) {
                let along = self.vertices[next as usize].dot(direction);
                if along > best {
                    (best, vertex) = (along, next);
                }
            }
            if vertex == from {
                return vertex;
            }
        }
    }

    /// Visits the vertices whose dot product with `direction` is at most `level`, given the one for which it is least.
    #[inline]
    pub fn flood(
        &self,
        from: u32,
        direction: DVec3,
        level: f64,
        buffers: &mut FloodBuffers,
        mut visit: impl FnMut(u32),
    ) {
        let FloodBuffers { is_reached, reached } = buffers;
        is_reached.resize(is_reached.len().max(self.vertices.len()), false);
        is_reached[from as usize] = true;
        reached.push(from);
        let mut done = 0;
        while let Some(&vertex) = reached.get(done) {
            done += 1;
            if self.vertices[vertex as usize].dot(direction) <= level {
                visit(vertex);
                for &next in self.neighbours(vertex) {
                    if !std::mem::replace(&mut is_reached[next as usize], true) {
                        reached.push(next);
                    }
                }
            }
        }
        reached.drain(..).for_each(|vertex| is_reached[vertex as usize] = false);
    }
}

#[inline]
fn cell_toward(direction: DVec3) -> usize {
    let axis = direction.abs().max_position();
    let across = |step: usize| {
        let share = 0.5 + 0.5 * direction[(axis + step) % 3] / direction[axis].abs();
        ((share * MAP_CELLS as f64) as usize).min(MAP_CELLS - 1)
    };
    ((2 * axis + usize::from(direction[axis] < 0.0)) * MAP_CELLS + across(1)) * MAP_CELLS + across(2)
}

fn middle_of_cell(cell: usize) -> DVec3 {
    let (face, mut direction) = (cell / (MAP_CELLS * MAP_CELLS), DVec3::ZERO);
    let across = |number: usize| (2 * (number % MAP_CELLS) + 1) as f64 / MAP_CELLS as f64 - 1.0;
    for (step, part) in
        [if face % 2 == 0 { 1.0 } else { -1.0 }, across(cell / MAP_CELLS), across(cell)].into_iter().enumerate()
    {
        direction[(face / 2 + step) % 3] = part;
    }
    direction
}
