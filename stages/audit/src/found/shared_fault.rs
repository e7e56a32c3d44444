//! Props that are in touch and have one fault between them, as a stack has that is sunk or pushed into a wall whole.

use super::{
    FoundScene,
    loads::with_all,
    meeting::{Link, Other, Touch},
};
use crate::tolerance::{BEARING, VISIBLE};
use std::collections::BTreeSet;

/// What stands on the floor is not borne by a prop that it is this many times as tall as.
const FAR_TALLER: f64 = 3.0;

impl FoundScene<'_> {
    pub fn touch(&self, one: usize, other: usize) -> bool {
        let is_linked = |a: usize, b: usize| self.linked(a).any(|it| it == Other::Prop(b));
        is_linked(one, other) || is_linked(other, one)
    }

    /// Whether a prop begins higher than another and is mostly over it, as a canvas is on its easel.
    fn is_upon(&self, over: usize, under: usize) -> bool {
        let [over, under] = [over, under].map(|index| self.sizes[index].bounds);
        over.low.y > under.low.y
            && under.in_plan().grown(over.in_plan().size().min_element() / 4.0).contains(over.in_plan().centre())
    }

    /// What a prop is visibly sunk in.
    pub(super) fn sunk_in(&self, index: usize) -> Option<Other> {
        self.bedding(index).filter(|it| it.1 > self.sizes[index].visible_sinking()).map(|it| it.0.other)
    }

    /// The pairs of one of `props` and another prop that touches it, and is in something that one of them is sunk in.
    fn pairs_sunk_together(&self, props: &[usize]) -> impl Iterator<Item = [usize; 2]> {
        let mut beds = Vec::from_iter(props.iter().filter_map(|&index| self.sunk_in(index)));
        beds.retain(|bed| !matches!(bed, Other::Prop(bed) if props.contains(bed)));
        let top = props.iter().map(|&index| self.sizes[index].bounds.low.y).fold(f64::MIN, f64::max);
        self.pairs_with_others(props).filter(move |&[own, other]| {
            let size = &self.sizes[other];
            let stands = self.seatings[other].is_on_level();
            let is_deep = |link: &Link| match link.touch {
                Touch::Rests { gap } => -gap > size.visible_sinking(),
                // A stem may go right through the floor that its leaves are only a little way into.
                _ => link.is_crossing() && link.other == Other::Level && size.bounds.low.y <= top && !stands,
            };
            self.touch(own, other)
                && self.seatings[other].links.iter().any(|it| beds.contains(&it.other) && is_deep(it))
        })
    }

    /// The other props that are parts of the same thing as one of `props`, and are in the same surface too.
    pub(super) fn parts_sunk_with(&self, props: &[usize]) -> BTreeSet<usize> {
        self.pairs_sunk_together(props).filter(|&[own, other]| self.may_be_parts(own, other)).map(|it| it[1]).collect()
    }

    /// A prop, and all the parts of the same thing that are sunk with it.
    pub(super) fn sunk_whole_with(&self, first: usize) -> Vec<usize> {
        let parts = self.stack_on(first).filter(|stack| self.board_over(stack).is_some()).unwrap_or(vec![first]);
        with_all(parts, |parts| self.parts_sunk_with(parts).into_iter().chain(self.fixed_to(parts)))
    }

    /// A prop, and those of about its size that lie on it and on each other. None if it is alone, or lies on a surface.
    pub(super) fn stack_on(&self, first: usize) -> Option<Vec<usize>> {
        let is_surface = |link: &Link| {
            link.gap().is_some()
                && !matches!(link.other, Other::Prop(other) if !self.sizes[other].is_surface_for(&self.sizes[first]))
        };
        let size = &self.sizes[first];
        (size.is_panel() && !size.is_upright_panel() && !self.seatings[first].links.iter().any(is_surface))
            .then_some(())?;
        let lies_on = |&[under, over]: &[usize; 2]| {
            let is_peer = !self.sizes[over].is_surface_for(size) && !size.is_surface_for(&self.sizes[over]);
            let is_on = self.rests_on(over, under) || (self.touch(over, under) && self.are_in_one_place(over, under));
            is_on && is_peer && self.may_be_parts(under, over)
        };
        let on_top = |all: &[usize]| Vec::from_iter(self.pairs_with_others(all).filter(lies_on).map(|it| it[1]));
        Some(with_all(vec![first], on_top)).filter(|stack| stack.len() > 1)
    }

    /// The board that bears a higher member of a stack though the first is right under it, and the height of its top.
    pub(super) fn board_over(&self, stack: &[usize]) -> Option<(usize, f64)> {
        let first = &self.sizes[stack[0]];
        let board = |member: usize, link: &Link| {
            let (Other::Prop(other), top) = (link.other, self.sizes[member].bounds.low.y - link.gap()?) else {
                return None;
            };
            let is_over = self.sizes[other].bounds.in_plan().contains(first.bounds.in_plan().centre());
            (is_over && self.sizes[other].is_surface_for(first) && top > first.bounds.high.y).then_some((other, top))
        };
        stack.iter().find_map(|&member| self.seatings[member].links.iter().find_map(|link| board(member, link)))
    }

    /// The other props of a stack that has sunk: those in the same surface, and those that lie right on one of `props`.
    pub(super) fn stack_sunk_with(&self, props: &[usize]) -> BTreeSet<usize> {
        let lies_on = |over: usize, under: usize| {
            let is_seat = |link: &Link| {
                link.other == Other::Prop(under)
                    && link.gap().is_some_and(|gap| (-self.sizes[over].visible_sinking()..VISIBLE).contains(&gap))
            };
            self.seatings[over].links.iter().any(is_seat) && self.sunk_in(under) != Some(Other::Prop(over))
        };
        let sunk =
            self.pairs_sunk_together(props).filter(|&[own, other]| lies_on(own, other) || self.is_upon(other, own));
        // A plank that has only its end on a crate is borne by something else.
        let borne =
            self.pairs_with_others(props).filter(|&[own, other]| lies_on(other, own) && self.is_upon(other, own));
        sunk.chain(borne).map(|[_, other]| other).filter(|&other| !self.props[other].is_natural).collect()
    }

    /// The other props that are in a wall with one of `props`, and bear it, rest on it or are in one place with it.
    pub(super) fn in_wall_with(&self, props: &[usize]) -> BTreeSet<usize> {
        let is_in_wall = |index: usize| {
            self.seatings[index]
                .links
                .iter()
                .any(|it| it.other == Other::Level && matches!(it.touch, Touch::Cuts { .. }))
        };
        let bears = |under: usize, over: usize| {
            let is_stack_or_base = !self.sizes[under].is_far_larger_than(&self.sizes[over])
                && (is_in_wall(over) || self.is_part_of(over, under));
            // A shelf is not borne by a glass whose foot is a little way into it.
            let is_lower = self.bounds(under).low.y < self.bounds(over).low.y + BEARING;
            self.rests_on(over, under) && is_lower && self.is_contact(over, under) && is_stack_or_base
        };
        let is_nested_part = |own: usize, other: usize| {
            self.touch(own, other) && self.may_be_parts(own, other) && self.are_nested(own, other) && {
                let [own, theirs] = [own, other].map(|it| &self.sizes[it]);
                !theirs.is_far_larger_than(own)
            }
        };
        self.pairs_with_others(props)
            .filter(|&[own, other]| {
                is_in_wall(other) && (bears(own, other) || bears(other, own) || is_nested_part(own, other))
            })
            .map(|[_, other]| other)
            .collect()
    }

    /// The first of a load that stands or hangs by itself: on the level, or on the table that `first` is sunk in.
    pub fn standing_apart(&self, first: usize, load: &[usize]) -> Option<usize> {
        let stands = |index: usize| {
            let (links, size) = (&self.seatings[index].links, &self.sizes[index]);
            let is_floor = |other: Other| other == Other::Level || Some(other) == self.sunk_in(first);
            let is_on_floor =
                |within: f64| links.iter().any(|it| is_floor(it.other) && it.gap().is_some_and(|gap| gap > -within));
            // A wardrobe is not borne by a plank that is in the floor under it.
            let is_plank =
                |under: usize| is_on_floor(BEARING) && size.height() > FAR_TALLER * self.sizes[under].height();
            // Nor is a saucer by a cup that has gone down through it.
            let is_pierced_by = |under: usize| {
                let theirs = self.bounds(under);
                theirs.high.y > size.bounds.high.y && size.bounds.in_plan().size().cmpgt(theirs.in_plan().size()).all()
            };
            let is_borne = |&under: &usize| {
                self.is_upon(index, under) && self.touch(index, under) && !is_plank(under) && !is_pierced_by(under)
            };
            // A handle that is level with the floor has come there with its drawer.
            let is_cut = |link: &Link| link.other == Other::Level && matches!(link.touch, Touch::Cuts { .. });
            let is_fitting = links.iter().any(is_cut) && self.sizes[first].is_far_larger_than(size);
            is_on_floor(VISIBLE) && !is_fitting && !load.iter().chain([&first]).any(is_borne)
        };
        // A socket in the wall is no part of the computer whose cable is in it.
        let hangs = |index: usize| {
            !self.props[first].is_unnamed
                && self.props[index].is_unnamed
                && !self.bounds(first).in_plan().overlaps(self.bounds(index).in_plan())
                && self.linked(index).any(|it| it == Other::Level)
                && self.sunk_in(index).is_none()
        };
        load.iter().copied().find(|&index| stands(index) || hangs(index))
    }

    /// How deep the deepest of some props is in anything else.
    pub(super) fn deepest_sinking(&self, props: &[usize]) -> f64 {
        let is_outside = |link: &Link| !matches!(link.other, Other::Prop(other) if props.contains(&other));
        let depth = |&index: &usize| self.bedding(index).filter(|(link, _)| is_outside(link)).map(|(_, depth)| depth);
        props.iter().filter_map(depth).fold(0.0, f64::max)
    }
}
