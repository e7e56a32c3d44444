//! The room that a seated prop takes from others.

use crate::{Catalogue, Seated, settings::Rest};
use glam::DVec2;
use strew_geometry::{plan, polygon};

/// Props that are not piled stay this far apart in plan, so that none seems to lean on another.
pub const CLEARANCE: f64 = 0.015;

/// Seated props of one family.
#[derive(Clone, Copy)]
pub struct Occupants<'a> {
    pub seated: &'a [Seated],
    pub catalogue: &'a Catalogue,
    pub rest: Rest,
    /// What newcomers must keep from them: the layer's `spacing` within a layer, and otherwise zero.
    pub spacing: f64,
}

impl Seated {
    /// The outline of the footprint, measured from `origin`.
    pub fn footprint(&self, catalogue: &Catalogue, rest: Rest, origin: DVec2) -> Vec<DVec2> {
        let mut transform = self.prop.transform();
        transform.translation -= strew_geometry::lift(origin, 0.0);
        let points = catalogue.assets[usize::from(self.prop.asset)].footprint_points(rest);
        polygon::convex_hull(points.iter().map(|&point| plan(transform.transform_point3(point))))
    }

    /// Whether the two are nearer than `spacing` in plan, and on the same storey.
    #[inline]
    pub fn crowds(&self, other: &Self, spacing: f64) -> bool {
        let apart = self.prop.spot - other.prop.spot;
        plan(apart).length_squared() < spacing * spacing && apart.y.abs() < spacing
    }

    /// Whether the footprints could overlap, going by their circles and heights.
    #[inline]
    fn may_overlap(&self, other: &Self) -> bool {
        let apart = self.prop.spot - other.prop.spot;
        let reach = f64::from(self.radius + other.radius) + CLEARANCE;
        // On a slope, each reaches below its own spot.
        plan(apart).length_squared() < reach * reach
            && apart.y < f64::from(other.height + self.radius)
            && -apart.y < f64::from(self.height + other.radius)
    }
}

impl Occupants<'_> {
    /// Whether `own`, one of these, shares ground with `other`, one of `others`.
    pub fn overlaps(&self, own: &Seated, others: &Self, other: &Seated) -> bool {
        let origin = plan(own.prop.spot);
        own.may_overlap(other)
            && polygon::overlap(
                &own.footprint(self.catalogue, self.rest, origin),
                &other.footprint(others.catalogue, others.rest, origin),
            ) > -CLEARANCE
    }
}
