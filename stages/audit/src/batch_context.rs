//! What is worked out once for all the props of a batch.

use crate::{Batch, expectation::Expectation};
use std::cell::OnceCell;
use strew_geometry::Facet;
use strew_model::{Terrain, picked};

/// A batch on a terrain.
pub(crate) struct BatchContext<'a> {
    pub batch: Batch<'a>,
    pub terrain: &'a Terrain,
    pub expectation: Expectation,
    /// Equal for the contexts of one layer.
    pub layer: usize,
    /// For each surface, whether it is this batch's ground. Most neighbours are never asked.
    own_ground: OnceCell<Vec<bool>>,
}

impl<'a> BatchContext<'a> {
    pub fn all(terrain: &'a Terrain, batches: impl Iterator<Item = &'a Batch<'a>> + Clone) -> Vec<Self> {
        let layer = |name: &str| batches.clone().take_while(|batch| batch.layer != name).count();
        let context = |&batch: &Batch<'a>| Self {
            batch,
            terrain,
            expectation: Expectation::of(batch.rules),
            layer: layer(batch.layer),
            own_ground: OnceCell::new(),
        };
        batches.clone().map(context).collect()
    }

    #[inline]
    pub fn belongs_on(&self, surface: u32) -> bool {
        let on = &self.batch.rules.on;
        on.is_empty() || self.own_ground.get_or_init(|| picked(on, &self.terrain.surfaces))[surface as usize]
    }

    /// Whether a face is steeper than 60 degrees, and was not named as this batch's ground.
    #[inline]
    pub fn is_wall(&self, facet: &Facet) -> bool {
        let cross = facet.cross();
        // The cosine of 60 degrees is a half, and both sides are squared.
        let is_steep = 4.0 * cross.y * cross.y < cross.length_squared();
        is_steep && (self.batch.rules.on.is_empty() || !self.belongs_on(facet.surface))
    }
}
