//! Two props of one layer too near each other. The threshold is the slack, in metres, on top of 2% of the spacing.

use super::{Definition, Fault, centimetres, length_badness};
use crate::{Role, body::Body, ground_finder::GroundFinder, subject::Subject};
use strew_model::Check;

/// Lets props be a little nearer where the spacing is so small that a share of it is nothing.
const SLACK: f64 = 0.02;

pub(super) const CHECK: Definition = Definition {
    check: Check::Spacing,
    threshold: SLACK,
    applies: |rules| rules.spacing > 0.0 && rules.role != Role::Cover,
    follows_from: &[],
    measure,
};

/// The share of the spacing that must be kept, since the audit finds each footprint's centre for itself.
const KEPT_SHARE: f64 = 0.98;
/// Two props on one spot rank with a gap of this many metres.
const WORST_AS_GAP: f64 = 0.05;

/// Another prop that is too near.
struct TooNear<'a> {
    other: &'a Body<'a>,
    distance: f64,
    limit: f64,
}

fn measure(subject: &Subject, slack: f64) -> Option<Fault> {
    let body = subject.body;
    let too_near = |&other: &usize| {
        let other = &subject.grid.bodies[other];
        let limit = KEPT_SHARE * body.rules().spacing.min(other.rules().spacing) - slack;
        let is_waived = body.context.layer != other.context.layer
            || other.is(Role::Cover)
            || body.shares_pile_with(other)
            || other.shares_pile_with(body);
        if is_waived || body.centre().distance(other.centre()) >= limit {
            return None;
        }
        let distance = GroundFinder::of(body).spot().distance(GroundFinder::of(other).spot());
        let is_sure = || body.believed_spot().zip(other.believed_spot()).is_none_or(|(a, b)| a.distance(b) < limit);
        (distance < limit && is_sure()).then_some(TooNear { other, distance, limit })
    };
    let nearer =
        |a: &TooNear, b: &TooNear| a.distance.total_cmp(&b.distance).then(a.other.prop.id.cmp(&b.other.prop.id));
    let TooNear { other, distance, limit } = subject.near.iter().filter_map(too_near).min_by(nearer)?;
    let spacing = body.rules().spacing.min(other.rules().spacing);
    Some(Fault {
        at: GroundFinder::of(body).spot(),
        value: distance,
        limit,
        badness: length_badness(WORST_AS_GAP * (1.0 - distance / spacing)),
        message: format!(
            "is {} from {}, in a spacing of {}",
            centimetres(distance),
            other.name(),
            centimetres(spacing)
        ),
        mend: "move or remove one of the two".into(),
    })
}
