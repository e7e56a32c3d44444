//! A prop in the world: its asset's shape under its final transform.

use crate::{AssetShape, Role, Rules, batch_context::BatchContext, expectation::Expectation, penetration::Solid};
use glam::{DAffine3, DVec2, DVec3};
use strew_geometry::{Rect, plan};
use strew_model::{Prop, settings::SinkFrom};

/// A planted prop takes the room over its soles for this share of its height. Above that, crowns may mingle.
const TRUNK_SHARE: f64 = 0.5;
/// The most that this comes to in metres, since even a tall tree's branches may start low.
const TALLEST_TRUNK: f64 = 1.0;

pub(crate) struct Body<'a> {
    pub context: &'a BatchContext<'a>,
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
    pub fn new(context: &'a BatchContext<'a>, prop: &'a Prop) -> Self {
        let shape = &context.batch.shapes[usize::from(prop.asset)];
        let transform = prop.transform();
        let is_planted = context.expectation.is_planted;
        let (mut low, mut high) = (DVec3::MAX, DVec3::MIN);
        if is_planted || !shape.graph.is_dense() {
            for &point in if is_planted { &shape.foot } else { &shape.hull.vertices } {
                let turned = transform.matrix3 * point;
                (low, high) = (low.min(turned), high.max(turned));
            }
        } else {
            (0..3).for_each(|axis| [low[axis], high[axis]] = shape.graph.span(transform.matrix3.row(axis)));
        }
        let (low, high) = (low + transform.translation, high + transform.translation);
        let top = if is_planted { high.y.max(low.y + shape.size.y * f64::from(prop.scale)) } else { high.y };
        Self { context, prop, shape, transform, bounds: Rect { min: plan(low), max: plan(high) }, bottom: low.y, top }
    }

    #[inline]
    pub fn rules(&self) -> &'a Rules {
        self.context.batch.rules
    }

    #[inline]
    pub fn expectation(&self) -> Expectation {
        self.context.expectation
    }

    #[inline]
    pub fn is_planted(&self) -> bool {
        self.expectation().is_planted
    }

    #[inline]
    pub fn is(&self, role: Role) -> bool {
        self.rules().role == role
    }

    pub fn shares_pile_with(&self, other: &Self) -> bool {
        self.is(Role::Pile)
            && self.context.layer == other.context.layer
            && self.prop.group.is_some()
            && self.prop.group == other.prop.group
    }

    /// Whether the inside of its hull must be clear. A scene's chair may well have something between its legs.
    pub fn needs_whole_hull(&self) -> bool {
        self.shape.fills_hull || !self.is(Role::Found)
    }

    pub fn name(&self) -> String {
        self.context.batch.names.of(self.prop)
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
        self.shape.graph.width(self.transform.matrix3.transpose() * direction)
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
        let rise = (TRUNK_SHARE * (self.top - self.bottom)).min(TALLEST_TRUNK) + self.sink();
        let pieces = &self.shape.pieces[..if is_planted { self.shape.pieces.len() } else { 1 }];
        pieces.iter().map(move |piece| if is_planted { Solid { points: &piece.sole, rise, ..hull } } else { hull })
    }
}
