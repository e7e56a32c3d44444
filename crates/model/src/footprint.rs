//! The room that a seated prop takes from others.

use crate::{
    Catalogue, Prop, Seated,
    settings::{Collide, Rest},
};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use strew_geometry::{PosedCollider, plan, polygon};

/// Props that are not piled stay this far apart in plan, so that none seems to lean on another.
pub const CLEARANCE: f64 = 0.015;

/// Props that go by their shapes stay this far apart, so that none seems to bear another.
pub const SHAPE_CLEARANCE: f64 = 0.005;
/// Spots within this distance of what `against` names go to it. It is a metre, so a density is per metre of wall.
pub const AGAINST_REACH: f64 = 1.0;

/// A station, a slot or a hand edit puts an attached prop on the nearest face within this distance.
pub const FACE_REACH: f64 = 1.0;

/// What of some props a newcomer must keep out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum KeepOut {
    Footprint,
    Shape,
    /// They carry what the newcomer rests on, so it may come as near as it likes without crossing them.
    Carrier,
    /// They are of the newcomer's own row or run, so it may touch them. Planted pieces may also overlap at their joints.
    Adjoining,
    /// The newcomer may pass through them.
    Nothing,
}

impl From<Collide> for KeepOut {
    fn from(collide: Collide) -> Self {
        match collide {
            Collide::Footprint => Self::Footprint,
            Collide::Shape => Self::Shape,
        }
    }
}

/// Seated props of one family.
#[derive(Clone, Copy)]
pub struct Occupants<'a> {
    pub seated: &'a [Seated],
    pub catalogue: &'a Catalogue,
    pub rest: Rest,
    /// What newcomers must keep from them: the layer's `spacing` within a layer, and otherwise zero.
    pub spacing: f64,
    pub keep_out: KeepOut,
}

impl Seated {
    /// The outline of the footprint, measured from `origin`.
    pub fn footprint(&self, catalogue: &Catalogue, rest: Rest, origin: DVec2) -> Vec<DVec2> {
        let mut transform = self.prop.transform();
        transform.translation -= strew_geometry::lift(origin, 0.0);
        let points = catalogue.assets[usize::from(self.prop.asset)].footprint_points(rest);
        polygon::convex_hull(points.iter().map(|&point| plan(transform.transform_point3(point))))
    }

    /// Its real triangles, measured from `origin`.
    pub fn shape<'a>(&self, catalogue: &'a Catalogue, origin: DVec3) -> PosedCollider<'a> {
        let Prop { spot, offset, scale, stretch, asset, .. } = self.prop;
        catalogue.assets[usize::from(asset)].collider.stretched(f64::from(stretch)).posed(
            f64::from(scale),
            self.prop.turn(),
            spot - origin + offset.as_dvec3(),
        )
    }

    /// The centre, measured from `origin`, and the radius of a sphere that holds all of it.
    pub fn sphere(&self, catalogue: &Catalogue, origin: DVec3) -> (DVec3, f64) {
        let (asset, scale) = (&catalogue.assets[usize::from(self.prop.asset)], f64::from(self.prop.scale));
        let pivot = self.prop.spot - origin + self.prop.offset.as_dvec3();
        let by = DVec3::new(f64::from(self.prop.stretch), 1.0, 1.0);
        let (middle, size) = (asset.low.midpoint(asset.high) * by, asset.size() * by);
        (pivot + self.prop.turn() * middle * scale, size.length() * scale / 2.0)
    }

    /// No part of it is farther than this from its spot in plan. It is quicker than `sphere`, and less tight.
    #[inline]
    pub fn reach(&self, catalogue: &Catalogue) -> f64 {
        let (asset, Prop { offset, scale, stretch, .. }) = (&catalogue.assets[usize::from(self.prop.asset)], self.prop);
        let farthest_corner = asset.high.max(-asset.low).length_squared().sqrt();
        f64::from(offset.x.abs() + offset.z.abs()) + farthest_corner * f64::from(scale * stretch.max(1.0))
    }

    /// The direction from an attached prop to its face, told by whether its spot is at its top, its foot or its middle.
    pub fn toward_face(&self) -> DVec3 {
        let share_above = self.height / (self.height - self.gap);
        match share_above {
            ..0.25 => DVec3::Y,
            0.75.. => self.prop.turn() * DVec3::NEG_Y,
            _ => self.prop.turn() * DVec3::NEG_Z,
        }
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
    /// Whether `other`, one of `others`, is in the way of `own`, one of these.
    #[inline]
    pub fn overlaps(&self, own: &Seated, others: &Self, other: &Seated) -> bool {
        let clashes = |distance| self.clashes(own, others, other, distance);
        match others.keep_out {
            KeepOut::Nothing => false,
            KeepOut::Adjoining if [self.rest, others.rest] == [Rest::Planted; 2] => {
                self.shares_middle(own, others, other)
            }
            KeepOut::Adjoining => clashes(0.0),
            // What is off the ground has no footprint there.
            KeepOut::Footprint | KeepOut::Shape if self.rest == Rest::Attached || others.rest == Rest::Attached => {
                clashes(CLEARANCE)
            }
            _ if !self.shares_ground(own, others, other) => self.has_crown_among(others) && clashes(0.0),
            KeepOut::Footprint => true,
            KeepOut::Shape => clashes(SHAPE_CLEARANCE),
            KeepOut::Carrier => clashes(0.0),
        }
    }

    /// Whether these have crowns, which reach beyond their footprints, and `others` are solid.
    #[inline]
    pub fn has_crown_among(&self, others: &Self) -> bool {
        self.rest == Rest::Planted && others.rest != Rest::Planted
    }

    #[inline]
    fn shares_ground(&self, own: &Seated, others: &Self, other: &Seated) -> bool {
        let origin = plan(own.prop.spot);
        own.may_overlap(other)
            && polygon::overlaps_by(
                &own.footprint(self.catalogue, self.rest, origin),
                &other.footprint(others.catalogue, others.rest, origin),
                -CLEARANCE,
            )
    }

    /// Whether the footprints still overlap when each is shrunk toward its spot, as those that only share a joint do not.
    fn shares_middle(&self, own: &Seated, others: &Self, other: &Seated) -> bool {
        const MIDDLE_SHARE: f64 = 0.6;
        let middle = |group: &Self, seated: &Seated| {
            let footprint = seated.footprint(group.catalogue, group.rest, plan(seated.prop.spot));
            Vec::from_iter(footprint.into_iter().map(|it| it * MIDDLE_SHARE + plan(seated.prop.spot - own.prop.spot)))
        };
        own.may_overlap(other) && polygon::overlap(&middle(self, own), &middle(others, other)) > -1e-3
    }

    fn clashes(&self, own: &Seated, others: &Self, other: &Seated, distance: f64) -> bool {
        let origin = own.prop.spot;
        let (centre, radius) = own.sphere(self.catalogue, origin);
        let (other_centre, other_radius) = other.sphere(others.catalogue, origin);
        centre.distance(other_centre) <= radius + other_radius + distance
            && own.shape(self.catalogue, origin).clashes(&other.shape(others.catalogue, origin), distance)
    }
}
