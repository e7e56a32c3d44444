//! A prop whose centre is too near to what `away` names. The threshold is the slack, in metres.

use super::{Definition, Fault, centimetres, length_badness};
use crate::{
    body::Body,
    landmarks::{Landmark, Landmarks},
    subject::Subject,
    tolerance::VISIBLE,
};
use glam::DVec2;
use std::f64::consts::TAU;
use strew_geometry::{heading, lift, plan, polygon};
use strew_model::{Check, Pick, settings::Away};

pub(super) const CHECK: Definition = Definition {
    check: Check::Away,
    threshold: VISIBLE,
    applies: |rules| !rules.siting.away.is_empty(),
    follows_from: &[Check::WrongGround],
    measure,
};

/// The ground's edge is looked for along this many rays, which find a straight one within 2% of its distance...
const RAYS: u32 = 16;
/// ...at this many places on each, and then by bisection.
const STEPS: u32 = 3;
/// A gap in the ground is an edge if a disc of this radius would fall through: a foot could go in. Others are cracks.
const HOLE_RADIUS: f64 = 0.1;

fn measure(subject: &Subject, slack: f64) -> Option<Fault> {
    let body = subject.body;
    let too_near = |(away, landmarks): (&Away, &'_ Landmarks)| {
        let limit = away.distance - slack;
        let nearest = |point: DVec2| {
            let near = landmarks.within(point, limit.max(0.0), body.storey());
            let distances = near.filter_map(|it| Some((to_landmark(body, &it, point, limit)?, landmarks.name(&it))));
            let edge = away.from.contains(&Pick::Edge).then(|| to_edge(body, point, limit)).flatten();
            let all = distances.chain(edge.map(|distance| (distance, "the edge of its ground")));
            all.filter(|found| found.0 < limit).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let (value, name) = nearest(body.centre())?;
        body.believed_spot().is_none_or(|spot| nearest(plan(spot)).is_some()).then(|| Fault {
            at: lift(body.centre(), body.bottom),
            value,
            limit,
            badness: length_badness(away.distance - value),
            message: format!("is {} from {name}, and must be {} away", centimetres(value), centimetres(away.distance)),
            mend: format!("move it away from {name}"),
        })
    };
    body.rules().siting.away.iter().zip(body.context.kept_away()).find_map(too_near)
}

/// Where the ground covers its nearest point, this is the distance to the first probe at which it shows.
fn to_landmark(body: &Body, landmark: &Landmark, point: DVec2, limit: f64) -> Option<f64> {
    let distance = (-polygon::depth(&landmark.outline, point)).max(0.0);
    if distance >= limit || !landmark.is_covered_near(point, body) {
        return Some(distance);
    }
    let shows_at = |radius: &f64| {
        (0..RAYS).any(|ray| landmark.shows_at(point + heading(TAU * f64::from(ray) / f64::from(RAYS)) * *radius, body))
    };
    (1..=STEPS).map(|step| (limit * f64::from(step) / f64::from(STEPS)).next_down()).find(shows_at)
}

/// The distance to the nearest hole in its own ground that lies within `limit`.
fn to_edge(body: &Body, point: DVec2, limit: f64) -> Option<f64> {
    /// Five points of a circle cannot all lie in one crack, or in two that cross.
    const PROBES: u32 = 5;
    let around = |count: u32| (0..count).map(move |step| heading(TAU * f64::from(step) / f64::from(count)));
    let is_bare = |point: DVec2| {
        let mut has_ground = false;
        body.context.terrain.ground.visit_column(point, |hit| has_ground |= body.context.belongs_on(hit.surface));
        !has_ground
    };
    let along = |ray: DVec2| {
        let is_hole = |&distance: &f64| {
            let middle = point + ray * (distance + HOLE_RADIUS);
            is_bare(point + ray * distance) && around(PROBES).all(|way| is_bare(middle + way * HOLE_RADIUS))
        };
        let mut beyond = (1..=STEPS).map(|step| limit * f64::from(step) / f64::from(STEPS)).find(is_hole)?;
        let mut within = beyond - limit / f64::from(STEPS);
        while beyond - within > VISIBLE / 10.0 {
            let middle = within.midpoint(beyond);
            *if is_bare(point + ray * middle) { &mut beyond } else { &mut within } = middle;
        }
        Some(beyond)
    };
    around(RAYS).filter_map(along).reduce(f64::min)
}
