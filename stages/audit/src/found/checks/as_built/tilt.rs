//! A build's placed or planted prop that is tilted further than its family's keys allow.

use super::{is_of_its_layer, is_of_other_layer};
use crate::{
    found::{
        checks::{
            Flaw, PLACED_TILT, Remedy, Subject,
            attitude::{ODD_AMONG_PLUMB, TO_STAND, tilt_flaw},
        },
        meeting::{Link, Other},
    },
    tolerance::VISIBLE,
};
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;
use strew_geometry::{angle_between, heading, plan};
use strew_model::settings::Rest;

/// A piece of a run is this many times as long as it is thick. A post is not.
const PIECE: f64 = 2.0;
/// The pieces at a joint are within this many metres of each other.
const JOINT: f64 = 0.25;
/// A prop that is this many times as wide as it is high may have been laid on its slope, whatever its `align`.
const FLAT: f64 = 3.0;

/// In degrees, how far a placed or planted prop may be askew. None if that depends on other props.
pub(in crate::found::checks) fn greatest_tilt(subject: &Subject) -> Option<f64> {
    let (stated, links) = (subject.found.stated?, &subject.seating.links);
    let leans_on_its_pile = |link: &Link| {
        link.other != Other::Level
            && !is_of_other_layer(subject, link)
            && link.gap().is_some_and(|gap| gap.abs() <= VISIBLE)
    };
    match stated.rest {
        Rest::Placed if subject.seating.is_on_level() && !links.iter().any(leans_on_its_pile) => Some(PLACED_TILT),
        // The face of a rock that it grows on may slope any way.
        Rest::Planted
            if (stated.align > 0.0 || is_flat(subject)) && links.iter().any(|it| is_of_other_layer(subject, it)) =>
        {
            Some(f64::MAX)
        }
        Rest::Planted => Some(stated.lean + ODD_AMONG_PLUMB),
        _ => None,
    }
}

/// The flaw of a prop that is tilted by more than `limit`, in a way that its ground does not account for.
pub(in crate::found::checks) fn tipped(subject: &Subject, limit: f64) -> Option<Flaw> {
    let Subject { scene, index, seating, found, .. } = *subject;
    let (stated, turn) = (found.stated?, found.prop.turn());
    let is_off_slope = || seating.askew > limit && scene.lean_beyond_align(index) > limit;
    let (degrees, words) = match stated.rest {
        Rest::Planted if stated.tilts_along_run => {
            // A piece follows the line of its run, but never leans across it.
            let across = (angle_between(turn * DVec3::Z, DVec3::Y).to_degrees() - 90.0).abs();
            let degrees = if is_piece(subject, index) { across } else { tilt(subject, index) };
            (degrees > limit && (!is_flat(subject) || is_off_slope()) && !follows_its_run(subject, limit))
                .then_some(())?;
            (degrees, ("leans out of its run by", "line it up with the pieces beside it", Remedy::MISPLACED))
        }
        Rest::Planted if stated.align == 0.0 && !is_flat(subject) => (tilt(subject, index), TO_STAND),
        Rest::Planted if !is_off_slope() => return None,
        _ => (seating.askew, TO_STAND),
    };
    (degrees > limit).then(|| tilt_flaw(subject, [degrees, degrees, limit], words))
}

fn is_piece(subject: &Subject, index: usize) -> bool {
    let size = subject.scene.shapes[subject.scene.props[index].shape].size;
    size.x > PIECE * size.z
}

fn is_flat(subject: &Subject) -> bool {
    let size = subject.scene.shapes[subject.found.shape].size;
    size.x.min(size.z) > FLAT * size.y
}

/// In degrees from the vertical.
fn tilt(subject: &Subject, index: usize) -> f64 {
    angle_between(subject.scene.props[index].prop.turn() * DVec3::Y, DVec3::Y).to_degrees()
}

/// Whether it leans half way between the pieces beside it, as a post does. One that is missing followed the ground.
fn follows_its_run(subject: &Subject, limit: f64) -> bool {
    let Subject { scene, index, .. } = *subject;
    let up = |index: usize| scene.props[index].prop.turn() * DVec3::Y;
    let beside = Vec::from_iter(scene.within(index, JOINT).into_iter().filter(|&it| is_of_its_layer(subject, it)));
    let is_half_way = angle_between(up(index), beside.iter().copied().map(up).sum()).to_degrees() <= limit;
    if beside.len() > 1 && (is_half_way || beside.iter().filter(|&&it| is_piece(subject, it)).count() > 1) {
        return is_half_way;
    }
    let steepest = beside.into_iter().map(|it| tilt(subject, it)).fold(steepest_ground_around(subject), f64::max);
    tilt(subject, index) <= limit + steepest
}

/// In degrees, the steepest ground within the length of a piece from a prop. No run follows a cliff, so that is left out.
fn steepest_ground_around(subject: &Subject) -> f64 {
    const WAYS: u32 = 12;
    const METRES: [f64; 4] = [0.5, 1.0, 2.0, 3.0];
    const CLIFF: f64 = 60.0;
    let (foot, mut steepest) = (subject.found.prop.transform().translation, 0.0_f64);
    let ways = (0..WAYS).map(|way| heading(TAU * f64::from(way) / f64::from(WAYS)));
    for (way, far) in ways.flat_map(|way| METRES.map(|far| (way, far))).chain([(DVec2::ZERO, 0.0)]) {
        subject.scene.terrain.ground.visit_column(plan(foot) + way * far, |hit| {
            let slope = angle_between(hit.up(), DVec3::Y).to_degrees();
            if slope < CLIFF && (hit.y - foot.y).abs() < 2.0 * far + subject.size.height() {
                steepest = steepest.max(slope);
            }
        });
    }
    steepest
}
