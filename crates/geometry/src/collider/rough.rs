//! A mesh with far fewer triangles, by quadric edge collapse, for the part of a motion that need not be exact.

use super::Collider;
use crate::Bounds;
use meshoptimizer_rs::{Positions, SimplifyOptions, SimplifySettings, Workspace, simplify};

/// The surface moves by about this share of the mesh's longest side.
const ERROR: f32 = 0.004;
/// A mesh with no more triangles than this is quick enough as it is.
const FEW_TRIANGLES: usize = 200;

pub(super) fn of(exact: &Collider) -> Option<Collider> {
    if exact.triangles.len() <= FEW_TRIANGLES {
        return None;
    }
    let centre = Bounds::of(exact.vertices.iter().copied()).centre();
    let positions: Vec<[f32; 3]> =
        exact.vertices.iter().map(|&vertex| (vertex - centre).as_vec3().to_array()).collect();
    let settings = SimplifySettings { target_index_count: 0, target_error: ERROR, options: SimplifyOptions::EMPTY };
    let rough = simplify(
        exact.triangles.as_flattened(),
        Positions::from_packed(&positions),
        settings,
        &mut Workspace::default(),
    );
    let triangles = rough.ok()?.indices.as_chunks().0.to_vec();
    (!triangles.is_empty()).then(|| Collider::new(exact.vertices.clone(), triangles))
}
