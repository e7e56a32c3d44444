//! Refuses a mend that would do more than its fault calls for. Each check gives the reason that the user is shown.

use crate::turns::moved;
use glam::{DAffine3, DVec3};
use strew_audit::found::{FoundScene, Remedy};
use strew_model::Prop;

/// A prop moves no more than twice as far as its finding says, and this many metres.
const FURTHER_MOVE: f64 = 0.5;
/// Nodes that together are longer than this many metres are a hut or a course of blocks, and no piece of furniture...
const LARGEST_THING: f64 = 4.0;
/// ...unless the one at fault has a name, and they are within this many times its length.
const LARGEST_LOAD: f64 = 4.0;
/// A lift of under this many metres does not show.
const LEAST_LIFT: f64 = 0.005;
/// The cosines of 1 degree and of 5.
pub(super) const UPRIGHT: f64 = 0.999_85;
const TILTED: f64 = 0.996;

/// Refuses a prop that belongs with others which are too large to be one thing. Nor may it be moved without them.
pub(super) fn check_size(scene: &FoundScene, prop: usize, others: &[usize]) -> Result<(), String> {
    let bounds = scene.bounds(prop);
    let whole = others.iter().fold(bounds, |all, &index| all.union(scene.bounds(index)));
    let own = if scene.props()[prop].is_unnamed { 0.0 } else { bounds.size().max_element() };
    let is_small = others.is_empty() || whole.size().max_element() <= LARGEST_THING.max(LARGEST_LOAD * own);
    is_small.then_some(()).ok_or_else(|| "it seems to be a part of something too large to move".into())
}

/// Refuses a motion that would tilt what is upright, or lift what stands well: that is no part of the prop.
pub(super) fn check_load(scene: &FoundScene, prop: usize, carried: &[usize], motion: DAffine3) -> Result<(), String> {
    let props = scene.props();
    let rise = |prop: Prop| (prop.turn() * DVec3::Y).y;
    let is_tilted =
        |&&index: &&usize| rise(props[index].prop) > UPRIGHT && rise(moved(props[index].prop, motion)) < TILTED;
    let is_lift = motion.matrix3 == DAffine3::IDENTITY.matrix3 && motion.translation.y > LEAST_LIFT;
    let lifted = is_lift.then(|| scene.standing_apart(prop, carried)).flatten();
    let spoilt = carried.iter().find(is_tilted).copied().or(lifted);
    spoilt.map_or(Ok(()), |index| Err(format!("it would take with it {}, which stands well", props[index].name)))
}

/// Refuses a motion that goes far beyond what the audit asked for. The fault was then not what it seemed.
pub(super) fn check_reach(scene: &FoundScene, prop: usize, remedy: Remedy, motion: DAffine3) -> Result<(), String> {
    let bounds = scene.bounds(prop);
    let shift = motion.transform_point3(bounds.centre()) - bounds.centre();
    let is_near = match remedy {
        Remedy::Move(by) if motion.matrix3 == DAffine3::IDENTITY.matrix3 => {
            shift.distance(by) <= by.length() + FURTHER_MOVE
        }
        Remedy::Move(by) => shift.distance(by) <= bounds.diagonal() + FURTHER_MOVE,
        _ => shift.length() <= bounds.diagonal() + FURTHER_MOVE,
    };
    is_near.then_some(()).ok_or_else(|| "there is no room for it nearby".into())
}
