//! Reads the transforms of nodes and of their instances.

use super::accessor::Accessor;
use super::file::File;
use super::schema::{Instancing, Node, Root};
use crate::errors::damaged;
use glam::{DAffine3, DMat4, DQuat, DVec4};
use strew_model::Diagnostic;

pub fn local_transform(node: &Node) -> Result<DAffine3, Diagnostic> {
    match &node.matrix {
        Some(matrix) => Ok(DAffine3::from_mat4(DMat4::from_cols_array(matrix))),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> Result<DAffine3, Diagnostic> {
    // Files round their quaternions, and one that is not of unit length would shear the mesh.
    let rotation = rotation.map_or(Some(DVec4::W), |rotation| DVec4::from(rotation).try_normalize());
    let rotation = DQuat::from_vec4(rotation.ok_or_else(|| damaged("its rotation is zero or NaN"))?);
    let (scale, translation) = (scale.unwrap_or([1.0; 3]), translation.unwrap_or_default());
    Ok(DAffine3::from_scale_rotation_translation(scale.into(), rotation, translation.into()))
}

/// How many instances the JSON says a node has.
pub fn claimed_instances(root: &Root, instancing: &Instancing) -> usize {
    let accessors = instancing.attributes.values().filter_map(|accessor| root.accessors.get(accessor.0));
    accessors.map(|accessor| accessor.count.0).max().unwrap_or(1)
}

/// Each instance's transform, which applies before its node's.
pub fn instance_transforms(file: &File, instancing: &Instancing) -> Result<Vec<DAffine3>, Diagnostic> {
    let count = claimed_instances(&file.root, instancing);
    let open = |name: &str, width: usize| {
        let Some(index) = instancing.attributes.get(name) else { return Ok(None) };
        let accessor = Accessor::open(file, index.0, width..=width)?;
        if accessor.count < count {
            return Err(damaged(format!("it has {count} instances, but a {name} for only {}", accessor.count)));
        }
        Ok(Some(accessor))
    };
    let (translations, rotations, scales) = (open("TRANSLATION", 3)?, open("ROTATION", 4)?, open("SCALE", 3)?);
    let transform = |at: usize| {
        compose(
            translations.as_ref().map(|all| all.get(at)),
            rotations.as_ref().map(|all| all.get(at)),
            scales.as_ref().map(|all| all.get(at)),
        )
    };
    (0..count).map(transform).collect()
}
