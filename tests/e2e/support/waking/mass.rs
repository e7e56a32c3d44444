//! Two guesses at how a prop's mass is spread, since a mesh does not say.

use super::distinct_vertices;
use glam::{DMat3, DVec3};
use rapier3d_f64::{parry::transformation::try_convex_hull, prelude::MassProperties};
use strew_fixtures::Mesh;

/// Softwood, in kilograms per cubic metre. Only the ratios between props bear on whether they move.
const DENSITY: f64 = 500.0;
/// In metres. A board has two faces, so this suits boards a centimetre thick.
const SHELL_THICKNESS: f64 = 0.005;

#[derive(Clone, Copy, Debug)]
pub enum Mass {
    /// The convex hull is solid. This suits rocks and bricks.
    Hull,
    /// The mass is spread evenly over the triangles. This suits buckets, crates and chairs.
    Shell,
}

impl Mass {
    pub(super) fn of(self, mesh: &Mesh) -> MassProperties {
        match self {
            // A flat prop's hull has no volume.
            Self::Hull => solid_hull(mesh).unwrap_or_else(|| shell(mesh)),
            Self::Shell => shell(mesh),
        }
    }
}

fn solid_hull(mesh: &Mesh) -> Option<MassProperties> {
    let (corners, faces) = try_convex_hull(&distinct_vertices(mesh)).ok()?;
    Some(MassProperties::from_convex_polyhedron(DENSITY, &corners, &faces)).filter(|solid| solid.mass() > 1e-9)
}

/// A triangle has the same moments as three equal masses at the middles of its sides.
fn shell(mesh: &Mesh) -> MassProperties {
    let mut points: Vec<(DVec3, f64)> = Vec::new();
    for &[a, b, c] in &mesh.triangles {
        let mass = (b - a).cross(c - a).length() / 2.0 * SHELL_THICKNESS * DENSITY;
        points.extend([a + b, b + c, c + a].map(|sum| (sum / 2.0, mass / 3.0)));
    }
    let total: f64 = points.iter().map(|(_, mass)| mass).sum();
    let centre = points.iter().map(|&(point, mass)| point * mass).sum::<DVec3>() / total;
    let inertia = points.iter().map(|&(point, mass)| {
        let arm = point - centre;
        (DMat3::IDENTITY * arm.length_squared() - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)) * mass
    });
    MassProperties::with_inertia_matrix(centre, total, inertia.sum())
}
