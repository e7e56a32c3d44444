//! Convex solids around props. Two that are apart hold no triangles that touch, and GJK shows that quickly.

use crate::asset::ConvexHull;
use glam::{DAffine3, DVec3};
use parry3d_f64::{math::Pose, query::details::distance_support_map_support_map, shape::SupportMap};
use strew_model::Mesh;

/// The hull of some points under a transform, swept upward by `rise`.
#[derive(Clone, Copy)]
pub(crate) struct Solid<'a> {
    pub points: &'a [DVec3],
    pub transform: DAffine3,
    pub rise: f64,
}

impl SupportMap for Solid<'_> {
    fn local_support_point(&self, direction: DVec3) -> DVec3 {
        let local = self.transform.matrix3.transpose() * direction;
        let mut best = (f64::MIN, DVec3::ZERO);
        for &point in self.points {
            if point.dot(local) > best.0 {
                best = (point.dot(local), point);
            }
        }
        self.transform.transform_point3(best.1) + DVec3::Y * if direction.y > 0.0 { self.rise } else { 0.0 }
    }
}

impl Solid<'_> {
    /// How far this must move along the unit `direction` for a plane square to it to part the two.
    pub fn overlap_along(&self, other: &Self, direction: DVec3) -> f64 {
        (other.local_support_point(direction) - self.local_support_point(-direction)).dot(direction)
    }

    /// `away` is a guess at the direction from `other` to this, which most often settles the question alone.
    pub fn is_within(&self, other: &Self, distance: f64, away: DVec3) -> bool {
        self.overlap_along(other, away) >= -distance
            && distance_support_map_support_map(&Pose::IDENTITY, self, other) <= distance
    }

    /// The surfaces of some solids, in the world.
    pub fn mesh_of(solids: impl Iterator<Item = Self>) -> Mesh {
        let mut mesh = Mesh::default();
        for Self { points, transform, rise } in solids {
            let points = points.iter().map(|&point| transform.transform_point3(point));
            let hull = ConvexHull::of(&Vec::from_iter(points.flat_map(|point| [point, point + DVec3::Y * rise])));
            let first = mesh.vertices.len() as u32;
            mesh.triangles.extend(hull.faces.iter().map(|face| face.map(|corner| first + corner)));
            mesh.vertices.extend(hull.vertices);
        }
        mesh
    }
}
