//! Holds a build's props to what its export states. That excuses some flaws, and leaves no doubt of others.

mod attached;
mod crossing;
mod tilt;

pub(super) use tilt::{greatest_tilt, tipped};

use super::{Flaw, Remedy, Subject, doubt::meets_other_surface, floating::GroupsInTheAir};
use crate::{
    checks::{centimetres, length_badness},
    found::meeting::{Link, Other, Touch},
};
use glam::DVec3;
use std::collections::BTreeSet;
use strew_geometry::plan;
use strew_model::{Check, Pick, StatedRest, settings::Rest};

/// The flaws that only what its build stated can show.
pub(super) fn flaws(subject: &Subject) -> impl Iterator<Item = Flaw> {
    let of = |stated: StatedRest| {
        let mounting = (stated.rest == Rest::Attached).then(|| attached::flaw(subject, stated));
        [mounting.flatten(), crossing::flaw(subject, stated)]
    };
    let flaws = subject.found.stated.map(of).into_iter().flatten().flatten();
    flaws.filter(|flaw| subject.scene.threshold(flaw.check).is_none())
}

fn may_overlap(own: StatedRest, theirs: StatedRest) -> bool {
    if theirs.layer == own.layer { own.overlaps_self } else { own.overlaps_layers || theirs.overlaps_layers }
}

/// Whether what a prop's build stated accounts for a flaw.
pub(super) fn explains(subject: &Subject, flaw: &Flaw) -> bool {
    let Subject { scene, index, found, seating, .. } = *subject;
    let Some(stated) = found.stated.filter(|_| scene.threshold(flaw.check).is_none()) else { return false };
    // A build's audit lets a planted prop lean any way.
    if flaw.check == Check::Propped && found.rest == Rest::Planted {
        return false;
    }
    let is_copy = seating.links.iter().any(|link| matches!(link.touch, Touch::Copy) && link.at == flaw.at);
    if stated.rest == Rest::Attached {
        return !is_copy;
    }
    let may_need_a_prop = match flaw.check {
        Check::Propped => stated.rest == Rest::Leaning,
        Check::Floating => stated.is_on_layers && stated.rest == Rest::Planted,
        _ => false,
    };
    if may_need_a_prop && touches_a_plant(subject) {
        return true;
    }
    let is_cut = matches!(flaw.check, Check::Buried | Check::Overlap);
    match seating.links.iter().find(|link| is_cut && link.at == flaw.at) {
        Some(&Link { other: Other::Prop(other), .. }) => {
            flaw.remedy != Remedy::MISPLACED
                && scene.props[other].stated.is_some_and(|theirs| may_overlap(stated, theirs))
        }
        Some(link) if stated.overlaps_level && has_other_ground(subject, link) => true,
        Some(link) if flaw.check == Check::Buried && found.rest == Rest::Planted => {
            let ground = Pick::Node(scene.name(link.other, link.surface).into());
            scene.rests_as_built(index, &[]) || scene.rests_as_built(index, &[ground])
        }
        _ => scene.rests_as_built(index, &[]),
    }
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
    if seating.links.iter().any(is_bearer) || groups.get(index).is_some() {
        return None;
    }
    let beside =
        scene.linked(index).filter_map(|other| if let Other::Prop(other) = other { Some(other) } else { None });
    let landing = scene.landing(index, &BTreeSet::from_iter(beside))?;
    let (gap, limit) = (landing.gap()?, size.visible_gap());
    let (drop, ground) = (gap + scene.bed(index), scene.name(landing.other, landing.surface));
    (gap > limit).then(|| Flaw {
        check: Check::Floating,
        is_visible: true,
        at: landing.at,
        value: gap,
        limit,
        badness: length_badness(gap),
        message: format!("floats {} above {ground}", centimetres(gap)),
        mend: format!("lower it by {}", centimetres(drop)),
        remedy: Remedy::Move(DVec3::NEG_Y * drop),
    })
}

/// By their meshes. A plant is taken to bear next to nothing, and so has no link to a spade that leans on it.
fn touches_a_plant(subject: &Subject) -> bool {
    let reach = subject.size.visible_gap();
    let touches = |other: usize| {
        subject.scene.props[other].rest == Rest::Planted
            && !is_of_its_layer(subject, other)
            && subject.meeting(Other::Prop(other)).beside(reach).is_some()
    };
    subject.scene.in_column(subject.index).into_iter().any(touches)
}

fn is_of_other_layer(subject: &Subject, link: &Link) -> bool {
    matches!(link.other, Other::Prop(other) if !is_of_its_layer(subject, other))
}

fn is_of_its_layer(subject: &Subject, other: usize) -> bool {
    let layer = |index: usize| subject.scene.props[index].stated.map(|stated| stated.layer);
    layer(other) == layer(subject.index)
}

/// Whether the lower half of a prop meets another surface than the one that it cuts, as cover does beside its seam.
fn has_other_ground(subject: &Subject, cut: &Link) -> bool {
    let size = subject.size;
    let heights = size.bounds.low.y - size.visible_gap()..size.bounds.centre().y;
    meets_other_surface(subject, cut, |height| heights.contains(&height))
}
