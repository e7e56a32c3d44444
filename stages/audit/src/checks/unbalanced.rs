//! A prop that would tip. The threshold is how far, in metres, its centre of mass may lie beyond its support polygon.

use super::{Definition, Fault, centimetres, floating, length_badness};
use crate::{CONTACT, Role, body::Body, subject::Subject};
use glam::DVec2;
use strew_geometry::{plan, polygon};
use strew_model::Check;

pub(super) const CHECK: Definition = Definition {
    check: Check::Unbalanced,
    threshold: CONTACT,
    follows_from: &[
        Check::TypedHeight,
        Check::WrongGround,
        Check::UnderCover,
        Check::Floating,
        Check::Buried,
        Check::Overlap,
        Check::Propped,
        Check::OnEdge,
    ],
    measure,
};

fn measure(subject: &Subject, limit: f64) -> Option<Fault> {
    let (body, ground_contact) = (subject.body, subject.ground_contact);
    if !body.expectation().must_balance {
        return None;
    }
    // Contacts are measured from the nearest support. A scene set by eye may be a little off each one.
    let is_by_eye = body.is(Role::Found);
    let nearest = subject.unplanted_touches().map(|(touch, _)| -touch.depth).fold(ground_contact.gap(), f64::min);
    let bearing = |own_gap: f64| if is_by_eye { own_gap } else { nearest }.max(0.0) + CONTACT;
    let is_grounded = ground_contact.gap() <= subject.checks.threshold(&floating::CHECK);
    let ground_gap = if is_grounded { bearing(ground_contact.gap()) } else { f64::MIN };
    let centre = body.centre_of_mass();
    let on_ground =
        ground_contact.probes.iter().filter(|probe| probe.gap <= ground_gap).map(|probe| plan(probe.at - centre));
    if surround_origin(on_ground.clone()) {
        return None;
    }
    let mut contacts: Vec<DVec2> = on_ground.collect();
    for (touch, other) in subject.unplanted_touches().filter(|(touch, _)| -touch.depth <= bearing(-touch.depth)) {
        for (edges, solid) in [(body, other), (other, body)] {
            contacts.extend(edges_within(edges, solid, bearing(-touch.depth)).map(|point| point - plan(centre)));
        }
    }
    if contacts.is_empty() {
        return None;
    }
    let beyond = -polygon::depth(&polygon::convex_hull(contacts), DVec2::ZERO);
    (beyond > limit).then(|| Fault {
        at: centre,
        value: beyond,
        limit,
        badness: length_badness(beyond),
        message: format!("would tip: its centre of mass is {} beyond its contacts", centimetres(beyond)),
        mend: "let it settle onto a face".into(),
    })
}

/// Whether the points leave no half of the plane empty, as seen from the origin.
fn surround_origin(mut points: impl Iterator<Item = DVec2>) -> bool {
    let Some(first) = points.next() else { return false };
    let (mut right, mut left) = (first, first);
    for point in points {
        match (right.perp_dot(point) < 0.0, left.perp_dot(point) > 0.0) {
            (true, true) => return true,
            (true, false) => right = point,
            (false, true) => left = point,
            (false, false) => {}
        }
    }
    false
}

/// The ends, in plan, of those parts of one hull's edges that are within `margin` of another hull.
fn edges_within<'a>(edges: &'a Body, solid: &'a Body, margin: f64) -> impl Iterator<Item = DVec2> + 'a {
    let into_solid = solid.transform.inverse() * edges.transform;
    let segments = edges.shape.hull.segments().map(move |ends| ends.map(|end| into_solid.transform_point3(end)));
    let parts = segments.filter_map(move |[a, b]| solid.shape.hull.clip_segment(a, b, margin / solid.scale()));
    parts.flatten().map(|point| plan(solid.transform.transform_point3(point)))
}
