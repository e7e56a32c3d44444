//! Segments in space, as seen from above.

use glam::DVec3;
use strew_geometry::{Rect, plan};

/// A crossing this share of a crease's length past its end still counts, so that none slips between two creases.
const PAST_END: f64 = 1e-9;

/// The part of a segment that lies over `rect`, by Liang-Barsky clipping.
#[inline]
pub(crate) fn clip_to(rect: Rect, a: DVec3, b: DVec3) -> Option<[DVec3; 2]> {
    let (start, along) = (plan(a), plan(b - a));
    if !rect.overlaps(Rect::of([start, plan(b)])) {
        return None;
    }
    let (mut enter, mut leave) = (0.0f64, 1.0f64);
    for axis in (0..2).filter(|&axis| along[axis] != 0.0) {
        let [one, other] = [rect.min, rect.max].map(|side| (side[axis] - start[axis]) / along[axis]);
        (enter, leave) = (enter.max(one.min(other)), leave.min(one.max(other)));
    }
    (enter < leave).then(|| [a + (b - a) * enter, a + (b - a) * leave])
}

/// Where `edge` passes over or under `crease`, and the height of the crease there.
#[inline]
pub(crate) fn crossing([a, b]: [DVec3; 2], [from, to]: [DVec3; 2]) -> Option<(DVec3, f64)> {
    let along = plan(to - from);
    let (side_a, side_b) = (along.perp_dot(plan(a - from)), along.perp_dot(plan(b - from)));
    if side_a * side_b >= 0.0 {
        return None;
    }
    let at = a + (b - a) * (side_a / (side_a - side_b));
    let share = plan(at - from).dot(along) / along.length_squared();
    (-PAST_END..=1.0 + PAST_END).contains(&share).then_some((at, from.y + (to.y - from.y) * share))
}
