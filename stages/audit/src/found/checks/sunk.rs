//! A prop that is deeper in what bears it than its kind is.

use super::{
    Flaw, Remedy, Subject,
    doubt::{
        hangs_from_above, has_own_footing, is_buried_for_show, is_driven_in, is_fitting, is_in_its_socket, is_plumbing,
    },
    floating::{PLINTH, STOREY},
};
use crate::{
    checks::{centimetres, length_badness},
    found::{habit::Trait, meeting::Other},
    tolerance::BEARING,
};
use glam::DVec3;
use strew_model::{Check, name_words, settings::Rest};

/// A prop stands out from its kind when it is this many times as deep as is usual, on top of what would show.
const STANDS_OUT: f64 = 1.5;
/// A rock or a plant may be this share of its height deeper than the others of its kind...
const NATURAL_AMONG_OTHERS: f64 = 0.2;
/// ...and a plant this share if there are no others to go by.
const LONE_PLANT: f64 = 0.5;
/// A prop that is this many metres across each way, and half as tall, is a building with foundations. So is one that
/// is twice as long. Those may be this share of its height.
const BUILDING: f64 = 4.0;
const FOUNDATIONS: f64 = 0.25;
/// A prop that is in another by this share of its height is a part of it, as a leg is in a seat.
const PART_DEPTH: f64 = 0.9;
/// An explicit threshold is beyond this many times the usual bed-in, as it is in a build.
const BED_IN_ALLOWANCE: f64 = 2.0;
/// A prop whose top is more than this many metres under a surface may not have come from there.
const DEEPEST_SURE: f64 = 0.3;
/// What is narrower than this share of a prop's height is no surface for it, as a glazing bar is not for a pane.
const NARROWEST_SURFACE: f64 = 0.15;
/// The cosine of 30 degrees. A placed prop could not stay on a steeper pitch, so one that is in it is built in.
const STEEPEST_PITCH: f64 = 0.866;
/// A stilt is in the ground by less than this share of its height.
const PILE_DEPTH: f64 = 0.5;

pub(super) fn sunk(subject: &Subject) -> Option<Flaw> {
    let Subject { scene, index, size, seating, found } = *subject;
    let ((link, depth), height) = (scene.bedding(index).filter(|_| found.rest != Rest::Attached)?, size.height());
    let is_planted = found.rest == Rest::Planted;
    let is_as_the_rest = scene.habits.is_bedded_as_other_unnamed(index);
    let is_natural = found.is_natural || is_planted || is_as_the_rest || subject.is_boulder();
    let (usual, is_out_of_sight) = (subject.usual(Trait::Sinking), seating.is_underground(size));
    // A rock in a steep slope is deeper than it is tall, and still shows.
    let unless_hidden = (if is_out_of_sight { height } else { f64::MAX }, false);
    let plan = size.bounds.in_plan().size();
    let is_building = (plan.min_element() > BUILDING && height > BUILDING / 2.0) || size.sides[2] > 2.0 * BUILDING;
    let is_bedded = scene.habits.is_bedded(scene, index);
    let (limit, is_visible) = match (scene.threshold(Check::Buried), usual) {
        (Some(chosen), _) if is_planted => (chosen.max(LONE_PLANT * height), true),
        (Some(chosen), _) => (chosen + BED_IN_ALLOWANCE * found.rest.usual_bed_in() * height, true),
        (None, Some(usual)) if is_planted && !is_bedded => ((usual + NATURAL_AMONG_OTHERS) * height, true),
        (None, Some(_)) if is_natural && is_bedded => unless_hidden,
        (None, Some(usual)) => {
            let least = if is_natural { NATURAL_AMONG_OTHERS * height } else { 0.0 };
            ((size.visible_sinking() + STANDS_OUT * usual * height).max(least), true)
        }
        (None, None) if is_planted => (LONE_PLANT * height, true),
        (None, None) if is_building && !is_natural => (LONE_PLANT * height, false),
        (None, None) if is_natural => unless_hidden,
        (None, None) => (size.visible_sinking(), true),
    };
    // A build says how deep its props lie, so their kind is no excuse. Those that are as it left them are let off later.
    let stated = found.stated.filter(|_| link.other == Other::Level && scene.threshold(Check::Buried).is_none());
    let stated_bed = stated.map(|it| it.bed_in * height.min(plan.max_element()) + it.sink.unwrap_or(0.0).max(0.0));
    let (limit, is_visible) = stated_bed.map_or((limit, is_visible), |bed| (size.visible_sinking() + bed, true));
    if let Other::Prop(other) = link.other {
        // One that is in anything narrower, but for a long shelf, is a part of it or is held in it.
        let is_ledge = scene.sizes[other].is_far_larger_than(size) && !scene.may_be_parts(index, other);
        let is_set_on = scene.sizes[other].is_surface_for(size) || scene.is_shelved_in(index, other) || is_ledge;
        let is_bar = scene.sizes[other].bounds.in_plan().size().min_element() < NARROWEST_SURFACE * height;
        if !is_set_on || is_bar || depth > PART_DEPTH * height || is_natural || scene.props[other].is_natural {
            return None;
        }
        // A downlight is let into the underside of its slab, and has not sunk through that.
        let theirs = scene.sizes[other].bounds;
        let is_in_underside = (size.bounds.low.y + depth - theirs.low.y).abs() < BEARING;
        if is_in_underside && size.bounds.high.y < theirs.high.y {
            return None;
        }
        if depth > limit && scene.threshold(Check::Buried).is_none() && scene.has_parts_let_in(other, index) {
            return None;
        }
    }
    if depth <= limit {
        return None;
    }
    // A ceiling of one face may face either way.
    let may_hang = hangs_from_above(subject, link, depth);
    if may_hang && name_words(scene.name(link.other, link.surface)).iter().any(|word| word == "ceiling") {
        return None;
    }
    let bed = stated_bed.unwrap_or(f64::MAX).min(scene.bed(index));
    let (rise, name) = (depth - bed, scene.name(link.other, link.surface));
    // A pot is not parked out of sight while its plant shows.
    let shows = |part: usize| scene.sizes[part].bounds.high.y > size.bounds.low.y + depth + size.visible_gap();
    let is_sure = depth - height <= DEEPEST_SURE || scene.sunk_whole_with(index).into_iter().any(shows);
    let mut column = Vec::new();
    scene.terrain.ground.column(strew_geometry::plan(size.bounds.centre()), &mut column);
    let (low, floors) = (size.bounds.low.y, || column.iter().filter(|hit| hit.cross.y > 0.0));
    // Rubble that lies on a floor and runs into a wall is not as deep as the wall is high.
    let own_floor = || floors().find(|hit| hit.y < size.bounds.high.y);
    if is_natural
        && depth > height / 2.0
        && !is_out_of_sight
        && own_floor().is_some_and(|hit| (hit.y - low).abs() < size.visible_sinking())
    {
        return None;
    }
    let is_pitched = column.iter().any(|hit| hit.surface == link.surface && hit.y > low && hit.up().y < STEEPEST_PITCH);
    // What runs from the ground into something overhead holds that up.
    let is_structure = || {
        floors().any(|hit| (low - size.visible_gap()..low + PILE_DEPTH * height).contains(&hit.y))
            && floors().any(|hit| hit.y > size.bounds.high.y)
            && subject.meeting(Other::Level).has_head_in()
    };
    let is_built_in =
        found.rest == Rest::Placed && !is_natural && link.other == Other::Level && (is_pitched || is_structure());
    // A flat thing only looks thinner, and one thing that is half in the soil is usually meant to be.
    let is_thinner = size.is_panel() && !size.is_upright_panel() && depth < PLINTH.min(PART_DEPTH * height);
    let is_half_buried =
        !is_planted && (is_buried_for_show(subject, link, depth) || scene.habits.are_few_and_all_bedded(scene, index));
    let has_foundations = is_building && !is_natural && depth < FOUNDATIONS * height;
    // Nobody can tell how deep a boulder or a bush should be in a bank, or a rock among others.
    let is_among_rocks = || {
        let is_rock = |it: usize| scene.props[it].is_natural && scene.props[it].rest == Rest::Fallen;
        let is_peer = |it: usize| is_rock(it) && !scene.sizes[index].is_far_larger_than(&scene.sizes[it]);
        is_rock(index) && scene.linked(index).any(|it| matches!(it, Other::Prop(other) if is_peer(other)))
    };
    let is_in_a_bank = is_natural && (is_pitched || is_among_rocks()) && !is_out_of_sight && !found.is_from_a_build;
    let is_let_in = || {
        is_half_buried
            || is_fitting(subject, link, depth)
            || is_in_its_socket(subject, link)
            || is_plumbing(subject, link)
    };
    let is_meant = has_foundations
        || is_in_a_bank
        || may_hang
        || has_own_footing(subject, link)
        || is_built_in
        || is_thinner
        || (is_let_in() && !scene.habits.is_kind_clear(scene, index))
        || is_driven_in(subject, link, depth);
    let remedy = match () {
        () if !is_sure => Remedy::Unsure("it may be hidden on purpose"),
        () if rise > STOREY && !is_planted && !scene.is_kind_loose(subject.index) => {
            Remedy::Unsure("it would rise by a storey, so it may be built in")
        }
        () => Remedy::Move(DVec3::Y * rise),
    };
    Some(Flaw {
        check: Check::Buried,
        // Artists park their spare props under the ground, but a build has none.
        is_visible: (is_out_of_sight && found.is_from_a_build)
            || (is_visible
                && (((is_sure || !is_out_of_sight) && !is_meant) || scene.threshold(Check::Buried).is_some())),
        at: link.at,
        value: depth,
        limit,
        badness: length_badness(depth),
        message: if is_out_of_sight {
            format!("is out of sight, {} down in {name}", centimetres(depth))
        } else {
            format!("is sunk {} into {name}", centimetres(depth))
        },
        mend: format!("raise it by {}{}", centimetres(rise), if is_sure { "" } else { ", or delete it" }),
        remedy,
    })
}

/// The lowest of a stack that has sunk so far that it is right through a table top, and touches that no longer.
pub(super) fn gone_through(subject: &Subject) -> Option<Flaw> {
    let Subject { scene, index, size, found, .. } = *subject;
    let stack = scene.stack_on(index).filter(|_| found.rest == Rest::Placed && !found.is_natural)?;
    let low = |member: usize| (scene.sizes[member].bounds.low.y, member);
    let (board, top) = scene.board_over(&stack).filter(|_| stack.iter().all(|&other| low(index) <= low(other)))?;
    let depth = top - size.bounds.low.y;
    let limit = scene.threshold(Check::Buried).unwrap_or(size.visible_sinking().max(PLINTH));
    (depth > limit).then(|| Flaw {
        check: Check::Buried,
        is_visible: true,
        at: size.bounds.centre(),
        value: depth,
        limit,
        badness: length_badness(depth),
        message: format!("is sunk {} into {}, under a stack", centimetres(depth), scene.props[board].name),
        mend: format!("raise it by {}", centimetres(depth)),
        remedy: Remedy::Move(DVec3::Y * depth),
    })
}
