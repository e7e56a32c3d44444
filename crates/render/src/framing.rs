//! Chooses where the camera stands.

use crate::{
    Scene,
    camera::Camera,
    shot::{Point, Shot, Subject, View},
    viewpoints::{EYE_HEIGHT, Viewpoint},
};
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;
use strew_geometry::{Bounds, Rect, heading, lift, plan};

/// Half the picture's shorter side, one metre ahead.
const LONG_LENS: f64 = 0.27;
const WIDE_LENS: f64 = 0.45;
/// Cameras are tried in this many directions round a subject.
const HEADINGS: u32 = 12;
/// From the subject toward an overview's camera.
const OVERVIEW_DIRECTION: DVec3 = DVec3::new(0.3, 0.56, 0.77);

/// In steps. It keeps cameras off the axes, along which walls and rows tend to run.
const HEADING_OFFSET: f64 = 0.3;
/// Samples of the props bound the work: for their extent, and for places to stand.
const MOST_PROPS_FRAMED: usize = 20_000;
const MOST_PROPS_VISITED: usize = 60;
/// The picture is at least this many times the subject's size, and a plan this many, so that some surroundings show.
const SUBJECT_MARGIN: f64 = 1.5;
const PLAN_MARGIN: f64 = 1.06;
/// In metres, for when no distance is given and the subject is too small to set one.
const LEAST_WHOLE_PLAN_SIDE: f64 = 1.0;
const LEAST_PLAN_SIDE: f64 = 20.0;
const LEAST_OVERVIEW_RADIUS: f64 = 1.0;
const OVERVIEW_DISTANCE: f64 = 45.0;
const WHOLE_EYE_DISTANCE: f64 = 7.0;
const LEAST_EYE_DISTANCE: f64 = 5.0;
const PROP_CLOSE_UP_DISTANCE: f64 = 0.4;
const PLACE_CLOSE_UP_DISTANCE: f64 = 6.0;
/// Someone stands this many radii from a large prop, so that all of it fits the wide lens.
const EYE_DISTANCE_RADII: f64 = 3.0;
/// Rise over run. The steeper ones can see into a place that is hemmed in.
const CLOSE_UP_RISES: [f64; 3] = [0.35, 0.8, 2.0];

fn middle(points: &[DVec3]) -> DVec3 {
    Bounds::of(points.iter().copied()).centre()
}

fn best(viewpoints: impl Iterator<Item = Viewpoint>) -> Option<Camera> {
    viewpoints.max_by(|a, b| a.score.total_cmp(&b.score)).map(|best| best.camera)
}

fn headings() -> impl Iterator<Item = DVec2> + Clone {
    (0..HEADINGS).map(|step| heading(TAU * (f64::from(step) + HEADING_OFFSET) / f64::from(HEADINGS)))
}

impl Scene {
    pub(crate) fn camera(&self, shot: &Shot, [width, height]: [u32; 2]) -> Camera {
        let shape = DVec2::new(f64::from(width), f64::from(height)) / f64::from(width.min(height));
        let (mut points, prop): (Vec<DVec3>, _) = match shot.subject {
            Subject::Everything => {
                (self.some_props(MOST_PROPS_FRAMED).flat_map(|prop| self.corners(prop)).collect(), None)
            }
            Subject::Point(point) => (vec![self.out_of_the_ground(self.resolve(point, 0.0))], None),
            Subject::Prop(prop) => (self.corners(prop).collect(), Some(prop)),
        };
        if points.is_empty() {
            points = self.extent().into();
        }
        let (target, is_whole) = (middle(&points), matches!(shot.subject, Subject::Everything));
        let radius = points.iter().map(|point| point.distance(target)).fold(0.0, f64::max);
        let distance = |usual: f64| shot.distance.unwrap_or(usual.max(SUBJECT_MARGIN * radius / LONG_LENS));
        if let Some(from) = shot.from {
            let lens = if shot.view == View::Overview { LONG_LENS } else { WIDE_LENS };
            return Camera::looking(self.resolve(from, EYE_HEIGHT), target, shape * lens);
        }
        let overview = |distance: f64| {
            Camera::looking(target + OVERVIEW_DIRECTION.normalize() * distance, target, shape * LONG_LENS)
        };
        match shot.view {
            View::Plan => {
                let fitted = (Rect::of(points.iter().copied().map(plan)).size() / shape).max_element() * PLAN_MARGIN;
                let side =
                    shot.distance.unwrap_or(fitted.max(if is_whole { LEAST_WHOLE_PLAN_SIDE } else { LEAST_PLAN_SIDE }));
                let eye = target.with_y(self.top());
                Camera { is_parallel: true, range: 2.0 * side, ..Camera::looking(eye, target, shape * side / 2.0) }
            }
            View::Overview if is_whole && shot.distance.is_none() => {
                overview(radius.max(LEAST_OVERVIEW_RADIUS)).fitted(&points)
            }
            View::Overview => overview(distance(OVERVIEW_DISTANCE)),
            View::Eye => {
                let far = shot.distance.unwrap_or(if is_whole {
                    WHOLE_EYE_DISTANCE
                } else {
                    (EYE_DISTANCE_RADII * radius).max(LEAST_EYE_DISTANCE)
                });
                self.eye_level_camera(target, prop, is_whole, far, shape * WIDE_LENS).unwrap_or_else(|| overview(far))
            }
            View::CloseUp => {
                let far = distance(if prop.is_some() { PROP_CLOSE_UP_DISTANCE } else { PLACE_CLOSE_UP_DISTANCE });
                let ways = CLOSE_UP_RISES.into_iter().flat_map(|rise| headings().map(move |way| lift(way, rise)));
                best(ways.flat_map(|way| {
                    self.close_up_viewpoints(target, radius, prop, way.normalize() * far, shape * LONG_LENS)
                }))
                .unwrap_or_else(|| overview(far))
            }
        }
    }

    /// The best place to stand, `far` from the prop, from the target, or if `is_whole` from one of a sample of props.
    fn eye_level_camera(
        &self,
        target: DVec3,
        prop: Option<usize>,
        is_whole: bool,
        far: f64,
        spread: DVec2,
    ) -> Option<Camera> {
        let feet = |prop: usize| {
            let corners: Vec<DVec3> = self.corners(prop).collect();
            (middle(&corners).with_y(corners.iter().map(|at| at.y).fold(f64::MAX, f64::min)), Some(prop))
        };
        let mut sights: Vec<_> =
            self.some_props(if is_whole { MOST_PROPS_VISITED } else { 0 }).chain(prop).map(feet).collect();
        sights.extend(
            sights.is_empty().then(|| {
                (self.resolve(Point { plan: plan(target), height: (!is_whole).then_some(target.y) }, 0.0), None)
            }),
        );
        let stands = sights.iter().flat_map(|sight| headings().map(move |way| (sight, way * far)));
        best(stands.filter_map(|(&(foot, prop), away)| self.standing_viewpoint(foot, prop, away, spread)))
    }

    /// At most `most` of the props, spread through their order.
    fn some_props(&self, most: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.props.len().min(most);
        let all = self.props.len();
        (0..count).map(move |index| index * all / count)
    }

    /// A height that is clear of everything.
    fn top(&self) -> f64 {
        self.extent()[7].y + 1.0
    }

    fn resolve(&self, point: Point, above_ground: f64) -> DVec3 {
        let ground = || self.floor(lift(point.plan, self.top())).unwrap_or(self.extent()[0].y);
        lift(point.plan, point.height.unwrap_or_else(|| ground() + above_ground))
    }
}
