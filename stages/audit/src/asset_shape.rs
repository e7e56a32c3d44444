//! The work that is done once for each asset.

use crate::{
    pieces::{Piece, ground_pieces},
    walk::Walk,
};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use strew_geometry::{Bounds, Hull, hemisphere, plan};
use strew_model::Mesh;

/// The audit's own measurements of an asset, at scale 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssetShape {
    pub(crate) hull: Hull,
    pub(crate) walk: Walk,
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
    // Not simplified: that costs many times the hull itself, and `Walk` keeps a dense hull cheap.
    let hull = Hull::of(&mesh.vertices);
    let (centre_of_mass, hull_volume) = hull.mass();
    let tetrahedra = mesh.corners().map(|corners| corners.map(|corner| corner - centre_of_mass));
    let volume = tetrahedra.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>().abs() / 6.0;
    let pieces = ground_pieces(mesh);
    let walk = Walk::over(&hull);
    AssetShape {
        centre_of_mass,
        short_axes: short_axes(&hull, &walk),
        foot: pieces.iter().flat_map(|piece| piece.sole.iter().copied()).collect(),
        pieces,
        size,
        reach: mesh.vertices.iter().map(|vertex| vertex.length_squared()).fold(0.0, f64::max).sqrt(),
        fills_hull: volume >= 0.8 * hull_volume,
        hull,
        walk,
    }
}

impl AssetShape {
    /// Whether it is so wide for its height that, planted on a slope, more than its foot may be deep underground.
    pub(crate) fn is_squat(&self) -> bool {
        plan(self.size).max_element() > 0.5 * self.size.y
    }
}

fn short_axes(hull: &Hull, walk: &Walk) -> Vec<DVec3> {
    /// The cosine of a degree. A scan has hundreds of faces that differ by less, and one can speak for all.
    const ALIKE: f64 = 0.999_85;
    let directions = hemisphere(2000).chain(hull.planes.iter().map(|plane| plane.normal));
    let mut found: Vec<(f64, DVec3)> = directions.map(|direction| (walk.width(direction), direction)).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut axes: Vec<DVec3> = Vec::new();
    for &(_, direction) in found.iter().take_while(|(width, _)| *width <= 1.1 * found[0].0) {
        if !walk.is_dense() || axes.iter().all(|axis| axis.dot(direction).abs() < ALIKE) {
            axes.push(direction);
        }
    }
    axes
}
