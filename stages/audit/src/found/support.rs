//! What holds what: chains of props that reach the level, the groups that reach nothing, and what a prop carries.

use super::{
    FoundScene,
    meeting::{Link, Meeting, Other, Touch},
    seating::with_footing,
};
use crate::{
    contact::PosedMesh,
    tolerance::{BEARING, VISIBLE},
};
use glam::DVec3;
use std::collections::BTreeSet;
use strew_geometry::plan;

/// Nothing carries what is this many times as long as itself, as a desk is to a bin that touches its underside.
const LARGEST_LOAD: f64 = 4.0;
/// In metres. Only a rock or a plant is bedded in deeper by a mend.
const DEEPEST_BED: f64 = 0.3;
/// Faces that are nearer than this many metres differ only by rounding.
const IN_ONE_PLANE: f64 = 1e-5;

impl FoundScene<'_> {
    pub(super) fn linked(&self, index: usize) -> impl Iterator<Item = Other> {
        self.seatings[index].links.iter().map(|link| link.other)
    }

    pub(super) fn rests_on(&self, index: usize, other: usize) -> bool {
        self.seatings[index].links.iter().any(|link| link.other == Other::Prop(other) && link.gap().is_some())
    }

    /// The props that a prop touches, and that they touch in turn, if none of them touches the level.
    pub(super) fn group_in_the_air(&self, first: usize) -> Option<BTreeSet<usize>> {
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

    /// A prop that floats, and those that are in the air with it.
    pub(super) fn floating_with(&self, index: usize) -> Vec<usize> {
        let group = self.group_in_the_air(index).or_else(|| self.group_that_nothing_holds(index));
        group.map_or(vec![index], Vec::from_iter)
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
        let own = self.sizes[index].bounds;
        // A table or a rack cannot come down on the things that it has left in the air, between its boards or under them.
        let hovers_within = |other: usize| {
            let theirs = self.sizes[other].bounds;
            let is_load = theirs.low.y > own.low.y || self.sizes[index].is_far_larger_than(&self.sizes[other]);
            is_load
                && own.in_plan().contains(plan(theirs.low))
                && theirs.high.cmplt(own.high).all()
                && self.group_that_nothing_holds(other).is_some_and(|group| !group.contains(&index))
        };
        others.retain(|&it| !group.contains(&it) && self.sizes[it].bounds.low.y < own.high.y && !hovers_within(it));
        self.each_body(&[index], |_, body| with_footing(body, |own| self.first_landing(index, own, &others, start)))
            .pop()?
    }

    fn first_landing(&self, index: usize, own: PosedMesh, others: &[usize], start: DVec3) -> Option<Link> {
        let solid = others.iter().filter(|&&other| !self.is_only_leaves(other, index));
        let landings = solid.map(|&other| Other::Prop(other)).chain([Other::Level]);
        let landings = landings.filter_map(|other| Meeting { scene: self, own, other }.landing(start));
        // With no gap, it is already in the other without being borne by it.
        let gaps = landings.filter_map(|link| Some((link, link.gap().filter(|&gap| gap > 0.0)?)));
        // The underside of a box that it cuts lies in the floor, and it is the floor that would bear it.
        let order = |&(link, gap): &(Link, f64)| if link.other == Other::Level { gap - IN_ONE_PLANE } else { gap };
        gaps.min_by(|a, b| order(a).total_cmp(&order(b))).map(|(link, _)| link)
    }

    /// Whether a prop would rest on another, were that lowered by `drop`.
    pub(super) fn would_rest_on(&self, index: usize, other: usize, drop: f64) -> bool {
        let (meeting, start) =
            (Meeting { scene: self, own: self.mesh(index), other: Other::Prop(other) }, DVec3::Y * (drop + VISIBLE));
        // With no way to go it would be in the other, and not on it.
        meeting
            .with(|_| true, |pair| pair.way_to(start, DVec3::NEG_Y, 2.0 * VISIBLE))
            .is_some_and(|way| way.distance > 0.0)
    }

    /// The broader props whose boxes hold the middle of a prop's foot, as that of a raised table does a plate's.
    pub fn spanning(&self, index: usize) -> impl Iterator<Item = usize> {
        let own = &self.sizes[index];
        let foot = own.bounds.centre().with_y(own.bounds.low.y);
        self.in_column(index).into_iter().filter(move |&other| {
            let theirs = &self.sizes[other];
            theirs.is_surface_for(own) && foot.cmpgt(theirs.bounds.low).all() && foot.cmplt(theirs.bounds.high).all()
        })
    }

    /// The other parts of a prop's assembly, and all that the assembly carries.
    pub(super) fn moves_with(&self, index: usize) -> Vec<usize> {
        let parts = self.assembly(index);
        self.carried_by(&parts).into_iter().chain(parts).filter(|&other| other != index).collect()
    }

    /// The props that would be left with nothing to hold them if these were taken away.
    pub(super) fn carried_by(&self, carriers: &[usize]) -> Vec<usize> {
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
            let is_firm = |link: &Link| matches!(link.other, Other::Prop(other) if self.is_set_on(index, other) || self.may_be_parts(index, other));
            let is_on_top = links.iter().any(|link| link.gap().is_some() && is_firm(link));
            let holds = move |link: &&Link| match link.touch {
                _ if is_only_near(link) => false,
                Touch::Rests { gap } if is_seated => gap <= VISIBLE / 2.0,
                Touch::Rests { .. } => true,
                // A pinboard stays on its wall, though a leaf is under it.
                _ if link.other == Other::Level && self.sizes[index].is_upright_panel() && !is_on_top && !is_fixed => {
                    true
                }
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
            // A shorter book beside it is no floor.
            let is_lower = |&index: &usize| {
                let [own, theirs] = [index, other].map(|it| self.sizes[it].bounds);
                theirs.high.y < own.high.y && (self.rests_on(index, other) || theirs.high.y < own.centre().y)
            };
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

    /// Each of `props` with each other prop that is over, under or beside it.
    pub(super) fn pairs_with_others(&self, props: &[usize]) -> impl Iterator<Item = [usize; 2]> {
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
        let bed = self.habits.least_sinking(self, index) * self.sizes[index].height();
        if self.props[index].is_natural { bed } else { bed.min(DEEPEST_BED) }
    }
}
