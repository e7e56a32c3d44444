//! A build's placed or planted prop that is tilted further than its family's keys allow.

use super::is_of_other_layer;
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
        // A piece follows the line of its run, but never leans across it. A post at a corner does both.
        Rest::Planted if stated.tilts_along_run => {
            (size.x > PIECE * size.z && (!is_flat(subject) || is_off_slope())).then_some(())?;
            let across = (angle_between(turn * DVec3::Z, DVec3::Y).to_degrees() - 90.0).abs();
            (across, ("leans across its run by", "turn it upright about its length", Remedy::MISPLACED))
        }
        Rest::Planted if stated.align == 0.0 && !is_flat(subject) => {
            (angle_between(turn * DVec3::Y, DVec3::Y).to_degrees(), TO_STAND)
        }
        Rest::Planted if !is_off_slope() => return None,
        _ => (seating.askew, TO_STAND),
    };
    (degrees > limit).then(|| tilt_flaw(subject, [degrees, degrees, limit], words))
}

fn is_flat(subject: &Subject) -> bool {
    let size = subject.scene.shapes[subject.found.shape].size;
    size.x.min(size.z) > FLAT * size.y
}
