//! Convex hulls in space, and the queries on them.

use crate::{hemisphere, polygon::sides, quickhull::quickhull};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// Faces whose normals have a cosine this near to one are coplanar.
const COPLANAR: f64 = 1e-10;
/// A simplified hull starts from the extremes along this many directions, which leaves few vertices to add.
const SEED_DIRECTIONS: usize = 24;

/// The points whose dot product with the unit `normal` is `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    /// Signed distance, positive on the side that the normal points to.
    #[inline]
    pub fn distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// A convex solid. Flat or straight input is given a hair of thickness, so every hull has an inside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hull {
    #[serde(with = "crate::packed")]
    pub vertices: Vec<DVec3>,
    /// Triangles, anticlockwise seen from outside.
    #[serde(with = "crate::packed")]
    pub faces: Vec<[u32; 3]>,
    /// The outward plane of each face.
    pub planes: Vec<Plane>,
    /// The edges between faces that are not coplanar.
    #[serde(with = "crate::packed")]
    pub edges: Vec<[u32; 2]>,
}

impl Hull {
    /// The convex hull of finite points, by Quickhull. Their order does not matter.
    pub fn of(points: &[DVec3]) -> Self {
        let (vertices, found) = quickhull(points);
        // Each edge is a side of two faces, and is listed where the second has it.
        let ends = found.iter().flat_map(|(face, _)| sides(face)).map(|(a, b)| [a.min(b), a.max(b)]);
        let mut uses = Vec::from_iter(ends.zip(0_usize..));
        uses.sort_unstable();
        let is_bent = |a: usize, b: usize| found[a / 3].1.dot(found[b / 3].1) < 1.0 - COPLANAR;
        let bent = uses.windows(2).filter(|pair| pair[0].0 == pair[1].0 && is_bent(pair[0].1, pair[1].1));
        let mut edges = Vec::from_iter(bent.map(|pair| (pair[1].1, pair[1].0)));
        edges.sort_unstable();
        let edges = edges.into_iter().map(|(_, edge)| edge).collect();
        let plane =
            |&(face, normal): &([u32; 3], DVec3)| Plane { normal, offset: normal.dot(vertices[face[0] as usize]) };
        let (faces, planes) = (found.iter().map(|face| face.0).collect(), found.iter().map(plane).collect());
        Self { vertices, faces, planes, edges }
    }

    /// A hull of some of these vertices that leaves none more than `tolerance` outside any of its faces.
    pub fn simplified(&self, tolerance: f64) -> Self {
        let mut kept: Vec<DVec3> = hemisphere(SEED_DIRECTIONS)
            .flat_map(|direction| [self.support(direction), self.support(-direction)])
            .collect();
        for plane in &self.planes {
            if kept.iter().all(|&vertex| plane.distance(vertex) < -tolerance) {
                kept.push(self.support(plane.normal));
            }
        }
        loop {
            let hull = Self::of(&kept);
            let before = kept.len();
            for plane in &hull.planes {
                let farthest = self.support(plane.normal);
                let mended = kept[before..].iter().any(|&added| plane.distance(added) > 0.0);
                if plane.distance(farthest) > tolerance && !mended && !kept.contains(&farthest) {
                    kept.push(farthest);
                }
            }
            if kept.len() == before {
                return hull;
            }
        }
    }

    /// The support function: the vertex that lies farthest along `direction`.
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let mut best = (f64::MIN, DVec3::ZERO);
        for &vertex in &self.vertices {
            if vertex.dot(direction) > best.0 {
                best = (vertex.dot(direction), vertex);
            }
        }
        best.1
    }

    /// The extent along the unit vector `direction`.
    pub fn width(&self, direction: DVec3) -> f64 {
        let (mut low, mut high) = (f64::MAX, f64::MIN);
        for along in self.vertices.iter().map(|vertex| vertex.dot(direction)) {
            low = if along < low { along } else { low };
            high = if along > high { along } else { high };
        }
        high - low
    }

    /// The centroid and the volume, summed over tetrahedra from a point inside.
    pub fn mass(&self) -> (DVec3, f64) {
        let inside = self.vertices.iter().sum::<DVec3>() / self.vertices.len() as f64;
        let (mut moment, mut volume) = (DVec3::ZERO, 0.0);
        for face in &self.faces {
            let [a, b, c] = face.map(|corner| self.vertices[corner as usize] - inside);
            let share = a.dot(b.cross(c)).abs() / 6.0;
            moment += (a + b + c) * (share / 4.0);
            volume += share;
        }
        (if volume > 0.0 { inside + moment / volume } else { inside }, volume)
    }

    /// This hull scaled, then turned, then moved.
    pub fn transformed(&self, scale: f64, rotation: DQuat, translation: DVec3) -> Self {
        let turn = glam::DMat3::from_quat(rotation);
        let plane = |plane: &Plane| {
            let normal = turn * plane.normal;
            Plane { normal, offset: plane.offset * scale + normal.dot(translation) }
        };
        Self {
            vertices: self.vertices.iter().map(|&vertex| turn * vertex * scale + translation).collect(),
            faces: self.faces.clone(),
            planes: self.planes.iter().map(plane).collect(),
            edges: self.edges.clone(),
        }
    }

    /// Each edge as its two ends.
    pub fn segments(&self) -> impl Iterator<Item = [DVec3; 2]> + '_ {
        self.edges.iter().map(|edge| edge.map(|end| self.vertices[end as usize]))
    }
}
