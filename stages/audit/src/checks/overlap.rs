//! A prop inside another, or in a wall. The threshold is the depth, in metres, allowed beyond twice the bed-in.

use super::{BED_IN_ALLOWANCE, Definition, Fault, centimetres, length_badness};
use crate::{
    TOUCH,
    penetration::{Penetration, Solid, deepest},
    subject::Subject,
};
use glam::{DAffine3, DVec3};
use std::iter::once;
use strew_geometry::{lift, polygon};
use strew_model::Check;

pub(super) const CHECK: Definition =
    Definition { check: Check::Overlap, threshold: TOUCH, follows_from: &[Check::TypedHeight, Check::Buried], measure };

fn measure(subject: &Subject, threshold: f64) -> Option<Fault> {
    in_a_prop(subject, threshold).or_else(|| in_a_wall(subject, threshold))
}

fn in_a_prop(subject: &Subject, threshold: f64) -> Option<Fault> {
    let (body, other) = (subject.body, |index: usize| &subject.grid.bodies[index]);
    let key = |index: usize| (other(index).prop.id, other(index).context.batch.layer);
    let touches = subject.touches.iter();
    let touch = touches.max_by(|a, b| a.depth.total_cmp(&b.depth).then_with(|| key(b.other).cmp(&key(a.other))))?;
    let bedded = if body.is_planted() { body.bounds.size().min_element() } else { body.width(subject.normal) };
    let limit = threshold + BED_IN_ALLOWANCE * body.rules().bed_in * bedded;
    (touch.depth > limit).then(|| fault(subject, touch.depth, limit, &other(touch.other).name()))
}

fn in_a_wall(subject: &Subject, limit: f64) -> Option<Fault> {
    let body = subject.body;
    let mut worst: Option<(f64, u32)> = None;
    let mut wall: Vec<DVec3> = Vec::new();
    subject.terrain.ground.visit_loose_facets(body.bounds, |facet| {
        let [low, high] = facet.span();
        if low > body.top || high < body.bottom || !body.context.is_wall(&facet) {
            return;
        }
        wall.clear();
        wall.extend(facet.corners);
        polygon::clip_to_plan(&mut wall, &body.bounds.grown(limit + TOUCH).corners());
        // What is under the ground, such as the back of a kerb, is not in the way.
        if wall.iter().all(|&corner| subject.ground_contact.height_over_plane(corner) <= TOUCH) {
            return;
        }
        let solid = Solid { points: &facet.corners, transform: DAffine3::IDENTITY, rise: 0.0 };
        if let Some(Penetration { depth, .. }) = deepest(body.solids(), once(solid), 0.0)
            && depth > worst.map_or(limit, |worst| worst.0)
        {
            worst = Some((depth, facet.surface));
        }
    });
    worst.map(|(depth, surface)| fault(subject, depth, limit, subject.surface_name(surface)))
}

fn fault(subject: &Subject, depth: f64, limit: f64, name: &str) -> Fault {
    Fault {
        at: lift(subject.body.centre(), subject.body.bottom),
        value: depth,
        limit,
        badness: length_badness(depth),
        message: format!("cuts {} into {name}", centimetres(depth)),
        mend: format!("move it clear of {name}"),
    }
}
