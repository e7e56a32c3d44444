//! Applies transforms to meshes.

use glam::{DAffine3, DMat3, DVec3};
use strew_geometry::Facet;
use strew_model::{Mesh, mirrors, settings::Axes};

/// From a file's space to metres with Y up.
pub fn to_metres(axes: Axes) -> DAffine3 {
    // A quarter turn's matrix holds only whole numbers, and rounding keeps level ground exactly level.
    let turn = DMat3::from_cols_array(&DMat3::from_quat(axes.rotation()).to_cols_array().map(f64::round));
    DAffine3::from_mat3(turn * axes.unit)
}

/// A mesh's triangles under `transform`: canonical, still facing outward, and without those that have no area.
pub(crate) fn baked(mesh: &Mesh, transform: DAffine3, surface: u32) -> impl Iterator<Item = Facet> {
    let vertices: Vec<DVec3> = mesh.vertices.iter().map(|&vertex| transform.transform_point3(vertex)).collect();
    let mirrored = mirrors(transform);
    let corners = move |&[a, b, c]: &[u32; 3]| [vertices[a as usize], vertices[b as usize], vertices[c as usize]];
    mesh.triangles.iter().filter_map(move |triangle| Facet::baked(corners(triangle), mirrored, surface))
}
