//! Scores places for a camera by casting rays from them. Scores are only compared with each other.

use crate::{Scene, camera::Camera, light::SUN, scene::Ray};
use glam::{DVec2, DVec3, Vec3};
use std::collections::BTreeSet;
use strew_geometry::{lift, plan};

/// Of someone standing, in metres.
pub(crate) const EYE_HEIGHT: f64 = 1.65;
/// Nearer than this share of its distance, a close-up's lens can widen no further.
const LEAST_NEARNESS: f64 = 0.3;

/// How much the direction of the sun counts, and how far behind the camera it is best, as a cosine.
const LIGHTING_WEIGHT: f64 = 0.6;
const SUN_BEHIND: f64 = 0.1;
/// Of six rays. An open mesh shows its back to a few, even from outside.
const HALF_THE_AXES: usize = 3;
/// A camera goes this share of the way to an obstacle, so that it is not on its surface.
const STOP_SHORT: f64 = 0.9;
/// A view is judged by a grid of rays this wide: coarse, since many views are tried.
const PROBES_PER_SIDE: u32 = 12;
/// Someone standing looks above a prop's foot by this share of its distance, up to so many metres, to see past it.
const GAZE_RISE: f64 = 0.12;
const MOST_GAZE_RISE: f64 = 1.0;
/// A hit within this share of the subject's distance, counted up to so many metres, blocks the view and costs this.
const OBSTRUCTION_SHARE: f64 = 0.4;
const MOST_OBSTRUCTION_RANGE: f64 = 6.0;
const OBSTRUCTION_WEIGHT: f64 = 0.2;
/// The line of sight ends this many metres over the foot, clear of bumps in the ground.
const SIGHT_LINE_HEIGHT: f64 = 0.2;
/// Is added to the number of things in view, so that one or two more do not outweigh all else.
const BASE_VARIETY: f64 = 4.0;
/// A close-up's way out starts this share of the subject's radius above its middle, and at least so many metres.
const START_RISE: f64 = 0.3;
const LEAST_START_RISE: f64 = 0.02;
/// With no prop to look for, a hit beyond this share of the distance is the place itself, not something before it.
const SUBJECT_DEPTH_SHARE: f64 = 0.6;
/// A close-up is judged by this share of the picture, where its subject is.
const CENTRE_SHARE: f64 = 0.6;
/// A low camera shows best how a prop meets the ground.
const LOW_CAMERA_WEIGHT: f64 = 0.7;
/// A camera inside something is taken only if all are.
const ENCLOSED_PENALTY: f64 = 1e-3;

pub(crate) struct Viewpoint {
    pub camera: Camera,
    pub score: f64,
}

/// Highest with the sun to one side and a little behind, where both lit faces and shadows show.
fn lighting(camera: &Camera) -> f64 {
    1.0 - LIGHTING_WEIGHT * (plan(camera.forward).normalize_or_zero().dot(plan(SUN.as_dvec3())) + SUN_BEHIND).abs()
}

impl Scene {
    /// The height of the level under a point.
    pub(crate) fn floor(&self, from: DVec3) -> Option<f64> {
        let ray = Ray { origin: from, direction: Vec3::NEG_Y };
        self.first_hit_among(ray, |instance| !self.props.contains(&instance)).map(|hit| ray.at(hit.on_model.distance).y)
    }

    /// A point that is under all of the level is raised to it, since no camera could see it.
    pub(crate) fn out_of_the_ground(&self, point: DVec3) -> DVec3 {
        let ray = Ray { origin: point + DVec3::Y * LEAST_START_RISE, direction: Vec3::Y };
        let over = self.first_hit_among(ray, |instance| !self.props.contains(&instance));
        over.filter(|_| self.floor(ray.origin).is_none()).map_or(point, |hit| ray.at(hit.on_model.distance))
    }

    /// Whether most of what surrounds a point is seen from behind, as within a wall or a tree's crown.
    fn is_enclosed(&self, origin: DVec3) -> bool {
        let rays = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|direction| Ray { origin, direction });
        rays.filter(|&ray| self.first_hit(ray).is_some_and(|hit| self.surface(ray, hit).is_inside)).count()
            > HALF_THE_AXES
    }

    /// As much of the way from `start` to `start + way` as is clear, stopping short of what is in it.
    fn clear_way(&self, start: DVec3, way: DVec3, counts: impl Fn(usize) -> bool) -> DVec3 {
        let ray = Ray { origin: start, direction: way.normalize_or(DVec3::Y).as_vec3() };
        let hit = self.first_hit_among(ray, counts);
        way * hit.map_or(1.0, |hit| (STOP_SHORT * f64::from(hit.on_model.distance) / way.length()).min(1.0))
    }

    /// Someone standing `away` from a sight, and how much they would see. Nobody stands on thin air or in a wall.
    pub(crate) fn standing_viewpoint(
        &self,
        foot: DVec3,
        prop: Option<usize>,
        away: DVec2,
        spread: DVec2,
    ) -> Option<Viewpoint> {
        let head = foot + DVec3::Y * EYE_HEIGHT;
        let step = self.clear_way(head, lift(away, 0.0), |instance| Some(instance) != prop);
        let eye = (head + step).with_y(self.floor(head + step)? + EYE_HEIGHT);
        if self.is_enclosed(eye) {
            return None;
        }
        let camera = Camera::looking(eye, foot + DVec3::Y * (GAZE_RISE * step.length()).min(MOST_GAZE_RISE), spread);
        let hits: Vec<_> = camera.probes(PROBES_PER_SIDE, DVec2::ONE).filter_map(|ray| self.first_hit(ray)).collect();
        let variety = hits.iter().map(|hit| hit.instance).collect::<BTreeSet<_>>().len() as f64;
        let obstructions = hits
            .iter()
            .filter(|hit| {
                f64::from(hit.on_model.distance) < OBSTRUCTION_SHARE * away.length().min(MOST_OBSTRUCTION_RANGE)
            })
            .count() as f64;
        let in_sight =
            self.clear_way(eye, foot + DVec3::Y * SIGHT_LINE_HEIGHT - eye, |instance| Some(instance) != prop).length()
                / away.length();
        let score = (BASE_VARIETY + variety) * in_sight.min(1.0) * lighting(&camera)
            / (1.0 + OBSTRUCTION_WEIGHT * obstructions);
        Some(Viewpoint { camera, score })
    }

    /// A camera `away` from a subject, or nearer if the level is between; and one in front of any props between,
    /// if they leave it room. A seam or a pile has props all over it, and they are then what there is to see.
    pub(crate) fn close_up_viewpoints(
        &self,
        target: DVec3,
        radius: f64,
        prop: Option<usize>,
        away: DVec3,
        spread: DVec2,
    ) -> impl Iterator<Item = Viewpoint> {
        // The middle of a prop that has sunk is underground, so the way out starts higher.
        let start = target + DVec3::Y * (START_RISE * radius).max(LEAST_START_RISE);
        let way = target + away - start;
        let far = start + self.clear_way(start, way, |instance| !self.props.contains(&instance));
        let near = start + self.clear_way(start, way, |instance| Some(instance) != prop);
        let nearness = move |eye: DVec3| eye.distance(target) / away.length();
        let eyes = std::iter::once(far).chain((near != far && nearness(near) >= LEAST_NEARNESS).then_some(near));
        // A prop that fills its room, as a tree through a roof does, can only be seen from outside.
        let eyes = eyes.chain((far.distance(target) < radius).then_some(start + way));
        eyes.map(move |eye| {
            let view = self.close_up(eye, target, prop, nearness(eye), spread);
            // From among its own branches, a prop fills the picture and shows nothing.
            Viewpoint { score: view.score * if eye.distance(target) < radius { ENCLOSED_PENALTY } else { 1.0 }, ..view }
        })
    }

    /// A camera at this share of the distance that was wanted, and how well it would show the subject.
    fn close_up(&self, eye: DVec3, target: DVec3, prop: Option<usize>, nearness: f64, spread: DVec2) -> Viewpoint {
        // A camera that had to come nearer takes a wider lens.
        let camera = Camera::looking(eye, target, spread / nearness.max(LEAST_NEARNESS));
        let shows = |ray: &Ray| match (self.first_seen(*ray), prop) {
            (hit, Some(prop)) => hit.is_some_and(|hit| hit.instance == prop),
            (hit, None) => hit.is_some_and(|hit| f64::from(hit.on_model.distance) > SUBJECT_DEPTH_SHARE * camera.range),
        };
        let seen =
            camera.probes(PROBES_PER_SIDE, CENTRE_SHARE * spread.min_element() / spread).filter(shows).count() as f64;
        let score = (1.0 + seen) * nearness * lighting(&camera) * (1.0 + LOW_CAMERA_WEIGHT * camera.forward.y);
        Viewpoint { camera, score: if self.is_enclosed(eye) { score * ENCLOSED_PENALTY } else { score } }
    }
}
