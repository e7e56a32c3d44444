//! The sources that need only the ground's normal.

use crate::controls::GroundPoint;
use glam::DVec2;
use strew_geometry::plan;

/// The sine of 5 degrees. Gentler ground hardly faces any way, so its aspect fades to a half.
const LEAST_FULL_TILT: f64 = 0.087;

/// In degrees.
pub(super) fn slope(point: &GroundPoint) -> f64 {
    libm::atan2(plan(point.up).length(), point.up.y).to_degrees()
}

pub(super) fn aspect(point: &GroundPoint, toward: DVec2) -> f64 {
    let downhill = plan(point.up);
    0.5 + 0.5 * downhill.dot(toward) / downhill.length().max(LEAST_FULL_TILT)
}
