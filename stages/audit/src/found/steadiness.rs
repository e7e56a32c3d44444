//! Whether a thing could stand by itself on level ground. It goes by the thing's own shape, wherever that is now.

use super::{FoundScene, balance::beyond};
use crate::tolerance::{BEARING, VISIBLE};
use glam::{DQuat, DVec3};
use strew_geometry::{Bounds, plan, polygon};

/// A thing's base is within this share of its length of its lowest point.
const BASE_SHARE: f64 = 0.02;
/// The tangent of 4 degrees. A thing that topples at less of a tilt stands only by luck.
const LEAST_STEADINESS: f64 = 0.07;
/// A thing that is under this many times as tall as it is thick lies on its side.
const LYING: f64 = 1.3;

impl FoundScene<'_> {
    /// Whether some props, fixed together, have their weight well within their base.
    pub fn is_steady(&self, thing: &[usize]) -> bool {
        self.is_steady_once_turned(thing, DQuat::IDENTITY)
    }

    pub fn is_steady_once_turned(&self, thing: &[usize], turn: DQuat) -> bool {
        let corners = || self.corners(thing).map(|corner| turn * corner);
        let whole = Bounds::of(corners());
        let top_of_base = whole.low.y + (BASE_SHARE * whole.size().max_element()).max(BEARING);
        let base = polygon::convex_hull(corners().filter(|at| at.y <= top_of_base).map(plan));
        let is_within = |centre: DVec3| -beyond(&base, plan(centre)) > LEAST_STEADINESS * (centre.y - whole.low.y);
        self.centres_of_mass(thing).into_iter().any(|centre| is_within(turn * centre))
    }

    /// Whether they are about as low as they could be, and so can only rock or roll.
    pub(super) fn is_lying(&self, thing: &[usize]) -> bool {
        let outline = polygon::convex_hull(self.corners(thing).map(plan));
        let across = if outline.len() > 2 { polygon::width(&outline, polygon::narrowest(&outline)) } else { 0.0 };
        // A flat thing that is held at a slant is wide in plan, so its own thickness counts.
        let thickness = if let [only] = thing { across.min(self.sizes[*only].sides[0]) } else { across };
        Bounds::of(self.corners(thing)).size().y < LYING * thickness + VISIBLE
    }

    /// The corners of some props' hulls, in the world.
    pub(super) fn corners(&self, props: &[usize]) -> impl Iterator<Item = DVec3> {
        props.iter().flat_map(|&index| {
            let (found, transform) = (&self.props[index], self.props[index].prop.transform());
            self.shapes[found.shape].hull.vertices.iter().map(move |&at| transform.transform_point3(at))
        })
    }

    /// A mesh does not say where its mass is. These are the centres if every part is solid, and if every part is hollow.
    fn centres_of_mass(&self, thing: &[usize]) -> [DVec3; 2] {
        [true, false].map(|is_solid| {
            let (mut total, mut moment) = (0.0, DVec3::ZERO);
            for found in thing.iter().map(|&index| &self.props[index]) {
                let (range, scale) = (&self.shapes[found.shape].mass, f64::from(found.prop.scale));
                let (mass, factor) =
                    if is_solid { (range.filled, scale * scale * scale) } else { (range.skin, scale * scale) };
                total += factor * mass.amount;
                moment += factor * mass.amount * found.prop.transform().transform_point3(mass.centre);
            }
            moment / total.max(f64::MIN_POSITIVE)
        })
    }
}
