//! How far around a prop the audit must be able to see, in metres.

use crate::{Batch, Siting, checks::Checks};
use strew_geometry::{Outline, Rect, plan};
use strew_model::{Prop, settings};

/// More than any gap that counts as touching, or any doubt about where a ground's edge is.
const SPARE: f64 = 0.25;

/// Joins the boxes of each group into one.
fn joined(extents: impl Iterator<Item = (u64, Rect)>) -> Vec<(u64, Rect)> {
    let mut extents = Vec::from_iter(extents);
    extents.sort_unstable_by_key(|&(group, _)| group);
    let join = |same: &[(u64, Rect)]| (same[0].0, same.iter().fold(Rect::EMPTY, |all, it| all.union(it.1)));
    extents.chunk_by(|a, b| a.0 == b.0).map(join).collect()
}

/// Each group among `members`, with the box of their spots.
pub fn extents_of_groups(members: &[Prop]) -> Vec<(u64, Rect)> {
    joined(members.iter().filter_map(|prop| Some((prop.group?, Rect::around(plan(prop.spot), 0.0)))))
}

/// The farthest that two members of one group are apart along X or Z. Each may bear on any other.
pub fn of_groups(extents: impl Iterator<Item = (u64, Rect)>) -> f64 {
    let widest = joined(extents).iter().map(|(_, bounds)| bounds.size().max_element()).fold(0.0, f64::max);
    // A power of two, so that an edit to one group seldom changes what is asked for the others.
    std::iter::successors(Some(1.0), |reach| Some(2.0 * reach)).find(|&reach| reach >= widest).unwrap_or(widest)
}

/// What `avoid` and `away` name, for a prop which reaches `prop_reach` from its spot.
pub fn of_landmarks(siting: &Siting, prop_reach: f64) -> f64 {
    let yards = if siting.avoid.is_empty() { 0.0 } else { Outline::ENCLOSURE_REACH };
    siting.away.iter().map(|away| away.distance + SPARE).fold(yards, f64::max) + prop_reach
}

/// The box of each of a layer's props, which reach `prop_reach`. An earlier prop matters only if it reaches into one.
pub fn boxes_of<'a>(layer: impl Iterator<Item = &'a Batch<'a>>, prop_reach: f64, audit: &settings::Audit) -> Vec<Rect> {
    let reach = prop_reach + SPARE + Checks::new(audit).limits().floating;
    layer.flat_map(|batch| batch.props).map(|prop| Rect::around(plan(prop.spot), reach)).collect()
}

/// The spots of other props, which reach `other_reach`, that could touch one or break its `spacing`.
pub fn of_neighbours(spacing: f64, support_reach: f64, other_reach: f64) -> f64 {
    spacing.max(support_reach + other_reach) + SPARE
}
