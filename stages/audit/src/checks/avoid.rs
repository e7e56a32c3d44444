//! A footprint on what `avoid` names, or in a yard that its walls enclose. The threshold is the depth, in metres.

use super::{Definition, Fault, centimetres, length_badness};
use crate::{
    landmarks::{Landmark, Landmarks},
    subject::Subject,
    tolerance::VISIBLE,
};
use glam::DVec2;
use std::{
    cell::LazyCell,
    f64::consts::{FRAC_PI_4, PI, TAU},
};
use strew_geometry::{Outline, Rect, lift, plan, polygon};
use strew_model::Check;

pub(super) const CHECK: Definition = Definition {
    check: Check::Avoid,
    threshold: VISIBLE,
    applies: |rules| !rules.siting.avoid.is_empty(),
    follows_from: &[],
    measure,
};

/// A yard may have a way in and a way out...
const MOST_OPENINGS: usize = 2;
/// ...each of which takes up less than this many radians of the view: half of one side of a square yard.
const WIDEST_OPENING: f64 = FRAC_PI_4;
/// Walls that are apart by less than this many radians meet.
const NO_OPENING: f64 = 1e-6;
/// It ranks with a gap of 20 cm, as being under cover does.
const YARD_BADNESS: f64 = 20.0;

fn measure(subject: &Subject, limit: f64) -> Option<Fault> {
    let (body, landmarks) = (subject.body, subject.body.context.avoided());
    let (at, footprint) = (lift(body.centre(), body.bottom), LazyCell::new(|| body.footprint()));
    let fault = |value, badness, message, name: &str| Fault {
        at,
        value,
        limit,
        badness,
        message,
        mend: format!("move it clear of {name}"),
    };
    let depths = landmarks.near(body.bounds, body.storey()).map(|it| (depth_in(&footprint, &it.outline, limit), it));
    let shows = |landmark: &Landmark| {
        let mut inside = footprint.iter().map(|corner| corner.move_towards(body.centre(), limit));
        !landmark.is_covered_near(body.centre(), body) || inside.any(|point| landmark.shows_at(point, body))
    };
    let faults = depths.filter(|(depth, landmark)| *depth > limit && shows(landmark));
    if let Some((depth, landmark)) = faults.max_by(|a, b| a.0.total_cmp(&b.0)) {
        let name = landmarks.name(&landmark);
        return Some(fault(
            depth,
            length_badness(depth),
            format!("is {} over {name}, which it must avoid", centimetres(depth)),
            name,
        ));
    }
    // Indoors, everything is between walls.
    let name = body.rules().open_sky.then(|| yard_around(landmarks, body.centre()))??;
    let is_sure = body.believed_spot().is_none_or(|spot| yard_around(landmarks, plan(spot)).is_some());
    is_sure.then(|| fault(0.0, YARD_BADNESS, format!("is in a yard of {name}, which it must avoid"), name))
}

/// How far two convex outlines overlap. Either may be a segment or a point, which has no sides to part it by.
fn depth_in(footprint: &[DVec2], outline: &[DVec2], limit: f64) -> f64 {
    let on_axes = Rect::of(footprint.iter().copied());
    let others = Rect::of(outline.iter().copied());
    let of_boxes = (on_axes.max - others.min).min(others.max - on_axes.min).min_element();
    if of_boxes <= limit { of_boxes } else { polygon::overlap(footprint, outline).min(of_boxes) }
}

/// The name of a wall, if walls fill the view all round a point but for its openings. It sweeps their exact angles.
fn yard_around(landmarks: &Landmarks, point: DVec2) -> Option<&str> {
    let around = Rect::around(point, Outline::ENCLOSURE_REACH);
    // A quarter of the view with no wall in it is too wide an opening.
    if !around.corners().into_iter().all(|corner| landmarks.may_have_wall_in(Rect::of([point, corner]))) {
        return None;
    }
    let (mut segments, mut name) = (Vec::new(), None);
    for wall in landmarks.walls_near(around) {
        for [a, b] in polygon::sides(&wall.outline).filter_map(|(a, b)| within_reach(a - point, b - point)) {
            segments.push(if a.perp_dot(b) >= 0.0 { [a, b] } else { [b, a] });
            name = name.or(Some(landmarks.name(&wall)));
        }
    }
    // Nor do walls that are all to one side need arctangents.
    if !Rect::of(segments.as_flattened().iter().copied()).contains(DVec2::ZERO) {
        return None;
    }
    let angles = segments.into_iter().map(|ends| ends.map(|end| libm::atan2(end.y, end.x)));
    let mut arcs =
        Vec::from_iter(angles.map(|[start, end]| [start, if end < start - PI / 2.0 { end + TAU } else { end }]));
    arcs.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut reached, mut openings) = (arcs.iter().map(|arc| arc[1] - TAU).reduce(f64::max)?, 0);
    for [start, end] in arcs {
        openings += usize::from(start - reached > NO_OPENING);
        if openings > MOST_OPENINGS || start - reached >= WIDEST_OPENING {
            return None;
        }
        reached = reached.max(end);
    }
    name
}

/// The part of a segment that is near enough to the origin to enclose it.
fn within_reach(a: DVec2, b: DVec2) -> Option<[DVec2; 2]> {
    let along = (b - a).try_normalize()?;
    let (nearest, aside) = (-a.dot(along), a.perp_dot(along));
    let half_squared = Outline::ENCLOSURE_REACH * Outline::ENCLOSURE_REACH - aside * aside;
    let half = Some(half_squared).filter(|&squared| squared > 0.0)?.sqrt();
    let (from, to) = ((nearest - half).max(0.0), (nearest + half).min(a.distance(b)));
    (from < to).then(|| [a + along * from, a + along * to])
}
