//! The audit's own measurements of an asset, made once from its mesh.

mod axes;
mod convex_hull;
mod hull_graph;
mod mass;
mod pieces;

pub(crate) use convex_hull::ConvexHull;
pub(crate) use hull_graph::FloodBuffers;
pub(crate) use pieces::{DAYLIGHT, Piece};

use crate::contact::Triangles;
use glam::DVec3;
use hull_graph::HullGraph;
use mass::{MassRange, volume_of};
use serde::{Deserialize, Serialize};
use strew_geometry::{Bounds, plan};
use strew_model::Mesh;

/// A mesh that has this share of its hull's volume has no hollow that another prop could be in.
const FILLS_HULL: f64 = 0.8;
/// A prop wider than this share of its height is squat.
const SQUAT: f64 = 0.5;
/// Nobody would call a point above this share of a plant's height its foot.
const BASE_SHARE: f64 = 0.25;

/// An asset at scale 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssetShape {
    pub(crate) triangles: Triangles,
    pub(crate) hull: ConvexHull,
    #[serde(rename = "walk")]
    pub(crate) graph: HullGraph,
    pub(crate) mass: MassRange,
    /// The middle of the range in which it may lie.
    pub(crate) centre_of_mass: DVec3,
    /// The directions that may pass for its thinnest, the very thinnest first.
    pub(crate) short_axes: Vec<DVec3>,
    /// How many of the first `short_axes` cannot be told from the thinnest.
    pub(crate) sure_short_axes: usize,
    pub(crate) long_axes: Vec<DVec3>,
    pub(crate) pieces: Vec<Piece>,
    /// The soles of all pieces.
    pub(crate) foot: Vec<DVec3>,
    /// The corners of the box around its lowest part, which holds whatever could be called its foot.
    pub(crate) base: [DVec3; 2],
    /// No part of it is farther in plan from the first point of `foot`.
    pub(crate) overhang: f64,
    pub(crate) size: DVec3,
    /// No part of it is farther from its pivot.
    pub(crate) reach: f64,
    /// Whether the hull is a fair likeness: true of a stone, and not of a chair.
    pub(crate) fills_hull: bool,
}

/// Measures a welded, Y-up mesh.
pub fn examine(mesh: &Mesh) -> AssetShape {
    let bounds = Bounds::of(mesh.vertices.iter().copied());
    let size = bounds.size();
    // Not simplified: that costs many times the hull itself, and `HullGraph` keeps a dense hull cheap.
    let hull = ConvexHull::of(&mesh.vertices);
    let (graph, mass, pieces) = (HullGraph::over(&hull), MassRange::of(mesh, &hull), pieces::ground_pieces(mesh));
    let (short_axes, sure_short_axes) = axes::short_axes(&hull, &graph);
    let base =
        Bounds::of(mesh.vertices.iter().copied().filter(|vertex| vertex.y <= bounds.low.y + BASE_SHARE * size.y));
    AssetShape {
        triangles: Triangles::new(mesh.clone()),
        centre_of_mass: mass.filled.centre.midpoint(mass.skin.centre),
        long_axes: axes::long_axes(mesh, &hull, short_axes[0], size),
        short_axes,
        sure_short_axes,
        foot: pieces.iter().flat_map(|piece| piece.sole.iter().copied()).collect(),
        base: [base.low, base.high],
        overhang: hull.vertices.iter().map(|&vertex| plan(vertex - pieces[0].sole[0]).length()).fold(0.0, f64::max),
        pieces,
        size,
        reach: mesh.vertices.iter().map(|vertex| vertex.length_squared()).fold(0.0, f64::max).sqrt(),
        fills_hull: volume_of(mesh.corners(), mass.filled.centre).amount.abs() >= FILLS_HULL * mass.filled.amount,
        mass,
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
