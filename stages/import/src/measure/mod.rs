//! Measures a prop once, for every stage that places it.

mod pieces;
mod short_axes;
mod stable_faces;

use strew_geometry::{Bounds, Hull};
use strew_model::{Measure, Mesh};

/// A hull with more vertices than this is simplified, by `HULL_TOLERANCE` of its size and at most `COARSEST`.
const DETAILED: usize = 128;
const HULL_TOLERANCE: f64 = 0.004;
const COARSEST: f64 = 0.002;

pub fn measure(mesh: &Mesh) -> Measure {
    let Bounds { low, high } = Bounds::of(mesh.vertices.iter().copied());
    let exact = Hull::of(&mesh.vertices);
    let (centre_of_mass, volume) = exact.mass();
    let is_detailed = exact.vertices.len() > DETAILED;
    let tolerance =
        ((high - low).max_element() * HULL_TOLERANCE).min(0.02 * (high - low).min_element()).clamp(1e-6, COARSEST);
    let mut hull = if is_detailed { exact.simplified(tolerance) } else { exact.clone() };
    let short_axes = short_axes::find(&hull);
    // Simplifying would give a smooth can flats that it does not have, so poses come from the exact hull.
    let poses = stable_faces::find(&exact, &hull, centre_of_mass, &short_axes);
    if is_detailed {
        hull = Hull::of(&[hull.vertices, poses.contacts].concat());
    }
    let footing = pieces::find(mesh, low, high);
    Measure {
        low,
        high,
        triangles: mesh.triangles.len() as u32,
        hull,
        centre_of_mass,
        volume,
        short_axes,
        resting: poses.resting,
        standing: poses.standing,
        base: poses.base,
        pieces: footing.pieces,
        foot: footing.foot,
        foot_size: footing.size,
    }
}
