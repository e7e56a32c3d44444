//! Measures a prop once, for every stage that places it: its convex hull, its mass as a solid of that shape, the faces
//! that it can rest on, and its footing.

mod pieces;
mod short_axes;
mod stable_faces;
mod upright;

use glam::DVec3;
use strew_geometry::{Bounds, Collider, Hull};
use strew_model::{Measure, Mesh};

/// A hull with more vertices than this is simplified, since the cost of every contact grows with them.
const MOST_EXACT_VERTICES: usize = 128;
/// How far a simplified hull may lie inside the exact one, as a share of the prop's length: too little to see.
const TOLERANCE_PER_LENGTH: f64 = 0.004;
/// The same as a share of its thickness, so that a thin prop is not flattened.
const TOLERANCE_PER_THICKNESS: f64 = 0.02;
/// In metres. A flat prop still needs a tolerance above rounding noise, and a large one must not sink visibly.
const LEAST_TOLERANCE: f64 = 1e-6;
const MOST_TOLERANCE: f64 = 0.002;
/// A flat sheet that was modelled aslant is thick only by rounding, so its hull has no rim and no true centroid. It is
/// made this share of its length thick, as one that is exactly flat is.
const SHEET_THICKNESS: f64 = 2e-6;

/// `mesh` is in metres, with its modelled up along +Y.
pub fn measure(mesh: &Mesh) -> Measure {
    let Bounds { low, high } = Bounds::of(mesh.vertices.iter().copied());
    let exact = Hull::of(&mesh.vertices);
    let (mut centre_of_mass, mut volume) = exact.mass();
    let is_detailed = exact.vertices.len() > MOST_EXACT_VERTICES;
    let tolerance = ((high - low).max_element() * TOLERANCE_PER_LENGTH)
        .min(TOLERANCE_PER_THICKNESS * (high - low).min_element())
        .clamp(LEAST_TOLERANCE, MOST_TOLERANCE);
    let mut hull = if is_detailed { exact.simplified(tolerance) } else { exact.clone() };
    let short_axes = short_axes::find(&hull);
    // Simplifying would give a smooth can flats that it does not have, so poses come from the exact hull.
    let poses = stable_faces::find(&exact, &hull, centre_of_mass, &short_axes);
    if is_detailed {
        hull = Hull::of(&[hull.vertices, poses.contacts].concat());
    }
    let thinnest = short_axes[0] * SHEET_THICKNESS * (high - low).max_element();
    if exact.width(short_axes[0]) < thinnest.length() / 2.0 {
        hull = Hull::of(&Vec::from_iter(hull.vertices.iter().flat_map(|&vertex| [vertex, vertex + thinnest])));
        (centre_of_mass, volume) = hull.mass();
    }
    let footing = pieces::find(mesh, low, high);
    let (shell_centre, area) = shell(mesh).unwrap_or((centre_of_mass, 0.0));
    Measure {
        upright: upright::find(&hull, short_axes[0], centre_of_mass),
        collider: Collider::new(mesh.vertices.clone(), mesh.triangles.clone()),
        shell_centre,
        area,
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

/// The centroid and the area of the surface, if it has any.
fn shell(mesh: &Mesh) -> Option<(DVec3, f64)> {
    let (mut moment, mut area) = (DVec3::ZERO, 0.0);
    for [a, b, c] in mesh.corners() {
        let share = (b - a).cross(c - a).length() / 2.0;
        moment += (a + b + c) * (share / 3.0);
        area += share;
    }
    (area > 0.0).then(|| (moment / area, area))
}
