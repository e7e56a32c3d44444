//! Which props are parts of one thing, and which are only set on or beside each other.

use super::{
    FoundScene, SceneProp,
    meeting::{Link, Meeting, Other, Touch},
};
use crate::tolerance::VISIBLE;
use glam::{DVec2, Vec3Swizzles};
use std::collections::BTreeSet;
use strew_model::settings::Rest;

/// What is this many times as long as a prop may hold it on a shelf or in a drawer.
const CONTAINER: f64 = 3.0;
/// No part of a thing is this many times as long as the part that is at fault.
const LARGEST_PART: f64 = 2.5;
/// Two props are peers if neither is this many times as long as the other.
const PEERS: f64 = 1.5;
/// A prop is nested in another if this share of it is within the other in plan.
const NESTED: f64 = 0.7;
/// Fewer props than this in one surface may each have sunk by mistake.
const FEWEST_LET_IN: usize = 3;
/// Two uses of a shape whose transforms differ by less than this are in one place.
const ONE_PLACE: f64 = 1e-4;
/// A card, a blade or a spoke has under this share of its length in width.
const NARROWEST_BODY: f64 = 0.35;

impl FoundScene<'_> {
    /// Whether their names allow that two props are parts of one thing, as `Lamp` and `Lamp_arm` or two cubes may be.
    pub(super) fn may_be_parts(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|index| &self.props[index]);
        let [a, b] = [one.stem, other.stem];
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

    pub(super) fn is_in_pot(&self, index: usize, other: usize) -> bool {
        Meeting { scene: self, own: self.mesh(index), other: Other::Prop(other) }.is_potted()
    }

    /// Whether one of two props is mostly within the other in plan, as a straw is in its cup.
    pub(super) fn are_nested(&self, one: usize, other: usize) -> bool {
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

    /// A prop and the other parts of the same thing: those that are joined to it, and are not just set on it or under it.
    pub(super) fn assembly(&self, first: usize) -> Vec<usize> {
        let stands_alone = |index: usize| {
            let is_firm = |link: &Link| match link.other {
                Other::Level => !matches!(link.touch, Touch::Cuts { .. }),
                Other::Prop(other) => link.gap().is_some() && self.is_set_on(index, other),
            };
            self.seatings[index].links.iter().any(is_firm)
        };
        let is_borne_without = |index: usize, other: usize| {
            self.seatings[index].links.iter().any(|link| link.gap().is_some() && link.other != Other::Prop(other))
        };
        let is_joined = |index: usize, other: usize| {
            let [own, theirs] = [index, other].map(|index| self.sizes[index].sides[2]);
            let (ratio, both_stand) = (own.max(theirs) / own.min(theirs), stands_alone(index) && stands_alone(other));
            let [a, b] = [index, other].map(|index| &self.props[index]);
            let are_named_apart = !a.is_unnamed && !b.is_unnamed && a.kind != b.kind;
            let joins = |link: &Link| match link.touch {
                _ if self.are_in_one_place(index, other) => true,
                Touch::Beside { is_joined: false } => {
                    let are_borne_apart = is_borne_without(index, other) && is_borne_without(other, index);
                    !both_stand && ratio < CONTAINER && !(are_borne_apart && a.is_unnamed != b.is_unnamed)
                }
                // Two bookcases that were pushed together are still two, as are `kitchenSink` and `kitchenFridge`.
                _ => !both_stand || (ratio > PEERS && !are_named_apart) || self.are_nested(index, other),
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

    /// The other props that cannot be left behind, though nothing shows that one of `props` bears them: the pages in a
    /// cover, and shelves with the uprights that they are let into.
    pub(super) fn fixed_to(&self, props: &[usize]) -> BTreeSet<usize> {
        let is_let_into = |shelf: usize, upright: usize| {
            let (links, low) = (&self.seatings[shelf].links, self.sizes[shelf].bounds.low.y);
            let is_under = |other: usize| self.sizes[other].bounds.low.y < low;
            let bears = |link: &Link| link.gap().is_some() && matches!(link.other, Other::Prop(it) if is_under(it));
            let is_joint = |link: &Link| link.other == Other::Prop(upright) && matches!(link.touch, Touch::Cuts { .. });
            let is_on_level = links.iter().any(|it| {
                it.other == Other::Level && !it.is_wholly_under && it.gap().is_some_and(|gap| gap > -VISIBLE)
            });
            let joints = links.iter().filter(|it| it.other != Other::Level && matches!(it.touch, Touch::Cuts { .. }));
            links.iter().any(is_joint)
                && self.sizes[shelf].is_panel()
                && joints.count() > 1
                && !is_on_level
                && !links.iter().any(bears)
                && !self.sizes[upright].is_far_larger_than(&self.sizes[shelf])
        };
        let is_fixed = |&[own, other]: &[usize; 2]| {
            let is_skin = self.touch(own, other) && self.are_in_one_place(own, other);
            // A book that has sunk through a shelf is not joined to it.
            let is_bed = self.sunk_in(own) == Some(Other::Prop(other)) && self.is_set_on(own, other);
            self.may_be_parts(own, other) && !is_bed && (is_skin || is_let_into(own, other) || is_let_into(other, own))
        };
        self.pairs_with_others(props).filter(is_fixed).map(|[_, other]| other).collect()
    }

    /// Whether a prop runs into something, or is sunk as its kind is not. Furniture may be in its wall.
    pub fn is_let_into_something(&self, index: usize) -> bool {
        let size = &self.sizes[index];
        let may_hang = self.props[index].rest == Rest::Attached || size.is_upright_panel();
        let is_furniture = || may_hang || (self.seatings[index].rest().is_some() && self.is_steady(&[index]));
        let is_joint = |link: &Link| link.is_crossing() && !(link.other == Other::Level && is_furniture());
        let is_bedded = || self.habits.is_bedded(self, index) || self.habits.is_bedded_as_other_unnamed(index);
        self.seatings[index].links.iter().any(is_joint) || (self.sunk_in(index).is_some() && !is_bedded())
    }

    /// Whether a prop is wholly inside another.
    pub fn is_hidden(&self, index: usize) -> bool {
        self.seatings[index].links.iter().any(|link| matches!(link.touch, Touch::Hidden))
    }

    /// Whether two props are one shape in one place. Each may have a heading of its own, unless they could be the cards
    /// of a plant, the blades of a fan or the arcs of a fence, which are modelled so.
    pub(super) fn is_copy(&self, index: usize, other: usize) -> bool {
        let ([own, theirs], size) = ([index, other].map(|it| &self.props[it]), &self.sizes[index]);
        let is_turned_on_the_spot = || {
            let [a, b] = [own, theirs].map(|it| it.prop.transform());
            let outline = self.shapes[own.shape].size.xz();
            let apart = size.bounds.centre().distance(self.sizes[other].bounds.centre());
            a.translation.abs_diff_eq(b.translation, ONE_PLACE)
                && a.matrix3.y_axis.abs_diff_eq(b.matrix3.y_axis, ONE_PLACE)
                && self.shapes[own.shape].fills_hull
                && !size.is_panel()
                && outline.min_element() > NARROWEST_BODY * outline.max_element()
                && apart < NARROWEST_BODY * size.bounds.in_plan().size().min_element()
        };
        let is_made = |it: &SceneProp| !it.is_natural && !it.is_unnamed && !it.is_from_a_build;
        own.shape == theirs.shape
            && (own.prop.transform().abs_diff_eq(theirs.prop.transform(), ONE_PLACE)
                || (is_made(own) && is_made(theirs) && is_turned_on_the_spot()))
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
}
