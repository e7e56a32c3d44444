//! Whether a placed prop is plainly a loose thing: one that nothing holds, and that stands by itself on a surface.
//!
//! There is no end to the things that only look misplaced, such as a fish, a lid or a ledge. Few of them pass this.
//! In each method, `thing` is the prop at fault and then all that moves with it.

use super::{
    FoundScene, Remedy,
    meeting::{Link, Meeting, Other},
};
use strew_geometry::plan;
use strew_model::settings::Rest;

/// In metres. Fences, signs and street lights are taller than this, and are fixed in the ground without a base.
const POST: f64 = 1.0;
/// In metres. What is in a wall and higher than this over the floor may be built into it.
const BUILT_IN_HEIGHT: f64 = 0.4;
/// A table or a shelf is this many times as long as what is set on it, and has this share of its width.
const LONGER: f64 = 1.1;
const NEARLY_AS_WIDE: f64 = 0.7;

impl FoundScene<'_> {
    /// A sign that the level holds a thing where it is, or that it holds up the level.
    pub fn why_fixed(&self, thing: &[usize], remedy: Remedy) -> Option<&'static str> {
        let prop = self.placed_by_hand(thing[0])?;
        let is_in_level = |link: &Link| link.other == Other::Level && link.is_crossing();
        let is_in_a_wall = || thing.iter().any(|&index| self.seatings[index].links.iter().any(is_in_level));
        let is_high = self.seatings[prop].ground.is_some_and(|it| self.bounds(prop).low.y - it.y > BUILT_IN_HEIGHT);
        let is_pillar = || {
            let size = self.bounds(prop).size();
            size.y > plan(size).max_element() + POST
                && Meeting { scene: self, own: self.mesh(prop), other: Other::Level }.has_head_in()
        };
        match remedy {
            Remedy::Move(by) if by.y < 0.0 && is_high && is_in_a_wall() => Some("it may be built into its wall"),
            Remedy::Move(by) if by.y == 0.0 && is_pillar() => Some("its top is in something that it may hold up"),
            _ => None,
        }
    }

    /// A sign that a thing which has just been lowered, raised or turned was never meant to be set down there.
    pub fn why_not_set_down(&self, thing: &[usize], remedy: Remedy) -> Option<&'static str> {
        let prop = self.placed_by_hand(thing[0]).filter(|_| remedy.slide().is_none())?;
        let bearers = || {
            let links =
                thing.iter().flat_map(|&index| self.seatings[index].links.iter().map(move |link| (index, link)));
            let borne = links.filter(|(_, link)| link.gap().is_some()).map(|(index, link)| (index, link.other));
            borne.filter(|(_, other)| !matches!(other, Other::Prop(other) if thing.contains(other)))
        };
        let is_surface = |(index, other): (usize, Other)| match other {
            Other::Level => true,
            Other::Prop(other) => {
                let [own, theirs] = [index, other].map(|it| self.bounds(it).in_plan().size());
                theirs.max_element() > LONGER * own.max_element()
                    && theirs.min_element() > NEARLY_AS_WIDE * own.min_element()
            }
        };
        let is_stacked = |(index, other): (usize, Other)| matches!(other, Other::Prop(other) if self.props[other].kind == self.props[index].kind);
        // One with no name may be a part of anything, unless it was in the ground already.
        let is_known = !self.props[prop].is_unnamed || matches!(remedy, Remedy::Move(by) if by.y > 0.0);
        let is_post = is_known && self.sizes[prop].height() > POST && bearers().any(|(_, other)| other == Other::Level);
        let is_on_a_surface = bearers().any(is_surface);
        let lies_as_it_did = || remedy != Remedy::Stand && is_on_a_surface && self.is_lying(thing);
        if !is_on_a_surface && !bearers().any(is_stacked) {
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

    fn is_under_water(&self, prop: usize) -> bool {
        let (centre, mut is_under) = (self.bounds(prop).centre(), false);
        self.terrain.ground.visit_column(plan(centre), |hit| {
            is_under |= self.is_water[hit.surface as usize] && hit.y > centre.y;
        });
        is_under
    }
}
