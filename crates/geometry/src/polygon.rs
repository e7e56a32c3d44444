//! Polygons in plan. A convex polygon lists its corners so that its signed area is positive.

use crate::plan;
use glam::{DVec2, DVec3};

/// Each side as its two ends, the closing side included.
#[inline]
pub fn sides<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    (0..corners.len()).map(|i| (corners[i], corners[if i + 1 == corners.len() { 0 } else { i + 1 }]))
}

/// The convex hull, by Andrew's monotone chain. Fewer than three corners come back when the points lie on a line.
pub fn convex_hull(points: impl IntoIterator<Item = DVec2>) -> Vec<DVec2> {
    /// A filtered iterator may yield far fewer points than its upper bound.
    const MOST_RESERVED: usize = 4096;
    let unsorted = points.into_iter();
    let mut points: Vec<DVec2> = Vec::with_capacity(unsorted.size_hint().1.unwrap_or(0).min(MOST_RESERVED));
    points.extend(unsorted);
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then_with(|| a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull: Vec<DVec2> = Vec::with_capacity(points.len() + 1);
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..] {
                if (b - a).perp_dot(point - a) > 0.0 {
                    break;
                }
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
#[inline]
pub fn nearest_on_segment(point: DVec2, a: DVec2, b: DVec2) -> DVec2 {
    let along = b - a;
    let length_squared = along.length_squared();
    if length_squared == 0.0 { a } else { a + along * ((point - a).dot(along) / length_squared).clamp(0.0, 1.0) }
}

/// Distance from `point` to the rim of any simple polygon: positive inside, negative outside, by the even-odd rule.
pub fn depth(corners: &[DVec2], point: DVec2) -> f64 {
    let (mut nearest, mut inside) = (f64::INFINITY, false);
    for (a, b) in sides(corners) {
        nearest = nearest.min(nearest_on_segment(point, a, b).distance_squared(point));
        if (a.y > point.y) != (b.y > point.y) && point.x - a.x < (point.y - a.y) / (b.y - a.y) * (b.x - a.x) {
            inside = !inside;
        }
    }
    if inside { nearest.sqrt() } else { -nearest.sqrt() }
}

/// How far two convex polygons overlap, by the separating axis theorem; negative when they are apart.
pub fn overlap(a: &[DVec2], b: &[DVec2]) -> f64 {
    let least_reach = |own: &[DVec2], other: &[DVec2]| {
        sides(own)
            .filter_map(|(from, to)| {
                let inward = (to - from).perp().try_normalize()?;
                Some(other.iter().map(|&corner| (corner - from).dot(inward)).fold(f64::MIN, f64::max))
            })
            .fold(f64::MAX, f64::min)
    };
    least_reach(a, b).min(least_reach(b, a))
}

/// Whether `overlap` is over `least`. It stops at the first axis that shows it is not.
pub fn overlaps_by(a: &[DVec2], b: &[DVec2], least: f64) -> bool {
    let reaches = |own: &[DVec2], other: &[DVec2]| {
        sides(own).all(|(from, to)| {
            let inward = (to - from).perp().try_normalize();
            inward.is_none_or(|inward| other.iter().any(|&corner| (corner - from).dot(inward) > least))
        })
    };
    reaches(a, b) && reaches(b, a)
}

/// Keeps the part of a convex polygon in space where the linear function `inside` is not negative
/// (Sutherland-Hodgman clipping).
pub fn clip(corners: &mut Vec<DVec3>, inside: impl Fn(DVec3) -> f64) {
    if corners.iter().all(|&corner| inside(corner) >= 0.0) {
        return;
    }
    let count = corners.len();
    for i in 0..count {
        let (a, b) = (corners[i], corners[if i + 1 == count { 0 } else { i + 1 }]);
        let (at_a, at_b) = (inside(a), inside(b));
        if at_a >= 0.0 {
            corners.push(a);
        }
        if (at_a > 0.0 && at_b < 0.0) || (at_a < 0.0 && at_b > 0.0) {
            corners.push(a + (b - a) * (at_a / (at_a - at_b)));
        }
    }
    corners.drain(..count);
}

/// Keeps the part of a convex polygon in space that lies over or under the convex `window`.
pub fn clip_to_plan(corners: &mut Vec<DVec3>, window: &[DVec2]) {
    for (a, b) in sides(window) {
        clip(corners, |corner| (b - a).perp_dot(plan(corner) - a));
    }
}

/// The area in plan of a polygon in space, by the shoelace formula.
pub fn plan_area(corners: &[DVec3]) -> f64 {
    let Some(&first) = corners.first() else { return 0.0 };
    sides(corners).map(|(a, b)| plan(a - first).perp_dot(plan(b - first))).sum::<f64>().abs() / 2.0
}

/// The width of a set of points along the unit vector `direction`.
pub fn width(points: &[DVec2], direction: DVec2) -> f64 {
    let along = points.iter().map(|point| point.dot(direction));
    along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min)
}

/// The unit vector across which a convex polygon is narrowest.
pub fn narrowest(corners: &[DVec2]) -> DVec2 {
    sides(corners)
        .filter_map(|(a, b)| (b - a).perp().try_normalize())
        .map(|across| (width(corners, across), across))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(DVec2::X, |(_, across)| across)
}
