//! Whether a prop is plainly a loose thing that has slipped: nothing holds it, it has just the one fault, and it would
//! stand by itself on a surface close by.
//!
//! There is no end to the things that only look misplaced, such as a fish, a lid or a ledge. Few of them pass this.
//! In each method, `thing` is the prop at fault and then all that moves with it.

use super::{
    FoundScene, Remedy,
    checks::{LONGEST_FURNITURE, PLACED_TILT},
    meeting::{Link, Meeting, Other},
};
use crate::{
    batch_context::is_steep,
    tolerance::{BEARING, VISIBLE},
};
use glam::{DAffine3, DVec3};
use strew_geometry::{Bounds, Facet, plan, polygon};
use strew_model::settings::Rest;

/// In metres. Fences, signs and street lights are taller than this, and are fixed in the ground without a base.
const POST: f64 = 1.0;
/// In metres. What is in a wall and higher than this over the floor may be built into it.
const BUILT_IN_HEIGHT: f64 = 0.4;
/// In metres. What is higher in the air than its own length, kept between these two, may belong on a table or a wall.
const SLIGHT_DROP: f64 = 0.5;
const TABLE_HEIGHT: f64 = 0.7;
/// In metres.
const OVER_HEAD: f64 = 1.5;
/// The cosine of 40 degrees. Nobody tips a thing further without noticing.
const FARTHEST_TURN: f64 = 0.766;
/// A table or a shelf is this many times as long as what is set on it, and has this share of its width.
const LONGER: f64 = 1.1;
const NEARLY_AS_WIDE: f64 = 0.7;
/// A thing that comes down by this many times its height may never have been on what is under it.
const LONG_DROP: f64 = 2.0;
/// What bears a prop is at least this share as wide as its base.
const NARROWEST_SEAT: f64 = 0.3;
/// A tilted prop may be meant to lean on what is within this share of its height of its upper half.
const LEANING_REACH: f64 = 0.15;
/// The tiers of one tree have their middles within this share of their width of each other, in plan.
const ON_ONE_STEM: f64 = 0.2;
/// What has under this share of a plant's height only grows beneath it.
const LOWEST_TIER: f64 = 0.15;

impl FoundScene<'_> {
    /// A sign that a thing is meant to be as it is.
    pub fn why_meant(&self, thing: &[usize], remedy: Remedy) -> Option<&'static str> {
        let found = &self.props[thing[0]];
        if found.is_natural || found.is_from_a_build {
            let is_lowered = matches!(remedy, Remedy::Move(by) if by.y < 0.0);
            return (is_lowered && self.is_a_tier(thing[0])).then_some("it may be a part of the plant under it");
        }
        let own_sign = match remedy {
            _ if found.rest != Rest::Placed => None,
            _ if self.may_be_blockout(thing[0]) => {
                Some("it is a large block with no name, so it may be a platform or a ramp")
            }
            Remedy::Move(by) if by.y < 0.0 => self.why_meant_to_float(thing, -by.y),
            Remedy::Move(by) if by.y > 0.0 => self.why_meant_to_be_sunk(thing, by.y),
            Remedy::Move(_) => self.why_meant_to_overlap(thing),
            Remedy::Stand => self.why_meant_to_tilt(thing),
            Remedy::Lay | Remedy::Unsure(_) => None,
        };
        own_sign.or_else(|| self.why_meant_among_others(thing, remedy))
    }

    fn may_be_blockout(&self, prop: usize) -> bool {
        self.props[prop].is_unnamed
            && self.sizes[prop].sides[2] > LONGEST_FURNITURE
            && !self.habits.is_kind_standing(self, prop)
    }

    fn why_meant_to_float(&self, thing: &[usize], drop: f64) -> Option<&'static str> {
        let prop = thing[0];
        let farthest = self.bounds_of(thing).size().max_element().clamp(SLIGHT_DROP, TABLE_HEIGHT);
        match () {
            () if drop > farthest && !self.habits.is_kind_standing(self, prop) => {
                Some("it is high enough to belong on a table or a wall")
            }
            () if self.is_built_into_a_wall(thing) => Some("it may be built into its wall"),
            () if self.is_tilted(thing) && !self.is_lying(thing) => Some("it is tilted too"),
            () => None,
        }
    }

    pub(super) fn is_built_into_a_wall(&self, thing: &[usize]) -> bool {
        let is_in_level = |link: &Link| link.other == Other::Level && link.is_crossing();
        thing.iter().any(|&index| self.seatings[index].links.iter().any(is_in_level))
            && self.height_over_floor(thing[0]) > Some(BUILT_IN_HEIGHT)
    }

    fn why_meant_to_be_sunk(&self, thing: &[usize], rise: f64) -> Option<&'static str> {
        let share = rise / self.bounds_of(thing).size().y;
        let is_in_level = self.sunk_in(thing[0]) == Some(Other::Level);
        let is_over_a_room = is_in_level && self.height_over_floor(thing[0]) > Some(OVER_HEAD);
        match () {
            () if is_over_a_room && share > 0.5 && !self.is_kind_loose(thing[0]) => {
                Some("most of it is in the room below, so it may hang there")
            }
            () => self.is_in_water(thing[0]).then_some("it stands in water, so it may be driven into the bed"),
        }
    }

    fn why_meant_to_overlap(&self, thing: &[usize]) -> Option<&'static str> {
        let (prop, size) = (thing[0], self.bounds(thing[0]).size());
        let width = plan(size).max_element();
        match () {
            () if size.y > width + POST.min(width) && self.meeting(prop, Other::Level).has_head_in() => {
                Some("its top is in something that it may hold up")
            }
            () => self.is_tilted(thing).then_some("it is tilted too"),
        }
    }

    fn is_tilted(&self, thing: &[usize]) -> bool {
        self.seatings[thing[0]].askew > PLACED_TILT && !self.is_steady(thing)
    }

    fn why_meant_to_tilt(&self, thing: &[usize]) -> Option<&'static str> {
        let (prop, rest) = (thing[0], self.seatings[thing[0]].rest());
        let (size, drop) = (&self.sizes[prop], || self.landing(prop, &self.group_in_the_air(prop)?)?.gap());
        match () {
            () if rest.is_none() && drop() > Some(2.0 * size.visible_gap()) => Some("it is in the air too"),
            () if self.nearly_leans(thing, f64::MAX) => Some("it nearly leans on something"),
            () => None,
        }
    }

    /// A sign that a thing was never meant to be set down where `motion` has just lowered, raised or turned it.
    pub fn why_not_set_down(&self, thing: &[usize], remedy: Remedy, motion: DAffine3) -> Option<&'static str> {
        let prop = thing[0];
        if !self.is_placed_by_hand(prop) || remedy.slide().is_some() {
            return None;
        }
        let bearers = self.bearers_of(thing);
        let is_on_a_surface = bearers.iter().any(|&(index, other)| self.is_broad_enough_for(index, other));
        let is_stacked = |&(index, other): &(usize, Other)| matches!(other, Other::Prop(other) if self.props[other].kind == self.props[index].kind);
        let long_drop = (LONG_DROP * self.sizes[prop].height()).max(SLIGHT_DROP / 2.0);
        let needs_no_base = || match remedy {
            Remedy::Move(by) => self.is_post(prop, by.y > 0.0) || (is_on_a_surface && self.may_lie_loose(thing, by.y)),
            _ => self.is_post(prop, false),
        };
        match () {
            () if motion.matrix3.y_axis.y < FARTHEST_TURN => Some("it is so far over that it may have been laid so"),
            () if remedy != Remedy::Stand && plan(motion.translation).length() > self.sizes[prop].visible_overlap() => {
                Some("it would have to move sideways too")
            }
            () if !is_on_a_surface && !bearers.iter().any(is_stacked) => {
                Some("what is under it is too small to be its table or its shelf")
            }
            () if matches!(remedy, Remedy::Move(by) if by.y > 0.0) && self.hangs_from_an_edge(thing) => {
                Some("it would hang from an edge, with its foot in the air")
            }
            () if matches!(remedy, Remedy::Move(by) if -by.y > long_drop) && self.is_perched(thing) => {
                Some("it would be perched on an edge or a point")
            }
            () if !self.is_steady(thing) && !needs_no_base() && !self.stands_as_its_kind(prop) => {
                Some("it could not stand by itself")
            }
            () => self.is_under(self.bounds(prop).centre(), true).then_some("it would be under water"),
        }
    }

    /// Whether it has a base, but only props bear it, and by a narrow strip of that. So a screen would bear a shelf.
    fn is_perched(&self, thing: &[usize]) -> bool {
        let bearers = self.bearers_of(thing);
        let narrowest = |points: Vec<DVec3>| {
            let outline = polygon::convex_hull(points.into_iter().map(plan));
            polygon::width(&outline, polygon::narrowest(&outline))
        };
        let touches = |&(index, other): &(usize, Other)| {
            self.meeting(index, other).with(|_| true, |pair| pair.contacts(DVec3::Y * BEARING, VISIBLE))
        };
        let borne = || narrowest(bearers.iter().flat_map(touches).map(|contact| contact.at).collect());
        let low = self.bounds_of(thing).low.y;
        let base = || narrowest(self.corners(thing).filter(|at| at.y < low + VISIBLE).collect());
        self.is_steady(thing)
            && !self.is_kind_loose(thing[0])
            && bearers.iter().all(|&(_, other)| other != Other::Level)
            && borne() < NARROWEST_SEAT * base()
    }

    /// Whether the level bears it only above its foot, as a kerb may bear a weed by its blades.
    fn hangs_from_an_edge(&self, thing: &[usize]) -> bool {
        let (seating, bounds) = (&self.seatings[thing[0]], self.bounds(thing[0]));
        let is_over_air = |at: DVec3| {
            self.terrain.ground.below(plan(at), bounds.high.y).is_none_or(|ground| ground.y < bounds.low.y - VISIBLE)
        };
        let mut foot = self.corners(thing).filter(|at| at.y < bounds.low.y + VISIBLE).chain([bounds.centre()]);
        thing.len() == 1 && seating.rest().is_some_and(|(link, _)| link.other == Other::Level) && foot.all(is_over_air)
    }

    /// Whether it has a name, and stands upright on the level as the others of its kind do, with or without a base.
    fn stands_as_its_kind(&self, prop: usize) -> bool {
        let seating = &self.seatings[prop];
        !self.props[prop].is_unnamed
            && seating.askew <= PLACED_TILT
            && seating.rest().is_some_and(|(link, _)| link.other == Other::Level)
            && self.habits.is_kind_standing(self, prop)
    }

    pub fn is_borne(&self, thing: &[usize]) -> bool {
        !self.bearers_of(thing).is_empty()
    }

    /// Each of a thing's props that something else bears, with that.
    fn bearers_of(&self, thing: &[usize]) -> Vec<(usize, Other)> {
        let links = thing.iter().flat_map(|&index| self.seatings[index].links.iter().map(move |link| (index, link)));
        let bears = |link: &Link| link.gap().is_some() && !matches!(link.other, Other::Prop(it) if thing.contains(&it));
        links.filter(|(_, link)| bears(link)).map(|(index, link)| (index, link.other)).collect()
    }

    /// Whether it is fixed in the ground. Unless it was there already, it must have a name and be out of doors.
    fn is_post(&self, prop: usize, was_in_ground: bool) -> bool {
        self.sizes[prop].height() > POST
            && self.seatings[prop].rest().is_some_and(|(link, _)| link.other == Other::Level)
            && (was_in_ground || !(self.props[prop].is_unnamed || self.is_under(self.bounds(prop).centre(), false)))
    }

    /// Whether it lies on its side, and may have slipped by `rise`. A lump with no name may be a stone that was bedded
    /// in, and a rounded thing that is higher than it is long may swim or fly.
    fn may_lie_loose(&self, thing: &[usize], rise: f64) -> bool {
        let may_have_slipped =
            if rise > 0.0 { !self.props[thing[0]].is_unnamed } else { -rise < self.sizes[thing[0]].sides[2] };
        may_have_slipped && self.is_lying(thing)
    }

    pub(super) fn bounds_of(&self, thing: &[usize]) -> Bounds {
        thing.iter().fold(Bounds::EMPTY, |all, &index| all.union(self.bounds(index)))
    }

    fn height_over_floor(&self, prop: usize) -> Option<f64> {
        let bounds = self.bounds(prop);
        self.terrain.ground.below(plan(bounds.centre()), bounds.low.y).map(|floor| bounds.low.y - floor.y)
    }

    /// Rocks, plants and litter need no base, and a build's props are all loose.
    pub(super) fn is_placed_by_hand(&self, prop: usize) -> bool {
        let found = &self.props[prop];
        found.rest == Rest::Placed && !found.is_natural && !found.is_from_a_build
    }

    fn meeting(&self, prop: usize, other: Other) -> Meeting<'_> {
        Meeting { scene: self, own: self.mesh(prop), other }
    }

    fn is_broad_enough_for(&self, prop: usize, bearer: Other) -> bool {
        let Other::Prop(bearer) = bearer else { return true };
        let [own, theirs] = [prop, bearer].map(|it| self.bounds(it).in_plan().size());
        theirs.max_element() > LONGER * own.max_element() && theirs.min_element() > NEARLY_AS_WIDE * own.min_element()
    }

    /// Whether a plant is right over another that it reaches down to, as the tiers of a fir are.
    fn is_a_tier(&self, prop: usize) -> bool {
        let is_plant = |index: usize| self.props[index].is_natural && self.props[index].rest == Rest::Planted;
        let own = self.bounds(prop);
        let is_under = |other: usize| {
            let theirs = self.bounds(other);
            is_plant(other)
                && theirs.size().y > LOWEST_TIER * own.size().y
                && theirs.centre().y < own.low.y
                && own.low.y - theirs.high.y < own.size().y
                && plan(theirs.centre()).distance(plan(own.centre())) < ON_ONE_STEM * own.in_plan().size().max_element()
                && !theirs.in_plan().size().cmplt(ON_ONE_STEM * own.in_plan().size()).any()
        };
        is_plant(prop) && !self.props[prop].is_from_a_build && self.in_column(prop).into_iter().any(is_under)
    }

    /// Whether the upper half of a tilted prop would soon meet something if it fell on, and within `most` metres.
    pub(super) fn nearly_leans(&self, thing: &[usize], most: f64) -> bool {
        let (prop, bounds) = (thing[0], self.bounds(thing[0]));
        let way = (self.props[prop].prop.turn() * DVec3::Y).with_y(0.0).normalize_or_zero();
        let reach = most.min(LEANING_REACH * bounds.size().y);
        let is_high = |facet: &Facet| is_steep(facet) && facet.span()[1] > bounds.centre().y;
        let meets =
            |other| self.meeting(prop, other).with(is_high, |pair| pair.way_to(DVec3::ZERO, way, reach)).is_some();
        let others = self.within(prop, reach).into_iter().filter(|other| !thing.contains(other));
        self.sizes[prop].may_lean() && others.map(Other::Prop).chain([Other::Level]).any(meets)
    }

    fn is_in_water(&self, prop: usize) -> bool {
        let bounds = self.bounds(prop);
        self.is_under(bounds.centre().with_y(bounds.low.y), true)
    }

    /// Whether there is water over a point, or else anything solid of the level.
    fn is_under(&self, point: DVec3, water: bool) -> bool {
        let mut is_under = false;
        self.terrain.ground.visit_column(plan(point), |hit| {
            is_under |= self.is_water[hit.surface as usize] == water && hit.y > point.y;
        });
        is_under
    }
}
