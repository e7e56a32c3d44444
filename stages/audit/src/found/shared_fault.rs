//! Props that are in touch and have one fault between them, as a stack has that is sunk or pushed into a wall whole.

use super::{
    FoundScene,
    loads::with_all,
    meeting::{Link, Other, Touch},
};
use crate::tolerance::VISIBLE;
use std::collections::BTreeSet;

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
            let stands = self.seatings[other].links.iter().any(|it| it.other == Other::Level && it.gap().is_some());
            let is_deep = |link: &Link| match link.touch {
                Touch::Rests { gap } => -gap > size.visible_sinking(),
                // A stem may go right through the floor that its leaves are only a little way into.
                Touch::Cuts { .. } | Touch::Beside { is_joined: true } => {
                    link.other == Other::Level && size.bounds.low.y <= top && !stands
                }
                _ => false,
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
        let parts = [vec![first], self.sunk_through_with(first)].concat();
        with_all(parts, |parts| self.parts_sunk_with(parts).into_iter().chain(self.fixed_to(parts)))
    }

    /// The props under a sunk one that have gone right through the same surface, as the lowest book of a stack does.
    pub(super) fn sunk_through_with(&self, first: usize) -> Vec<usize> {
        let Some((bed, depth)) = self.bedding(first) else { return Vec::new() };
        let surface = self.sizes[first].bounds.low.y + depth;
        let is_through = |&[own, other]: &[usize; 2]| {
            let [over, under] = [own, other].map(|it| &self.sizes[it]);
            // Whatever else bears it, it was there before.
            let is_borne = |link: &Link| link.gap().is_some_and(|gap| gap < VISIBLE) && !self.is_to_peer(other, link);
            self.rests_on(own, other)
                && self.may_be_parts(own, other)
                && bed.other != Other::Prop(other)
                && under.bounds.high.y < surface
                && !under.is_far_larger_than(over)
                && !self.seatings[other].links.iter().any(is_borne)
        };
        let beneath = |all: &[usize]| Vec::from_iter(self.pairs_with_others(all).filter(is_through).map(|it| it[1]));
        with_all(vec![first], beneath).split_off(1)
    }

    /// Whether a link is to a peer of the prop, and not to the level or to a surface.
    fn is_to_peer(&self, index: usize, link: &Link) -> bool {
        matches!(link.other, Other::Prop(other) if !self.sizes[other].is_far_larger_than(&self.sizes[index]))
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
            let is_stack = !self.sizes[under].is_far_larger_than(&self.sizes[over]) && is_in_wall(over);
            self.rests_on(over, under) && self.is_contact(over, under) && (is_stack || self.is_part_of(over, under))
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

    /// The first of a load that stands on the level by itself, and not on `first` or the rest.
    pub fn standing_apart(&self, first: usize, load: &[usize]) -> Option<usize> {
        let stands = |&index: &usize| {
            let is_floor = |link: &Link| link.other == Other::Level && link.gap().is_some_and(|gap| gap > -VISIBLE);
            let is_borne = |&under: &usize| self.is_upon(index, under) && self.touch(index, under);
            // A handle that is level with the floor has come there with its drawer.
            let is_cut = |link: &Link| link.other == Other::Level && matches!(link.touch, Touch::Cuts { .. });
            let links = &self.seatings[index].links;
            let is_fitting = links.iter().any(is_cut) && self.sizes[first].is_far_larger_than(&self.sizes[index]);
            links.iter().any(is_floor) && !is_fitting && !load.iter().chain([&first]).any(is_borne)
        };
        load.iter().copied().find(stands)
    }

    /// How deep the deepest of some props is in anything else.
    pub(super) fn deepest_sinking(&self, props: &[usize]) -> f64 {
        let is_outside = |link: &Link| !matches!(link.other, Other::Prop(other) if props.contains(&other));
        let depth = |&index: &usize| self.bedding(index).filter(|(link, _)| is_outside(link)).map(|(_, depth)| depth);
        props.iter().filter_map(depth).fold(0.0, f64::max)
    }
}
