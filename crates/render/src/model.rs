//! A painted mesh that rays can meet.

use crate::{
    box_tree::{Bounds, BoxTree},
    paint::Paint,
};
use glam::{DVec3, Vec2, Vec3, Vec4};
use std::ops::{Add, Mul};
use strew_model::{Appearance, VisiblePart};

const UNPAINTED: u32 = 0xc4c1ba;
/// Triangles reach this share past their edges, so that no ray slips between two.
const OVERLAP: f32 = 4e-6;
/// The most that the opening of a shell may be, as a share of its area. That of a dome is a half.
const SHELL_OPENING: f64 = 0.6;

/// Triangles of one paint. An attribute is empty, or has a value for each vertex.
struct Part {
    paint: Paint,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    colours: Vec<[f32; 4]>,
    /// One-sided and inside out, as an outline shell or a sky dome is.
    is_shell: bool,
}

/// What a ray is for, which decides the faces that stop it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// The nearest face, from either side.
    Touch,
    /// The nearest face that is drawn. As in an engine, a one-sided material has no back.
    Sight,
    /// Any face but a shell's, which would put all that it holds in the dark.
    Shade,
}

/// Whether a part's faces go most of the way round something, and look in at it.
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

struct Triangle {
    corner: Vec3,
    edges: [Vec3; 2],
    part: u32,
    vertices: [u32; 3],
}

#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub distance: f32,
    triangle: usize,
    /// The shares of the second and third corner.
    weights: Vec2,
}

pub struct Model {
    /// Triangles are kept relative to this, so that those far from their file's origin stay precise.
    pub(crate) anchor: DVec3,
    pub(crate) tree: BoxTree,
    triangles: Vec<Triangle>,
    parts: Vec<Part>,
}

impl Model {
    pub fn new(appearance: &Appearance) -> Self {
        let paints = Paint::all(appearance);
        let parts = appearance.parts.iter().map(|part| {
            let paint = part.material.and_then(|index| paints.get(index as usize).cloned());
            let paint =
                paint.unwrap_or_else(|| Paint::plain(if part.colours.is_empty() { UNPAINTED } else { 0xffffff }));
            let uvs = part.uv_sets.get(paint.uv_set).cloned().unwrap_or_default();
            let is_shell = paint.is_one_sided && is_inside_out(part);
            Part { paint, normals: part.normals.clone(), uvs, colours: part.colours.clone(), is_shell }
        });
        let triangles = appearance.parts.iter().zip(0..).flat_map(|(part, index)| {
            let corner = |vertex: u32| Vec3::from(part.positions[vertex as usize]).as_dvec3();
            part.triangles.iter().map(move |&vertices| (vertices.map(corner), index, vertices))
        });
        Self::of(parts.collect(), triangles.collect())
    }

    /// Flat-shaded triangles of one sRGB colour, `0xRRGGBB`.
    pub fn plain(triangles: impl IntoIterator<Item = [DVec3; 3]>, colour: u32) -> Self {
        let (normals, uvs, colours) = Default::default();
        let part = Part { paint: Paint::plain(colour), normals, uvs, colours, is_shell: false };
        Self::of(vec![part], triangles.into_iter().map(|corners| (corners, 0, [0; 3])).collect())
    }

    fn of(parts: Vec<Part>, triangles: Vec<([DVec3; 3], u32, [u32; 3])>) -> Self {
        let anchor = triangles.iter().map(|triangle| triangle.0[0]).sum::<DVec3>() / triangles.len().max(1) as f64;
        let near = |corners: [DVec3; 3]| corners.map(|corner| (corner - anchor).as_vec3());
        let tree = BoxTree::new(triangles.iter().map(|triangle| Bounds::of(near(triangle.0))), 3);
        let triangles = triangles.into_iter().map(|(corners, part, vertices)| {
            let [a, b, c] = near(corners);
            Triangle { corner: a, edges: [b - a, c - a], part, vertices }
        });
        Self { anchor, tree, triangles: triangles.collect(), parts }
    }

    /// What stops a ray that starts relative to `anchor`.
    pub(crate) fn meet(&self, origin: Vec3, direction: Vec3, reach: f32, purpose: Purpose) -> Option<Touch> {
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
            let touch = Touch { distance, triangle: index, weights: Vec2::new(u, v) };
            let is_within = v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance > 0.0 && distance < reach;
            let passes = |part: &Part| match purpose {
                Purpose::Sight if part.paint.is_one_sided && scale < 0.0 => true,
                Purpose::Shade if part.is_shell => true,
                _ => part.paint.cutoff.is_some_and(|cut| self.colour(touch).w < cut),
            };
            if !is_within || passes(self.part(touch)) {
                return reach;
            }
            best = Some(touch);
            if purpose == Purpose::Shade { 0.0 } else { distance }
        });
        best
    }

    fn blend<A: Copy, V: From<A> + Add<Output = V> + Mul<f32, Output = V>>(
        &self,
        touch: Touch,
        values: &[A],
    ) -> Option<V> {
        let [a, b, c] = self.triangles[touch.triangle].vertices.map(|vertex| values.get(vertex as usize).copied());
        let Vec2 { x: u, y: v } = touch.weights;
        Some(V::from(a?) * (1.0 - u - v) + V::from(b?) * u + V::from(c?) * v)
    }

    fn part(&self, touch: Touch) -> &Part {
        &self.parts[self.triangles[touch.triangle].part as usize]
    }

    pub(crate) fn colour(&self, touch: Touch) -> Vec4 {
        let part = self.part(touch);
        part.paint.at(self.blend(touch, &part.uvs)) * self.blend(touch, &part.colours).unwrap_or(Vec4::ONE)
    }

    /// The triangle's outward normal and the one to shade with, of any length.
    pub(crate) fn normals(&self, touch: Touch) -> [Vec3; 2] {
        let [first, second] = self.triangles[touch.triangle].edges;
        let flat = first.cross(second);
        [flat, self.blend(touch, &self.part(touch).normals).unwrap_or(flat)]
    }
}
