//! Welds a prop's scene into the one mesh that is measured and audited.

use crate::bake::{baked, to_metres};
use glam::DVec3;
use strew_model::{Code, Diagnostic, Mesh, Scene, settings::Axes};

/// In metres. A prop that is shorter than this every way was scaled to nothing.
pub(crate) const LEAST_SIZE: f64 = 1e-6;

/// Bakes every node into metres with Y up. The result does not depend on the order of nodes, triangles or vertices.
pub fn prop_mesh(scene: &Scene, axes: Axes, name: &str) -> Result<Mesh, Diagnostic> {
    let uses = scene.nodes.iter().flat_map(|node| &scene.meshes[node.mesh as usize]);
    strew_formats::check_triangles(uses.map(|primitive| primitive.mesh.triangles.len() as f64).sum())
        .map_err(|error| Diagnostic { message: format!("{name}: {}", error.message), ..error })?;
    let (mut corners, mut has_triangles) = (Vec::new(), false);
    for node in &scene.nodes {
        for primitive in &scene.meshes[node.mesh as usize] {
            has_triangles |= !primitive.mesh.triangles.is_empty();
            corners.extend(baked(&primitive.mesh, to_metres(axes) * node.transform, 0).flat_map(|facet| facet.corners));
        }
    }
    if !has_triangles {
        return Err(Code::NoGeometry
            .error(format!("{name}: the prop has no triangles"))
            .help("export it with a mesh that is not named as collision or in the family's `ignore`, or leave the file out with `exclude`"));
    }
    let mesh = weld(&corners);
    let reach = |from: &DVec3| mesh.vertices.iter().map(|to| (to - from).abs().max_element()).fold(0.0, f64::max);
    if mesh.vertices.first().map_or(0.0, reach) < LEAST_SIZE {
        return Err(Code::NoGeometry
            .error(format!("{name}: the prop has no size"))
            .help("look for a node scaled to zero, and check the family's `unit`"));
    }
    Ok(mesh)
}

/// Joins the equal corners of canonical triangles, three to a triangle.
pub(crate) fn weld(corners: &[DVec3]) -> Mesh {
    let mut sorted: Vec<(DVec3, usize)> = corners.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|(a, _), (b, _)| {
        a.x.total_cmp(&b.x).then_with(|| a.y.total_cmp(&b.y)).then_with(|| a.z.total_cmp(&b.z))
    });
    let (mut vertices, mut triangles) = (Vec::new(), vec![[0; 3]; corners.len() / 3]);
    for (vertex, corner) in sorted {
        if vertices.last() != Some(&vertex) {
            vertices.push(vertex);
        }
        triangles[corner / 3][corner % 3] = vertices.len() as u32 - 1;
    }
    triangles.sort_unstable();
    triangles.dedup();
    Mesh { vertices, triangles }
}
