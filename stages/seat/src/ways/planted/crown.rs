//! Whether a planted prop's crown, which is the whole of its hull, is clear of its ground and of the rest of the level.

use super::Posed;
use crate::{Misfit, local_ground::LocalGround};
use glam::{DVec2, DVec3};
use strew_geometry::{Bounds, Facet, Hit, Rect, TriangleTree, plan, polygon};
use strew_model::Reason;

/// Bounds the work on a detailed crown: only this many of its corners are compared with the ground.
const MOST_CROWN_PROBES: usize = 64;
/// Within a crown this narrow, the ground is taken to be the plane at its foot.
const SMALL_CROWN: f64 = 0.25;
/// A crown is slim if the square of its width along the slope is under this share of the square of its height.
const SLIM_CROWN: f64 = 0.5;
/// What rises no more than this over the highest ground at the foot was judged with the foot.
const FOOT_LEVEL: f64 = 0.01;
/// A plant that is wider than this share of its height may not reach into a bank, however high that is.
const SQUAT_WIDTH: f64 = 0.5;
/// A crown may brush this many metres into a wall of its own ground, if the floor goes on beneath that.
const BRUSHING: f64 = 0.2;

pub(super) fn is_obstacle(local: &LocalGround, facet: &Facet) -> bool {
    !local.is_ground[facet.surface as usize] || facet.cross().y < 0.0
}

/// Whether the crown is so slim and small that it cannot reach into a hill before the foot is deep.
#[inline]
fn has_narrow_crown(posed: &Posed, local: &LocalGround) -> bool {
    let size = posed.asset.size();
    let is_slim = plan(size).length_squared() * (1.0 + local.rise.length_squared()) < SLIM_CROWN * size.y * size.y;
    is_slim && plan(size).max_element() * posed.scale < SMALL_CROWN
}

/// How far the layer's ground rises over any corner of the hull. Of a narrow crown, only the middle may lean into a wall.
#[inline]
pub(super) fn crown_depth(posed: &Posed, local: &LocalGround) -> f64 {
    let vertices = &posed.asset.hull.vertices;
    let corners = |stride| vertices.iter().step_by(stride).map(|&vertex| posed.matrix * vertex);
    if !has_narrow_crown(posed, local) {
        depth_over(corners(vertices.len().div_ceil(MOST_CROWN_PROBES)), posed, local)
    } else if local.around.terrain.ground.has_no_mesh() || plan(posed.matrix.y_axis) == DVec2::ZERO {
        0.0
    } else {
        depth_over([Bounds::of(corners(1)).centre()].into_iter(), posed, local)
    }
}

/// The same over some points, which are measured from the pivot.
fn depth_over(points: impl Iterator<Item = DVec3>, posed: &Posed, local: &LocalGround) -> f64 {
    let Posed { asset, matrix, pivot, .. } = *posed;
    // Indoors, ground above the prop is another storey.
    let ceiling = if local.site.open_sky { f64::MAX } else { local.origin.y + (matrix * asset.size()).length() };
    let is_squat = !local.site.open_sky && plan(asset.size()).max_element() > SQUAT_WIDTH * asset.size().y;
    let (ground, is_own) = (&local.around.terrain.ground, |hit: &Hit| local.is_ground[hit.surface as usize]);
    let depth = |point: DVec3| {
        let point = point + pivot + local.origin;
        match ground.below(plan(point), ceiling).filter(|hit| hit.y > point.y) {
            Some(top) if is_own(&top) => top.y - point.y,
            _ if is_squat => bank_around(point, local).unwrap_or(0.0),
            _ => 0.0,
        }
    };
    points.map(depth).fold(0.0, f64::max)
}

/// How deep a point is in its ground where that is high or has cover over it. A side of the ground must be between the
/// point and the spot, or else that ground is another storey.
fn bank_around(point: DVec3, local: &LocalGround) -> Option<f64> {
    let (ground, middle) = (&local.around.terrain.ground, local.origin.with_y(point.y));
    let (is_own, mut between, mut column) = (|surface: u32| local.is_ground[surface as usize], Vec::new(), Vec::new());
    ground.column(plan(point), &mut column);
    let (over, under) = column.split_at(column.partition_point(|hit| hit.y > point.y));
    let over = over.last().filter(|hit| is_own(hit.surface) && (hit.cross.y > 0.0 || under.is_empty()))?;
    let has_floor = under.first().is_some_and(|floor| floor.y > local.origin.y - FOOT_LEVEL - (over.y - point.y) / 2.0);
    ground.visit_facets_of(Rect::of([plan(middle), plan(point)]), &is_own, |facet| between.push(facet));
    let side = TriangleTree::new(between.iter().map(|facet| facet.corners)).first_hit(point, middle - point, 1.0)?;
    // From inside a bank, the first face on the way to the spot is seen from behind. That of a hump is not.
    let is_inside = under.is_empty() || between[side.triangle].cross().dot(middle - point) > 0.0;
    let only_brushes = has_floor && side.distance * middle.distance(point) <= BRUSHING;
    (is_inside && !only_brushes).then_some(over.y - point.y)
}

/// Refuses a crown that something cuts into or, under open sky, hangs over.
pub(super) fn check_crown(posed: &Posed, depth: f64, local: &LocalGround) -> Result<(), Misfit> {
    let Posed { asset, scale, rotation, pivot, .. } = *posed;
    let points = || asset.hull.vertices.iter().map(|&vertex| rotation * vertex * scale + pivot);
    let bounds = Rect::of(points().map(plan));
    let top = points().map(|point| point.y).fold(f64::MIN, f64::max);
    let mut misfit = None;
    let mut shape = None;
    local.around.terrain.ground.visit_loose_facets(local.in_world(bounds), |facet| {
        let mut part: Vec<DVec3> = Vec::new();
        if misfit.is_none() && is_obstacle(local, &facet) && facet.span()[1] - local.origin.y > depth + FOOT_LEVEL {
            let (outline, hull) = shape.get_or_insert_with(|| {
                (polygon::convex_hull(points().map(plan)), asset.hull.transformed(scale, rotation, pivot))
            });
            part.extend(facet.corners.map(|corner| corner - local.origin));
            polygon::clip(&mut part, |point| point.y - depth - FOOT_LEVEL);
            polygon::clip_to_plan(&mut part, outline);
            for plane in hull.planes.iter().filter(|plane| plane.normal.y < 0.0 || !local.site.open_sky) {
                polygon::clip(&mut part, |point| -plane.distance(point));
            }
        }
        if !part.is_empty() {
            let reason = if part.iter().all(|point| point.y > top) { Reason::UnderCover } else { Reason::Obstructed };
            misfit = Some(Misfit { reason, by: 0.0, surface: Some(facet.surface) });
        }
    });
    misfit.map_or(Ok(()), Err)
}
