//! Reads a level file's appearance, without what `level.ignore` picks.

use crate::{read_appearance, read_scene};
use std::collections::BTreeMap;
use strew_model::{Appearance, Diagnostic, Pick, Source, Surface, picked};

/// A triangle as an appearance holds it, whichever way it is wound.
fn triangle_key(corners: [[f32; 3]; 3]) -> [[u32; 3]; 3] {
    let mut bits = corners.map(|corner| corner.map(|value| (value + 0.0).to_bits()));
    bits.sort_unstable();
    bits
}

/// A level file's appearance in its own space, without the nodes and materials that `ignore` picks.
pub fn read_level_appearance(source: &Source, ignore: &[Pick]) -> Result<(Appearance, Vec<Diagnostic>), Diagnostic> {
    let (mut appearance, warnings) = read_appearance(source, None)?;
    if ignore.is_empty() {
        return Ok((appearance, warnings));
    }
    // An appearance has no nodes left, whatever its format, so the ignored ones are known by their triangles.
    let scene = read_scene(source)?;
    let uses =
        || scene.nodes.iter().flat_map(|node| scene.meshes[node.mesh as usize].iter().map(move |part| (node, part)));
    let surfaces: Vec<Surface> = uses()
        .map(|(node, part)| Surface { path: node.path.clone(), material: part.material.clone(), ..Surface::default() })
        .collect();
    let mut unwanted: BTreeMap<_, usize> = BTreeMap::new();
    for ((node, part), _) in uses().zip(picked(ignore, &surfaces)).filter(|(_, is_ignored)| *is_ignored) {
        for corners in part.mesh.corners() {
            let baked = corners.map(|corner| node.transform.transform_point3(corner).as_vec3().to_array());
            *unwanted.entry(triangle_key(baked)).or_default() += 1;
        }
    }
    for part in &mut appearance.parts {
        part.triangles.retain(|triangle| {
            let copies = unwanted.get_mut(&triangle_key(triangle.map(|corner| part.positions[corner as usize])));
            copies.filter(|copies| **copies > 0).map(|copies| *copies -= 1).is_none()
        });
    }
    Ok((appearance, warnings))
}
