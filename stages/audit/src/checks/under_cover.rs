//! Something overhead. The threshold is by how much, in metres, the headroom may fall short.

use super::{Definition, Fault, centimetres};
use crate::{TOUCH, ground_finder::GroundFinder, subject::Subject};
use glam::{DVec2, DVec3};
use strew_geometry::{Hit, plan};
use strew_model::Check;

pub(super) const CHECK: Definition =
    Definition { check: Check::UnderCover, threshold: TOUCH, follows_from: &[], measure };

/// It ranks with a gap of 20 cm: worse than a poor contact, but not so bad as the wrong ground.
const BADNESS: f64 = 20.0;

fn measure(subject: &Subject, slack: f64) -> Option<Fault> {
    let (body, rules, ground) = (subject.body, subject.body.rules(), &subject.terrain.ground);
    if ground.facets().is_empty() && ground.height_fields().len() < 2 {
        return None;
    }
    let spot = GroundFinder::of(body).spot();
    let over_crown = || body.is_planted().then(|| lowest_above(subject, crown(subject), body.top)).flatten();
    let overhead = lowest_above(subject, plan(spot), spot.y + TOUCH).or_else(over_crown)?;
    let own_height = if !body.is_planted() && body.needs_whole_hull() { top_over(subject, spot) - spot.y } else { 0.0 };
    let (room, needed) = (overhead.y - spot.y, rules.headroom.max(own_height));
    let name = subject.surface_name(overhead.surface);
    (rules.open_sky || room < needed - slack).then(|| Fault {
        at: spot,
        value: room,
        limit: if rules.open_sky { 0.0 } else { needed },
        badness: BADNESS,
        message: format!("is under {name}, with {} of headroom", centimetres(room)),
        mend: format!("move it out from under {name}, or ignore that node"),
    })
}

fn lowest_above(subject: &Subject, point: DVec2, height: f64) -> Option<Hit> {
    let mut lowest: Option<Hit> = None;
    subject.terrain.ground.visit_column(point, |hit| {
        if hit.y > height && lowest.is_none_or(|best| (hit.y, hit.surface) < (best.y, best.surface)) {
            lowest = Some(hit);
        }
    });
    lowest
}

/// The middle of the whole prop in plan, which for a leaning tree is not over its foot.
fn crown(subject: &Subject) -> DVec2 {
    let (graph, transform) = (&subject.body.shape.graph, subject.body.transform);
    let middle = |axis: usize| graph.span(transform.matrix3.row(axis)).iter().sum::<f64>() / 2.0;
    plan(transform.translation) + DVec2::new(middle(0), middle(2))
}

/// The height of the hull's upper side over a point.
fn top_over(subject: &Subject, point: DVec3) -> f64 {
    let (body, inverse) = (subject.body, subject.body.transform.inverse());
    let [low, high] = [body.bottom, body.top].map(|y| inverse.transform_point3(point.with_y(y)));
    let inside = body.shape.hull.clip_segment(low, high, 0.0);
    inside.map_or(body.bottom, |[_, top]| body.transform.transform_point3(top).y)
}
