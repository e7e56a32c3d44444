//! Daylight under a prop.

use super::{
    Flaw, Remedy, Subject,
    attitude::PLACED_TILT,
    doubt::{hangs_by_a_cord, is_fixed_among_others, is_in_a_crown, is_in_a_layer, is_in_a_swarm, is_on_its_stem},
    hanging::{is_high_enough_to_hang, is_just_off_a_face, may_be_a_picture, meant_to_stand, surface_to_hang_from},
    sunk,
};
use crate::{
    checks::{centimetres, length_badness},
    found::{
        FoundScene,
        habit::Trait,
        lean::LEANING_FROM,
        meeting::{Link, Other, Touch},
    },
    tolerance::VISIBLE,
};
use glam::DVec3;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use strew_model::{Check, settings::Rest};

/// A gap of over this share of the one that shows is worth a warning.
const WARNING_SHARE: f64 = 0.25;
/// Under furniture, a gap of up to this many metres and this share of its height passes for feet or a plinth.
pub(super) const PLINTH: f64 = 0.03;
const PLINTH_SHARE: f64 = 0.07;
/// A prop may be meant to hang from a surface that is within this many times the gap that shows.
pub(super) const HANGING_REACH: f64 = 3.0;
/// A prop that is higher than this many metres, and than its own size, may belong on something that is missing.
const FARTHEST_SURE_DROP: f64 = 1.0;
/// It would be on another storey after a drop or a rise of this many metres, however large it is.
pub(super) const STOREY: f64 = 2.0;
/// Daylight under part of a foot shows at this many times the gap that shows under all of it.
const PART_OF_FOOT: f64 = 2.0;
/// An upright prop that is thinner than this share of its height is a sign or a poster.
const SHEET: f64 = 0.03;
/// A sheet is left this many metres over what it lies on, so that the two are not drawn through each other.
const SHEET_CLEARANCE: f64 = 0.001;
/// In metres. What has something close round a longer prop is a room, and a player can see under the prop.
const LONGEST_CASED: f64 = 0.6;
/// A prop stands out from its kind at this many times what is usual.
const STANDS_OUT: f64 = 2.0;

/// The groups of props that touch each other and nothing else. Only the one that would land first is at fault.
pub(super) struct GroupsInTheAir(BTreeMap<usize, InTheAir>);

pub(super) enum InTheAir {
    Lowest {
        landing: Option<Link>,
        others: usize,
        /// The least gap that shows under the largest of the group.
        visible_gap: f64,
        /// A wall or a ceiling that the group is nearly touching.
        near_surface: Option<(Other, u32)>,
    },
    Carried,
}

impl GroupsInTheAir {
    pub fn among(scene: &FoundScene, props: &[usize]) -> Self {
        let (mut groups, mut seen) = (Vec::new(), BTreeSet::new());
        for &index in props {
            if let Some(group) = (!seen.contains(&index)).then(|| scene.group_in_the_air(index)).flatten() {
                seen.extend(group.iter().copied());
                groups.push(group);
            }
        }
        let judge = |group: &BTreeSet<usize>| {
            let landings = group.iter().map(|&index| (index, scene.landing(index, group)));
            let order = |(index, landing): &(usize, Option<Link>)| {
                (landing.and_then(|link| link.gap()).unwrap_or(f64::MAX), scene.sizes[*index].bounds.low.y)
            };
            let lowest = landings.min_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
            let visible_gap = group.iter().map(|&index| scene.sizes[index].visible_gap()).fold(0.0, f64::max);
            let gap = lowest.and_then(|(_, landing)| landing?.gap()).unwrap_or(0.0);
            let near_surface = group.iter().find_map(|&index| surface_to_hang_from(&Subject::new(scene, index), gap));
            let state = |index: usize| match lowest {
                Some((lowest, landing)) if lowest == index => {
                    InTheAir::Lowest { landing, others: group.len() - 1, visible_gap, near_surface }
                }
                _ => InTheAir::Carried,
            };
            Vec::from_iter(group.iter().map(|&index| (index, state(index))))
        };
        Self(groups.par_iter().flat_map_iter(judge).collect::<Vec<_>>().into_iter().collect())
    }

    pub fn get(&self, index: usize) -> Option<&InTheAir> {
        self.0.get(&index)
    }
}

pub(super) fn floating(subject: &Subject, groups: &GroupsInTheAir) -> Option<Flaw> {
    let Subject { scene, index, size, seating, found } = *subject;
    let (link, others, visible_gap, near_surface) = match (groups.get(index), seating.rest()) {
        (Some(&InTheAir::Lowest { landing, others, visible_gap, near_surface }), _) => {
            (landing?, others, visible_gap, near_surface)
        }
        (Some(InTheAir::Carried), _) => return None,
        (None, rest) => match meant_to_stand(subject) {
            Some((landing, others)) => (landing, others, size.visible_gap(), None),
            None => (*rest?.0, 0, size.visible_gap(), None),
        },
    };
    let (gap, chosen) = (link.gap()?, scene.threshold(Check::Floating));
    let plinth = if found.rest == Rest::Placed { PLINTH.min(PLINTH_SHARE * size.height()) } else { 0.0 };
    let limit = chosen.unwrap_or(visible_gap.max(plinth));
    let is_held_too = |link: &Link| matches!(link.touch, Touch::Cuts { .. } | Touch::Beside { .. } | Touch::Hidden);
    let is_in_prop = |link: &Link| link.other != Other::Level && matches!(link.touch, Touch::Cuts { .. });
    let is_on_prop = seating.rest().is_some_and(|it| it.0.other != Other::Level);
    let may_pass =
        gap <= limit && seating.links.iter().any(|link| is_in_prop(link) || (is_on_prop && is_held_too(link)));
    if gap <= chosen.unwrap_or((WARNING_SHARE * visible_gap).max(VISIBLE)) || may_pass {
        return None;
    }
    if chosen.is_none() && is_on_its_stem(subject) {
        return None;
    }
    // A rosette that is set at an angle lies on its leaves.
    let is_squat_plant = found.rest == Rest::Planted && found.is_natural && size.height() < size.sides[2] / 2.0;
    if chosen.is_none()
        && is_squat_plant
        && subject.meeting(link.other).rest_within(DVec3::ZERO, VISIBLE + size.visible_gap() / 4.0).is_some()
    {
        return None;
    }
    // Within a thing that is tipped, down is not the way to what bears a part.
    let is_tipped_with = |under: usize| scene.leans_as(under, index) && scene.may_be_parts(under, index);
    if seating.askew > PLACED_TILT && matches!(link.other, Other::Prop(under) if is_tipped_with(under)) {
        return None;
    }
    // What a prop has sunk away from would be right again once that is raised.
    if let Other::Prop(under) = link.other
        && sunk::sunk(&Subject::new(scene, under))
            .is_some_and(|sunk| sunk.is_visible && (sunk.value - gap).abs() <= limit)
    {
        return None;
    }
    if matches!(link.other, Other::Prop(under) if was_lifted_past(subject, under))
        || scene.in_column(index).into_iter().any(|other| would_bear_once_lowered(subject, other))
    {
        return None;
    }
    // A pot that has gone right through a desk is still the foot of its plant, which is reported.
    let is_sunken_part = |other: usize| {
        scene.may_be_parts(index, other)
            && !scene.is_shelved_in(other, index)
            && scene.rests_on(other, index)
            && sunk::sunk(&Subject::new(scene, other)).is_some()
    };
    if scene.in_column(index).into_iter().any(is_sunken_part) {
        return None;
    }
    let carrying = match others {
        0 => String::new(),
        1 => ", with 1 other prop".into(),
        _ => format!(", with {others} other props"),
    };
    let drop =
        gap + scene.bed(index) + if found.rest == Rest::Planted { foot_spread(subject, &link, gap) } else { 0.0 };
    let drop = drop - if size.height() < VISIBLE && drop == gap { SHEET_CLEARANCE } else { 0.0 };
    let farthest = match found.rest {
        Rest::Fallen => STOREY,
        Rest::Placed if size.is_upright_panel() => FARTHEST_SURE_DROP,
        _ => size.sides[2].clamp(FARTHEST_SURE_DROP, STOREY),
    };
    let is_outdoors = found.is_natural && !matches!(link.other, Other::Prop(other) if !scene.props[other].is_natural);
    let is_over_nothing_firm = matches!(link.other, Other::Prop(under) if scene.group_in_the_air(under).is_some());
    // A drawer or a shelf may be modelled clear of what holds it.
    let is_shelf = |under: usize| {
        let has_ground = scene.group_in_the_air(under).is_some_and(|it| scene.landing(under, &it).is_some());
        has_ground && scene.sizes[under].is_surface_for(size)
    };
    // One picture may hang though the rest stand on a desk.
    let must_stand = scene.is_kind_loose(subject.index) && !size.is_upright_panel() && gap <= farthest;
    let may_hang = matches!(found.rest, Rest::Placed | Rest::Attached)
        && !must_stand
        && (is_high_enough_to_hang(subject, gap) || is_over_nothing_firm);
    let meeting = subject.meeting(link.other);
    let caps = |other: usize| subject.meeting(Other::Prop(other)).is_capping(HANGING_REACH * visible_gap);
    let is_in_a_vase = || {
        let mut around = scene.in_column(index).into_iter().map(Other::Prop).chain([Other::Level]);
        found.rest == Rest::Planted && around.any(|other| subject.meeting(other).is_in_a_vase())
    };
    let is_hidden = || {
        // A prop that is round another may be a cage or a crate, which shows what is in it.
        let is_cased = || link.other == Other::Level && size.sides[2] < LONGEST_CASED && meeting.is_cased();
        // A bottle in a crate has room round it, where a player can see down to its foot.
        let is_in_view = || {
            let is_whole = scene.is_placed_by_hand(index) && !found.is_unnamed && scene.is_steady(&[index]);
            is_whole && gap > PLINTH && !meeting.is_cased() && !is_in_a_layer(subject)
        };
        ((meeting.is_potted() || meeting.is_in_tray()) && !is_in_view())
            || is_cased()
            || is_in_a_vase()
            || scene.in_column(index).into_iter().any(caps)
    };
    let hangs_from = near_surface.filter(|_| may_hang && chosen.is_none());
    let (mend, remedy) = if let Some((other, surface)) = hangs_from {
        (format!("move it up to {}, if it hangs there", scene.name(other, surface)), Remedy::MISPLACED)
    } else if found.rest == Rest::Attached || (gap > farthest && !(is_outdoors && gap <= size.sides[2])) {
        let mend = format!("put it on what it belongs on, or lower it by {}", centimetres(drop));
        (mend, Remedy::Unsure("it may belong on something other than what is under it"))
    } else if subject.meeting(Other::Level).has_head_in() {
        (format!("lengthen it by {}", centimetres(gap)), Remedy::Unsure("its top is in something that it may hold up"))
    } else if found.rest == Rest::Placed && others == 0 && link.at.y > size.bounds.low.y + LEANING_FROM * size.sides[2]
    {
        let mend = format!("move it clear of {}, and lower it", scene.name(link.other, link.surface));
        (mend, Remedy::Unsure("it would come down on its side or a branch, and not on its foot"))
    } else if found.rest == Rest::Placed && size.is_upright_panel() && size.sides[0] < SHEET * size.height() {
        (
            format!("fix it to something, or lower it by {}", centimetres(drop)),
            Remedy::Unsure("it is too thin to stand"),
        )
    } else if may_be_a_picture(subject, gap) {
        (
            format!("move it back to the wall, or lower it by {}", centimetres(drop)),
            Remedy::Unsure("it may belong on the wall"),
        )
    } else if is_over_nothing_firm && !matches!(link.other, Other::Prop(under) if is_shelf(under)) {
        (format!("lower it by {}", centimetres(drop)), Remedy::Unsure("what is under it is in the air too"))
    } else {
        let bedded = if drop - gap > VISIBLE { ", to bed it in" } else { "" };
        (format!("lower it by {}{bedded}", centimetres(drop)), Remedy::Move(DVec3::NEG_Y * drop))
    };
    let is_fixed = || {
        let group = scene.floating_with(index);
        is_fixed_among_others(subject, &group, gap)
            || hangs_by_a_cord(subject, &group, gap)
            || is_in_a_swarm(subject)
            || (groups.get(index).is_some()
                && group.iter().all(|&it| is_just_off_a_face(&Subject::new(scene, it), gap)))
            || is_in_a_crown(subject, &group, gap)
    };
    Some(Flaw {
        check: Check::Floating,
        is_visible: gap > limit
            && hangs_from.is_none()
            && (chosen.is_some() || !(is_hidden() || (!must_stand && is_fixed()))),
        at: link.at,
        value: gap,
        limit,
        badness: length_badness(gap),
        message: format!("floats {} above {}{carrying}", centimetres(gap), scene.name(link.other, link.surface)),
        mend,
        remedy,
    })
}

/// How far a prop would come down, if nothing holds it.
fn drop_of(scene: &FoundScene, index: usize) -> Option<f64> {
    scene.landing(index, &scene.group_that_nothing_holds(index)?)?.gap()
}

/// Whether another prop floats, and would have its top at this one's foot once it is lowered.
fn was_lifted_past(subject: &Subject, under: usize) -> bool {
    let Subject { scene, size, .. } = *subject;
    let lift = scene.sizes[under].bounds.high.y - size.bounds.low.y;
    lift > scene.sizes[under].visible_gap() && drop_of(scene, under).is_some_and(|drop| (drop - lift).abs() < VISIBLE)
}

/// Whether a broader prop floats, and would have a board just under this one once it is lowered.
fn would_bear_once_lowered(subject: &Subject, other: usize) -> bool {
    let Subject { scene, index, size, .. } = *subject;
    let theirs = &scene.sizes[other];
    let drop = || drop_of(scene, other).filter(|&drop| drop > theirs.visible_gap());
    // A shelf on a wall has a drop under it too. Each step is to a broader prop, so this ends.
    let is_at_fault = || {
        floating(&Subject::new(scene, other), &GroupsInTheAir::among(scene, &[other]))
            .is_some_and(|flaw| flaw.is_visible)
    };
    theirs.is_surface_for(size) && drop().is_some_and(|drop| scene.would_rest_on(index, other, drop)) && is_at_fault()
}

/// How much further than `gap` a planted prop must come down for all of its foot to be in the level.
fn foot_spread(subject: &Subject, link: &Link, gap: f64) -> f64 {
    let highest = subject.seating.daylight.filter(|_| link.other == Other::Level);
    highest.map_or(0.0, |probe| probe.gap - gap).clamp(0.0, subject.size.visible_sinking())
}

/// Part of a planted foot, or a separate piece, is in the air.
pub(super) fn daylight(subject: &Subject) -> Option<Flaw> {
    let Subject { scene, size, seating, found, .. } = *subject;
    let is_alone = seating.links.iter().all(|link| link.other == Other::Level);
    let probe = seating.daylight.filter(|_| is_alone && seating.rest().is_some() && found.rest != Rest::Attached)?;
    let usual = STANDS_OUT * subject.usual(Trait::Daylight).unwrap_or(0.0) * size.height();
    let limit = scene.threshold(Check::Floating).unwrap_or((PART_OF_FOOT * size.visible_gap()).max(usual));
    let what = if found.rest == Rest::Planted { "has part of its foot" } else { "has a separate piece hanging" };
    let (gap, is_shallow) = (centimetres(probe.gap), probe.gap <= size.visible_sinking() + size.visible_gap());
    (probe.gap > limit).then(|| Flaw {
        check: Check::Floating,
        is_visible: true,
        at: probe.at,
        value: probe.gap,
        limit,
        badness: length_badness(probe.gap),
        message: format!("{what} {gap} above {}", scene.name(Other::Level, probe.surface)),
        mend: if is_shallow { format!("lower it by {gap}") } else { "move it onto more even ground".into() },
        remedy: if is_shallow { Remedy::Move(DVec3::NEG_Y * probe.gap) } else { Remedy::MISPLACED },
    })
}
