//! Finds the kinds with a default name that are whole things, as fifty crates are that are all called `Box`.

use super::{
    FoundScene,
    checks::PLACED_TILT,
    meeting::{Link, Other},
};
use std::collections::BTreeMap;

/// A kind is of whole things if this many of its props stand free, and this share of them.
const FEWEST_FREE: usize = 3;
const LEAST_SHARE_FREE: f64 = 0.33;
/// In metres. What is longer may be a block of the building, however free it stands.
const LONGEST_THING: f64 = 2.4;

impl FoundScene<'_> {
    /// From here on, they count as having a name of their own.
    pub(super) fn name_whole_kinds(&mut self) {
        let mut kinds = BTreeMap::<usize, [usize; 2]>::new();
        for (index, found) in self.props.iter().enumerate().filter(|(_, found)| found.is_unnamed) {
            let [free, all] = kinds.entry(found.kind).or_default();
            *free += usize::from(self.stands_free(index));
            *all += 1;
        }
        kinds.retain(|_, &mut [free, all]| free >= FEWEST_FREE && free as f64 >= LEAST_SHARE_FREE * all as f64);
        let first_new_stem = self.props.iter().map(|found| found.stem + 1).max().unwrap_or(0);
        for found in self.props.iter_mut().filter(|found| found.is_unnamed && kinds.contains_key(&found.kind)) {
            (found.is_unnamed, found.stem) = (false, first_new_stem + found.kind);
        }
    }

    /// Whether it is upright on a surface or on its like, and is joined to nothing, as a leg is to its table.
    fn stands_free(&self, index: usize) -> bool {
        let (found, size, links) = (&self.props[index], &self.sizes[index], &self.seatings[index].links);
        let is_bearer = |link: &Link| {
            let is_surface = |other: usize| self.props[other].kind == found.kind || self.is_set_on(index, other);
            link.gap().is_some_and(|gap| -gap < size.visible_sinking())
                && !matches!(link.other, Other::Prop(other) if !is_surface(other))
        };
        let is_joint = |link: &Link| {
            let Other::Prop(other) = link.other else { return false };
            let is_leg = self.rests_on(other, index) && self.sizes[other].is_surface_for(size);
            is_leg || (link.is_crossing() && !self.rests_on(other, index))
        };
        size.sides[2] < LONGEST_THING
            && self.seatings[index].askew <= PLACED_TILT
            && links.iter().any(is_bearer)
            && !links.iter().any(is_joint)
    }
}
