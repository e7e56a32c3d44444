//! The audit's own measurements of an asset, made once from its mesh.

use crate::{
    hull_graph::HullGraph,
    pieces::{Piece, ground_pieces},
};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use strew_geometry::{Bounds, Hull, hemisphere, plan};
use strew_model::Mesh;

/// A mesh that has this share of its hull's volume has no hollow that another prop could be in.
const FILLS_HULL: f64 = 0.8;
/// A prop wider than this share of its height is squat.
const SQUAT: f64 = 0.5;
/// Widths are measured in this many directions, about three degrees apart, and across every face.
const DIRECTIONS: usize = 2000;
/// A direction in which it is at most this many times its thinnest is a short axis, as any across a can is.
const NEARLY_THINNEST: f64 = 1.1;

/// An asset at scale 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssetShape {
    pub(crate) hull: Hull,
    #[serde(rename = "walk")]
    pub(crate) graph: HullGraph,
    pub(crate) centre_of_mass: DVec3,
    /// The directions in which it is within a tenth of its thinnest, the very thinnest first.
    pub(crate) short_axes: Vec<DVec3>,
    pub(crate) pieces: Vec<Piece>,
    /// The soles of all pieces.
    pub(crate) foot: Vec<DVec3>,
    pub(crate) size: DVec3,
    /// No part of it is farther from its pivot.
    pub(crate) reach: f64,
    /// Whether the hull is a fair likeness: true of a stone, and not of a chair.
    pub(crate) fills_hull: bool,
}

/// Measures a welded, Y-up mesh.
pub fn examine(mesh: &Mesh) -> AssetShape {
    let size = Bounds::of(mesh.vertices.iter().copied()).size();
    // Not simplified: that costs many times the hull itself, and `HullGraph` keeps a dense hull cheap.
    let hull = Hull::of(&mesh.vertices);
    let (centre_of_mass, hull_volume) = hull.mass();
    let tetrahedra = mesh.corners().map(|corners| corners.map(|corner| corner - centre_of_mass));
    let volume = tetrahedra.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>().abs() / 6.0;
    let pieces = ground_pieces(mesh);
    let graph = HullGraph::over(&hull);
    AssetShape {
        centre_of_mass,
        short_axes: short_axes(&hull, &graph),
        foot: pieces.iter().flat_map(|piece| piece.sole.iter().copied()).collect(),
        pieces,
        size,
        reach: mesh.vertices.iter().map(|vertex| vertex.length_squared()).fold(0.0, f64::max).sqrt(),
        fills_hull: volume >= FILLS_HULL * hull_volume,
        hull,
        graph,
    }
}

impl AssetShape {
    /// Whether it is so wide for its height that, planted on a slope, more than its foot may be deep underground.
    pub(crate) fn is_squat(&self) -> bool {
        plan(self.size).max_element() > SQUAT * self.size.y
    }
}

fn short_axes(hull: &Hull, graph: &HullGraph) -> Vec<DVec3> {
    /// The cosine of a degree. A scan has hundreds of faces that differ by less, and one can speak for all.
    const ALIKE: f64 = 0.999_85;
    let directions = hemisphere(DIRECTIONS).chain(hull.planes.iter().map(|plane| plane.normal));
    let mut found: Vec<(f64, DVec3)> = directions.map(|direction| (graph.width(direction), direction)).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut axes: Vec<DVec3> = Vec::new();
    for &(_, direction) in found.iter().take_while(|(width, _)| *width <= NEARLY_THINNEST * found[0].0) {
        if !graph.is_dense() || axes.iter().all(|axis| axis.dot(direction).abs() < ALIKE) {
            axes.push(direction);
        }
    }
    axes
}
