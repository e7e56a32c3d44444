//! How much of the level is cut out around a tile or a rim.

use crate::cut;
use glam::DVec3;
use strew_geometry::{Rect, rim};
use strew_model::{Pick, Terrain, picked};

/// Every tile's ground reaches at least this many metres beyond it.
pub const LEAST_GROUND_MARGIN: f64 = 4.0;
/// The edge of a cut looks like a rim, so the cut keeps this many metres away from where one is traced.
pub(crate) const RIM_CUT_MARGIN: f64 = 2.0;

/// The margin that takes in `reach`. It is a power of two, so that a small change of reach rarely asks for new ground.
pub fn ground_margin(reach: f64) -> f64 {
    let mut doublings = std::iter::successors(Some(LEAST_GROUND_MARGIN), |margin| Some(margin * 2.0)).take(64);
    doublings.find(|&margin| margin >= reach).unwrap_or(reach)
}

/// The rim of the surfaces that `picks` names, inside `window`.
pub fn rim_of(level: &Terrain, picks: &[Pick], window: Rect) -> Vec<[DVec3; 2]> {
    let terrain = cut(level, window.grown(RIM_CUT_MARGIN));
    rim(&terrain.ground, &picked(picks, &terrain.surfaces), window)
}
