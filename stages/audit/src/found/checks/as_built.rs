//! Holds a build's props to what its export states. That excuses some flaws, and leaves no doubt of others.

use super::{
    Flaw, Remedy, Subject,
    attitude::{ODD_AMONG_PLUMB, PLACED_TILT},
    doubt::meets_other_surface,
    floating::GroupsInTheAir,
};
use crate::{
    checks::{centimetres, length_badness},
    found::meeting::{Link, Other},
    tolerance::VISIBLE,
};
use glam::DVec3;
use std::collections::BTreeSet;
use strew_geometry::plan;
use strew_model::{Check, StatedRest, settings::Rest};

/// Whether what a prop's build stated accounts for a flaw.
pub(super) fn explains(subject: &Subject, flaw: &Flaw) -> bool {
    let Subject { scene, index, found, seating, .. } = *subject;
    let Some(stated) = found.stated.filter(|_| scene.threshold(flaw.check).is_none()) else { return false };
    // A build's audit lets a planted prop lean any way.
    if flaw.check == Check::Propped && found.rest == Rest::Planted {
        return false;
    }
    if flaw.check == Check::Floating && found.rest == Rest::Attached && touches_a_prop(subject) {
        return true;
    }
    let is_cut = matches!(flaw.check, Check::Buried | Check::Overlap);
    match seating.links.iter().find(|link| is_cut && link.at == flaw.at) {
        Some(&Link { other: Other::Prop(other), .. }) => {
            let is_copy = flaw.remedy == Remedy::MISPLACED;
            let may_overlap = |theirs: StatedRest| {
                if theirs.layer == stated.layer {
                    stated.overlaps_self
                } else {
                    stated.overlaps_layers || theirs.overlaps_layers
                }
            };
            !is_copy && scene.props[other].stated.is_some_and(may_overlap)
        }
        Some(link) if stated.overlaps_level && has_other_ground(subject, link) => true,
        _ => scene.rests_as_built(index),
    }
}

/// In degrees, how far a placed or planted prop may be askew. None if that depends on other props.
pub(super) fn greatest_tilt(subject: &Subject) -> Option<f64> {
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
        Rest::Planted if stated.align > 0.0 && links.iter().any(|link| is_of_other_layer(subject, link)) => {
            Some(f64::MAX)
        }
        // A piece follows the line of its run, and a post is half way between two pieces.
        Rest::Planted if stated.tilts_along_run => Some(f64::MAX),
        Rest::Planted => Some(stated.lean + ODD_AMONG_PLUMB),
        _ => None,
    }
}

/// Whether it is askew by more than `limit`, in a way that the slope of its ground does not account for.
pub(super) fn is_tipped(subject: &Subject, limit: f64) -> bool {
    let Subject { scene, index, seating, found, .. } = *subject;
    seating.askew > limit && (found.rest != Rest::Planted || scene.lean_beyond_align(index) > limit)
}

/// A prop that has left what its build set it on. That a wall or the rest of its fence touches it is no excuse.
pub(super) fn unborne(subject: &Subject, groups: &GroupsInTheAir) -> Option<Flaw> {
    let Subject { scene, index, size, seating, found } = *subject;
    let stated = found.stated.filter(|_| scene.threshold(Check::Floating).is_none())?;
    let is_around = |other: usize| scene.sizes[other].bounds.in_plan().contains(plan(size.bounds.centre()));
    let is_container = |link: &Link| matches!(link.other, Other::Prop(other) if is_around(other));
    let is_bearer = |link: &Link| match stated.rest {
        Rest::Planted => link.other == Other::Level || is_of_other_layer(subject, link),
        Rest::Placed | Rest::Leaning => link.gap().is_some() || link.is_crossing() || is_container(link),
        Rest::Fallen | Rest::Attached => true,
    };
    // A group in the air is judged as one.
    if seating.links.iter().any(is_bearer) || (groups.get(index).is_some() && stated.rest != Rest::Attached) {
        return None;
    }
    let beside =
        scene.linked(index).filter_map(|other| if let Other::Prop(other) = other { Some(other) } else { None });
    let landing = scene.landing(index, &BTreeSet::from_iter(beside))?;
    let (gap, limit) = (landing.gap()?, size.visible_gap());
    let (message, mend, remedy) = if stated.rest == Rest::Attached {
        (
            "touches nothing, though its layer attaches it".into(),
            "move it back to its surface".into(),
            Remedy::MISPLACED,
        )
    } else {
        let (drop, ground) = (gap + scene.bed(index), scene.name(landing.other, landing.surface));
        let message = format!("floats {} above {ground}", centimetres(gap));
        (message, format!("lower it by {}", centimetres(drop)), Remedy::Move(DVec3::NEG_Y * drop))
    };
    (gap > limit).then(|| Flaw {
        check: Check::Floating,
        is_visible: true,
        at: landing.at,
        value: gap,
        limit,
        badness: length_badness(gap),
        message,
        mend,
        remedy,
    })
}

/// By their meshes. A plant is taken to bear next to nothing, and so has no link to a sign on its trunk.
fn touches_a_prop(subject: &Subject) -> bool {
    let reach = subject.size.visible_gap();
    let touches = |other| subject.meeting(Other::Prop(other)).beside(reach).is_some();
    subject.scene.in_column(subject.index).into_iter().any(touches)
}

fn is_of_other_layer(subject: &Subject, link: &Link) -> bool {
    let layer = |index: usize| subject.scene.props[index].stated.map(|stated| stated.layer);
    matches!(link.other, Other::Prop(other) if layer(other) != layer(subject.index))
}

/// Whether the lower half of a prop meets another surface than the one that it cuts, as cover does beside its seam.
fn has_other_ground(subject: &Subject, cut: &Link) -> bool {
    let size = subject.size;
    let heights = size.bounds.low.y - size.visible_gap()..size.bounds.centre().y;
    meets_other_surface(subject, cut, |height| heights.contains(&height))
}
