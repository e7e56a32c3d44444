//! The transforms of nodes and instances as a glTF file states them, which moving a prop in the file starts from.

use super::accessor::Accessor;
use super::file::File;
use super::schema::{Instancing, Mesh, Node};
use super::transform::{claimed_instances, local_transform};
use crate::models::{StatedTransform, StatedTransforms};
use glam::{DQuat, DVec3};
use serde_json::{Value, value::RawValue};
use std::collections::{BTreeMap, btree_map::Entry};
use strew_model::{Address, Diagnostic, STATED_RESTS, Scene, StatedRest};

/// The transform of each node that leads to a mesh of `scene`.
pub fn read(file: &File, scene: &Scene) -> Result<StatedTransforms, Diagnostic> {
    let (mut transforms, animated) = (StatedTransforms::new(), animated_nodes(file));
    let rests = Vec::from_iter(file.root.meshes.iter().map(stated_rests));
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
                is_animated: animated.contains_key(&index.into()),
                is_moving: animated.get(&index.into()) == Some(&true),
                rest: stated_rest(node, &rests),
                translations,
                rotations,
            });
        }
    }
    Ok(transforms)
}

/// How a build said that a mesh rests, by the id of each layer that uses it.
fn stated_rests(mesh: &Mesh) -> Option<BTreeMap<String, StatedRest>> {
    let extras: BTreeMap<String, &RawValue> = serde_json::from_str(mesh.extras.as_ref()?.get()).ok()?;
    serde_json::from_str(extras.get(STATED_RESTS)?.get()).ok()
}

/// The name of a build's prop begins with its layer's id.
fn stated_rest(node: &Node, of_meshes: &[Option<BTreeMap<String, StatedRest>>]) -> Option<StatedRest> {
    let (name, rests) = (node.name.as_ref()?, of_meshes.get(node.mesh?.0)?.as_ref()?);
    let (layer, &stated) = name.rmatch_indices('-').find_map(|(end, _)| rests.get_key_value(&name[..end]))?;
    Some(StatedRest { layer: Address::of(layer).0, ..stated })
}

/// The nodes whose place or turn some animation sets, each with whether that changes. Exporters often add still tracks.
fn animated_nodes(file: &File) -> BTreeMap<u64, bool> {
    let (mut nodes, mut outputs) = (BTreeMap::new(), BTreeMap::new());
    for animation in file.root.animations.as_array().into_iter().flatten() {
        for channel in animation["channels"].as_array().into_iter().flatten() {
            let target = &channel["target"];
            let sets_place = target["path"] == "translation" || target["path"] == "rotation";
            let Some(node) = target["node"].as_u64().filter(|_| sets_place) else { continue };
            let sampler = &animation["samplers"][channel["sampler"].as_u64().unwrap_or_default() as usize];
            let changes =
                |output| *outputs.entry(output).or_insert_with(|| keys_differ(file, output as usize, sampler));
            *nodes.entry(node).or_default() |= sampler["output"].as_u64().is_some_and(changes);
        }
    }
    nodes
}

fn keys_differ(file: &File, output: usize, sampler: &Value) -> bool {
    /// Baking a still node leaves less noise than this.
    const ROUNDING: f64 = 1e-3;
    let Ok(values) = Accessor::open(file, output, 3..=4) else { return false };
    // A spline has a tangent on each side of a key. Three numbers are enough to tell a quaternion too.
    let (first, step) = if sampler["interpolation"] == "CUBICSPLINE" { (1, 3) } else { (0, 1) };
    let key = |at: usize| DVec3::from_array(values.get(at));
    (first..values.count).step_by(step).any(|at| !key(at).abs_diff_eq(key(first), ROUNDING))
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
