//! Divides a mesh into convex pieces whose outside is within a millimetre of its triangles.
//!
//! A simple convex part is one piece. Any other gets a prism behind each triangle, or each flat pair of them. An
//! approximate convex decomposition would fill hollows, and start interlocked props inside each other.

use super::{bits, distinct_vertices};
use glam::DVec3;
use rapier3d_f64::{
    parry::query::{Ray, RayCast},
    prelude::{SharedShape, TriMesh},
};
use std::collections::BTreeMap;
use strew_fixtures::Mesh;

/// How many metres a piece may stand out from the triangles. It is also the thickness given to an open sheet.
const TOLERANCE: f64 = 5e-4;
/// How many metres prisms reach into a closed part, so that a slight overlap is still resolved outward.
const BACKING: f64 = 0.005;
/// Two triangles are one flat face if a corner of one is within this many metres of the other's plane.
const FLAT: f64 = 5e-5;
/// A vertex normal whose cosine with a face's is less than this does not lead behind that face.
const LEAST_COSINE: f64 = 0.2;

/// Indexes the vertices.
type Face = [u32; 3];

pub(super) fn convex_pieces(mesh: &Mesh) -> Vec<SharedShape> {
    let vertices = distinct_vertices(mesh);
    let index = |corner: DVec3| vertices.binary_search_by_key(&bits(&corner), bits).unwrap() as u32;
    let with_area = mesh.triangles.iter().filter(|&&[a, b, c]| (b - a).cross(c - a) != DVec3::ZERO);
    let faces: Vec<Face> = with_area.map(|triangle| triangle.map(index)).collect();
    let parts = connected_parts(&faces, vertices.len()).into_iter();
    parts.flat_map(|faces| Part { vertices: &vertices, faces }.pieces()).collect()
}

/// Groups the faces that share vertices, by union-find.
fn connected_parts(faces: &[Face], vertex_count: usize) -> Vec<Vec<Face>> {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let mut parents: Vec<u32> = (0..vertex_count as u32).collect();
    for (from, to) in faces.iter().flat_map(sides) {
        let joined = root(&mut parents, from);
        parents[joined as usize] = root(&mut parents, to);
    }
    let mut parts: BTreeMap<u32, Vec<Face>> = BTreeMap::new();
    faces.iter().for_each(|face| parts.entry(root(&mut parents, face[0])).or_default().push(*face));
    parts.into_values().collect()
}

fn sides(&[a, b, c]: &Face) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}

/// Parry makes contacts from at most four corners of a face, so a can would wobble on an end that had more.
fn has_small_faces(hull: &SharedShape) -> bool {
    hull.as_convex_polyhedron().is_some_and(|hull| hull.faces().iter().all(|face| face.num_vertices_or_edges <= 4))
}

struct Part<'a> {
    vertices: &'a [DVec3],
    faces: Vec<Face>,
}

impl Part<'_> {
    fn pieces(mut self) -> Vec<SharedShape> {
        let volume: f64 = self.faces.iter().map(|face| self.corners(face)).map(|[a, b, c]| a.dot(b.cross(c))).sum();
        // A double-sided sheet is closed too, but holds nothing.
        if !self.is_closed() || volume.abs() < TOLERANCE * TOLERANCE * TOLERANCE {
            return self.prisms(&BTreeMap::new());
        }
        if volume < 0.0 {
            self.faces.iter_mut().for_each(|face| face.swap(1, 2));
        }
        match self.hull_if_convex().filter(has_small_faces) {
            Some(hull) => vec![hull],
            None => self.prisms(&self.inward_offsets()),
        }
    }

    fn corners(&self, face: &Face) -> [DVec3; 3] {
        face.map(|corner| self.vertices[corner as usize])
    }

    fn normal(&self, face: &Face) -> DVec3 {
        let [a, b, c] = self.corners(face);
        (b - a).cross(c - a).normalize()
    }

    /// Whether every side is run as often one way as the other.
    fn is_closed(&self) -> bool {
        let mut forward: Vec<(u32, u32)> = self.faces.iter().flat_map(sides).collect();
        let mut backward: Vec<(u32, u32)> = forward.iter().map(|&(from, to)| (to, from)).collect();
        forward.sort_unstable();
        backward.sort_unstable();
        forward == backward
    }

    fn hull_if_convex(&self) -> Option<SharedShape> {
        let points = distinct_vertices(&Mesh { triangles: self.faces.iter().map(|face| self.corners(face)).collect() });
        let is_outermost = |face: &Face| {
            let (normal, corner) = (self.normal(face), self.corners(face)[0]);
            points.iter().all(|point| normal.dot(point - corner) < TOLERANCE)
        };
        self.faces.iter().all(is_outermost).then(|| SharedShape::convex_hull(&points))?
    }

    /// For each vertex, a step against its angle-weighted normal that stops half way to the far side of the part.
    fn inward_offsets(&self) -> BTreeMap<u32, DVec3> {
        let mut normals: BTreeMap<u32, DVec3> = BTreeMap::new();
        for face in &self.faces {
            let corners = self.corners(face);
            for (at, &vertex) in face.iter().enumerate() {
                let [next, last] = [1, 2].map(|step| corners[(at + step) % 3] - corners[at]);
                *normals.entry(vertex).or_default() += self.normal(face) * next.angle_between(last);
            }
        }
        let surface = TriMesh::new(self.vertices.to_vec(), self.faces.clone()).unwrap();
        let offset = |(vertex, normal): (u32, DVec3)| {
            let inward = -normal.try_normalize()?;
            let ray = Ray::new(self.vertices[vertex as usize] + inward * FLAT, inward);
            let room = surface.cast_local_ray(&ray, 2.0 * BACKING, false).unwrap_or(2.0 * BACKING);
            Some((vertex, inward * (room / 2.0).max(TOLERANCE)))
        };
        normals.into_iter().filter_map(offset).collect()
    }

    /// A vertex without a usable offset is backed as on an open sheet.
    fn prisms(&self, offsets: &BTreeMap<u32, DVec3>) -> Vec<SharedShape> {
        let prism = |(face, fourth): (Face, Option<u32>)| {
            let normal = self.normal(&face);
            let with_back = |vertex: u32| {
                let offset = offsets.get(&vertex).filter(|offset| -offset.normalize().dot(normal) > LEAST_COSINE);
                let point = self.vertices[vertex as usize];
                [point, point + offset.copied().unwrap_or(-normal * TOLERANCE)]
            };
            let points: Vec<DVec3> = face.into_iter().chain(fourth).flat_map(with_back).collect();
            let [a, b, c] = self.corners(&face);
            SharedShape::convex_hull(&points).unwrap_or_else(|| SharedShape::triangle(a, b, c))
        };
        self.flat_pairs().into_iter().map(prism).collect()
    }

    /// Each face, with the far corner of a neighbour if the two make a flat convex quadrilateral.
    fn flat_pairs(&self) -> Vec<(Face, Option<u32>)> {
        let by_side: BTreeMap<(u32, u32), usize> =
            self.faces.iter().enumerate().flat_map(|(index, face)| sides(face).map(|side| (side, index))).collect();
        let (mut is_taken, mut pairs) = (vec![false; self.faces.len()], Vec::new());
        for (index, face) in self.faces.iter().enumerate() {
            if std::mem::replace(&mut is_taken[index], true) {
                continue;
            }
            let normal = self.normal(face);
            let partner = (0..3).find_map(|at| {
                let [from, to, own] = [0, 1, 2].map(|step| face[(at + step) % 3]);
                let other = *by_side.get(&(to, from)).filter(|&&other| !is_taken[other])?;
                let far = *self.faces[other].iter().find(|corner| !face.contains(corner))?;
                let quad = [from, far, to, own].map(|corner| self.vertices[corner as usize]);
                let turns_left =
                    |at: usize| (quad[(at + 1) % 4] - quad[at]).cross(quad[(at + 2) % 4] - quad[at]).dot(normal) >= 0.0;
                (normal.dot(quad[1] - quad[0]).abs() < FLAT && (0..4).all(turns_left)).then_some((other, far))
            });
            partner.iter().for_each(|&(other, _)| is_taken[other] = true);
            pairs.push((*face, partner.map(|(_, far)| far)));
        }
        pairs
    }
}
