//! The transforms of nodes and instances as a glTF file states them, which moving a prop in the file starts from.

use super::accessor::Accessor;
use super::file::File;
use super::schema::Instancing;
use super::transform::{claimed_instances, local_transform};
use crate::models::{StatedTransform, StatedTransforms};
use glam::{DQuat, DVec3};
use serde_json::Value;
use std::collections::{BTreeSet, btree_map::Entry};
use strew_model::{Diagnostic, Scene};

/// The transform of each node that leads to a mesh of `scene`.
pub fn read(file: &File, scene: &Scene) -> Result<StatedTransforms, Diagnostic> {
    let (mut transforms, animated) = (StatedTransforms::new(), animated_nodes(&file.root.animations));
    for &index in scene.nodes.iter().flat_map(|node| &node.lineage) {
        if let Entry::Vacant(entry) = transforms.entry(index) {
            let node = &file.root.nodes[index as usize];
            let instancing = node.extensions.instancing.as_ref().filter(|_| node.mesh.is_some());
            let (translations, rotations) =
                instancing.map(|json| instances(file, json)).transpose()?.unwrap_or_default();
            entry.insert(StatedTransform {
                local: local_transform(node)?,
                is_instance: false,
                is_skinned: node.skin.is_some(),
                is_animated: animated.contains(&index.into()),
                translations,
                rotations,
            });
        }
    }
    Ok(transforms)
}

/// The nodes whose place or turn some animation sets.
fn animated_nodes(animations: &Value) -> BTreeSet<u64> {
    let channels = animations.as_array().into_iter().flatten().filter_map(|it| it["channels"].as_array()).flatten();
    let moves = |target: &&Value| target["path"] == "translation" || target["path"] == "rotation";
    channels.map(|channel| &channel["target"]).filter(moves).filter_map(|target| target["node"].as_u64()).collect()
}

/// The values as stored, so that those written back unchanged keep every bit. Reading the scene has checked the counts.
fn instances(file: &File, instancing: &Instancing) -> Result<(Vec<DVec3>, Vec<DQuat>), Diagnostic> {
    let open = |name: &str, width: usize| {
        instancing.attributes.get(name).map(|index| Accessor::open(file, index.0, width..=width)).transpose()
    };
    let (translations, rotations) = (open("TRANSLATION", 3)?, open("ROTATION", 4)?);
    let instance = |at: usize| {
        let translation = translations.as_ref().map_or(DVec3::ZERO, |all| DVec3::from_array(all.get(at)));
        (translation, rotations.as_ref().map_or(DQuat::IDENTITY, |all| DQuat::from_array(all.get(at))))
    };
    Ok((0..claimed_instances(&file.root, instancing)).map(instance).unzip())
}
