//! What an asset may weigh, and where. A mesh says neither, so the audit keeps both ends of what is likely.

use super::convex_hull::ConvexHull;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use strew_model::Mesh;

/// A sheet is taken to be this share of its width thick, about as cardboard is, so that it has some weight as a solid.
const THINNEST: f64 = 0.002;

/// Some mass, in a unit that only matters between masses of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mass {
    pub amount: f64,
    pub centre: DVec3,
}

/// A stone fills its outline, and a bucket is all skin. Any real prop lies between the two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MassRange {
    /// With its hull filled. The amount is a volume.
    pub filled: Mass,
    /// With its triangles as a skin. The amount is an area.
    pub skin: Mass,
}

impl MassRange {
    pub fn of(mesh: &Mesh, hull: &ConvexHull) -> Self {
        let skin = skin_of(mesh.corners(), hull.vertices[0]);
        let outside = skin_of(hull.corners(), skin.centre);
        let (sheet, filled) =
            (THINNEST * outside.amount * outside.amount.sqrt(), volume_of(hull.corners(), skin.centre));
        let centre = if filled.amount > THINNEST * sheet { filled.centre } else { outside.centre };
        Self { filled: Mass { amount: filled.amount.max(sheet), centre }, skin }
    }
}

fn skin_of(triangles: impl Iterator<Item = [DVec3; 3]>, fallback: DVec3) -> Mass {
    total(triangles.map(|[a, b, c]| ((b - a).cross(c - a).length() / 2.0, (a + b + c) / 3.0)), fallback)
}

/// What closed, outward triangles hold, by the divergence theorem: the signed prisms between each and the level of `origin`.
pub(super) fn volume_of(triangles: impl Iterator<Item = [DVec3; 3]>, origin: DVec3) -> Mass {
    let (mut volume, mut moment) = (0.0, DVec3::ZERO);
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| corner - origin);
        let (area_in_plan, sum) = ((b - a).cross(c - a).y / 2.0, a + b + c);
        volume += area_in_plan * sum.y / 3.0;
        // The mean of position times height over a triangle. A prism's mass lies at half its height.
        let mean = (a * a.y + b * b.y + c * c.y + sum * sum.y) / 12.0;
        moment += area_in_plan * mean.with_y(mean.y / 2.0);
    }
    Mass { amount: volume, centre: origin + if volume == 0.0 { DVec3::ZERO } else { moment / volume } }
}

fn total(parts: impl Iterator<Item = (f64, DVec3)>, fallback: DVec3) -> Mass {
    let (amount, moment) = parts.fold((0.0, DVec3::ZERO), |sum, (amount, at)| (sum.0 + amount, sum.1 + at * amount));
    Mass { amount, centre: if amount > 0.0 { moment / amount } else { fallback } }
}
