//! Finds how a prop would be stood against a wall, however it was modelled: its long axis, its foot and its broad side.

use glam::{DMat3, DQuat, DVec2, DVec3};
use strew_geometry::{Hull, polygon};

/// The cosine of 10 degrees. A direction this near to a modelled axis is that axis: a broom's hull is a wedge, and is
/// thinnest across one of its sides, not across its handle.
const ON_AXIS: f64 = 0.985;
/// The modelled up is the long axis if the prop is at least this share as long that way, as a wheel or a square board is.
const AS_LONG: f64 = 0.95;

fn snapped(direction: DVec3) -> DVec3 {
    DVec3::AXES.into_iter().find(|axis| axis.dot(direction).abs() >= ON_AXIS).unwrap_or(direction)
}

/// The rotation that takes its long axis to +Y and `thinnest` to Z.
pub(super) fn find(hull: &Hull, thinnest: DVec3, centre_of_mass: DVec3) -> DQuat {
    let (u, v) = thinnest.any_orthonormal_pair();
    let outline = polygon::convex_hull(hull.vertices.iter().map(|vertex| DVec2::new(vertex.dot(u), vertex.dot(v))));
    let along = polygon::narrowest(&outline).perp();
    let mut long = snapped(u * along.x + v * along.y);
    if thinnest.y.abs() < 1.0 - ON_AXIS && hull.width(DVec3::Y) >= AS_LONG * hull.width(long) {
        long = DVec3::Y;
    }
    // One that was modelled standing keeps its foot. Any other stands on its heavier end.
    let middle = hull.support(long).midpoint(hull.support(-long));
    if long != DVec3::Y && (centre_of_mass - middle).dot(long) > 0.0 {
        long = -long;
    }
    let thin = snapped(thinnest).reject_from_normalized(long).normalize_or(long.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(long.cross(thin), long, thin).transpose()).normalize()
}
