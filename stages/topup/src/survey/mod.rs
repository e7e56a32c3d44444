//! Where some meshes show through the rest of a level.

mod exact;
mod extent;
pub(crate) mod occlusion;
mod runs;
mod scan;
mod window;

pub use exact::exact;
pub(crate) use runs::connected;
pub use runs::{Run, Totals, runs};
pub use scan::{Pattern, Scan, ScanStep, scan};
pub use window::sight_window;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use strew_geometry::{Rect, plan, polygon};
use strew_model::settings::View;

/// A convex piece of a mesh that one viewer sees. Pieces may overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub corners: Vec<DVec3>,
    pub view: View,
    /// The most that it stands over the ground; zero where there is none.
    pub height: f64,
}

impl Piece {
    pub fn bounds(&self) -> Rect {
        Rect::of(self.corners.iter().copied().map(plan))
    }

    pub(crate) fn perimeter(&self) -> f64 {
        polygon::sides(&self.corners).map(|(a, b)| a.distance(b)).sum()
    }

    /// Visits points of the rim that are at most `step` apart.
    pub(crate) fn visit_rim(&self, step: f64, mut visit: impl FnMut(DVec3)) {
        polygon::sides(&self.corners).for_each(|(a, b)| visit_between(a, b, step, &mut visit));
    }

    /// Visits points of the rim and the inside that are at most `step` apart.
    pub(crate) fn visit_points(&self, step: f64, mut visit: impl FnMut(DVec3)) {
        self.visit_rim(step, &mut visit);
        for ends in self.corners[1..].windows(2) {
            let (apex, a, b) = (self.corners[0], ends[0], ends[1]);
            let rows = (apex.distance(a).max(apex.distance(b)) / step) as u32 + 1;
            for share in (1..rows).map(|row| f64::from(row) / f64::from(rows)) {
                visit_between(apex.lerp(a, share), apex.lerp(b, share), step, &mut visit);
            }
        }
    }
}

fn visit_between(from: DVec3, to: DVec3, step: f64, visit: &mut impl FnMut(DVec3)) {
    let count = (from.distance(to) / step) as u32 + 1;
    (0..count).for_each(|index| visit(from.lerp(to, f64::from(index) / f64::from(count))));
}

/// The surface of all the pieces, with overlaps counted twice.
pub(crate) fn area_of(pieces: &[Piece]) -> f64 {
    pieces.iter().map(|piece| surface_area(&piece.corners)).sum()
}

/// The area of a flat polygon in space.
fn surface_area(corners: &[DVec3]) -> f64 {
    let Some(&first) = corners.first() else { return 0.0 };
    polygon::sides(corners).map(|(a, b)| (a - first).cross(b - first)).sum::<DVec3>().length() / 2.0
}
