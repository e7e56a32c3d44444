//! A prop in the world: its asset's shape under its final transform.

use crate::{
    AssetShape, Role, Rules, batch_context::BatchContext, contact::PosedMesh, expectation::Expectation,
    mounting::floors_below, solid::Solid, tolerance::VISIBLE,
};
use glam::{DAffine3, DVec2, DVec3};
use strew_geometry::{Bounds, Rect, lift, plan, polygon};
use strew_model::{
    Prop,
    settings::{Rest, SinkFrom},
};

/// A planted prop takes the room over its soles for this share of its height. Above that, crowns may mingle.
const TRUNK_SHARE: f64 = 0.5;
/// The most that this comes to in metres, since even a tall tree's branches may start low.
const TALLEST_TRUNK: f64 = 1.0;
/// A prop may be this many times its bed-in deep, since the audit measures its size in its own way.
const BED_IN_ALLOWANCE: f64 = 2.0;
/// The middle of a footprint's box and its centroid can be this share of its diagonal apart, as in a triangle.
const CENTRE_DOUBT: f64 = 1.0 / 6.0;
/// Indoors, what reaches into these heights over a prop's ground is surely on its storey: from a step down to a door's top.
const STOREY: [f64; 2] = [-0.2, 1.8];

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
        Self::with_shape(context, prop, &context.batch.shapes[usize::from(prop.asset)])
    }

    #[inline]
    pub fn with_shape(context: &'a BatchContext<'a>, prop: &'a Prop, shape: &'a AssetShape) -> Self {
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
    pub fn is_attached(&self) -> bool {
        self.rules().rest == Rest::Attached
    }

    #[inline]
    pub fn is(&self, role: Role) -> bool {
        self.rules().role == role
    }

    /// Whether both are planted pieces of one layer's runs, and meet at most near their ends.
    #[inline]
    pub fn is_joined_to(&self, other: &Self) -> bool {
        self.is_in_run_with(other) && self.is_planted() && other.is_planted() && !self.meets_in_the_middle(other)
    }

    /// Whether both are of one layer's runs.
    #[inline]
    pub fn is_in_run_with(&self, other: &Self) -> bool {
        matches!(self.rules().role, Role::Run { .. }) && self.context.layer == other.context.layer
    }

    /// Whether the middle halves of two footprints overlap.
    pub fn meets_in_the_middle(&self, other: &Self) -> bool {
        polygon::overlap(&self.core(), &other.core()) >= 0.0
    }

    /// The middle half of its footprint, each way.
    fn core(&self) -> Vec<DVec2> {
        self.footprint().into_iter().map(|corner| corner.midpoint(self.centre())).collect()
    }

    /// Whether it belongs to a pile or a fill.
    #[inline]
    pub fn is_member(&self) -> bool {
        matches!(self.rules().role, Role::Pile | Role::Fill)
    }

    pub fn shares_pile_with(&self, other: &Self) -> bool {
        self.is_member()
            && self.context.layer == other.context.layer
            && self.prop.group.is_some()
            && self.prop.group == other.prop.group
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

    /// The point on the ground that the generator gives as its centre, if that is a fair centre too. A rule of the centre
    /// is broken only if it is broken there as well, since a footprint has no one centre.
    pub fn believed_spot(&self) -> Option<DVec3> {
        let fair = match self.expectation() {
            Expectation { is_planted: true, .. } => {
                Bounds { low: self.shape.base[0], high: self.shape.base[1] }.transformed(self.transform).in_plan()
            }
            Expectation { is_borne_from_below: false, .. } => self.bounds,
            _ => Rect::around(self.centre(), CENTRE_DOUBT * self.bounds.size().length()),
        };
        Some(self.prop.spot).filter(|&spot| !self.is(Role::Found) && fair.grown(VISIBLE).contains(plan(spot)))
    }

    /// Its convex outline in plan, which for a planted prop is that of its foot.
    pub fn footprint(&self) -> Vec<DVec2> {
        let points = if self.is_planted() { &self.shape.foot } else { &self.shape.hull.vertices };
        polygon::convex_hull(points.iter().map(|&point| plan(self.transform.transform_point3(point))))
    }

    /// The heights at which a thing is beside it.
    pub fn storey(&self) -> [f64; 2] {
        if self.rules().open_sky {
            return [f64::MIN, f64::MAX];
        }
        let floor = self.is_attached().then(|| floors_below(self).into_iter().reduce(f64::min)).flatten();
        let ground = floor.unwrap_or_else(|| self.believed_spot().map_or(self.bottom, |spot| spot.y));
        STOREY.map(|height| ground + height)
    }

    /// The unit vector from another's middle to its own.
    pub fn direction_from(&self, other: &Self) -> DVec3 {
        let [own, other] = [self, other].map(|body| lift(body.centre(), body.bottom.midpoint(body.top)));
        let is_beside = plan(own - other).length() > VISIBLE;
        if is_beside { (own - other).with_y(0.0).normalize() } else { (own - other).normalize_or(DVec3::Y) }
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

    /// How deep its bed-in may take it into ground with this normal, or into what lies on that ground.
    #[inline]
    pub fn bed_allowance(&self, normal: DVec3) -> f64 {
        let bedded = || if self.is_planted() { self.bounds.size().min_element() } else { self.width(normal) };
        if self.rules().bed_in > 0.0 { BED_IN_ALLOWANCE * self.rules().bed_in * bedded() } else { 0.0 }
    }

    /// Its real triangles, a planted prop's crown included.
    pub fn mesh(&self) -> PosedMesh<'a> {
        let bounds = if self.is_planted() {
            Bounds::of(self.shape.hull.vertices.iter().map(|&vertex| self.transform.transform_point3(vertex)))
        } else {
            Bounds { low: lift(self.bounds.min, self.bottom), high: lift(self.bounds.max, self.top) }
        };
        PosedMesh::new(&self.shape.triangles, self.transform, bounds)
    }

    /// The heights of its hull's lower and upper side over a point.
    pub fn hull_over(&self, point: DVec2) -> Option<[f64; 2]> {
        let inverse = self.transform.matrix3.inverse();
        let start = inverse * (lift(point, self.bottom) - self.transform.translation);
        Some(self.shape.hull.span_on_line(start, inverse.y_axis)?.map(|height| self.bottom + height))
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
