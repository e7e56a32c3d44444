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
use glam::DVec3;
use strew_geometry::angle_between;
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
    let is_on_level = links.iter().any(|link| link.other == Other::Level && link.gap().is_some());
    let leans_on_its_pile = |link: &Link| {
        link.other != Other::Level
            && !is_of_other_layer(subject, link)
            && link.gap().is_some_and(|gap| gap.abs() <= VISIBLE)
    };
    match stated.rest {
        Rest::Placed if is_on_level && !links.iter().any(leans_on_its_pile) => Some(PLACED_TILT),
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
    let (stated, turn, size) = (found.stated?, found.prop.turn(), scene.shapes[found.shape].size);
    let is_off_slope = || seating.askew > limit && scene.lean_beyond_align(index) > limit;
    let (degrees, words) = match stated.rest {
        Rest::Planted if stated.tilts_along_run => {
            // A piece follows the line of its run, but never leans across it.
            let across = (angle_between(turn * DVec3::Z, DVec3::Y).to_degrees() - 90.0).abs();
            let degrees = if size.x > PIECE * size.z { across } else { tilt(subject, index) };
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

fn is_flat(subject: &Subject) -> bool {
    let size = subject.scene.shapes[subject.found.shape].size;
    size.x.min(size.z) > FLAT * size.y
}

/// In degrees from the vertical.
fn tilt(subject: &Subject, index: usize) -> f64 {
    angle_between(subject.scene.props[index].prop.turn() * DVec3::Y, DVec3::Y).to_degrees()
}

/// Whether it leans half way between the pieces beside it, as a post does. One that is missing may have leant as far as any.
fn follows_its_run(subject: &Subject, limit: f64) -> bool {
    let Subject { scene, index, seating, .. } = *subject;
    let up = |index: usize| scene.props[index].prop.turn() * DVec3::Y;
    let beside = Vec::from_iter(scene.within(index, JOINT).into_iter().filter(|&it| is_of_its_layer(subject, it)));
    if beside.len() > 1 {
        return angle_between(up(index), beside.into_iter().map(up).sum()).to_degrees() <= limit;
    }
    let slope = seating.ground.map_or(0.0, |ground| angle_between(ground.up(), DVec3::Y).to_degrees());
    tilt(subject, index) <= limit + beside.into_iter().map(|it| tilt(subject, it)).fold(slope, f64::max)
}
