//! Measures the gaps under a planted prop's soles.

use super::{DEEPEST_INSIDE, Posed};
use crate::{
    Misfit,
    cracks::{self, HIGHEST_STEP},
    footprint::Footprint,
    local_ground::LocalGround,
};
use glam::{DVec2, DVec3};
use strew_geometry::{HeightField, Rect, plan, polygon};
use strew_model::{Piece, Reason, Seated};

/// A sole's sides are probed this often, since the ground may dip between its corners.
const PROBE_STEP: f64 = 0.12;
/// Bounds the work on one side of a huge sole.
const MOST_SIDE_PROBES: f64 = 64.0;

/// The least and greatest height of the soles above the ground.
pub(super) struct FootGaps {
    pub outline: [f64; 2],
    /// Inside the outline there may be a hollow or a hump.
    pub inner: [f64; 2],
}

/// The span of no values.
const NO_GAPS: [f64; 2] = [f64::MAX, f64::MIN];

/// Measures by the cheapest means that is exact there.
#[inline]
pub(super) fn foot_gaps(posed: &Posed, footprint: &Footprint, local: &mut LocalGround) -> Result<FootGaps, Misfit> {
    let in_world = local.in_world(footprint.bounds);
    match bare_height_field(local, in_world) {
        Some(height_field) if height_field.is_one_plane(in_world) => {
            let soles = posed.asset.pieces.iter().flat_map(|piece| &piece.sole);
            let points = soles.map(|&point| posed.matrix * point + posed.pivot);
            let outline = points.map(|point| point.y - local.rise.dot(plan(point))).fold(NO_GAPS, widened);
            Ok(FootGaps { outline, inner: NO_GAPS })
        }
        Some(height_field) => {
            sole_gaps(posed, |point| Some(height_field.sample(plan(local.origin) + point)?.0 - local.origin.y))
        }
        None => {
            footprint.check_ground_is_near(local)?;
            local.gather_under(footprint.bounds);
            let on_whole_ground = footprint.check_level(local).and_then(|()| sole_gaps(posed, |it| local.height(it)));
            on_whole_ground.or_else(|misfit| match footprint.check_over_cracks(local) {
                // A crack shows no daylight, so over one the sole is held to the plane at its spot.
                Ok(true) => {
                    footprint.check_spikes(local, DEEPEST_INSIDE * footprint.top)?;
                    sole_gaps(posed, |point| {
                        let on_plane = local.rise.dot(point);
                        let height = local.height(point);
                        let is_sunken = height.is_none_or(|height| height <= on_plane - HIGHEST_STEP);
                        if is_sunken && cracks::is_between_sides(point, local) { Some(on_plane) } else { height }
                    })
                }
                _ => Err(misfit),
            })
        }
    }
}

#[inline]
fn widened([least, most]: [f64; 2], value: f64) -> [f64; 2] {
    [if value < least { value } else { least }, if value > most { value } else { most }]
}

/// Probes `ground` along each side of the soles, and under those of their inner vertices that bridge no crack.
#[inline]
fn sole_gaps(posed: &Posed, ground: impl Fn(DVec2) -> Option<f64>) -> Result<FootGaps, Misfit> {
    let Posed { asset, matrix, pivot, .. } = *posed;
    let mut outline = NO_GAPS;
    for piece in &asset.pieces {
        let mut from = matrix * piece.sole[piece.sole.len() - 1] + pivot;
        for &corner in &piece.sole {
            let to = matrix * corner + pivot;
            let is_short = from.distance_squared(to) < PROBE_STEP * PROBE_STEP;
            let steps = if is_short { 1 } else { (from.distance(to) / PROBE_STEP).min(MOST_SIDE_PROBES) as u32 + 1 };
            for step in 0..steps {
                let point = if step == 0 { to } else { to.lerp(from, f64::from(step) / f64::from(steps)) };
                outline = widened(outline, point.y - ground(plan(point)).ok_or(Reason::OffEdge)?);
            }
            from = to;
        }
    }
    let inner = asset.pieces.iter().flat_map(|piece| &piece.inner).map(|&vertex| matrix * vertex + pivot);
    let gap = |point: DVec3| {
        let gap = point.y - ground(plan(point))?;
        // The foot goes down by the greatest gap of its outline.
        let is_side = |at: DVec2| ground(at).is_some_and(|y| point.y - y - outline[1] < Seated::LEAST_DAYLIGHT);
        (is_side(plan(point)) || !cracks::has_sides(plan(point), is_side)).then_some(gap)
    };
    let inner = inner.filter_map(gap).fold(NO_GAPS, widened);
    Ok(FootGaps { outline, inner })
}

/// The one height field under `rect`, if there is nothing else there and no hole could hide inside it.
#[inline]
fn bare_height_field<'a>(local: &LocalGround<'a>, rect: Rect) -> Option<&'a HeightField> {
    let ground = &local.around.terrain.ground;
    let mut height_fields = ground.height_fields().iter().filter(|it| it.bounds().overlaps(rect));
    let height_field = height_fields.next().filter(|it| rect.size().cmplt(it.cell_size).all())?;
    let mut is_bare = height_fields.next().is_none();
    if !ground.has_no_mesh() {
        ground.visit_loose_facets(rect, |_| is_bare = false);
    }
    is_bare.then_some(height_field)
}

/// How far the highest vertex of the ground inside any sole is over that sole. Only a flat prop could be swallowed so.
#[inline]
pub(super) fn hump(posed: &Posed, footprint: &Footprint, local: &mut LocalGround) -> f64 {
    let Posed { asset, matrix, pivot, .. } = *posed;
    if asset.foot_size <= asset.size().y {
        return f64::MIN;
    }
    local.gather_under(footprint.bounds);
    let over_sole = |piece: &Piece| {
        let outline = polygon::convex_hull(piece.sole.iter().map(|&vertex| plan(matrix * vertex + pivot)));
        let peaks =
            local.edges.iter().flat_map(|ridge| ridge.ends).filter(|&it| polygon::depth(&outline, plan(it)) > 0.0);
        let (corner, up) = (matrix * piece.sole[0] + pivot, matrix.y_axis);
        peaks.map(|peak| (peak - corner).dot(up) / up.y).fold(f64::MIN, f64::max)
    };
    asset.pieces.iter().map(over_sole).fold(f64::MIN, f64::max)
}
