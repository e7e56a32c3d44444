//! An attached prop that does not touch its face, is not upright on it, or juts beyond it; and one outside its `height`.
//! The thresholds are the greatest gap, and by how much it may miss the range, in metres.

use super::{Definition, Fault, centimetres, length_badness};
use crate::{
    Rules,
    body::Body,
    mounting::{FARTHEST, Mounting, floors_below},
    subject::Subject,
    tolerance::{BEARING, VISIBLE},
};
use glam::DVec3;
use parry3d_f64::{
    query::{Ray, RayCast},
    shape::Triangle,
};
use strew_geometry::lift;
use strew_model::{Check, settings::Rest};

pub(super) const ATTACHED: Definition = Definition {
    check: Check::Attached,
    threshold: BEARING,
    applies: is_attached,
    follows_from: &[Check::Overlap],
    measure,
};

pub(super) const HEIGHT: Definition = Definition {
    check: Check::Height,
    threshold: VISIBLE,
    applies: |rules| is_attached(rules) && rules.siting.height.is_some(),
    follows_from: &[],
    measure: height,
};

/// The cosine of a degree, by which a picture is seen to hang crooked.
const UPRIGHT: f64 = 0.999_85;
/// The face is looked for behind this many points each way of the prop's box.
const PROBES: u32 = 7;
/// A point between two parts of the face that are this many metres apart is over a crack, and not over an opening.
const CRACK: f64 = 4.0 * VISIBLE;
/// The point may be anywhere across the crack.
const CRACK_STEPS: u32 = 8;

fn is_attached(rules: &Rules) -> bool {
    rules.rest == Rest::Attached
}

fn middle(body: &Body) -> DVec3 {
    lift(body.centre(), body.bottom.midpoint(body.top))
}

fn measure(subject: &Subject, limit: f64) -> Option<Fault> {
    let (body, up) = (subject.body, subject.body.transform.matrix3.y_axis.normalize());
    let is_upright = |&Mounting { toward, .. }: &Mounting| up.y >= UPRIGHT || toward.dot(up) <= -UPRIGHT;
    // It touches a sloping face in two directions, and need be well mounted in only one.
    if Mounting::each_way(body).any(|it| it.meeting.distance <= limit && is_upright(&it) && is_over_face(body, &it)) {
        return None;
    }
    let (value, message) = match Mounting::of(body) {
        None => (FARTHEST, "is attached to nothing that `on` names".into()),
        Some(Mounting { meeting, .. }) if meeting.distance > limit => (
            meeting.distance,
            format!("is {} from {}", centimetres(meeting.distance), subject.surface_name(meeting.surface)),
        ),
        Some(mounting) if !is_upright(&mounting) => (FARTHEST, "is not upright".into()),
        Some(mounting) => (
            FARTHEST,
            format!("is partly over an opening or an edge of {}", subject.surface_name(mounting.meeting.surface)),
        ),
    };
    let names: Vec<String> = body.rules().on.iter().map(ToString::to_string).collect();
    let mend = format!("set it upright and wholly on {}", names.join(" or "));
    Some(Fault { at: middle(body), value, limit, badness: length_badness(value), message, mend })
}

/// Whether a ray from each point of a grid on its outer side meets the face. A sloping face may be its width farther off.
fn is_over_face(body: &Body, &Mounting { toward, .. }: &Mounting) -> bool {
    let along = body.transform.matrix3.x_axis.normalize();
    let span = |axis: DVec3| body.shape.graph.span(body.transform.matrix3.transpose() * axis);
    let (axes, [outer, inner]) = ([along, along.cross(toward)], span(toward));
    let mut faces = Vec::new();
    body.context.terrain.ground.visit_facets(body.bounds.grown(FARTHEST + body.top - body.bottom), |facet| {
        faces.extend(body.context.belongs_on(facet.surface).then_some(facet));
    });
    let has_face = |offset: DVec3| {
        let ray = Ray::new(body.transform.translation + toward * outer + offset, toward);
        faces.iter().any(|facet| {
            let (gradient, [a, b, c]) =
                (facet.normal().cross(toward).length() / facet.normal().dot(toward).abs(), facet.corners);
            let width = body.bounds.size().length() + body.top - body.bottom;
            Triangle::new(a, b, c)
                .cast_local_ray(&ray, inner - outer + 6.0 * VISIBLE + gradient.min(1.0) * width, true)
                .is_some()
        })
    };
    (0..PROBES * PROBES).all(|probe| {
        let shares = [probe % PROBES, probe / PROBES].map(|step| f64::from(step) / f64::from(PROBES - 1));
        let offset = |way: usize| {
            let [low, high] = span(axes[way]);
            axes[way] * (low + (high - low) * shares[way])
        };
        let at = offset(0) + offset(1);
        let is_over_crack = |aside: DVec3| {
            let mut sides = (1..CRACK_STEPS).map(|step| at + aside * CRACK * f64::from(step) / f64::from(CRACK_STEPS));
            sides.any(|side| has_face(side) && has_face(side - aside * CRACK))
        };
        has_face(at) || [axes[0], axes[1], axes[0] + axes[1], axes[0] - axes[1]].into_iter().any(is_over_crack)
    })
}

fn height(subject: &Subject, slack: f64) -> Option<Fault> {
    let (at, [least, most]) = (middle(subject.body), subject.body.rules().siting.height?);
    let miss = |height: &f64| (least - height).max(height - most);
    // Over steps or furniture, its floor may be anything from the lowest of them to the highest.
    let heights = floors_below(subject.body).into_iter().map(|floor| [at.y - floor; 2]);
    let span = heights.reduce(|[low, high], [height, _]| [low.min(height), high.max(height)]);
    let (value, badness, message) = match span.map(|[low, high]| least.clamp(low, high)) {
        Some(height) if miss(&height) <= slack => return None,
        Some(height) => {
            (height, miss(&height), format!("is {} above its floor, outside {least} to {most} m", centimetres(height)))
        }
        None => (0.0, FARTHEST, "has no floor below it".into()),
    };
    let mend = "move it to a height that `height` allows".into();
    Some(Fault { at, value, limit: value.clamp(least, most), badness: length_badness(badness), message, mend })
}
