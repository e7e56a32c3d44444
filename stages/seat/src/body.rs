//! A prop as a rigid body, while it is being set down.

use crate::{fixed::Bounded, footprint::Footprint, seating::Seating};
use glam::{DMat3, DQuat, DVec2, DVec3};
use strew_geometry::{Hull, Rect, lift, plan};
use strew_model::{Measure, Pose};

/// Its points are measured from the spot.
#[derive(Clone)]
pub(crate) struct Body<'a> {
    pub asset: &'a Measure,
    /// The asset's hull, or a sketch of it.
    pub shape: &'a Hull,
    pub scale: f64,
    pub rotation: DQuat,
    /// The centre of mass.
    pub centre: DVec3,
    /// The hull's vertices.
    pub points: Vec<DVec3>,
    pub bounds: Rect,
    /// Whether it meets other props by simplified meshes, as it does while it is far from rest.
    pub is_rough: bool,
}

impl<'a> Body<'a> {
    /// `points` is only a buffer to reuse.
    pub fn new(asset: &'a Measure, scale: f32, rotation: DQuat, points: Vec<DVec3>) -> Self {
        let mut body = Self {
            asset,
            shape: &asset.hull,
            scale: f64::from(scale),
            rotation,
            centre: DVec3::ZERO,
            points,
            bounds: Rect::EMPTY,
            is_rough: false,
        };
        body.turn(DQuat::IDENTITY, DVec3::ZERO);
        body
    }

    pub fn turn(&mut self, turn: DQuat, about: DVec3) {
        self.rotation = (turn * self.rotation).normalize();
        self.centre = about + turn * (self.centre - about);
        let (matrix, pivot) = (DMat3::from_quat(self.rotation) * self.scale, self.pivot());
        self.points.clear();
        self.points.extend(self.shape.vertices.iter().map(|&vertex| matrix * vertex + pivot));
        self.bounds = Rect::of(self.points.iter().copied().map(plan));
    }

    pub fn put(&mut self, rotation: DQuat, pivot: DVec3) {
        (self.rotation, self.centre) = (rotation, pivot + rotation * self.asset.centre_of_mass * self.scale);
        self.turn(DQuat::IDENTITY, self.centre);
    }

    pub fn reshape(&mut self, shape: &'a Hull) {
        self.shape = shape;
        self.turn(DQuat::IDENTITY, self.centre);
    }

    pub fn shift(&mut self, by: DVec3) {
        self.centre += by;
        self.points.iter_mut().for_each(|point| *point += by);
        self.bounds = Rect { min: self.bounds.min + plan(by), max: self.bounds.max + plan(by) };
    }

    /// Moves it in plan until its middle is in line with a point of a wall, and its nearest part `gap` from there.
    pub fn bring_to_wall(&mut self, at: DVec3, outward: DVec2, gap: f64) {
        let (out, along) = (lift(outward, 0.0), lift(outward.perp(), 0.0));
        let [left, right] = self.span(along);
        self.shift(along * (at.dot(along) - left.midpoint(right)) + out * (at.dot(out) + gap - self.span(out)[0]));
    }

    pub fn pivot(&self) -> DVec3 {
        self.centre - self.rotation * self.asset.centre_of_mass * self.scale
    }

    /// Half the diagonal of its box in plan.
    pub fn reach(&self) -> f64 {
        self.bounds.size().length() / 2.0
    }

    /// Half the diagonal of the asset's box, whichever way it is turned.
    pub fn radius(&self) -> f64 {
        self.asset.size().length() * self.scale / 2.0
    }

    /// Its real triangles.
    pub fn bounded(&self) -> Bounded<'a> {
        self.bounded_at(self.rotation, self.pivot())
    }

    pub fn bounded_at(&self, rotation: DQuat, pivot: DVec3) -> Bounded<'a> {
        let (asset, scale) = (self.asset, self.scale);
        let centre = pivot + rotation * (asset.low + asset.high) * (scale / 2.0);
        let (exact, is_rough) = (asset.collider.posed(scale, rotation, pivot), self.is_rough);
        Bounded { shape: if is_rough { exact.rough() } else { exact }, centre, radius: self.radius(), is_rough }
    }

    /// Its lowest and highest extent along `direction`.
    pub fn span(&self, direction: DVec3) -> [f64; 2] {
        // Two at a time, which is one vector instruction.
        let (pairs, odd) = self.points.as_chunks();
        let along = |&[a, b]: &[DVec3; 2]| DVec2::new(a.dot(direction), b.dot(direction));
        let spans = Rect::of(pairs.iter().map(along)).union(Rect::of(odd.iter().map(|&last| along(&[last; 2]))));
        [spans.min.min_element(), spans.max.max_element()]
    }

    #[inline]
    pub fn footprint(&self) -> Footprint<'_> {
        Footprint { points: &self.points, bounds: self.bounds, top: self.span(DVec3::Y)[1] }
    }

    /// Its place in the world. `ground` is under the centre of its footprint, and is measured from `origin` as it is.
    pub fn seating(&self, origin: DVec3, pose: Pose, ground: DVec3, normal: DVec3) -> Seating {
        let radius = self.points.iter().map(|&point| plan(point - ground).length_squared()).fold(0.0, f64::max).sqrt();
        let [low, high] = self.span(normal);
        Seating {
            spot: origin + ground,
            offset: (self.pivot() - ground).as_vec3(),
            rotation: self.rotation.as_quat(),
            pose,
            radius: radius as f32,
            height: (self.span(DVec3::Y)[1] - ground.y) as f32,
            bed: (high - low) as f32,
            gap: 0.0,
            daylight: 0.0,
        }
    }
}
