//! Whether any ground at all has a slope and an altitude that the rules allow. This is exact, as no number of candidates is.

use crate::{
    Rules,
    controls::{Control, GroundPoint, terrain},
};
use strew_geometry::{Facet, plan};
use strew_model::{SizedTile, Terrain, picked};

/// In degrees and in metres. A triangle that misses a limit by less may pass it by rounding.
const ROUNDING: f64 = 0.01;
/// In metres. A candidate over a crack takes the ground from a little way off.
const MARGIN: f64 = 0.1;

/// False only if the gate would refuse every point of a tile.
pub fn may_pass_any(square: SizedTile, rules: &Rules, Terrain { ground, surfaces }: &Terrain) -> bool {
    if rules.site.any_face {
        return true;
    }
    let (is_ground, altitude) = (picked(&rules.site.on, surfaces), rules.controls.altitude);
    let controls =
        Vec::from_iter([terrain::slope(rules.controls.slope)].into_iter().chain(altitude.map(terrain::altitude)));
    let is_allowed = |facet: Facet| {
        let ([low, high], normal) = (facet.span(), facet.normal());
        // Of its heights, the one that is nearest to the range.
        let y = altitude.map_or(low, |band| band.range[0].clamp(low, high));
        let point = GroundPoint { at: plan(facet.corners[0]), y, up: normal * normal.y.signum() };
        controls.iter().all(|control: &Control| (control.weigh)(&point).missed_by <= ROUNDING)
    };
    let (window, mut may_pass) = (square.rect().intersection(rules.window).grown(MARGIN), false);
    ground.visit_facets_of(window, &|surface| is_ground[surface as usize], |facet| {
        may_pass = may_pass || is_allowed(facet)
    });
    may_pass
}
