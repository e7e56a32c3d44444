//! The rims of earlier props, such as the edge of a table's top.

use crate::{Platform, bake::baked};
use glam::DVec3;
use strew_geometry::{Ground, Rect, plan, rim};
use strew_model::left_of;

/// A surface this near in height to a rim is the one that it bounds.
const SAME_TOP: f64 = 0.03;
/// A rim is tested at least this far inside itself.
const INSIDE: f64 = 0.005;

/// The rims of a prop that something `inset` from them could use.
///
/// Inside, those are of the surfaces that are so wide, which leaves out rails and feet. Outside, they are its outline.
pub fn rim_of_prop(prop: &Platform, inset: f64) -> Vec<[DVec3; 2]> {
    let ground = Ground::new(baked(prop.mesh, prop.transform, 0).collect(), Vec::new());
    let bounds = ground.facets().fold(Rect::EMPTY, |all, facet| all.union(facet.bounds()));
    let is_useful = |&[from, to]: &[DVec3; 2]| {
        let (middle, inward) = (from.midpoint(to), left_of(plan(to - from).normalize_or_zero()));
        let ceiling = if inset > 0.0 { middle.y + SAME_TOP } else { f64::MAX };
        let is_outermost = || ground.below(plan(middle) - inward * INSIDE, f64::MAX).is_none();
        let top = ground.below(plan(middle) + inward * inset.max(INSIDE), ceiling);
        top.is_some_and(|top| (top.y - middle.y).abs() < SAME_TOP) && (inset > 0.0 || is_outermost())
    };
    rim(&ground, &[true], bounds.grown(1.0)).into_iter().filter(is_useful).collect()
}
