//! A tree that stands in a building and grows out through its roof.

use super::FoundScene;
use strew_geometry::{Hit, plan};
use strew_model::settings::Rest;

/// A surface is a roof if it is this many metres over the floor. A lower one is paving, or a bank.
const LOWEST_ROOF: f64 = 1.8;
/// A plant stands on a floor that is within this share of its height of its lowest point.
const FLOOR_REACH: f64 = 0.15;

impl FoundScene<'_> {
    /// The highest surface of the level that a plant comes out of, if it stands on a floor well below that.
    pub(super) fn roof_pierced_by(&self, index: usize) -> Option<Hit> {
        let (found, size, mut hits) = (&self.props[index], &self.sizes[index], Vec::new());
        (found.rest == Rest::Planted && found.is_natural && size.height() > LOWEST_ROOF).then_some(())?;
        self.terrain.ground.column(plan(size.bounds.centre()), &mut hits);
        hits.retain(|hit| hit.cross.y > 0.0 && !self.is_water[hit.surface as usize]);
        let floor = hits.iter().find(|hit| (hit.y - size.bounds.low.y).abs() < FLOOR_REACH * size.height())?;
        let heights = floor.y + LOWEST_ROOF..size.bounds.high.y - size.visible_gap();
        hits.iter().find(|hit| heights.contains(&hit.y)).copied()
    }
}
