//! A prop in the world.

use crate::{AssetShape, Batch, Role, Rules, penetration::Solid};
use glam::{DAffine3, DVec2, DVec3};
use std::cell::OnceCell;
use strew_geometry::{Facet, Rect, plan};
use strew_model::{
    Prop, Terrain, picked,
    settings::{Rest, SinkFrom},
};

/// A batch on a terrain.
pub(crate) struct Lot<'a> {
    pub batch: Batch<'a>,
    pub terrain: &'a Terrain,
    /// Equal for the lots of one layer.
    pub layer: usize,
    /// For each surface, whether it is this batch's ground. Most neighbours are never asked.
    own_ground: OnceCell<Vec<bool>>,
}

impl<'a> Lot<'a> {
    pub fn all(terrain: &'a Terrain, batches: impl Iterator<Item = &'a Batch<'a>> + Clone) -> Vec<Self> {
        let layer = |name: &str| batches.clone().take_while(|batch| batch.layer != name).count();
        let lot = |&batch: &Batch<'a>| Self { batch, terrain, layer: layer(batch.layer), own_ground: OnceCell::new() };
        batches.clone().map(lot).collect()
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
        let is_steep = 4.0 * cross.y * cross.y < cross.length_squared();
        is_steep && (self.batch.rules.on.is_empty() || !self.belongs_on(facet.surface))
    }
}

pub(crate) struct Body<'a> {
    pub lot: &'a Lot<'a>,
    pub prop: &'a Prop,
    pub shape: &'a AssetShape,
    pub transform: DAffine3,
    /// Around its footprint, which for a planted prop is its foot.
    pub bounds: Rect,
    pub bottom: f64,
    pub top: f64,
}

impl<'a> Body<'a> {
    #[inline]
    pub fn new(lot: &'a Lot<'a>, prop: &'a Prop) -> Self {
        let shape = &lot.batch.shapes[usize::from(prop.asset)];
        let transform = prop.transform();
        let is_planted = lot.batch.rules.rest == Rest::Planted;
        let (mut low, mut high) = (DVec3::MAX, DVec3::MIN);
        if is_planted || !shape.walk.is_dense() {
            for &point in if is_planted { &shape.foot } else { &shape.hull.vertices } {
                let turned = transform.matrix3 * point;
                (low, high) = (low.min(turned), high.max(turned));
            }
        } else {
            (0..3).for_each(|axis| [low[axis], high[axis]] = shape.walk.span(transform.matrix3.row(axis)));
        }
        let (low, high) = (low + transform.translation, high + transform.translation);
        let top = if is_planted { high.y.max(low.y + shape.size.y * f64::from(prop.scale)) } else { high.y };
        Self { lot, prop, shape, transform, bounds: Rect { min: plan(low), max: plan(high) }, bottom: low.y, top }
    }

    #[inline]
    pub fn rules(&self) -> &'a Rules {
        self.lot.batch.rules
    }

    #[inline]
    pub fn is_planted(&self) -> bool {
        self.rules().rest == Rest::Planted
    }

    #[inline]
    pub fn is(&self, role: Role) -> bool {
        self.rules().role == role
    }

    pub fn shares_pile_with(&self, other: &Self) -> bool {
        self.is(Role::Pile)
            && self.lot.layer == other.lot.layer
            && self.prop.group.is_some()
            && self.prop.group == other.prop.group
    }

    /// Whether the inside of its hull must be clear. A scene's chair may well have something between its legs.
    pub fn needs_whole_hull(&self) -> bool {
        self.shape.fills_hull || !self.is(Role::Found)
    }

    pub fn name(&self) -> String {
        self.lot.batch.names.of(self.prop)
    }

    #[inline]
    pub fn scale(&self) -> f64 {
        f64::from(self.prop.scale)
    }

    #[inline]
    pub fn centre(&self) -> DVec2 {
        self.bounds.centre()
    }

    pub fn centre_of_mass(&self) -> DVec3 {
        self.transform.transform_point3(self.shape.centre_of_mass)
    }

    /// A unit vector of the world, in the asset's space.
    pub fn local_direction(&self, direction: DVec3) -> DVec3 {
        (self.transform.matrix3.transpose() * direction).normalize_or(DVec3::Y)
    }

    pub fn width(&self, direction: DVec3) -> f64 {
        self.shape.walk.width(self.transform.matrix3.transpose() * direction)
    }

    /// How far its lowest point was asked to go into the ground, at most.
    #[inline]
    pub fn sink(&self) -> f64 {
        self.rules().sink.map_or(0.0, |sink| match sink.from {
            SinkFrom::Lowest => sink.depth[1].max(0.0),
            SinkFrom::Pivot => (sink.depth[1] + self.transform.translation.y - self.bottom).max(0.0),
        })
    }

    pub fn hull(&self) -> Solid<'a> {
        Solid { points: &self.shape.hull.vertices, transform: self.transform, rise: 0.0 }
    }

    /// The room that it takes: its hull, or if it is planted the column over each sole.
    pub fn solids(&self) -> impl Iterator<Item = Solid<'a>> + Clone + use<'a> {
        let (hull, is_planted) = (self.hull(), self.is_planted());
        let rise = (0.5 * (self.top - self.bottom)).min(1.0) + self.sink();
        let pieces = &self.shape.pieces[..if is_planted { self.shape.pieces.len() } else { 1 }];
        pieces.iter().map(move |piece| if is_planted { Solid { points: &piece.sole, rise, ..hull } } else { hull })
    }
}
