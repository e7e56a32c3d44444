//! Whether a prop is plainly a loose thing that has slipped: nothing holds it, it has just the one fault, and it would
//! stand by itself on a surface close by.
//!
//! There is no end to the things that only look misplaced, such as a fish, a lid or a ledge. Few of them pass this.
//! In each method, `thing` is the prop at fault and then all that moves with it.

use super::{
    FoundScene, Remedy,
    checks::PLACED_TILT,
    habit::Trait,
    meeting::{Link, Meeting, Other},
};
use crate::batch_context::is_steep;
use glam::DVec3;
use strew_geometry::{Facet, plan};
use strew_model::settings::Rest;

/// In metres. Fences, signs and street lights are taller than this, and are fixed in the ground without a base.
const POST: f64 = 1.0;
/// In metres. What is in a wall and higher than this over the floor may be built into it.
const BUILT_IN_HEIGHT: f64 = 0.4;
/// In metres. What is higher than this in the air may belong on a table or a wall.
const TABLE_HEIGHT: f64 = 0.7;
/// A table or a shelf is this many times as long as what is set on it, and has this share of its width.
const LONGER: f64 = 1.1;
const NEARLY_AS_WIDE: f64 = 0.7;
/// A tilted prop may be meant to lean on what is within this share of its height of its upper half.
const LEANING_REACH: f64 = 0.15;
/// The tiers of one tree have their middles within this share of their width of each other, in plan.
const ON_ONE_STEM: f64 = 0.2;

impl FoundScene<'_> {
    /// A sign that a thing is meant to be as it is.
    pub fn why_meant(&self, thing: &[usize], remedy: Remedy) -> Option<&'static str> {
        let (prop, drop) = (thing[0], if let Remedy::Move(by) = remedy { -by.y } else { 0.0 });
        if drop > 0.0 && self.is_a_tier(prop) {
            return Some("it may be a part of the plant under it");
        }
        let (seating, size) = (&self.seatings[self.placed_by_hand(prop)?], self.bounds(prop).size());
        let is_in_level = |link: &Link| link.other == Other::Level && link.is_crossing();
        let is_in_a_wall = || thing.iter().any(|&index| self.seatings[index].links.iter().any(is_in_level));
        let is_high = seating.ground.is_some_and(|it| self.bounds(prop).low.y - it.y > BUILT_IN_HEIGHT);
        let is_kind_standing = self.habits.usual(self, prop, Trait::Aloft) == Some(0.0);
        let is_pillar = || size.y > plan(size).max_element() + POST && self.meeting(prop, Other::Level).has_head_in();
        let (is_turned, is_slid) = (remedy == Remedy::Stand, remedy.slide().is_some());
        match () {
            () if drop > TABLE_HEIGHT && !is_kind_standing => Some("it is high enough to belong on a table or a wall"),
            () if drop > 0.0 && is_high && is_in_a_wall() => Some("it may be built into its wall"),
            () if is_slid && is_pillar() => Some("its top is in something that it may hold up"),
            () if is_slid && seating.askew > PLACED_TILT && !self.is_steady(thing) => Some("it is tilted too"),
            () if is_turned && self.is_well_in_the_air(prop) => Some("it is in the air too"),
            () if is_turned && self.nearly_leans(thing) => Some("it nearly leans on something"),
            () => None,
        }
    }

    /// A sign that a thing which has just been lowered, raised or turned was never meant to be set down there.
    pub fn why_not_set_down(&self, thing: &[usize], remedy: Remedy) -> Option<&'static str> {
        let prop = self.placed_by_hand(thing[0]).filter(|_| remedy.slide().is_none())?;
        let links = thing.iter().flat_map(|&index| self.seatings[index].links.iter().map(move |link| (index, link)));
        let is_bearer =
            |link: &Link| link.gap().is_some() && !matches!(link.other, Other::Prop(it) if thing.contains(&it));
        let bearers = Vec::from_iter(links.filter(|it| is_bearer(it.1)).map(|(index, link)| (index, link.other)));
        let is_stacked = |&(index, other): &(usize, Other)| matches!(other, Other::Prop(other) if self.props[other].kind == self.props[index].kind);
        // One with no name may be a part of anything, unless it was in the ground already.
        let (is_unnamed, is_raised) = (self.props[prop].is_unnamed, matches!(remedy, Remedy::Move(by) if by.y > 0.0));
        let is_known = !is_unnamed || is_raised;
        let is_post = is_known && self.sizes[prop].height() > POST && bearers.iter().any(|it| it.1 == Other::Level);
        let is_on_a_surface = bearers.iter().any(|&(index, other)| self.is_broad_enough_for(index, other));
        // A lump with no name and no base may be a stone that was bedded in.
        let lies_as_it_did =
            || remedy != Remedy::Stand && !(is_unnamed && is_raised) && is_on_a_surface && self.is_lying(thing);
        if !is_on_a_surface && !bearers.iter().any(is_stacked) {
            Some("what is under it is too small to be its table or its shelf")
        } else if !is_post && !self.is_steady(thing) && !lies_as_it_did() {
            Some("it could not stand by itself")
        } else {
            self.is_under_water(prop).then_some("it would be under water")
        }
    }

    /// Rocks, plants and litter need no base, and a build's props are all loose.
    fn placed_by_hand(&self, prop: usize) -> Option<usize> {
        let found = &self.props[prop];
        (found.rest == Rest::Placed && !found.is_natural && !found.is_from_a_build).then_some(prop)
    }

    fn meeting(&self, prop: usize, other: Other) -> Meeting<'_> {
        Meeting { scene: self, own: self.mesh(prop), other }
    }

    fn is_broad_enough_for(&self, prop: usize, bearer: Other) -> bool {
        let Other::Prop(bearer) = bearer else { return true };
        let [own, theirs] = [prop, bearer].map(|it| self.bounds(it).in_plan().size());
        theirs.max_element() > LONGER * own.max_element() && theirs.min_element() > NEARLY_AS_WIDE * own.min_element()
    }

    fn is_well_in_the_air(&self, prop: usize) -> bool {
        let gap = self.group_in_the_air(prop).and_then(|group| self.landing(prop, &group)?.gap());
        self.seatings[prop].rest().is_none() && gap.is_some_and(|gap| gap > 2.0 * self.sizes[prop].visible_gap())
    }

    /// Whether a plant is right over another that it reaches down to, as the tiers of a fir are.
    fn is_a_tier(&self, prop: usize) -> bool {
        let is_plant = |index: usize| self.props[index].is_natural && self.props[index].rest == Rest::Planted;
        let own = self.bounds(prop);
        let is_under = |other: usize| {
            let theirs = self.bounds(other);
            is_plant(other)
                && theirs.centre().y < own.low.y
                && own.low.y - theirs.high.y < own.size().y
                && plan(theirs.centre()).distance(plan(own.centre())) < ON_ONE_STEM * own.in_plan().size().max_element()
                && !theirs.in_plan().size().cmplt(ON_ONE_STEM * own.in_plan().size()).any()
        };
        is_plant(prop) && !self.props[prop].is_from_a_build && self.in_column(prop).into_iter().any(is_under)
    }

    /// Whether the upper half of a tilted prop would soon meet something if it fell on.
    fn nearly_leans(&self, thing: &[usize]) -> bool {
        let (prop, bounds) = (thing[0], self.bounds(thing[0]));
        let way = (self.props[prop].prop.turn() * DVec3::Y).with_y(0.0).normalize_or_zero();
        let reach = LEANING_REACH * bounds.size().y;
        let is_high = |facet: &Facet| is_steep(facet) && facet.span()[1] > bounds.centre().y;
        let meets =
            |other| self.meeting(prop, other).with(is_high, |pair| pair.way_to(DVec3::ZERO, way, reach)).is_some();
        let others = self.within(prop, reach).into_iter().filter(|other| !thing.contains(other));
        self.sizes[prop].sides[0] < bounds.size().y / 2.0 && others.map(Other::Prop).chain([Other::Level]).any(meets)
    }

    fn is_under_water(&self, prop: usize) -> bool {
        let (centre, mut is_under) = (self.bounds(prop).centre(), false);
        self.terrain.ground.visit_column(plan(centre), |hit| {
            is_under |= self.is_water[hit.surface as usize] && hit.y > centre.y;
        });
        is_under
    }
}
