//! How far beyond a tile the gate's rules look, in metres.

use strew_geometry::Outline;
use strew_model::settings::Controls;

/// A rim is only sure this far inside the ground that it is traced on, since the cut edge looks like one.
pub const RIM_INSET: f64 = 2.0;
/// A refusal is measured to this far beyond a band, so that it can say by how much a near miss missed.
pub(crate) const BAND_SEARCH_MARGIN: f64 = 1.0;

/// The ground that is needed to trace an outline out to `reach`, with a metre to spare.
pub fn of_outline_ground(reach: f64) -> f64 {
    reach + (RIM_INSET + 1.0)
}

/// The outline of what a layer avoids, for props that reach `prop_reach` from their spots.
pub fn of_avoided(prop_reach: f64) -> f64 {
    /// A footprint may end this many reaches from its spot once the prop has been centred and has settled.
    const REACHES: f64 = 3.0;
    (REACHES * prop_reach).max(Outline::ENCLOSURE_REACH)
}

/// The outline of a structure, for a band that ends at `distance`.
pub fn of_structure(distance: f64) -> f64 {
    (distance + BAND_SEARCH_MARGIN).max(Outline::ENCLOSURE_REACH)
}

/// The `distance` to give `of_structure`, for a band that ends at `far` and points that are up to `beyond` off the tile.
pub fn of_moved(far: f64, beyond: f64) -> f64 {
    if beyond > 0.0 { of_structure(far) + beyond } else { far }
}

/// One for each entry of `near`.
pub fn of_near(controls: &Controls) -> impl Iterator<Item = f64> {
    controls.near.iter().map(|near| near.distance + near.fade)
}

/// One for each entry of `away`.
pub fn of_away(controls: &Controls) -> impl Iterator<Item = f64> {
    controls.away.iter().map(|away| away.distance + away.fade)
}
