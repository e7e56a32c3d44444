//! Chooses where the camera stands.

use crate::{Scene, camera::Camera, light::SUN, scene::Ray};
use glam::{DVec2, DVec3, Vec3};
use std::{collections::BTreeSet, f64::consts::TAU};
use strew_geometry::{Bounds, Rect, heading, lift, plan};

const EYE_HEIGHT: f64 = 1.65;
/// Half the picture's shorter side, one metre ahead.
const LONG_LENS: f64 = 0.27;
const WIDE_LENS: f64 = 0.45;
/// Nearer than this share of its distance, a close-up's lens can widen no further.
const NEAREST: f64 = 0.3;
/// From the subject toward an overview's camera.
const ALOFT: DVec3 = DVec3::new(0.3, 0.56, 0.77);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Straight down, with +X to the right and -Z at the top.
    Plan,
    Eye,
    Overview,
    CloseUp,
}

/// A place. With no height it is on the level's highest surface there.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub plan: DVec2,
    pub height: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// All the props, or the level if there are none.
    Everything,
    Point(Point),
    /// Indexes the scene's props.
    Prop(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub view: View,
    pub subject: Subject,
    /// Where the camera stands, whatever the view.
    pub from: Option<Point>,
    /// From the subject to the camera. For a plan, the length of its shorter side.
    pub distance: Option<f64>,
}

fn middle(points: &[DVec3]) -> DVec3 {
    Bounds::of(points.iter().copied()).centre()
}

fn best(cameras: impl Iterator<Item = (f64, Camera)>) -> Option<Camera> {
    cameras.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

fn headings(count: u32) -> impl Iterator<Item = DVec2> + Clone {
    (0..count).map(move |step| heading(TAU * (f64::from(step) + 0.3) / f64::from(count)))
}

/// Highest with the sun to one side and a little behind, where both lit faces and shadows show.
fn lighting(camera: &Camera) -> f64 {
    1.0 - 0.6 * (plan(camera.forward).normalize_or_zero().dot(plan(SUN.as_dvec3())) + 0.1).abs()
}

impl Scene {
    pub(crate) fn camera(&self, shot: &Shot, [width, height]: [u32; 2]) -> Camera {
        let shape = DVec2::new(f64::from(width), f64::from(height)) / f64::from(width.min(height));
        let (mut points, prop): (Vec<DVec3>, _) = match shot.subject {
            Subject::Everything => (self.some_props(20_000).flat_map(|prop| self.corners(prop)).collect(), None),
            Subject::Point(point) => (vec![self.resolve(point, 0.0)], None),
            Subject::Prop(prop) => (self.corners(prop).collect(), Some(prop)),
        };
        if points.is_empty() {
            points = self.extent().into();
        }
        let (target, is_whole) = (middle(&points), matches!(shot.subject, Subject::Everything));
        let radius = points.iter().map(|point| point.distance(target)).fold(0.0, f64::max);
        let distance = |usual: f64| shot.distance.unwrap_or(usual.max(1.5 * radius / LONG_LENS));
        if let Some(from) = shot.from {
            let lens = if shot.view == View::Overview { LONG_LENS } else { WIDE_LENS };
            return Camera::looking(self.resolve(from, EYE_HEIGHT), target, shape * lens);
        }
        let aloft = |distance: f64| Camera::looking(target + ALOFT.normalize() * distance, target, shape * LONG_LENS);
        match shot.view {
            View::Plan => {
                let fitted = (Rect::of(points.iter().copied().map(plan)).size() / shape).max_element() * 1.06;
                let side = shot.distance.unwrap_or(fitted.max(if is_whole { 1.0 } else { 20.0 }));
                let eye = target.with_y(self.top());
                Camera { is_parallel: true, range: 2.0 * side, ..Camera::looking(eye, target, shape * side / 2.0) }
            }
            View::Overview if is_whole && shot.distance.is_none() => aloft(radius.max(1.0)).fitted(&points),
            View::Overview => aloft(distance(45.0)),
            View::Eye => {
                let far = shot.distance.unwrap_or(if is_whole { 7.0 } else { (3.0 * radius).max(5.0) });
                let feet = |prop: usize| {
                    let corners: Vec<DVec3> = self.corners(prop).collect();
                    (middle(&corners).with_y(corners.iter().map(|at| at.y).fold(f64::MAX, f64::min)), Some(prop))
                };
                let mut sights: Vec<_> = self.some_props(if is_whole { 60 } else { 0 }).chain(prop).map(feet).collect();
                sights.extend(sights.is_empty().then(|| {
                    (self.resolve(Point { plan: plan(target), height: (!is_whole).then_some(target.y) }, 0.0), None)
                }));
                let stands = sights.iter().flat_map(|sight| headings(12).map(move |way| (sight, way * far)));
                best(stands.filter_map(|(&(foot, prop), away)| self.stand(foot, prop, away, shape * WIDE_LENS)))
                    .unwrap_or_else(|| aloft(far))
            }
            View::CloseUp => {
                let far = distance(if prop.is_some() { 0.4 } else { 6.0 });
                let ways = [0.35, 0.8, 2.0].into_iter().flat_map(|rise| headings(12).map(move |way| lift(way, rise)));
                best(
                    ways.flat_map(|way| {
                        self.approaches(target, radius, prop, way.normalize() * far, shape * LONG_LENS)
                    }),
                )
                .unwrap_or_else(|| aloft(far))
            }
        }
    }

    /// At most `most` of the props, spread through their order.
    fn some_props(&self, most: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.props.len().min(most);
        let all = self.props.len();
        (0..count).map(move |index| index * all / count)
    }

    fn top(&self) -> f64 {
        self.extent()[7].y + 1.0
    }

    /// The height of the level under a point.
    fn floor(&self, from: DVec3) -> Option<f64> {
        let ray = Ray { origin: from, direction: Vec3::NEG_Y };
        self.first_hit_among(ray, |instance| !self.props.contains(&instance)).map(|hit| ray.at(hit.touch.distance).y)
    }

    fn resolve(&self, point: Point, above_ground: f64) -> DVec3 {
        let ground = || self.floor(lift(point.plan, self.top())).unwrap_or(self.extent()[0].y);
        lift(point.plan, point.height.unwrap_or_else(|| ground() + above_ground))
    }

    /// Whether most of what surrounds a point is seen from behind, as within a wall or a tree's crown.
    fn is_enclosed(&self, origin: DVec3) -> bool {
        let rays = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|direction| Ray { origin, direction });
        rays.filter(|&ray| self.first_hit(ray).is_some_and(|hit| self.skin(ray, hit).is_inside)).count() > 3
    }

    /// As much of the way from `start` to `start + way` as is clear, stopping short of what is in it.
    fn clear(&self, start: DVec3, way: DVec3, counts: impl Fn(usize) -> bool) -> DVec3 {
        let ray = Ray { origin: start, direction: way.normalize_or(DVec3::Y).as_vec3() };
        let hit = self.first_hit_among(ray, counts);
        way * hit.map_or(1.0, |hit| (0.9 * f64::from(hit.touch.distance) / way.length()).min(1.0))
    }

    /// Someone standing `away` from a sight, and how much they would see. Nobody stands on thin air or in a wall.
    fn stand(&self, foot: DVec3, prop: Option<usize>, away: DVec2, spread: DVec2) -> Option<(f64, Camera)> {
        let head = foot + DVec3::Y * EYE_HEIGHT;
        let step = self.clear(head, lift(away, 0.0), |instance| Some(instance) != prop);
        let eye = (head + step).with_y(self.floor(head + step)? + EYE_HEIGHT);
        if self.is_enclosed(eye) {
            return None;
        }
        let camera = Camera::looking(eye, foot + DVec3::Y * (0.12 * step.length()).min(1.0), spread);
        let hits: Vec<_> = camera.probes(12, DVec2::ONE).filter_map(|ray| self.first_hit(ray)).collect();
        let variety = hits.iter().map(|hit| hit.instance).collect::<BTreeSet<_>>().len() as f64;
        let crowding =
            hits.iter().filter(|hit| f64::from(hit.touch.distance) < 0.4 * away.length().min(6.0)).count() as f64;
        let in_sight =
            self.clear(eye, foot + DVec3::Y * 0.2 - eye, |instance| Some(instance) != prop).length() / away.length();
        Some(((4.0 + variety) * in_sight.min(1.0) * lighting(&camera) / (1.0 + 0.2 * crowding), camera))
    }

    /// A camera `away` from a subject, or nearer if the level is between; and one in front of any props between,
    /// if they leave it room. A seam or a pile has props all over it, and they are then what there is to see.
    fn approaches(
        &self,
        target: DVec3,
        radius: f64,
        prop: Option<usize>,
        away: DVec3,
        spread: DVec2,
    ) -> impl Iterator<Item = (f64, Camera)> {
        // The middle of a prop that has sunk is underground, so the way out starts higher.
        let start = target + DVec3::Y * (0.3 * radius).max(0.02);
        let way = target + away - start;
        let far = start + self.clear(start, way, |instance| !self.props.contains(&instance));
        let near = start + self.clear(start, way, |instance| Some(instance) != prop);
        let nearness = move |eye: DVec3| eye.distance(target) / away.length();
        let eyes = std::iter::once(far).chain((near != far && nearness(near) >= NEAREST).then_some(near));
        eyes.map(move |eye| self.close_up(eye, target, prop, nearness(eye), spread))
    }

    /// A camera at this share of the distance that was wanted, and how well it would show the subject.
    fn close_up(&self, eye: DVec3, target: DVec3, prop: Option<usize>, nearness: f64, spread: DVec2) -> (f64, Camera) {
        // A camera that had to come nearer takes a wider lens.
        let camera = Camera::looking(eye, target, spread / nearness.max(NEAREST));
        let shows = |ray: &Ray| match (self.first_seen(*ray), prop) {
            (hit, Some(prop)) => hit.is_some_and(|hit| hit.instance == prop),
            (hit, None) => hit.is_some_and(|hit| f64::from(hit.touch.distance) > 0.6 * camera.range),
        };
        let seen = camera.probes(12, 0.6 * spread.min_element() / spread).filter(shows).count() as f64;
        // A low camera shows best how a prop meets the ground.
        let score = (1.0 + seen) * nearness * lighting(&camera) * (1.0 + 0.7 * camera.forward.y);
        (if self.is_enclosed(eye) { score * 1e-3 } else { score }, camera)
    }
}
