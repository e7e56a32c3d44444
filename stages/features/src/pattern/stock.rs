//! The assets of a mix, for patterns that measure each prop before they give it a place.

use super::disorder::entry_of;
use crate::{AssetPool, draw::draw_one};
use glam::{DMat3, DQuat, DVec2, DVec3};
use strew_geometry::{Rect, plan};
use strew_model::{Catalogue, Draw, Measure, settings::Rest};

/// One entry of a layer's mix.
#[derive(Clone, Copy)]
pub struct StockFamily<'a> {
    pub share: f64,
    pub pool: &'a AssetPool,
    pub catalogue: &'a Catalogue,
    pub rest: Rest,
}

pub struct Stock<'a> {
    families: Vec<StockFamily<'a>>,
    shares: Vec<f64>,
}

/// An asset at a scale.
#[derive(Clone, Copy)]
pub(crate) struct Drawn<'a> {
    pub entry: usize,
    pub draw: Draw,
    pub asset: &'a Measure,
    pub rest: Rest,
}

impl<'a> Stock<'a> {
    pub fn new(families: Vec<StockFamily<'a>>) -> Self {
        Self { shares: families.iter().map(|family| family.share).collect(), families }
    }

    /// Of any entry, by their shares.
    pub(crate) fn draw(&self, id: u64) -> Option<Drawn<'a>> {
        self.draw_of(entry_of(id, &self.shares), id)
    }

    pub(crate) fn draw_of(&self, entry: usize, id: u64) -> Option<Drawn<'a>> {
        let StockFamily { pool, catalogue, rest, .. } = self.families[entry];
        draw_one(id, pool).map(|draw| Drawn { entry, draw, asset: &catalogue.assets[usize::from(draw.asset)], rest })
    }

    /// The box of each asset that has a share, at its least and at its greatest scale.
    pub(crate) fn sizes(&self) -> impl Iterator<Item = DVec3> {
        self.families.iter().filter(|family| family.share > 0.0).flat_map(|family| {
            let choices = family.pool.choices.iter();
            choices.flat_map(|it| it.scale.map(|scale| family.catalogue.assets[usize::from(it.asset)].size() * scale))
        })
    }
}

impl Drawn<'_> {
    pub fn size(&self) -> DVec3 {
        self.asset.size() * self.scales()
    }

    fn scales(&self) -> DVec3 {
        DVec3::new(f64::from(self.draw.stretch), 1.0, 1.0) * f64::from(self.draw.scale)
    }

    /// From a point of the asset to the centre of its footprint, which is what seating puts on a spot.
    pub fn way_to_spot(&self, from: DVec3, rotation: DQuat) -> DVec2 {
        let matrix = DMat3::from_quat(rotation) * DMat3::from_diagonal(self.scales());
        Rect::of(self.asset.footprint_points(self.rest).iter().map(|&point| plan(matrix * (point - from)))).centre()
    }
}
