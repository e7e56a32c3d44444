//! What the props around a thing say of moving it. In each method, `thing` is the prop at fault and then all that moves
//! with it.

use super::{FoundScene, Remedy, checks::PLACED_TILT, habit::Trait, meeting::Other};
use crate::tolerance::VISIBLE;
use std::collections::BTreeSet;
use strew_geometry::plan;

/// Heights that differ by less than this many metres were snapped or copied. A slip seldom ends so.
const FLUSH: f64 = 2e-4;
/// Two parts of one thing are within this share of the length of one of them.
const PART_REACH: f64 = 0.15;
/// Fewer other props than this in one surface may each have sunk by mistake.
const FEWEST_BEDDED: usize = 4;
/// They are looked for within this many metres.
const SURROUNDINGS: f64 = 10.0;

impl FoundScene<'_> {
    /// A sign among its neighbours that a thing is meant to be as it is.
    pub(super) fn why_meant_among_others(&self, thing: &[usize], remedy: Remedy) -> Option<&'static str> {
        let Remedy::Move(by) = remedy else { return None };
        match () {
            () if self.is_part_of_more(thing, remedy) => Some("it may be a part of something that would stay"),
            () if self.cuts_a_tipped_prop(thing[0], remedy) => Some("what it is in is tipped, and may be at fault"),
            () if by.y > 0.0 && self.has_a_twin(thing) => Some("another like it is sunk exactly as deep"),
            () if by.y == 0.0 => self.has_leg_joint(thing).then_some("it may part a leg from what that holds up"),
            () if self.is_flush_with_a_part(thing) => Some("it lines up exactly with what is beside it"),
            () => (by.y > 0.0 && self.is_bedded_as_the_rest(thing)).then_some("most things on its ground are sunk too"),
        }
    }

    /// The other props that touch a thing, each with whether it rests on that.
    pub fn touching(&self, thing: &[usize]) -> Vec<(usize, bool)> {
        let pairs = self.pairs_with_others(thing).filter(|&[own, other]| self.touch(own, other));
        Vec::from_iter(BTreeSet::from_iter(pairs.map(|[own, other]| (other, self.rests_on(other, own)))))
    }

    /// The first of those that were `touching` a thing before it moved, and that nothing holds up now.
    pub fn left_in_the_air(&self, thing: &[usize], touching: &[(usize, bool)]) -> Option<usize> {
        let is_left = |&&(other, rested): &&(usize, bool)| {
            let is_held = self.seatings[other].links.iter().any(|link| link.gap().is_some() || link.is_crossing());
            !thing.iter().any(|&own| self.touch(own, other))
                && (self.group_in_the_air(other).is_some() || (rested && !is_held))
        };
        touching.iter().find(is_left).map(|&(other, _)| other)
    }

    /// Whether it is joined to another unnamed node, or is lowered without a part that is in the air with it.
    fn is_part_of_more(&self, thing: &[usize], remedy: Remedy) -> bool {
        let obstacle = self.obstacle(thing[0], remedy);
        let is_joint =
            |pair: &[usize; 2]| Some(pair[1]) != obstacle && pair.iter().all(|&it| self.props[it].is_unnamed);
        let is_lowered = matches!(remedy, Remedy::Move(by) if by.y < 0.0);
        let aloft = || self.group_in_the_air(thing[0]).into_iter().flatten().chain(self.carried_by(thing));
        self.joints(thing).iter().any(is_joint)
            || (is_lowered && aloft().any(|other| !thing.contains(&other) && self.may_be_parts(thing[0], other)))
    }

    fn cuts_a_tipped_prop(&self, prop: usize, remedy: Remedy) -> bool {
        self.obstacle(prop, remedy).is_some_and(|other| {
            self.props[other].kind == self.props[prop].kind
                && self.seatings[other].askew > PLACED_TILT
                && self.seatings[prop].askew <= PLACED_TILT
        })
    }

    /// Whether another prop of its size is sunk to the same height, as a copy would be. Two of a kind that has others
    /// to go by do not count, since they may have slipped together.
    fn has_a_twin(&self, thing: &[usize]) -> bool {
        let (prop, own) = (thing[0], &self.sizes[thing[0]]);
        let is_kind_small = self.habits.usual(self, prop, Trait::Sinking).is_none();
        let is_twin = |other: usize| {
            let theirs = &self.sizes[other];
            (0..3).all(|side| (own.sides[side] - theirs.sides[side]).abs() < FLUSH)
                && (own.bounds.low.y - theirs.bounds.low.y).abs() < FLUSH
                && (is_kind_small || self.props[other].kind != self.props[prop].kind)
                && !thing.contains(&other)
                && self.sunk_in(other).is_some()
        };
        self.within(prop, SURROUNDINGS).into_iter().any(is_twin)
    }

    /// Whether one of its props is a leg of another prop, or has another for a leg.
    fn has_leg_joint(&self, thing: &[usize]) -> bool {
        let is_leg_of = |leg: usize, top: usize| {
            let [under, over] = [leg, top].map(|index| self.bounds(index));
            (over.low.y - VISIBLE..over.high.y + VISIBLE).contains(&under.high.y)
                && over.low.y > under.centre().y
                && over.in_plan().contains(plan(under.centre()))
                && self.sizes[top].is_surface_for(&self.sizes[leg])
        };
        self.pairs_with_others(thing).any(|[own, other]| {
            (is_leg_of(own, other) || is_leg_of(other, own)) && self.touch(own, other) && self.may_be_parts(own, other)
        })
    }

    /// Whether its top or its foot is level with that of what may be another part of the same thing, which is held.
    fn is_flush_with_a_part(&self, thing: &[usize]) -> bool {
        let (prop, own) = (thing[0], self.bounds(thing[0]));
        let reach = PART_REACH * self.sizes[prop].sides[2];
        let is_flush = |other: usize| {
            let theirs = self.bounds(other);
            ((own.low.y - theirs.low.y).abs() < FLUSH || (own.high.y - theirs.high.y).abs() < FLUSH)
                && !thing.contains(&other)
                && own.in_plan().grown(reach).overlaps(theirs.in_plan())
                && self.may_be_parts(prop, other)
                && self.group_in_the_air(other).is_none()
        };
        self.within(prop, reach).into_iter().any(is_flush)
    }

    /// Whether it has no kind to go by, and most other such props on the same surface of the level are sunk too.
    fn is_bedded_as_the_rest(&self, thing: &[usize]) -> bool {
        let surface = |index: usize| {
            let is_kindless = self.props[index].is_unnamed || self.habits.usual(self, index, Trait::Sinking).is_none();
            let (link, _) = self.bedding(index).filter(|(link, _)| link.other == Other::Level && is_kindless)?;
            Some(link.surface)
        };
        let Some(own) = surface(thing[0]) else { return false };
        let others = self.within(thing[0], SURROUNDINGS).into_iter().filter(|other| !thing.contains(other));
        let others = Vec::from_iter(others.filter(|&other| surface(other) == Some(own)));
        let sunk = others.iter().filter(|&&other| self.sunk_in(other).is_some()).count();
        sunk >= FEWEST_BEDDED && 2 * sunk > others.len()
    }
}
