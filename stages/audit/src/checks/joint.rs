//! Daylight between two pieces of a run. The threshold is the widest gap, in metres.

use super::{Definition, Fault, centimetres, length_badness};
use crate::{Role, body::Body, subject::Subject, tolerance::VISIBLE};
use glam::DVec2;
use strew_geometry::{lift, plan, polygon};
use strew_model::Check;

pub(super) const CHECK: Definition = Definition {
    check: Check::Joint,
    threshold: 2.0 * VISIBLE,
    applies: |rules| rules.role == Role::Run { is_joined: true },
    follows_from: &[],
    measure,
};

/// Pieces farther apart than this have lost one between them, which the build reports by itself.
const WIDEST_JOINT: f64 = 0.25;

fn outline(body: &Body) -> Vec<DVec2> {
    polygon::convex_hull(body.shape.hull.vertices.iter().map(|&vertex| plan(body.transform.transform_point3(vertex))))
}

fn measure(subject: &Subject, limit: f64) -> Option<Fault> {
    let (body, grid, own) = (subject.body, subject.grid, outline(subject.body));
    let along = plan(body.transform.matrix3.x_axis);
    let mates = grid.near_whole(subject.index, WIDEST_JOINT).into_iter().map(|index| &grid.bodies[index]);
    let mates = mates.filter(|other| other.context.layer == body.context.layer && other.prop.group == body.prop.group);
    // At a square post, the next piece may leave by any side, so a gap counts only if no third piece is in it.
    let gaps = Vec::from_iter(mates.map(|other| (-polygon::overlap(&own, &outline(other)), other)));
    let is_bridged = |far: &Body| {
        gaps.iter().any(|(gap, near)| *gap <= limit && -polygon::overlap(&outline(near), &outline(far)) <= limit)
    };
    let is_at_end =
        |other: &Body| (other.centre() - body.centre()).normalize_or_zero().dot(along.normalize()).abs() > 0.5;
    let open = gaps
        .iter()
        .filter(|(gap, other)| *gap > limit && *gap < WIDEST_JOINT && is_at_end(other) && !is_bridged(other));
    let &(gap, other) = open.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.prop.id.cmp(&b.1.prop.id)))?;
    Some(Fault {
        at: lift(body.centre(), body.bottom),
        value: gap,
        limit,
        badness: length_badness(gap),
        message: format!("stops {} short of {}", centimetres(gap), other.name()),
        mend: r#"close the joint, or set `fit = "gap"` if it is meant"#.into(),
    })
}
