//! Props that lean as one, as the parts of a chair do when the whole chair is tipped.

use super::{
    FoundScene,
    checks::PLACED_TILT,
    meeting::{Link, Meeting, Other},
};
use crate::{batch_context::is_steep, tolerance::VISIBLE};
use glam::DVec3;
use std::collections::BTreeSet;
use strew_geometry::Facet;

/// The cosine of 2 degrees. Props whose axes are nearer than this were turned together.
const SAME_LEAN: f64 = 0.9994;
/// A contact over this share of a thing's height is one that it leans on.
pub(super) const LEANING_FROM: f64 = 0.25;

impl FoundScene<'_> {
    /// Whether one of a prop's axes is along the up of another. A part may be modelled any way up.
    pub(super) fn leans_as(&self, index: usize, other: usize) -> bool {
        let up = self.props[other].prop.turn() * DVec3::Y;
        (self.props[index].prop.turn().conjugate() * up).abs().max_element() > SAME_LEAN
    }

    /// A tilted prop, and all that must be righted with it. A screen may have a tilt of its own on its stand.
    pub(super) fn tipped_with(&self, first: usize) -> Vec<usize> {
        self.leaning_with(first, |under, over| {
            self.may_be_parts(under, over)
                && self.seatings[over].askew > PLACED_TILT
                && self.sizes[over].bounds.centre().y > self.sizes[under].bounds.centre().y
                && !self.linked(over).any(|it| it == Other::Level)
        })
    }

    /// A tilted prop, and those that are in touch with it and lean the same way or pass `is_part`.
    fn leaning_with(&self, first: usize, is_part: impl Fn(usize, usize) -> bool) -> Vec<usize> {
        let (mut group, mut open) = (BTreeSet::from([first]), vec![first]);
        while let Some(index) = open.pop() {
            for other in self.in_column(index) {
                // A plant may be in its pot without touching it.
                let [own, theirs] = [index, other].map(|it| self.sizes[it].bounds);
                let is_in = self.may_be_parts(index, other)
                    && self.linked(other).next().is_none()
                    && theirs.low.y < own.high.y
                    && own.low.y < theirs.high.y;
                let is_with =
                    (self.touch(index, other) || is_in) && (self.leans_as(other, first) || is_part(index, other));
                open.extend((is_with && group.insert(other)).then_some(other));
            }
        }
        group.into_iter().collect()
    }

    /// The props that lean as one with a tilted prop, if it is their foot, and nothing holds them up but what they stand on.
    pub(super) fn tipped_on(&self, foot: usize) -> Option<Vec<usize>> {
        let (group, bounds) = (self.leaning_with(foot, |_, _| false), |index: usize| self.sizes[index].bounds);
        let is_lowest = group.iter().all(|&other| (bounds(foot).low.y, foot) <= (bounds(other).low.y, other));
        (group.len() > 1 && is_lowest).then_some(())?;
        let (low, high) = (bounds(foot).low.y, group.iter().map(|&it| bounds(it).high.y).fold(f64::MIN, f64::max));
        let (leaning_from, load) = (low + LEANING_FROM * (high - low), self.carried_by(&group));
        let holds_up = |index: usize, link: &Link| {
            let is_own = matches!(link.other, Other::Prop(other) if group.contains(&other) || load.contains(&other));
            let is_stand = matches!(link.other, Other::Prop(other) if link.gap().is_some() && !self.sizes[other].is_surface_for(&self.sizes[index]) && self.is_contact(index, other));
            // One link stands for both the floor and the wall of a room.
            let is_high = |facet: &Facet| facet.span()[usize::from(is_steep(facet))] > leaning_from;
            let meeting = Meeting { scene: self, own: self.mesh(index), other: link.other };
            !is_own && (is_stand || meeting.with(is_high, |pair| pair.surface_within(VISIBLE / 2.0)).is_some())
        };
        let is_held = group.iter().any(|&index| self.seatings[index].links.iter().any(|link| holds_up(index, link)));
        (!is_held).then(|| [group, load].concat())
    }
}
