//! Tells a thing that hangs from a wall or a neighbour from one that has only been lifted beside it.

use super::{
    Subject,
    floating::{HANGING_REACH, STOREY},
};
use crate::{
    batch_context::is_steep,
    found::{
        FoundScene,
        habit::Trait,
        meeting::{Link, Meeting, Other, Touch},
        size::Size,
    },
    tolerance::{BEARING, VISIBLE},
};
use glam::DVec3;
use std::{collections::BTreeSet, f64::consts::FRAC_1_SQRT_2, ops::Range};
use strew_geometry::{Bounds, Facet, plan};
use strew_model::settings::Rest;

/// Nobody hangs a thing less than this share of its height over the floor, if that is under this many metres...
const LOWEST_HANGING_SHARE: f64 = 0.6;
const LOWEST_HANGING: f64 = 0.4;
/// ...nor a tall thing, such as a wardrobe, less than this share.
const LOWEST_TALL_SHARE: f64 = 0.3;
/// A shelf is this many metres over the floor of its room, and clears the furniture under it by this many.
const SHELF_HEIGHTS: Range<f64> = 1.0..2.5;
const SHELF_CLEARANCE: f64 = 0.25;
/// Nothing that hangs low on a wall stands this many metres out from it.
const DEEPEST_HUNG: f64 = 0.6;
/// A picture may be this many metres from its wall by mistake.
const OFF_ITS_WALL: f64 = 0.3;
/// In metres: how far off its wall a small fitting may be left, and how far under its ceiling a bulb.
const NEAR_ITS_WALL: f64 = 0.08;
const LONGEST_FLEX: f64 = 0.5;
/// Nobody lifts a thing by this many times its length without noticing.
const FAR_UP: f64 = 3.0;
/// A thing cannot stand on an edge that has under this share of its length.
const THIN: f64 = 0.1;
/// Two props are unalike if one is this many times as long as the other.
const UNALIKE: f64 = 1.8;
/// A prop that is over this many metres thick is furniture, and no leg or fitting of a longer one.
const BULKY: f64 = 0.35;
/// More props than this that hold each other are not looked into. It bounds the search that each of them makes.
const MOST_HELD: usize = 128;

/// Whether a prop that is by a wall, with this gap under it, is high enough to have been hung there.
pub(super) fn is_high_enough_to_hang(subject: &Subject, gap: f64) -> bool {
    (gap > LOWEST_HANGING && !is_too_deep_to_hang(subject)) || is_at_shelf_height(subject, gap)
}

/// Whether something is the level, or a prop so large that it may be a wall or a whole room.
fn may_be_a_wall(subject: &Subject, other: Other) -> bool {
    let is_wall = |it: &Size| it.is_far_larger_than(subject.size) && it.height() > STOREY;
    !matches!(other, Other::Prop(other) if !is_wall(&subject.scene.sizes[other]) || subject.scene.props[other].is_natural)
}

/// A wall or a ceiling that a prop with this gap under it is nearly touching.
pub(super) fn surface_to_hang_from(subject: &Subject, gap: f64) -> Option<(Other, u32)> {
    let least = if gap > STOREY {
        LONGEST_FLEX
    } else if gap > LOWEST_HANGING {
        NEAR_ITS_WALL
    } else {
        0.0
    };
    let reach = least.max(HANGING_REACH * subject.size.visible_gap());
    let wall = surface_within(subject, reach, |meeting, facet| is_steep(facet) || !meeting.is_beneath(facet));
    let is_far_up = gap > LOWEST_HANGING.max(FAR_UP * subject.size.sides[2]);
    wall.or_else(|| is_far_up.then(|| post_beside(subject)).flatten())
}

/// A far larger prop that it only just misses, as a ring may miss its post.
fn post_beside(subject: &Subject) -> Option<(Other, u32)> {
    let Subject { scene, index, size, .. } = *subject;
    let reach = HANGING_REACH * size.visible_gap();
    let is_near = |&other: &usize| {
        subject.meeting(Other::Prop(other)).with(is_steep, |pair| pair.surface_within(reach)).is_some()
    };
    let mut larger =
        scene.within(index, reach).into_iter().filter(|&other| scene.sizes[other].is_far_larger_than(size));
    larger.find(is_near).map(|other| (Other::Prop(other), 0))
}

/// The first of the level and the props that may be walls to have a wanted face within `reach`.
fn surface_within(subject: &Subject, reach: f64, is_wanted: impl Fn(&Meeting, &Facet) -> bool) -> Option<(Other, u32)> {
    let props = subject.scene.within(subject.index, reach).into_iter().map(Other::Prop);
    [Other::Level].into_iter().chain(props).filter(|&it| may_be_a_wall(subject, it)).find_map(|other| {
        let meeting = subject.meeting(other);
        Some((other, meeting.with(|facet| is_wanted(&meeting, facet), |pair| pair.surface_within(reach))?))
    })
}

/// Whether it is an upright panel that is high enough to hang, and only a little way out from a wall.
pub(super) fn may_be_a_picture(subject: &Subject, gap: f64) -> bool {
    let wall = || surface_within(subject, OFF_ITS_WALL, |_, facet| is_steep(facet));
    subject.size.is_upright_panel() && gap > LOWEST_HANGING && wall().is_some()
}

/// Whether it is a thin part with a larger face just behind it, as the hands of a clock or a print on a wall are.
pub(super) fn is_just_off_a_face(subject: &Subject, gap: f64) -> bool {
    let Subject { scene, index, size, found, .. } = *subject;
    let reach = OFF_ITS_WALL.min(gap / 2.0);
    let is_larger = |other: &usize| scene.sizes[*other].height() > UNALIKE * size.sides[2];
    let is_behind = |other: Other| {
        let meets = |way| subject.meeting(other).with(is_steep, |pair| pair.way_to(DVec3::ZERO, way, reach)).is_some();
        meets(size.thin_axis) || meets(-size.thin_axis)
    };
    let others = || scene.within(index, reach).into_iter().filter(is_larger).map(Other::Prop);
    found.rest == Rest::Placed
        && size.sides[0] < THIN * size.sides[2]
        && size.thin_axis.y.abs() < FRAC_1_SQRT_2
        && size.height() < 2.0 * gap
        && !may_be_a_picture(subject, gap)
        && others().chain([Other::Level]).any(is_behind)
}

/// Whether it touches two much taller panels or frames, as a shelf does its uprights.
fn is_between_uprights(subject: &Subject) -> bool {
    let Subject { scene, size, seating, .. } = *subject;
    let is_upright = |it: &Size| it.is_upright_panel() && it.height() > UNALIKE * size.height();
    seating
        .links
        .iter()
        .filter(|link| matches!(link.other, Other::Prop(other) if is_upright(&scene.sizes[other])))
        .count()
        > 1
}

/// Whether it is a bed, a table or the like. A node with no name may be only the top of one, or a bay of its wall.
fn is_too_deep_to_hang(subject: &Subject) -> bool {
    let Subject { size, found, .. } = *subject;
    let is_low = subject.seating.ground.is_some_and(|floor| size.bounds.low.y - floor.y < SHELF_HEIGHTS.start);
    (!found.is_unnamed || (size.height() > DEEPEST_HUNG && !is_against(subject, Other::Level, VISIBLE)))
        && !size.is_panel()
        && size.sides[1] > DEEPEST_HUNG
        && size.bounds.in_plan().size().min_element() > DEEPEST_HUNG
        && is_low
}

fn is_at_shelf_height(subject: &Subject, gap: f64) -> bool {
    let (bounds, mut is_over_floor) = (subject.size.bounds, false);
    subject.scene.terrain.ground.visit_column(plan(bounds.centre()), |hit| {
        is_over_floor |= hit.cross.y > 0.0 && SHELF_HEIGHTS.contains(&(bounds.low.y - hit.y));
    });
    // A mirror may hang just over its basin, if it is right against the wall.
    let walls = subject.scene.linked(subject.index).filter(|&it| it != Other::Level && may_be_a_wall(subject, it));
    let is_on_wall = || walls.chain([Other::Level]).any(|wall| is_against(subject, wall, BEARING));
    is_over_floor && (gap > SHELF_CLEARANCE || is_on_wall())
}

/// Whether it is a panel with its back to something larger, as a picture or a door is, and a book among books is not.
fn is_flat_against_something(subject: &Subject) -> bool {
    let Subject { scene, size, seating, .. } = *subject;
    let is_behind = |link: &Link| {
        let meeting = subject.meeting(link.other);
        let is_larger = !matches!(link.other, Other::Prop(other) if scene.sizes[other].sides[2] < size.sides[2]);
        let is_like_it = matches!(link.other, Other::Prop(other) if scene.sizes[other].is_upright_panel() && scene.sizes[other].sides[2] < UNALIKE * size.sides[2]);
        let meets =
            |way: DVec3| meeting.with(|_| true, |pair| pair.way_to(DVec3::ZERO, way, size.visible_gap())).is_some();
        // The cabinet that a screen stands on is not behind it.
        let is_under =
            matches!(link.other, Other::Prop(other) if scene.sizes[other].bounds.high.y < size.bounds.centre().y);
        is_larger && !is_like_it && !is_under && (meets(size.thin_axis) || meets(-size.thin_axis))
    };
    size.is_upright_panel() && seating.links.iter().any(is_behind)
}

/// Whether a prop has sunk right into a shelf or a table top, and so is not under that.
fn is_in_a_board(scene: &FoundScene, index: usize) -> bool {
    let own = &scene.sizes[index];
    let is_around = |link: &Link| {
        let Other::Prop(other) = link.other else { return false };
        let (board, centre) = (&scene.sizes[other], own.bounds.centre());
        let is_within = board.bounds.low.cmple(centre).all() && centre.cmple(board.bounds.high).all();
        board.is_surface_for(own) && (matches!(link.touch, Touch::Hidden) || (board.is_panel() && is_within))
    };
    scene.seatings[index].links.iter().any(is_around)
}

/// Whether a link bears a prop, or fixes it to the other. Otherwise they are only side by side.
fn holds(scene: &FoundScene, index: usize, link: &Link) -> bool {
    let size = &scene.sizes[index];
    match (link.touch, link.other) {
        (Touch::Rests { .. } | Touch::Hidden | Touch::Copy, _) => true,
        (Touch::Cuts { way_out, .. }, Other::Level) => way_out.length() > size.visible_overlap(),
        (_, Other::Prop(other)) if link.is_crossing() => {
            let is_stand = scene.may_be_parts(index, other) && scene.sizes[other].bounds.low.y < size.bounds.low.y;
            let is_large = scene.sizes[other].sides[2] > size.sides[2] / 2.0;
            // The next bookcase in a row does not hold this one up.
            let is_peer = (scene.sizes[other].height() - size.height()).abs() < size.height() / 4.0
                && scene.seatings[other].rest().is_some_and(|(link, _)| link.other == Other::Level);
            !is_peer && (is_stand || (is_large && !scene.rests_on(other, index)))
        }
        // A leg or a post is a different size from what it is fixed to, and the next book is not.
        (_, Other::Prop(other)) => {
            let [own, theirs] = [size, &scene.sizes[other]].map(|size| size.sides[2]);
            // One tube of a column stands in the next, with no face between them.
            let under = scene.sizes[other].bounds;
            let is_under =
                under.centre().y < size.bounds.low.y && under.in_plan().contains(size.bounds.in_plan().centre());
            let shorter = if own < theirs { size } else { &scene.sizes[other] };
            let is_leg = own.max(theirs) > UNALIKE * own.min(theirs) && shorter.sides[0] < BULKY;
            scene.is_contact(index, other)
                && scene.is_part_of(index, other)
                && (is_under || !scene.is_kind_loose(index))
                && (is_under || scene.are_in_one_place(index, other) || is_leg)
        }
        (Touch::Beside { .. }, Other::Level) => false,
    }
}

impl FoundScene<'_> {
    /// A prop, those that hold it and those that hold them, if the level holds none of them.
    pub(in crate::found) fn group_that_nothing_holds(&self, first: usize) -> Option<BTreeSet<usize>> {
        let (mut group, mut open) = (BTreeSet::from([first]), vec![first]);
        while let Some(index) = open.pop() {
            for link in self.seatings[index].links.iter().filter(|link| holds(self, index, link)) {
                let Other::Prop(other) = link.other else { return None };
                open.extend(group.insert(other).then_some(other));
            }
            (group.len() <= MOST_HELD).then_some(())?;
        }
        Some(group)
    }
}

/// Whether a group is right against another prop, or is near the level, an attached prop or one much longer than its lowest.
fn has_something_to_hang_from(subject: &Subject, group: &BTreeSet<usize>) -> bool {
    let Subject { scene, size, .. } = *subject;
    let could_hold = |member: usize, other: Other| match other {
        Other::Prop(other) if group.contains(&other) => false,
        Other::Prop(it) if scene.props[it].rest == Rest::Attached => true,
        Other::Prop(it) => {
            scene.sizes[it].sides[2] > UNALIKE * size.sides[2]
                || is_against(&Subject::new(scene, member), other, VISIBLE)
        }
        Other::Level => true,
    };
    group.iter().any(|&member| scene.linked(member).any(|other| could_hold(member, other)))
}

/// Whether it is within `reach` of an upright face of something, or in that.
fn is_against(subject: &Subject, other: Other, reach: f64) -> bool {
    subject.meeting(other).with(is_steep, |pair| pair.surface_within(reach)).is_some()
}

/// The floor under the lowest prop of a group that only touches things beside it, if the group cannot have been meant to
/// hang from those. Also gives how many other props are in the group.
pub(super) fn meant_to_stand(subject: &Subject) -> Option<(Link, usize)> {
    let Subject { scene, index, size, found, .. } = *subject;
    let mut group = scene.group_that_nothing_holds(index)?;
    let low = |index: usize| scene.sizes[index].bounds.low.y;
    let hangs = |&member: &usize| {
        let member = Subject::new(scene, member);
        // A poster on a cupboard does not hold the cupboard up.
        let is_main = UNALIKE * member.size.sides[2] > size.sides[2];
        member.found.rest == Rest::Attached || (is_main && is_flat_against_something(&member))
    };
    let is_lowest = group.iter().all(|&other| (low(index), index) <= (low(other), other));
    if !is_lowest || subject.is_habit(Trait::Hangs) || group.iter().any(hangs) || is_between_uprights(subject) {
        return None;
    }
    // What is set on a counter is not the foot of that, though it may reach lower.
    let is_set_on = |&other: &usize| scene.rests_on(index, other) && scene.is_set_on(index, other);
    if group.iter().any(is_set_on)
        || scene.moves_with(index).into_iter().chain([index]).any(|part| is_in_a_board(scene, part))
    {
        return None;
    }
    group.extend(scene.carried_by(&Vec::from_iter(group.iter().copied())));
    let parts = scene.assembly(index).into_iter().filter(|part| group.contains(part));
    let height = parts.fold(Bounds::EMPTY, |all, part| all.union(scene.sizes[part].bounds)).size().y;
    let lowest = (LOWEST_HANGING_SHARE * height).min(LOWEST_HANGING).max(LOWEST_TALL_SHARE * height);
    let must_stand = found.rest == Rest::Fallen
        || is_too_deep_to_hang(subject)
        || subject.usual(Trait::Hangs).is_some()
        || !has_something_to_hang_from(subject, &group);
    let landings = group.iter().filter_map(|&member| scene.landing(member, &group));
    let (landing, gap) = landings.filter_map(|link| Some((link, link.gap()?))).min_by(|a, b| a.1.total_cmp(&b.1))?;
    let is_shelf =
        !must_stand && scene.linked(index).any(|it| may_be_a_wall(subject, it)) && is_at_shelf_height(subject, gap);
    // A skirting that is under its edge does not tell how high it hangs.
    let is_aside = |under: usize| !scene.sizes[under].bounds.in_plan().contains(plan(size.bounds.centre()));
    let floor = subject.seating.ground.filter(|_| matches!(landing.other, Other::Prop(under) if is_aside(under)));
    let height = floor.map_or(gap, |floor| gap.max(size.bounds.low.y - floor.y));
    (!is_shelf && height < if must_stand { size.sides[2].max(lowest) } else { lowest })
        .then_some((landing, group.len() - 1))
}
