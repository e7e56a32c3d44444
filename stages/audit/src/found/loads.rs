//! Which other props must move when one is mended.

use super::{
    FoundScene, Remedy,
    meeting::{Link, Other, Touch},
};
use crate::tolerance::VISIBLE;
use std::collections::BTreeSet;
use strew_geometry::plan;
use strew_model::settings::Rest;

/// In metres. What is this large every way could be walked into.
const ROOMY: f64 = 2.0;
/// A prop is set on another if it is within this many times the gap that shows.
const HOVER: f64 = 2.0;

/// `props`, with what `more` gives for them until it gives none.
pub(super) fn with_all<More>(mut props: Vec<usize>, more: impl Fn(&[usize]) -> More) -> Vec<usize>
where
    More: IntoIterator<Item = usize>,
{
    loop {
        let added = BTreeSet::from_iter(more(&props));
        if added.is_empty() {
            return props;
        }
        props.extend(added);
    }
}

impl FoundScene<'_> {
    /// The sets of other props that could move with one, the likeliest first.
    pub fn loads(&self, prop: usize, remedy: Remedy) -> Vec<Vec<usize>> {
        let mut loads = match remedy {
            Remedy::Move(by) if by.y < 0.0 => self.loads_coming_down(prop, -by.y),
            Remedy::Move(by) if by.y > 0.0 => self.loads_rising(prop),
            Remedy::Move(_) => vec![self.load_out_of_wall(prop)],
            Remedy::Stand => self.loads_of(self.assembly(prop), self.with_copies(prop, self.tipped_with(prop))),
            Remedy::Lay | Remedy::Unsure(_) => self.loads_of(self.assembly(prop), self.with_copies(prop, vec![prop])),
        };
        // What has sunk or tipped away from under something is put back alone.
        if matches!(remedy, Remedy::Move(by) if by.y <= 0.0) {
            let whole = with_all([&loads[0][..], &[prop]].concat(), |all| self.hovering_on(all));
            loads.insert(0, whole);
        }
        for load in &mut loads {
            load.extend(self.potted_in(&[&load[..], &[prop]].concat()));
            *load = Vec::from_iter(BTreeSet::from_iter(load.iter().copied().filter(|&it| it != prop)));
        }
        // A room whose walls have no name is no part of the bed that touches them.
        let is_room = |&other: &usize| self.sizes[other].sides[0] > ROOMY.max(self.sizes[prop].sides[2]);
        loads.retain(|load| !load.iter().any(is_room));
        if loads.is_empty() {
            loads.push(Vec::from_iter(self.carried_by(&[prop]).into_iter().filter(|it| !is_room(it))));
        }
        // What it must come out of cannot move with it, whatever their names suggest.
        if let Some(obstacle) = self.obstacle(prop, remedy) {
            loads.retain(|load| !load.contains(&obstacle));
            let mut own_load = self.carried_by(&[prop]);
            own_load.retain(|&it| it != obstacle);
            loads.extend(loads.is_empty().then_some(own_load));
        }
        loads.dedup();
        loads
    }

    /// The prop that a move is meant to take one out of.
    pub fn obstacle(&self, prop: usize, remedy: Remedy) -> Option<usize> {
        let Remedy::Move(by) = remedy else { return None };
        let is_cut = |link: &&Link| matches!(link.touch, Touch::Cuts { way_out, .. } if way_out == by);
        let cut = self.seatings[prop].links.iter().find(is_cut).map(|link| link.other);
        match cut.or_else(|| self.sunk_in(prop).filter(|_| by.y > 0.0))? {
            Other::Prop(other) => Some(other),
            Other::Level => None,
        }
    }

    /// The props that touch nothing firm and are just over one of `props`, as a plant is that was set in its pot by eye.
    fn hovering_on(&self, props: &[usize]) -> BTreeSet<usize> {
        let hovering = |[under, over]: [usize; 2]| {
            let group = self.group_in_the_air(over).filter(|group| !group.contains(&under))?;
            let landing = self.landing(over, &group).filter(|link| link.other == Other::Prop(under))?;
            let is_near = landing.gap()? < self.sizes[under].visible_gap().max(self.sizes[over].visible_gap()) * HOVER;
            let is_within = self.bounds(over).low.y < self.bounds(under).high.y && self.are_nested(over, under);
            (is_near || is_within).then_some(group)
        };
        self.pairs_with_others(props).filter_map(hovering).flatten().filter(|other| !props.contains(other)).collect()
    }

    fn with_copies(&self, prop: usize, mut props: Vec<usize>) -> Vec<usize> {
        props.extend(self.copies_of(prop));
        props
    }

    fn fixed_to_or_carried_by(&self, props: &[usize]) -> Vec<usize> {
        self.fixed_to(props).into_iter().chain(self.carried_by(props)).collect()
    }

    /// The plants that grow out of one of `props`, though they may touch a floor that it has sunk into.
    fn potted_in(&self, props: &[usize]) -> Vec<usize> {
        let is_in = |&[pot, plant]: &[usize; 2]| {
            let [rim, own] = [pot, plant].map(|index| self.bounds(index));
            let is_plant = |index: usize| self.props[index].is_natural && self.props[index].rest == Rest::Planted;
            is_plant(plant)
                && !self.props[pot].is_natural
                && !self.props[plant].is_from_a_build
                && (rim.low.y + VISIBLE..rim.high.y).contains(&own.low.y)
                && own.high.y > rim.high.y
                && plan(own.centre()).distance(plan(rim.centre())) < rim.in_plan().size().min_element() / 2.0
        };
        self.pairs_with_others(props).filter(is_in).map(|[_, plant]| plant).collect()
    }

    /// `least` is never left behind. A prop that was moved from under its load, or up through it, is put back without it.
    fn loads_of(&self, parts: Vec<usize>, least: Vec<usize>) -> Vec<Vec<usize>> {
        let with_load = |props| with_all(props, |all| self.fixed_to_or_carried_by(all));
        vec![with_load([&parts[..], &least].concat()), with_load(least.clone()), least]
    }

    /// What floats touches nothing firm, so all that it touches comes down with it.
    fn loads_coming_down(&self, prop: usize, drop: f64) -> Vec<Vec<usize>> {
        let with_load = |props| with_all(self.with_copies(prop, props), |all| self.carried_by(all));
        let mut loads =
            vec![with_load(self.floating_with(prop)), with_load(vec![prop]), self.with_copies(prop, vec![prop])];
        // A cupboard that was lifted alone has gone up through what stood on it, which is still in its place.
        let top = self.bounds(prop).high.y - drop;
        let was_on_top = |other: usize| {
            let own = self.bounds(other);
            (own.low.y - top).abs() < self.sizes[other].visible_gap().min(drop / 2.0)
                && !self.may_be_parts(prop, other)
                && !self.props[prop].is_natural
                && self.bounds(prop).in_plan().contains(plan(own.centre()))
        };
        // So has a rack through what stood on its boards, unless that rests well on one now.
        let was_on_a_board = |other: usize| {
            let rests_well = self.seatings[other].rest().is_some_and(|(_, gap)| gap.abs() <= VISIBLE);
            !rests_well
                && drop > 2.0 * VISIBLE
                && self.sizes[prop].is_surface_for(&self.sizes[other])
                && self.would_rest_on(other, prop, drop)
        };
        let stays = |other: usize| other != prop && (was_on_top(other) || was_on_a_board(other));
        loads.iter_mut().for_each(|load| load.retain(|&other| !stays(other)));
        loads
    }

    fn loads_rising(&self, prop: usize) -> Vec<Vec<usize>> {
        // What it has sunk into is no part of it.
        let is_above = |part: usize| self.bounds(part).low.y >= self.bounds(prop).low.y;
        let mut parts = self.assembly(prop);
        parts.retain(|&part| is_above(part) || self.group_in_the_air(part).is_some());
        let parts = with_all(parts, |parts| self.parts_sunk_with(parts));
        let mut loads = self.loads_of(parts, self.with_copies(prop, self.sunk_whole_with(prop)));
        let more = |all: &[usize]| {
            let sunk = self.stack_sunk_with(all).into_iter().chain(self.parts_sunk_with(all));
            sunk.chain(self.fixed_to_or_carried_by(all))
        };
        loads.insert(0, with_all(loads[0].clone(), more));
        loads
    }

    /// Parts that are in the same wall may seem to be held by it, and must come out too.
    fn load_out_of_wall(&self, prop: usize) -> Vec<usize> {
        let parts = with_all(self.with_copies(prop, self.assembly(prop)), |all| self.fixed_to_or_carried_by(all));
        with_all(parts, |all| {
            self.in_wall_with(all).into_iter().chain(self.set_on_mats(all)).chain(self.fixed_to_or_carried_by(all))
        })
    }

    /// The props that are wholly on one of `props`, which is so thin that they rest on what is under it too.
    fn set_on_mats(&self, props: &[usize]) -> Vec<usize> {
        let is_on = |&[mat, other]: &[usize; 2]| {
            let [under, over] = [mat, other].map(|index| self.bounds(index).in_plan());
            let is_within = under.contains(over.min) && under.contains(over.max);
            self.sizes[mat].height() < VISIBLE && is_within && self.rests_on(other, mat)
        };
        self.pairs_with_others(props).filter(is_on).map(|[_, other]| other).collect()
    }

    /// The pairs of one of `props` and another prop of about its size whose triangles it crosses, as at a joint.
    pub fn joints(&self, props: &[usize]) -> BTreeSet<[usize; 2]> {
        let is_joint = |&[own, other]: &[usize; 2]| {
            self.seatings[own].links.iter().any(|link| link.other == Other::Prop(other) && link.is_crossing())
                && self.may_be_parts(own, other)
                && !self.sizes[other].is_far_larger_than(&self.sizes[own])
        };
        self.pairs_with_others(props).filter(is_joint).collect()
    }

    /// How much deeper than a sunk prop the deepest of its load is.
    pub fn further_rise(&self, prop: usize, load: &[usize]) -> f64 {
        let low = |index: usize| self.bounds(index).low.y;
        let lower = load.iter().copied().filter(|&it| low(it) < low(prop));
        (self.deepest_sinking(&Vec::from_iter(lower.chain([prop]))) - self.deepest_sinking(&[prop])).max(0.0)
    }
}
