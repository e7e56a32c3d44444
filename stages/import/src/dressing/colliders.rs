//! Ties each collider that is a node of its own, such as `UCX_Crate_01`, to its prop, so that the two move together.

use super::{FoundProp, assignment::TransformSlot, tree::Tree};
use crate::roles;
use std::collections::BTreeMap;
use strew_geometry::Bounds;
use strew_model::Scene;

pub(super) fn tie_to_props(tree: &mut Tree, scene: &Scene, props: &mut [FoundProp]) {
    let mut by_name = BTreeMap::<&str, Vec<usize>>::new();
    for (index, prop) in props.iter().enumerate().filter(|(_, prop)| prop.slots[0].instance.is_none()) {
        by_name.entry(&tree.nodes[prop.slots[0].node].name).or_default().push(index);
    }
    let owner = |collider: usize| {
        let node = &tree.nodes[collider];
        let follows_parent = node.parent.is_some_and(|parent| tree.nodes[parent].places_prop);
        let is_free = node.is_ignored && node.is_in_first_file && !node.is_instanced && !follows_parent;
        let names = is_free.then(|| roles::names_that_collider_serves(&node.name))?;
        let own = bounds(tree, scene, collider);
        let theirs = |prop: usize| tree.nodes[props[prop].slots[0].node].bounds;
        // Copies are not always numbered alike, so the two must also be in one place.
        let meets = |&prop: &usize| own.low.cmple(theirs(prop).high).all() && theirs(prop).low.cmple(own.high).all();
        let named = names.iter().filter_map(|name| by_name.get(name.as_str())).flatten().copied();
        let distance = |prop: usize| theirs(prop).centre().distance(own.centre());
        Some((named.filter(meets).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?, collider))
    };
    for (prop, node) in Vec::from_iter((0..tree.nodes.len()).filter_map(owner)) {
        props[prop].slots.push(TransformSlot { node, instance: None });
        tree.nodes[node].places_prop = true;
    }
}

/// Around a node's meshes and those of its children, though they are ignored.
fn bounds(tree: &Tree, scene: &Scene, node: usize) -> Bounds {
    let nodes = tree.nodes[node].children.iter().chain([&node]);
    let uses = nodes.flat_map(|&node| &tree.nodes[node].uses).map(|&used| &scene.nodes[used]);
    uses.map(|used| tree.mesh_bounds[used.mesh as usize].transformed(used.transform)).fold(Bounds::EMPTY, Bounds::union)
}
