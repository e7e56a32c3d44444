//! Two of a build's props that are in each other, though their layers keep them apart.

use super::{greatest_tilt, may_overlap, tipped};
use crate::{
    body::Body,
    checks::{centimetres, length_badness},
    found::checks::{Flaw, Remedy, Subject, overlap::is_to_blame},
    prop_meeting::Crossing,
    tolerance::{BEARING, VISIBLE},
};
use glam::DVec3;
use strew_geometry::{Bounds, Rect};
use strew_model::{Check, StatedRest, settings::Rest};

/// It shows once this share of the thinner prop is in the other.
const DEPTH_SHARE: f64 = 0.15;

pub(super) fn flaw(subject: &Subject, stated: StatedRest) -> Option<Flaw> {
    let Subject { scene, index, size, .. } = *subject;
    let room = room_in_plan(subject);
    let crossing = |other: usize| {
        let theirs = Subject::new(scene, other);
        (theirs.found.stated.is_some_and(|it| !may_overlap(stated, it))
            && room.overlaps(room_in_plan(&theirs))
            && are_side_by_side([subject, &theirs]))
        .then_some(())?;
        let (depth, limit) = scene.with_bodies([index, other], |bodies| depth_and_limit(bodies, [subject, &theirs]))?;
        is_the_cause(subject, &theirs).then_some((depth, limit, &theirs.found.name))
    };
    let (depth, limit, name) =
        scene.in_column(index).into_iter().filter_map(crossing).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Flaw {
        check: Check::Overlap,
        is_visible: true,
        at: size.bounds.centre(),
        value: depth,
        limit,
        badness: length_badness(depth),
        message: format!("cuts {} into {name}", centimetres(depth)),
        mend: "move the one that is out of place".into(),
        remedy: Remedy::MISPLACED,
    })
}

/// A planted prop takes only the room over its foot.
fn room_in_plan(subject: &Subject) -> Rect {
    let Subject { scene, found, size, .. } = *subject;
    let [low, high] = scene.shapes[found.shape].base;
    let foot = || Bounds { low, high }.transformed(found.prop.transform());
    if found.rest == Rest::Planted { foot() } else { size.bounds }.in_plan()
}

/// Whether neither can have been planted in the other, or attached to it.
fn are_side_by_side(pair: [&Subject; 2]) -> bool {
    let [own, theirs] = pair.map(|it| it.found.stated.map(|stated| stated.layer));
    let is_on_level = |it: &&Subject| {
        it.found.stated.is_some_and(|stated| !stated.is_on_layers)
            || (matches!(it.found.rest, Rest::Placed | Rest::Fallen) && it.seating.is_on_level())
    };
    own == theirs || pair.iter().all(is_on_level)
}

/// None unless both their rooms and their real triangles are in each other, by enough to show.
fn depth_and_limit([own, theirs]: [&Body; 2], pair: [&Subject; 2]) -> Option<(f64, f64)> {
    let is_in_run = pair.iter().all(|it| it.found.stated.is_some_and(|stated| stated.is_in_run));
    if is_in_run && own.is_planted() && theirs.is_planted() && !own.meets_in_the_middle(theirs) {
        return None;
    }
    let bed = |(body, it): (&Body, &Subject)| {
        let bed_in = it.found.stated.map_or(0.0, |stated| stated.bed_in);
        if body.is_planted() { 0.0 } else { 2.0 * bed_in * body.width(DVec3::Y) }
    };
    let thickness = |(body, it): (&Body, &Subject)| {
        let [low, high] = body.shape.base;
        if body.is_planted() { (high.x - low.x).min(high.z - low.z) * body.scale() } else { it.size.sides[0] }
    };
    let [a, b] = [(own, pair[0]), (theirs, pair[1])];
    // Two pictures in one place cross by no more than their thickness.
    let least = if own.is_attached() { BEARING } else { 2.0 * VISIBLE };
    let least = least + bed(a).max(bed(b));
    let limit = least + DEPTH_SHARE * thickness(a).min(thickness(b));
    let depth = Crossing::of_rooms(own, theirs, limit).map(|it| it.depth).filter(|&depth| depth > limit)?;
    if !(own.is_planted() || theirs.is_planted()) {
        return Some((depth, limit));
    }
    // A planted prop's room is not its shape: a stone may lie between the roots of a stump.
    let real = Crossing::of(own, theirs, least).map(|it| it.depth).filter(|&real| real > least)?;
    Some(if real < depth { (real, least) } else { (depth, limit) })
}

/// One that has plainly been moved is the cause. Otherwise the smaller is taken to be.
fn is_the_cause(subject: &Subject, other: &Subject) -> bool {
    let has_moved = |it: &Subject| {
        !it.scene.rests_as_built(it.index, &[]) || greatest_tilt(it).is_some_and(|limit| tipped(it, limit).is_some())
    };
    let (own, theirs) = (has_moved(subject), has_moved(other));
    if own == theirs { is_to_blame(subject, other.index) } else { own }
}
