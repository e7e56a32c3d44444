//! What holds what: chains of props that reach the level, the groups that reach nothing, and what a prop carries.

use super::{
    FoundScene,
    meeting::{Link, Meeting, Other, Touch},
    seating::with_footing,
};
use crate::{
    batch_context::is_steep,
    contact::PosedMesh,
    tolerance::{BEARING, VISIBLE},
};
use glam::{DVec2, DVec3};
use std::collections::BTreeSet;
use strew_model::name_words;

/// What is this many times as long as a prop may hold it on a shelf or in a drawer.
const CONTAINER: f64 = 3.0;
/// No part of a thing is this many times as long as the part that is at fault.
const LARGEST_PART: f64 = 2.5;
/// Nothing carries what is this many times as long as itself, as a desk is to a bin that touches its underside.
const LARGEST_LOAD: f64 = 4.0;
/// Two props are peers if neither is this many times as long as the other.
const PEERS: f64 = 1.5;
/// A prop is nested in another if this share of it is within the other in plan.
const NESTED: f64 = 0.7;
/// The cosine of 25 degrees. Ways out that are nearer than this lead out of one wall.
const SAME_WAY: f64 = 0.9;
/// Fewer props than this in one surface may each have sunk by mistake.
const FEWEST_LET_IN: usize = 3;

impl FoundScene<'_> {
    pub(super) fn linked(&self, index: usize) -> impl Iterator<Item = Other> {
        self.seatings[index].links.iter().map(|link| link.other)
    }

    pub(super) fn rests_on(&self, index: usize, other: usize) -> bool {
        self.seatings[index].links.iter().any(|link| link.other == Other::Prop(other) && link.gap().is_some())
    }

    /// The props that a prop touches, and that they touch in turn, if none of them touches the level.
    pub fn group_in_the_air(&self, first: usize) -> Option<BTreeSet<usize>> {
        let (mut group, mut open) = (BTreeSet::from([first]), vec![first]);
        while let Some(index) = open.pop() {
            for other in self.linked(index) {
                let Other::Prop(other) = other else { return None };
                if self.linked(other).any(|next| next == Other::Level) {
                    return None;
                }
                open.extend(group.insert(other).then_some(other));
            }
        }
        Some(group)
    }

    /// What a prop would come down on. It passes through those of `group`.
    pub(super) fn landing(&self, index: usize, group: &BTreeSet<usize>) -> Option<Link> {
        let links = &self.seatings[index].links;
        let way_out = |link: &Link| match link.touch {
            Touch::Cuts { way_out, .. } if link.other == Other::Level => Some(way_out),
            _ => None,
        };
        let start = links.iter().find_map(way_out).unwrap_or(DVec3::ZERO);
        let mut others = self.in_column(index);
        others.retain(|other| {
            !group.contains(other) && self.sizes[*other].bounds.low.y < self.sizes[index].bounds.high.y
        });
        self.each_body(&[index], |_, body| with_footing(body, |own| self.first_landing(index, own, &others, start)))
            .pop()?
    }

    fn first_landing(&self, index: usize, own: PosedMesh, others: &[usize], start: DVec3) -> Option<Link> {
        let solid = others.iter().filter(|&&other| !self.is_only_leaves(other, index));
        let landings = solid.map(|&other| Other::Prop(other)).chain([Other::Level]);
        let landings = landings.filter_map(|other| Meeting { scene: self, own, other }.landing(start));
        // With no gap, it is already in the other without being borne by it.
        let gaps = landings.filter_map(|link| Some((link, link.gap().filter(|&gap| gap > 0.0)?)));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(link, _)| link)
    }

    /// Whether their names allow that two props are parts of one thing, as `Lamp` and `Lamp_arm` or two cubes may be.
    pub(super) fn may_be_parts(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|index| &self.props[index]);
        let [a, b] = [one, other].map(|found| name_words(&found.name).into_iter().next());
        let is_sibling =
            if one.kind == other.kind { one.shape != other.shape && (a == b || !one.is_from_a_build) } else { a == b };
        !one.is_natural && !other.is_natural && (one.is_unnamed || other.is_unnamed || is_sibling)
    }

    /// Whether a prop that is in another may be a part of the same thing, and has not sunk into a surface.
    pub(super) fn is_part_of(&self, index: usize, other: usize) -> bool {
        let is_surface = self.sizes[other].is_surface_for(&self.sizes[index]) || self.is_shelved_in(index, other);
        !is_surface && self.may_be_parts(index, other)
    }

    pub(super) fn is_set_on(&self, index: usize, other: usize) -> bool {
        let [own, theirs] = [index, other].map(|index| &self.sizes[index]);
        // A bookcase is higher than its books.
        let is_within = own.bounds.low.y > theirs.bounds.low.y && theirs.sides[2] > CONTAINER * own.sides[2];
        let is_on_top = own.bounds.high.y > theirs.bounds.high.y + own.visible_gap();
        (theirs.is_surface_for(own) && (is_within || is_on_top)) || self.is_shelved_in(index, other)
    }

    /// Whether another prop is much taller than one, and goes all round it, as a narrow bookcase does its books.
    pub(super) fn is_shelved_in(&self, index: usize, other: usize) -> bool {
        let [own, theirs] = [index, other].map(|index| self.sizes[index].bounds);
        let [inner, outer] = [own, theirs].map(|bounds| bounds.in_plan());
        own.low.y > theirs.low.y
            && own.high.y < theirs.high.y
            && theirs.size().y > CONTAINER * own.size().max_element()
            && outer.contains(inner.centre())
            && outer.size().cmpgt(inner.size()).all()
    }

    /// Whether a prop's link to another is a contact to both. A gap that does not show beside a desk may beside a mug.
    pub(super) fn is_contact(&self, index: usize, other: usize) -> bool {
        self.sizes[index].sides[2] <= self.sizes[other].sides[2]
            || self.linked(other).any(|it| it == Other::Prop(index))
            || self.is_in_pot(index, other)
    }

    fn is_in_pot(&self, index: usize, other: usize) -> bool {
        Meeting { scene: self, own: self.mesh(index), other: Other::Prop(other) }.is_potted()
    }

    /// Whether one of two props is mostly within the other in plan, as a straw is in its cup.
    fn are_nested(&self, one: usize, other: usize) -> bool {
        let [shared, a, b] = self.areas(one, other);
        shared > NESTED * a.min(b)
    }

    /// Whether two props are mostly in one place, as the pages of a book and its cover are.
    pub(super) fn are_in_one_place(&self, one: usize, other: usize) -> bool {
        let ([shared, a, b], [own, theirs]) = (self.areas(one, other), [one, other].map(|it| self.sizes[it].bounds));
        let is_level = (own.centre().y - theirs.centre().y).abs() < own.size().y.min(theirs.size().y) / 2.0;
        is_level && shared > a.max(b) / 2.0
    }

    /// In plan: what the boxes of two props share, and the area of each.
    fn areas(&self, one: usize, other: usize) -> [f64; 3] {
        let [a, b] = [one, other].map(|index| self.sizes[index].bounds.in_plan());
        [a.intersection(b), a, b].map(|it| it.size().max(DVec2::ZERO).element_product())
    }

    /// A move out of a wall, made long enough for the deepest of the props that go together.
    pub fn way_out_for_all(&self, props: &[usize], by: DVec3) -> DVec3 {
        let direction = by.normalize();
        let depth = |index: usize, link: &Link| {
            let Touch::Cuts { way_out, .. } = link.touch else { return None };
            let is_own = matches!(link.other, Other::Prop(other) if props.contains(&other));
            (!is_own && way_out.normalize().dot(direction).abs() > SAME_WAY).then_some(())?;
            // The shorter way out for a thin part may be through the wall.
            let (own, most) = (self.mesh(index), self.sizes[index].bounds.diagonal());
            let meeting = Meeting { scene: self, own, other: link.other };
            Some(
                meeting
                    .with(is_steep, |pair| pair.way_out(DVec3::ZERO, direction, VISIBLE, most))?
                    .clear_move()
                    .length(),
            )
        };
        let links = props.iter().flat_map(|&index| self.seatings[index].links.iter().map(move |link| (index, link)));
        let deepest = links.filter_map(|(index, link)| depth(index, link)).fold(0.0, f64::max);
        if deepest > by.length() { direction * deepest } else { by }
    }

    /// A prop and the other parts of the same thing: those that are joined to it, and are not just set on it or under it.
    pub fn assembly(&self, first: usize) -> Vec<usize> {
        let stands_alone = |index: usize| {
            let is_firm = |link: &Link| match link.other {
                Other::Level => !matches!(link.touch, Touch::Cuts { .. }),
                Other::Prop(other) => link.gap().is_some() && self.is_set_on(index, other),
            };
            self.seatings[index].links.iter().any(is_firm)
        };
        let is_joined = |index: usize, other: usize| {
            let [own, theirs] = [index, other].map(|index| self.sizes[index].sides[2]);
            let (ratio, both_stand) = (own.max(theirs) / own.min(theirs), stands_alone(index) && stands_alone(other));
            let joins = |link: &Link| match link.touch {
                _ if self.are_in_one_place(index, other) => true,
                Touch::Beside { is_joined: false } => !both_stand && ratio < CONTAINER,
                // Two bookcases that were pushed together are still two.
                _ => !both_stand || ratio > PEERS || self.are_nested(index, other),
            };
            self.seatings[index].links.iter().any(|link| link.other == Other::Prop(other) && joins(link))
                && self.is_contact(index, other)
        };
        // Named alike and in each other, they are parts however their sizes differ.
        let is_let_in = |index: usize, other: usize| {
            let [own, theirs] = [index, other].map(|index| &self.props[index]);
            let is_deep = |a: usize, b: usize| {
                let is_in = |link: &Link| link.gap().is_none_or(|gap| gap < -VISIBLE);
                let crosses = |link: &&Link| !matches!(link.touch, Touch::Beside { is_joined: false });
                self.seatings[a].links.iter().filter(crosses).any(|link| link.other == Other::Prop(b) && is_in(link))
            };
            !own.is_unnamed
                && !own.is_from_a_build
                && own.kind == theirs.kind
                && (is_deep(index, other) || is_deep(other, index))
        };
        let (mut parts, mut open) = (BTreeSet::from([first]), vec![first]);
        while let Some(index) = open.pop() {
            for other in self.in_column(index) {
                let is_part = (is_joined(index, other) || is_joined(other, index))
                    && self.may_be_parts(index, other)
                    && self.sizes[other].sides[2] < LARGEST_PART * self.sizes[first].sides[2]
                    && (is_let_in(index, other) || !(self.is_set_on(index, other) || self.is_set_on(other, index)));
                open.extend((is_part && parts.insert(other)).then_some(other));
            }
        }
        parts.into_iter().collect()
    }

    pub fn is_in_wall(&self, index: usize) -> bool {
        self.seatings[index].links.iter().any(|it| it.other == Other::Level && matches!(it.touch, Touch::Cuts { .. }))
    }

    /// The props of the same shape in the same place.
    pub fn copies_of(&self, index: usize) -> impl Iterator<Item = usize> {
        self.seatings[index].links.iter().filter_map(|link| match (link.other, link.touch) {
            (Other::Prop(other), Touch::Copy) => Some(other),
            _ => None,
        })
    }

    /// Whether most of what touches a prop is let into it, as keys are into a keyboard, leaving `but` aside.
    pub(super) fn has_parts_let_in(&self, bearer: usize, but: usize) -> bool {
        let depth_shows = |index: usize| {
            let mut links = self.seatings[index].links.iter().filter(|it| it.other == Other::Prop(bearer)).peekable();
            links.peek()?;
            let is_in = |link: &Link| match link.touch {
                Touch::Rests { gap } => -gap > self.sizes[index].visible_sinking(),
                other => matches!(other, Touch::Cuts { .. }),
            };
            Some(links.any(is_in))
        };
        let others = Vec::from_iter(self.in_column(bearer).into_iter().filter(|&it| it != but).filter_map(depth_shows));
        let let_in = others.iter().filter(|&&is_in| is_in).count();
        let_in >= FEWEST_LET_IN && 2 * let_in > others.len()
    }

    /// The other parts of a prop's assembly, and all that the assembly carries.
    pub fn moves_with(&self, index: usize) -> Vec<usize> {
        let parts = self.assembly(index);
        self.carried_by(&parts).into_iter().chain(parts).filter(|&other| other != index).collect()
    }

    /// The props that would be left with nothing to hold them if these were taken away.
    pub fn carried_by(&self, carriers: &[usize]) -> Vec<usize> {
        // What bears a prop holds it. Only one that nothing bears hangs from what it touches, and not from a wall that it
        // has been pushed into.
        let holders = |index: usize| {
            // A shelf is not held by a box that only comes near its underside.
            let is_only_near = move |link: &Link| {
                let is_apart = matches!(link.touch, Touch::Beside { is_joined: false })
                    || link.gap().is_some_and(|gap| gap > VISIBLE / 2.0);
                is_apart
                    && matches!(link.other, Other::Prop(other) if self.sizes[index].is_surface_for(&self.sizes[other]) && !self.is_in_pot(index, other))
            };
            let links = &self.seatings[index].links;
            // A column that goes up into a seat is not borne by that.
            let is_over = |link: &Link| matches!(link.other, Other::Prop(other) if self.sizes[other].bounds.low.y > self.sizes[index].bounds.centre().y);
            let is_borne = links.iter().any(|link| link.gap().is_some() && !is_only_near(link) && !is_over(link));
            // Keys are on their keyboard, though the desk is near enough to hide a gap.
            let is_seat = |link: &Link| matches!(link.other, Other::Prop(other) if self.is_set_on(index, other));
            let is_seated = links.iter().any(|link| link.gap().is_some_and(|gap| gap <= BEARING) && is_seat(link));
            // A screen is fixed to its stand, though it may touch the wall behind.
            let is_joint = |link: &Link| matches!((link.other, link.touch), (Other::Prop(other), Touch::Cuts { .. }) if self.may_be_parts(index, other));
            let is_fixed = links.iter().any(is_joint);
            let holds = move |link: &&Link| match link.touch {
                _ if is_only_near(link) => false,
                Touch::Rests { gap } if is_seated => gap <= VISIBLE / 2.0,
                Touch::Rests { .. } => true,
                Touch::Cuts { .. } if link.other == Other::Level => false,
                Touch::Beside { is_joined: false } if link.other == Other::Level => !is_borne && !is_fixed,
                _ => !is_borne,
            };
            links.iter().filter(holds).map(|link| link.other)
        };
        let is_floor = |other: usize| {
            let is_on = |&index: &usize| {
                self.linked(index).any(|it| it == Other::Prop(other))
                    && self.sizes[other].is_surface_for(&self.sizes[index])
            };
            let is_lower = |&index: &usize| self.sizes[other].bounds.high.y < self.sizes[index].bounds.high.y;
            carriers.iter().any(|index| is_on(index) && is_lower(index))
        };
        let longest = carriers.iter().map(|&index| self.sizes[index].sides[2]).fold(0.0, f64::max);
        let is_too_large = |other: usize| self.sizes[other].sides[2] > LARGEST_LOAD * longest;
        let (mut carried, mut open) = (BTreeSet::from_iter(carriers.iter().copied()), carriers.to_vec());
        while let Some(index) = open.pop() {
            for other in self.in_column(index) {
                let is_held = holders(other).any(|holder| holder == Other::Prop(index))
                    && !is_floor(other)
                    && !is_too_large(other);
                if is_held && holders(other).all(|holder| holder != Other::Level) && carried.insert(other) {
                    open.push(other);
                }
            }
        }
        loop {
            let is_outside = |holder: Other| !matches!(holder, Other::Prop(holder) if carried.contains(&holder));
            let is_held = |index: &usize| !carriers.contains(index) && holders(*index).any(is_outside);
            let held = Vec::from_iter(carried.iter().copied().filter(is_held));
            if held.is_empty() {
                return carried.into_iter().filter(|index| !carriers.contains(index)).collect();
            }
            carried.retain(|index| !held.contains(index));
        }
    }

    /// The other props that are parts of the same thing as one of `props`, and rest on it or bear it.
    pub fn parts_in_contact(&self, props: &[usize]) -> BTreeSet<usize> {
        let bears = |under: usize, over: usize| {
            self.rests_on(over, under) && self.is_part_of(over, under) && self.is_contact(over, under)
        };
        self.pairs_with_others(props)
            .filter(|&[own, other]| bears(own, other) || bears(other, own))
            .map(|[_, other]| other)
            .collect()
    }

    /// The other props that are parts of the same thing as one of `props`, and are in the same surface too.
    pub fn parts_sunk_with(&self, props: &[usize]) -> BTreeSet<usize> {
        let is_in = |index: usize| {
            self.bedding(index).filter(|it| it.1 > self.sizes[index].visible_sinking()).map(|it| it.0.other)
        };
        let touch = |a: usize, b: usize| self.linked(a).any(|it| it == Other::Prop(b));
        let is_with = |&[own, other]: &[usize; 2]| {
            (touch(own, other) || touch(other, own))
                && self.may_be_parts(own, other)
                && is_in(own).is_some()
                && is_in(own) == is_in(other)
        };
        self.pairs_with_others(props).filter(is_with).map(|[_, other]| other).collect()
    }

    /// Each of `props` with each other prop that is over, under or beside it.
    fn pairs_with_others(&self, props: &[usize]) -> impl Iterator<Item = [usize; 2]> {
        let pairs = props.iter().flat_map(|&index| self.in_column(index).into_iter().map(move |other| [index, other]));
        pairs.filter(|[_, other]| !props.contains(other))
    }

    /// The pairs of a prop among `props` and one that is not, of which one is visibly in the other.
    pub fn cut_by(&self, props: &[usize]) -> BTreeSet<[usize; 2]> {
        let is_in = |index: usize, other: usize| {
            let limit = self.sizes[index].visible_overlap().min(self.sizes[other].visible_overlap());
            let is_deep = |link: &Link| match link.touch {
                Touch::Rests { gap } => -gap > limit,
                Touch::Cuts { way_out, .. } => way_out.length() > limit,
                Touch::Beside { .. } => false,
                Touch::Hidden | Touch::Copy => true,
            };
            self.seatings[index].links.iter().any(|link| link.other == Other::Prop(other) && is_deep(link))
        };
        // A table is deep in the lamp that it bears, if it must rise clear of it. The shorter way apart is the true one.
        let is_lightly_on = |index: usize, other: usize| self.rests_on(index, other) && !is_in(index, other);
        let is_solid = |index: usize| !self.props[index].is_natural;
        self.pairs_with_others(props)
            .filter(|&[a, b]| is_solid(a) && is_solid(b))
            .filter(|&[a, b]| (is_in(a, b) || is_in(b, a)) && !is_lightly_on(a, b) && !is_lightly_on(b, a))
            .collect()
    }

    /// How far up a prop must move to rest as its kind does, if `with` move too. None if there is nothing under it.
    pub fn rise_to_rest(&self, index: usize, with: &[usize]) -> Option<f64> {
        let group = BTreeSet::from_iter(with.iter().copied().chain([index]));
        let is_outside = |link: &&Link| !matches!(link.other, Other::Prop(other) if group.contains(&other));
        let links = group.iter().flat_map(|&member| &self.seatings[member].links).filter(is_outside);
        let drops = || group.iter().filter_map(|&member| self.landing(member, &group)?.gap()).reduce(f64::min);
        let gap = links.filter_map(Link::gap).reduce(f64::min).or_else(drops)?;
        Some(-gap - self.bed(index))
    }

    /// How deep a prop that is mended goes into what bears it: as deep as the shallower of its kind.
    pub(super) fn bed(&self, index: usize) -> f64 {
        self.habits.least_sinking(self, index) * self.sizes[index].height()
    }
}
