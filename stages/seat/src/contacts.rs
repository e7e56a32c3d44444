//! Every place where a convex body can first meet the ground: its vertices, its edges across ridges, and peaks
//! under its faces.

use crate::{Misfit, body::Body, local_ground::LocalGround};
use glam::{DVec2, DVec3};
use strew_geometry::{BoxMasks, Rect, plan};
use strew_model::Reason;

/// A contact steeper than this gradient is as good as vertical, and its lever arm must stay finite.
const STEEPEST_GRADIENT: f64 = 50.0;
/// A gradient added to the bound on a ridge's height, so that edges which nearly touch are found too.
const RIDGE_SLACK: f64 = 0.02;
/// A face whose normal rises less than this is vertical.
const VERTICAL: f64 = 1e-12;
/// Up to so many ridges are quicker to try against every edge than to compare boxes first.
const FEW_RIDGES: usize = 8;
/// In metres. Rounding cannot put a crossing further than this outside a box.
const ROUNDING: f64 = 1e-6;

/// A point of a body that touches what is beneath it, or could after a small turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// On the body.
    pub point: DVec3,
    /// Straight down to whatever is beneath.
    pub gap: f64,
    /// The gradient of the plane that the two would touch in.
    pub rise: DVec2,
}

fn gradient(normal: DVec3) -> DVec2 {
    (-plan(normal) / normal.y).clamp_length_max(STEEPEST_GRADIENT)
}

/// Replaces `contacts`. The first are the hull's vertices, in order.
pub(crate) fn find(body: &Body, local: &LocalGround, contacts: &mut Vec<Contact>) -> Result<(), Misfit> {
    contacts.clear();
    let mut least = f64::MAX;
    for &point in &body.points {
        let (height, face) = local.top(plan(point)).ok_or(Reason::OffEdge)?;
        least = least.min(point.y - height);
        contacts.push(Contact { point, gap: point.y - height, rise: face.rise });
    }
    let in_reach = |edge: &&crate::local_ground::Edge| Rect::of(edge.ends.map(plan)).overlaps(body.bounds);
    let bend: f64 = local.edges.iter().filter(in_reach).map(|edge| edge.bend).sum();
    if bend == 0.0 {
        return Ok(());
    }
    // No ridge stands higher than this over the line between two vertices' ground.
    let highest = least + (bend / 2.0 + RIDGE_SLACK) * body.reach();
    // An end of a ridge can touch a body in the middle of a face.
    let mut peaks: Vec<DVec3> = Vec::new();
    let is_low = |ends: &&[u32; 2]| ends.iter().any(|&end| contacts[end as usize].gap <= highest);
    let ends = |ends: &[u32; 2]| ends.map(|end| body.points[end as usize]);
    let low_edges = Vec::from_iter(body.shape.edges.iter().filter(is_low).map(ends));
    let (mut masks, are_few) = (BoxMasks::default(), local.edges.len() <= FEW_RIDGES);
    if !are_few {
        masks.fill(body.bounds, low_edges.iter().map(|&edge| Rect::of(edge.map(plan))));
    }
    for ridge in local.edges.iter().filter(in_reach) {
        let cross = |&edge: &[DVec3; 2]| across_ridge(edge, ridge.ends);
        if are_few {
            contacts.extend(low_edges.iter().filter_map(cross));
        } else {
            masks.visit(Rect::of(ridge.ends.map(plan)).grown(ROUNDING), |edge| {
                if let Some(contact) = cross(&low_edges[edge]) {
                    contacts.push(contact);
                }
            });
        }
        let ends = ridge.ends.iter().filter(|&&end| body.bounds.contains(plan(end)));
        peaks.extend(ends);
    }
    peaks.sort_unstable_by_key(|peak| peak.to_array().map(f64::to_bits));
    peaks.dedup();
    contacts.extend(peaks.into_iter().filter_map(|peak| over_peak(body, peak)));
    Ok(())
}

/// Where an edge of the body crosses a ridge in plan.
#[inline(always)]
fn across_ridge([a, b]: [DVec3; 2], [start, end]: [DVec3; 2]) -> Option<Contact> {
    let along = end - start;
    let (side_a, side_b) = (plan(along).perp_dot(plan(a - start)), plan(along).perp_dot(plan(b - start)));
    if side_a * side_b >= 0.0 {
        return None;
    }
    let point = a + (b - a) * (side_a / (side_a - side_b));
    let share = plan(point - start).dot(plan(along)) / plan(along).length_squared();
    let gap = point.y - (start.y + along.y * share);
    (0.0..=1.0).contains(&share).then(|| Contact { point, gap, rise: gradient(along.cross(b - a)) })
}

/// Where the vertical through a peak enters the body from below, by Cyrus-Beck clipping.
fn over_peak(body: &Body, peak: DVec3) -> Option<Contact> {
    let back = body.rotation.conjugate();
    let (start, up) = (back * (peak - body.pivot()) / body.scale, back * DVec3::Y);
    let (mut enter, mut leave, mut normal) = (f64::MIN, f64::MAX, -up);
    for plane in &body.shape.planes {
        let (distance, rate) = (plane.distance(start), plane.normal.dot(up));
        if rate < -VERTICAL && -distance / rate > enter {
            (enter, normal) = (-distance / rate, plane.normal);
        } else if rate > VERTICAL {
            leave = leave.min(-distance / rate);
        }
        if enter > leave || (rate.abs() <= VERTICAL && distance > 0.0) {
            return None;
        }
    }
    let gap = enter * body.scale;
    Some(Contact { point: peak + DVec3::Y * gap, gap, rise: gradient(body.rotation * normal) })
}
