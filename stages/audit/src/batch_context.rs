//! What is worked out once for all the props of a batch.

use crate::{Batch, expectation::Expectation, landmarks::Landmarks};
use std::{cell::OnceCell, collections::BTreeMap};
use strew_geometry::Facet;
use strew_model::{Terrain, picked};

/// A batch on a terrain.
pub(crate) struct BatchContext<'a> {
    pub batch: Batch<'a>,
    pub terrain: &'a Terrain,
    pub expectation: Expectation,
    /// Equal for the contexts of one layer.
    pub layer: usize,
    /// The square of the steepest gradient that its `slope` allows.
    pub greatest_gradient_squared: f64,
    /// The earlier props that `avoid` and `away` may name.
    named: &'a [BatchContext<'a>],
    /// For each surface, whether it is this batch's ground. Most neighbours are never asked.
    own_ground: OnceCell<Vec<bool>>,
    against: OnceCell<Vec<bool>>,
    may_have_walls: OnceCell<bool>,
    avoided: OnceCell<Landmarks>,
    kept_away: OnceCell<Vec<Landmarks>>,
}

impl<'a> BatchContext<'a> {
    pub fn all(
        terrain: &'a Terrain,
        batches: impl Iterator<Item = &'a Batch<'a>>,
        named: &'a [BatchContext<'a>],
    ) -> Vec<Self> {
        let mut first_of_layer = BTreeMap::new();
        let context = |(number, &batch): (usize, &Batch<'a>)| {
            let gradient = libm::tan(batch.rules.siting.slope.map_or(0.0, |[_, high]| high.to_radians()));
            Self {
                batch,
                terrain,
                expectation: Expectation::of(batch.rules),
                layer: *first_of_layer.entry(batch.layer).or_insert(number),
                greatest_gradient_squared: gradient * gradient,
                named,
                own_ground: OnceCell::new(),
                against: OnceCell::new(),
                may_have_walls: OnceCell::new(),
                avoided: OnceCell::new(),
                kept_away: OnceCell::new(),
            }
        };
        batches.enumerate().map(context).collect()
    }

    #[inline]
    pub fn belongs_on(&self, surface: u32) -> bool {
        let on = &self.batch.rules.on;
        on.is_empty() || self.own_ground.get_or_init(|| picked(on, &self.terrain.surfaces))[surface as usize]
    }

    pub fn is_against(&self, surface: u32) -> bool {
        self.against.get_or_init(|| picked(&self.batch.rules.against, &self.terrain.surfaces))[surface as usize]
    }

    /// Whether a face is steep, and was not named as this batch's ground.
    #[inline]
    pub fn is_wall(&self, facet: &Facet) -> bool {
        is_steep(facet) && (self.batch.rules.on.is_empty() || !self.belongs_on(facet.surface))
    }

    /// False only if no loose triangle of the terrain `is_wall`.
    #[inline]
    pub fn may_have_walls(&self) -> bool {
        let ground = &self.terrain.ground;
        let has_wall = || ground.baked_facets().iter().any(|facet| self.is_wall(facet));
        *self.may_have_walls.get_or_init(|| !ground.instances().list().is_empty() || has_wall())
    }

    pub fn avoided(&self) -> &Landmarks {
        self.avoided.get_or_init(|| Landmarks::named(&self.batch.rules.siting.avoid, self.terrain, self.named))
    }

    /// One for each entry of `away`.
    pub fn kept_away(&self) -> &[Landmarks] {
        let away = self.batch.rules.siting.away.iter();
        self.kept_away.get_or_init(|| away.map(|away| Landmarks::named(&away.from, self.terrain, self.named)).collect())
    }
}

/// Whether a face is steeper than 60 degrees.
#[inline]
pub(crate) fn is_steep(facet: &Facet) -> bool {
    let cross = facet.cross();
    // The cosine of 60 degrees is a half, and both sides are squared.
    4.0 * cross.y * cross.y < cross.length_squared()
}
