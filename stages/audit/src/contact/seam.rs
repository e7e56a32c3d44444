//! Where two meshes cross, and whether they come near.

use super::{
    Pair,
    triangle_pair::{crossing, visit_nearness},
};
use glam::DVec3;
use strew_geometry::polygon::sides;

/// A point at which the prop and the obstacle cross.
#[derive(Clone, Copy)]
pub(crate) struct SeamPoint {
    pub at: DVec3,
    /// The obstacle's, there.
    pub normal: DVec3,
    pub surface: u32,
}

impl Pair<'_> {
    /// A point for each pair of triangles that cross.
    pub fn seam(&self) -> Vec<SeamPoint> {
        let mut seam = Vec::new();
        self.visit(DVec3::ZERO, DVec3::ZERO, 0.0, |own, other| {
            if crossing(own, other.corners, DVec3::Y, [0.0; 2]).is_some() {
                // Triangles in one plane pierce nothing, and any corner is near enough.
                let at = piercing(own, other.corners).or_else(|| piercing(other.corners, own)).unwrap_or(own[0]);
                seam.push(SeamPoint { at, normal: other.normal(), surface: other.surface });
            }
        });
        seam
    }

    pub fn crosses(&self) -> bool {
        self.any(DVec3::ZERO, DVec3::ZERO, 0.0, |own, other| crossing(own, other.corners, DVec3::Y, [0.0; 2]).is_some())
    }

    /// A surface that the prop crosses or comes within `margin` of.
    pub fn surface_within(&self, margin: f64) -> Option<u32> {
        let mut found = None;
        self.any(DVec3::ZERO, DVec3::ZERO, margin, |own, other| {
            found = crossing(own, other.corners, DVec3::Y, [0.0; 2]).map(|_| other.surface);
            visit_nearness(own, other.corners, DVec3::ZERO, margin, |_| found = Some(other.surface));
            found.is_some()
        });
        found
    }
}

/// Where an edge of one triangle passes through another.
fn piercing(edges: [DVec3; 3], face @ [a, b, c]: [DVec3; 3]) -> Option<DVec3> {
    let normal = (b - a).cross(c - a);
    sides(&edges).find_map(|(from, to)| {
        let [start, end] = [from, to].map(|end| normal.dot(end - a));
        let at = (start * end <= 0.0 && start != end).then(|| from.lerp(to, start / (start - end)))?;
        sides(&face).all(|(from, to)| (to - from).cross(at - from).dot(normal) >= 0.0).then_some(at)
    })
}
