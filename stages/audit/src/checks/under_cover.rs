//! Something overhead. The threshold is by how much, in metres, the headroom may fall short.

use super::{Definition, Fault, centimetres, is_on_ground};
use crate::{Role, ground_finder::GroundFinder, subject::Subject, tolerance::VISIBLE};
use glam::{DVec2, DVec3};
use strew_geometry::{Hit, lift, plan};
use strew_model::Check;

pub(super) const CHECK: Definition =
    Definition { check: Check::UnderCover, threshold: VISIBLE, applies: is_on_ground, follows_from: &[], measure };

/// It ranks with a gap of 20 cm: worse than a poor contact, but not so bad as the wrong ground.
const BADNESS: f64 = 20.0;

fn measure(subject: &Subject, slack: f64) -> Option<Fault> {
    let (body, rules, ground) = (subject.body, subject.body.rules(), &subject.terrain.ground);
    if ground.has_no_mesh() && ground.height_fields().len() < 2 {
        return None;
    }
    let lone_ground = subject.ground_contact.under_centre;
    let spot = lone_ground.map_or_else(|| GroundFinder::of(body).spot(), |hit| lift(body.centre(), hit.y));
    let over_spot = lone_ground.is_none().then(|| lowest_above(subject, plan(spot), spot.y + VISIBLE)).flatten();
    let over_crown =
        || body.is_planted().then(|| crown(subject)).and_then(|top| lowest_above(subject, plan(top), top.y));
    let overhead = over_spot.or_else(over_crown)?;
    let own_height = match body.hull_over(plan(spot)) {
        Some([_, top]) if !body.is_planted() && !body.is_member() && body.shape.fills_hull => top - spot.y,
        _ => 0.0,
    };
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
        if hit.y > height
            && is_cover(subject, hit.surface)
            && lowest.is_none_or(|best| (hit.y, hit.surface) < (best.y, best.surface))
        {
            lowest = Some(hit);
        }
    });
    lowest
}

/// A container is no cover to its own fill, nor is a prop to one that is only set against it.
fn is_cover(subject: &Subject, surface: u32) -> bool {
    if subject.body.context.belongs_on(surface) {
        !subject.body.is(Role::Fill)
    } else {
        subject.terrain.surfaces[surface as usize].layer.is_none()
    }
}

/// The middle of the top of its box, which for a leaning tree is not over its foot.
fn crown(subject: &Subject) -> DVec3 {
    let (graph, transform) = (&subject.body.shape.graph, subject.body.transform);
    let middle = |axis: usize| graph.span(transform.matrix3.row(axis)).iter().sum::<f64>() / 2.0;
    let top = transform.translation.y + graph.span(transform.matrix3.row(1))[1];
    lift(plan(transform.translation) + DVec2::new(middle(0), middle(2)), top.max(subject.body.top))
}
