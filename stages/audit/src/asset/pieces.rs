//! The separate pieces of an asset that were modelled on the ground.
//!
//! Pieces are told apart as a viewer would, by the daylight between them: the mesh is cut wherever a slab square to an
//! axis passes clean through it, and each part is cut again (recursive XY-cut). How triangles join plays no part.

use super::convex_hull::ConvexHull;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use strew_geometry::{Bounds, plan, polygon};
use strew_model::Mesh;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Piece {
    /// Its lowest vertices.
    pub sole: Vec<DVec3>,
    /// The middle of each long edge where a side meets the sole.
    pub midpoints: Vec<DVec3>,
    /// The vertices of its own hull; empty when it is the whole asset.
    pub corners: Vec<DVec3>,
}

/// A gap parts two pieces if it is this share of the asset's longest side: five pixels of a prop that is 120 across.
/// Modellers leave narrower ones between the parts of one thing.
pub(crate) const DAYLIGHT: f64 = 5.0 / 120.0;
/// A piece that starts higher than this share of the asset's height may be a low branch, and need not reach the ground.
const GROUNDED: f64 = 1.0 / 6.0;
/// A sole is this share of the asset's height thick, which is one pixel of that same prop...
const SOLE_SHARE: f64 = 1.0 / 120.0;
/// ...and at most this many metres, the width of a finger, since a tall tree is still seen from near by.
const THICKEST_SOLE: f64 = 0.018;
/// A sole with more vertices than this keeps its outline, and at most as many again at the foot of a side.
const DENSE_SOLE: usize = 128;
/// An edge that is this share of the asset's longest side may span a dip that its ends do not show.
const LONG: f64 = 1.0 / 6.0;

/// A triangle's box, and its corners.
type Boxed = (Bounds, [u32; 3]);

/// There is always at least one, and no sole is empty.
pub(crate) fn ground_pieces(mesh: &Mesh) -> Vec<Piece> {
    if mesh.triangles.is_empty() {
        return vec![Piece { sole: vec![DVec3::ZERO], midpoints: Vec::new(), corners: Vec::new() }];
    }
    let mut triangles: Vec<Boxed> = mesh.corners().map(Bounds::of).zip(mesh.triangles.iter().copied()).collect();
    let whole = triangles.iter().fold(Bounds::EMPTY, |whole, triangle| whole.union(triangle.0));
    let (size, pieces) = (whole.size(), cut_apart(&mut triangles, DAYLIGHT * whole.size().max_element()));
    let piece = |triangles: &&[Boxed]| {
        let vertices = vertices_of(mesh, triangles.iter());
        let lowest = Bounds::of(vertices.iter().copied()).low.y;
        let top = lowest + (SOLE_SHARE * size.y).min(THICKEST_SOLE);
        (lowest <= whole.low.y + GROUNDED * size.y).then(|| Piece {
            sole: sole(mesh, triangles, top),
            midpoints: midpoints(mesh, triangles, top, LONG * size.max_element()),
            corners: if pieces.len() > 1 { ConvexHull::of(&vertices).vertices } else { Vec::new() },
        })
    };
    pieces.iter().filter_map(piece).collect()
}

/// Once each, in the mesh's order.
fn vertices_of<'a>(mesh: &Mesh, triangles: impl Iterator<Item = &'a Boxed>) -> Vec<DVec3> {
    let mut corners: Vec<u32> = triangles.flat_map(|triangle| triangle.1).collect();
    corners.sort_unstable();
    corners.dedup();
    corners.into_iter().map(|corner| mesh.vertices[corner as usize]).collect()
}

fn sole(mesh: &Mesh, triangles: &[Boxed], top: f64) -> Vec<DVec3> {
    let low = || triangles.iter().filter(|(bounds, _)| bounds.low.y <= top);
    let mut sole = vertices_of(mesh, low());
    sole.retain(|vertex| vertex.y <= top);
    if sole.len() > DENSE_SOLE {
        let outline = polygon::convex_hull(sole.iter().copied().map(plan));
        let lowest = Bounds::of(sole.iter().copied()).low.y;
        let first_lowest = sole.iter().copied().find(|vertex| vertex.y == lowest);
        let is_kept = |&vertex: &DVec3| Some(vertex) == first_lowest || outline.contains(&plan(vertex));
        sole.retain(is_kept);
        let mut feet = vertices_of(mesh, low().filter(|(bounds, _)| bounds.high.y > top));
        feet.retain(|vertex| vertex.y <= top && !is_kept(vertex));
        sole.extend(feet.iter().step_by(feet.len().div_ceil(DENSE_SOLE).max(1)));
    }
    sole
}

fn midpoints(mesh: &Mesh, triangles: &[Boxed], top: f64, least: f64) -> Vec<DVec3> {
    let walls = triangles.iter().filter(|(bounds, _)| bounds.low.y <= top && bounds.high.y > top);
    let edges = walls.flat_map(|(_, corners)| polygon::sides(corners));
    let ends = edges.map(|(a, b)| (mesh.vertices[a as usize], mesh.vertices[b as usize]));
    ends.filter(|&(a, b)| a.y.max(b.y) <= top && a.distance(b) > least).map(|(a, b)| a.midpoint(b)).collect()
}

/// The triangles of each piece.
fn cut_apart(triangles: &mut [Boxed], gap: f64) -> Vec<&[Boxed]> {
    let (mut open, mut pieces) = (vec![triangles], Vec::new());
    while let Some(part) = open.pop() {
        if let Some(first_beyond) = (0..3).find_map(|axis| find_cut(part, axis, gap)) {
            let (near, far) = part.split_at_mut(first_beyond);
            open.extend([far, near]);
        } else {
            pieces.push(&*part);
        }
    }
    pieces
}

/// Sorts the triangles along an axis, and finds the first that has a gap before it.
fn find_cut(triangles: &mut [Boxed], axis: usize, gap: f64) -> Option<usize> {
    triangles.sort_unstable_by(|a, b| a.0.low[axis].total_cmp(&b.0.low[axis]));
    let mut reached = triangles[0].0.high[axis];
    triangles.iter().position(|(bounds, _)| {
        let is_beyond = bounds.low[axis] > reached + gap;
        reached = reached.max(bounds.high[axis]);
        is_beyond
    })
}
