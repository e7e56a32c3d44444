//! Whether a prop of a build's export is still as a build could have left it.

use super::{FoundScene, rules};
use crate::{Batch, Names, Role, Rules, audit, batch_context::BatchContext, body::Body, ground_finder::GroundFinder};
use glam::DVec3;
use std::slice;
use strew_geometry::{angle_between, lift, plan, polygon};
use strew_model::{
    Pick, Prop, StatedRest,
    settings::{Audit, Rest},
};

/// A build may have sunk a prop for any point that is within this share of its height of the lowest.
const LOW_SHARE: f64 = 0.025;
/// The way from the vertical to the ground's normal is tried in this many steps.
const ALIGN_STEPS: u32 = 8;
/// A sole's outline is probed at steps of this many metres, to find a groove under it, but in at most so many to a side.
const OUTLINE_STEP: f64 = 0.02;
const MOST_STEPS: f64 = 256.0;

impl FoundScene<'_> {
    /// Whether a build placed a prop, and would still find that it meets the level as it should, were it alone there.
    /// The steep faces of what `on` picks are its ground, and no walls.
    pub(super) fn rests_as_built(&self, index: usize, on: &[Pick]) -> bool {
        let found = &self.props[index];
        let Some(stated @ StatedRest { bed_in, settle, .. }) = found.stated else { return false };
        let (sink, role) = (stated.deepest_sink(), Role::Scattered);
        let rules = &Rules { open_sky: false, bed_in, settle, sink, role, ..rules(found.rest, on, None) };
        let (shape, props) = (&self.shapes[found.shape], &[Prop { id: 0, ..found.prop }]);
        let names = Names::Listed(slice::from_ref(&found.name));
        let batches = [Batch { layer: "", names, rules, shapes: slice::from_ref(shape), props }];
        // A build's audit lets a planted prop go half under, but a build sinks it only until the daylight is closed.
        let is_shallow = || {
            let contexts = BatchContext::all(self.terrain, batches.iter(), &[]);
            let body = Body::with_shape(&contexts[0], &found.prop, shape);
            let bed = bed_in * body.bounds.size().max_element().min(shape.size.y * body.scale());
            least_depth_of_foot(&body) <= self.sizes[index].visible_sinking() + bed + body.sink()
        };
        audit(self.terrain, &batches, &[], &Audit::default()).findings.is_empty()
            && (found.rest != Rest::Planted || is_shallow())
    }

    /// In degrees, from a build's planted prop to the nearest way up that `align` could have given it.
    pub(super) fn lean_beyond_align(&self, index: usize) -> f64 {
        let lean = |[body]: [&Body; 1]| {
            let under_foot = GroundFinder::of(body).under(lift(body.centre(), body.bottom));
            let normal = under_foot.map_or(DVec3::Y, |hit| hit.up());
            let ups = (0..=ALIGN_STEPS).map(|step| DVec3::Y.lerp(normal, f64::from(step) / f64::from(ALIGN_STEPS)));
            ups.map(|up| angle_between(up, body.transform.matrix3.y_axis)).fold(f64::MAX, f64::min)
        };
        self.with_bodies([index], lean).to_degrees()
    }
}

/// How deep a planted prop is where it comes nearest to showing daylight: at a sole, or along the outline of one.
fn least_depth_of_foot(body: &Body) -> f64 {
    let (finder, mut points) = (GroundFinder::of(body), body.shape.foot.clone());
    let top = body.shape.base[0].y + LOW_SHARE * body.shape.size.y;
    points.extend(body.shape.hull.vertices.iter().filter(|vertex| vertex.y <= top));
    for piece in &body.shape.pieces {
        let outline = polygon::convex_hull(piece.sole.iter().copied().map(plan));
        for (from, to) in polygon::sides(&outline) {
            let steps = (from.distance(to) * body.scale() / OUTLINE_STEP).min(MOST_STEPS) as u32;
            let along = (1..steps).map(|step| from.lerp(to, f64::from(step) / f64::from(steps)));
            points.extend(along.map(|point| lift(point, piece.sole[0].y)));
        }
    }
    let points = points.into_iter().map(|point| body.transform.transform_point3(point));
    points.filter_map(|at| Some(finder.under(at)?.y - at.y)).fold(f64::MAX, f64::min)
}
