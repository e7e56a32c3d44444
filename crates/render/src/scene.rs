//! Models placed in the world, under a two-level BVH: one over the instances, and each model's own.

use crate::{
    Model,
    bitmap::linear,
    bvh::{Bounds, Bvh},
    model::{RayKind, TriangleHit},
};
use glam::{DAffine3, DVec3, Mat3, Vec3};
use std::ops::Range;

/// An instance's box grows by this many metres and this share of its distance, since single precision rounds it.
const BOX_PADDING: f32 = 1e-4;
const RELATIVE_BOX_PADDING: f32 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// Indexes the scene's models.
    pub model: usize,
    pub transform: DAffine3,
}

/// An instance as rays need it.
struct Placement {
    /// Where its model's anchor is.
    position: DVec3,
    to_model: Mat3,
    model: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: DVec3,
    /// Unit length.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(self, distance: f32) -> DVec3 {
        self.origin + self.direction.as_dvec3() * f64::from(distance)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    /// Props are numbered first, then the level's instances.
    pub instance: usize,
    pub on_model: TriangleHit,
}

/// A surface where a ray met it. Both normals are of unit length and face the ray.
pub(crate) struct SurfacePoint {
    pub colour: Vec3,
    pub flat: Vec3,
    pub normal: Vec3,
    pub is_inside: bool,
}

pub struct Scene {
    models: Vec<Model>,
    placements: Vec<Placement>,
    pub(crate) props: Range<usize>,
    /// The tree's boxes are relative to this.
    anchor: DVec3,
    tree: Bvh,
    /// Empty, or one for each prop.
    tints: Vec<Option<u32>>,
    paint: Option<Box<Paint>>,
    /// Nothing above this height is seen or casts a shadow.
    pub(crate) ceiling: Option<f64>,
}

/// Gives the sRGB colour of a point of the level that has this normal.
type Paint = dyn Fn(DVec3, DVec3) -> u32 + Sync;

impl Scene {
    pub fn new(models: Vec<Model>, level: &[Instance], props: &[Instance]) -> Self {
        let place = |instance: &Instance| Placement {
            position: instance.transform.transform_point3(models[instance.model].anchor),
            to_model: instance.transform.matrix3.inverse().as_mat3(),
            model: instance.model as u32,
        };
        let placements: Vec<Placement> = props.iter().chain(level).map(place).collect();
        let anchor = placements.first().map_or(DVec3::ZERO, |first| first.position);
        let tree = Bvh::new([].into_iter(), 1);
        let mut scene = Self {
            models,
            placements,
            props: 0..props.len(),
            anchor,
            tree,
            tints: Vec::new(),
            paint: None,
            ceiling: None,
        };
        let padded = |index| {
            let Bounds { low, high } = Bounds::of(scene.corners(index).map(|corner| (corner - anchor).as_vec3()));
            let slack = BOX_PADDING + RELATIVE_BOX_PADDING * low.abs().max(high.abs()).max_element();
            Bounds { low: low - slack, high: high + slack }
        };
        scene.tree = Bvh::new((0..scene.placements.len()).map(padded), 1);
        scene
    }

    /// With each prop's colour multiplied by its sRGB tint.
    pub fn tinted(self, tints: Vec<Option<u32>>) -> Self {
        Self { tints, ..self }
    }

    pub fn painted(self, paint: impl Fn(DVec3, DVec3) -> u32 + Sync + 'static) -> Self {
        Self { paint: Some(Box::new(paint)), ..self }
    }

    pub fn cut_at(self, ceiling: Option<f64>) -> Self {
        Self { ceiling, ..self }
    }

    /// The corners of an instance's own box, in the world. An empty model has none.
    pub(crate) fn corners(&self, instance: usize) -> impl Iterator<Item = DVec3> + use<> {
        let Placement { position, to_model, model } = self.placements[instance];
        let (to_world, bounds) = (to_model.inverse(), self.models[model as usize].tree.bounds());
        bounds.into_iter().flat_map(Bounds::corners).map(move |corner| position + (to_world * corner).as_dvec3())
    }

    /// The corners of the box around everything.
    pub(crate) fn extent(&self) -> [DVec3; 8] {
        self.tree.bounds().map_or([Vec3::ZERO; 8], Bounds::corners).map(|corner| self.anchor + corner.as_dvec3())
    }

    #[inline]
    fn cast(&self, ray: Ray, reach: f32, kind: RayKind, counts: impl Fn(usize) -> bool) -> Option<Hit> {
        let (start, end) = self.stretch_below_ceiling(ray, reach)?;
        let mut hit = self.cast_uncut(Ray { origin: ray.at(start), ..ray }, end - start, kind, counts)?;
        hit.on_model.distance += start;
        Some(hit)
    }

    #[inline]
    fn cast_uncut(&self, ray: Ray, reach: f32, kind: RayKind, counts: impl Fn(usize) -> bool) -> Option<Hit> {
        let mut best = None;
        self.tree.walk((ray.origin - self.anchor).as_vec3(), ray.direction, reach, |instance, reach| {
            let Placement { position, to_model, model } = &self.placements[instance];
            let (origin, direction) = (*to_model * (ray.origin - *position).as_vec3(), *to_model * ray.direction);
            let on_model =
                counts(instance).then(|| self.models[*model as usize].intersect(origin, direction, reach, kind));
            let Some(on_model) = on_model.flatten() else { return reach };
            best = Some(Hit { instance, on_model });
            if kind == RayKind::Shadow { 0.0 } else { on_model.distance }
        });
        best
    }

    pub(crate) fn first_hit(&self, ray: Ray) -> Option<Hit> {
        self.cast(ray, f32::MAX, RayKind::Probe, |_| true)
    }

    pub(crate) fn first_seen(&self, ray: Ray) -> Option<Hit> {
        self.cast(ray, f32::MAX, RayKind::Camera, |_| true)
    }

    pub(crate) fn first_hit_among(&self, ray: Ray, counts: impl Fn(usize) -> bool) -> Option<Hit> {
        self.cast(ray, f32::MAX, RayKind::Probe, counts)
    }

    pub(crate) fn is_blocked(&self, ray: Ray, reach: f32) -> bool {
        self.cast(ray, reach, RayKind::Shadow, |_| true).is_some()
    }

    pub(crate) fn surface(&self, ray: Ray, hit: Hit) -> SurfacePoint {
        let placement = &self.placements[hit.instance];
        let model = &self.models[placement.model as usize];
        let to_world = |normal: Vec3| (placement.to_model.transpose() * normal).normalize_or(Vec3::Y);
        let [flat, normal] = model.normals(hit.on_model).map(to_world);
        let is_inside = flat.dot(ray.direction) > 0.0;
        let flat = if is_inside { -flat } else { flat };
        let normal = if normal.dot(flat) < 0.0 { -normal } else { normal };
        let paint = self.paint.as_ref().filter(|_| !self.props.contains(&hit.instance));
        let painted = paint.map(|paint| paint(ray.at(hit.on_model.distance), flat.as_dvec3()));
        let tint = self.tints.get(hit.instance).copied().flatten().map_or(Vec3::ONE, linear);
        let colour = painted.map_or_else(|| model.colour(hit.on_model).truncate() * tint, linear);
        SurfacePoint { colour, flat, normal, is_inside }
    }
}
