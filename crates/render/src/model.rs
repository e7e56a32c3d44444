//! A mesh with its materials and its BVH, for rays to intersect.

use crate::{
    bvh::{Bounds, Bvh},
    material::Material,
};
use glam::{DVec3, Vec2, Vec3, Vec4};
use std::ops::{Add, Mul};
use strew_model::{Appearance, VisiblePart};

/// A neutral grey, in sRGB, for a part with no material and no colours.
const DEFAULT_COLOUR: u32 = 0xc4c1ba;
/// Triangles reach this share past their edges, so that no ray slips between two.
const OVERLAP: f32 = 4e-6;
/// A triangle costs little more to test than a box, so a leaf holds a few.
const LEAF_SIZE: u32 = 3;
/// The most that the opening of a shell may be, as a share of its area. That of a dome is a half.
const SHELL_OPENING: f64 = 0.6;

/// Triangles of one material. An attribute is empty, or has a value for each vertex.
struct Part {
    material: Material,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    colours: Vec<[f32; 4]>,
    /// One-sided and inside out, as an outline shell or a sky dome is.
    is_shell: bool,
}

/// What a ray is for, which decides the faces that stop it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RayKind {
    /// The nearest face, from either side.
    Probe,
    /// The nearest face that is drawn. As in an engine, a one-sided material has no back.
    Camera,
    /// Any face but a shell's, which would put all that it holds in the dark.
    Shadow,
}

/// Whether a part's faces go most of the way round something, and look in at it: their signed volume is
/// negative, and their normals mostly cancel.
fn is_inside_out(part: &VisiblePart) -> bool {
    let at = |vertex: u32| Vec3::from(part.positions[vertex as usize]).as_dvec3();
    let faces = || {
        part.triangles.iter().map(|corners| corners.map(at)).map(|[a, b, c]| ((a + b + c) / 3.0, (b - a).cross(c - a)))
    };
    let area: f64 = faces().map(|(_, cross)| cross.length()).sum();
    let middle = faces().map(|(centre, cross)| centre * cross.length()).sum::<DVec3>() / area;
    let volume: f64 = faces().map(|(centre, cross)| (centre - middle).dot(cross)).sum();
    volume < 0.0 && faces().map(|(_, cross)| cross).sum::<DVec3>().length() < SHELL_OPENING * area
}

/// A triangle before it is made relative to the anchor.
struct SourceTriangle {
    corners: [DVec3; 3],
    part: u32,
    vertices: [u32; 3],
}

struct Triangle {
    corner: Vec3,
    edges: [Vec3; 2],
    part: u32,
    vertices: [u32; 3],
}

#[derive(Clone, Copy)]
pub(crate) struct TriangleHit {
    pub distance: f32,
    triangle: usize,
    /// The barycentric weights of the second and third corner.
    weights: Vec2,
}

pub struct Model {
    /// Triangles are kept relative to this, so that those far from their file's origin stay precise.
    pub(crate) anchor: DVec3,
    pub(crate) tree: Bvh,
    triangles: Vec<Triangle>,
    parts: Vec<Part>,
}

impl Model {
    pub fn new(appearance: &Appearance) -> Self {
        let materials = Material::all(appearance);
        let parts = appearance.parts.iter().map(|part| {
            let material = part.material.and_then(|index| materials.get(index as usize).cloned());
            let material = material
                .unwrap_or_else(|| Material::plain(if part.colours.is_empty() { DEFAULT_COLOUR } else { 0xffffff }));
            let uvs = part.uv_sets.get(material.uv_set).cloned().unwrap_or_default();
            let is_shell = material.is_one_sided && is_inside_out(part);
            Part { material, normals: part.normals.clone(), uvs, colours: part.colours.clone(), is_shell }
        });
        let triangles = appearance.parts.iter().zip(0..).flat_map(|(part, index)| {
            let corner = |vertex: u32| Vec3::from(part.positions[vertex as usize]).as_dvec3();
            part.triangles.iter().map(move |&vertices| SourceTriangle {
                corners: vertices.map(corner),
                part: index,
                vertices,
            })
        });
        Self::of(parts.collect(), triangles.collect())
    }

    /// Flat-shaded triangles of one sRGB colour, `0xRRGGBB`.
    pub fn plain(triangles: impl IntoIterator<Item = [DVec3; 3]>, colour: u32) -> Self {
        let (normals, uvs, colours) = Default::default();
        let part = Part { material: Material::plain(colour), normals, uvs, colours, is_shell: false };
        Self::of(
            vec![part],
            triangles.into_iter().map(|corners| SourceTriangle { corners, part: 0, vertices: [0; 3] }).collect(),
        )
    }

    fn of(parts: Vec<Part>, triangles: Vec<SourceTriangle>) -> Self {
        let anchor =
            triangles.iter().map(|triangle| triangle.corners[0]).sum::<DVec3>() / triangles.len().max(1) as f64;
        let near = |corners: [DVec3; 3]| corners.map(|corner| (corner - anchor).as_vec3());
        let tree = Bvh::new(triangles.iter().map(|triangle| Bounds::of(near(triangle.corners))), LEAF_SIZE);
        let triangles = triangles.into_iter().map(|SourceTriangle { corners, part, vertices }| {
            let [a, b, c] = near(corners);
            Triangle { corner: a, edges: [b - a, c - a], part, vertices }
        });
        Self { anchor, tree, triangles: triangles.collect(), parts }
    }

    /// What stops a ray that starts relative to `anchor`. Each triangle gets the Möller–Trumbore test.
    pub(crate) fn intersect(&self, origin: Vec3, direction: Vec3, reach: f32, kind: RayKind) -> Option<TriangleHit> {
        let mut best = None;
        self.tree.walk(origin, direction, reach, |index, reach| {
            let triangle = &self.triangles[index];
            let (across, offset) = (direction.cross(triangle.edges[1]), origin - triangle.corner);
            let scale = 1.0 / triangle.edges[0].dot(across);
            let u = offset.dot(across) * scale;
            if !(-OVERLAP..=1.0 + OVERLAP).contains(&u) {
                return reach;
            }
            let along = offset.cross(triangle.edges[0]);
            let (v, distance) = (direction.dot(along) * scale, triangle.edges[1].dot(along) * scale);
            let hit = TriangleHit { distance, triangle: index, weights: Vec2::new(u, v) };
            let is_within = v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance > 0.0 && distance < reach;
            let passes = |part: &Part| match kind {
                RayKind::Camera if part.material.is_one_sided && scale < 0.0 => true,
                RayKind::Shadow if part.is_shell => true,
                _ => part.material.cutoff.is_some_and(|cut| self.colour(hit).w < cut),
            };
            if !is_within || passes(self.part(hit)) {
                return reach;
            }
            best = Some(hit);
            if kind == RayKind::Shadow { 0.0 } else { distance }
        });
        best
    }

    fn interpolate<A: Copy, V: From<A> + Add<Output = V> + Mul<f32, Output = V>>(
        &self,
        hit: TriangleHit,
        values: &[A],
    ) -> Option<V> {
        let [a, b, c] = self.triangles[hit.triangle].vertices.map(|vertex| values.get(vertex as usize).copied());
        let Vec2 { x: u, y: v } = hit.weights;
        Some(V::from(a?) * (1.0 - u - v) + V::from(b?) * u + V::from(c?) * v)
    }

    fn part(&self, hit: TriangleHit) -> &Part {
        &self.parts[self.triangles[hit.triangle].part as usize]
    }

    pub(crate) fn colour(&self, hit: TriangleHit) -> Vec4 {
        let part = self.part(hit);
        part.material.at(self.interpolate(hit, &part.uvs)) * self.interpolate(hit, &part.colours).unwrap_or(Vec4::ONE)
    }

    /// The triangle's outward normal and the one to shade with, of any length.
    pub(crate) fn normals(&self, hit: TriangleHit) -> [Vec3; 2] {
        let [first, second] = self.triangles[hit.triangle].edges;
        let flat = first.cross(second);
        [flat, self.interpolate(hit, &self.part(hit).normals).unwrap_or(flat)]
    }
}
