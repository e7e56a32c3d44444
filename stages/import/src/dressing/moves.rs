//! Turns motions of props through the world into changes to the file's own transforms.

use super::{Dressing, assignment::TransformSlot};
use glam::{DAffine3, DMat3, DQuat};
use std::collections::BTreeMap;
use strew_model::Rewrite;

/// How far a matrix may be from a rotation and still count as one, since files store single precision.
const RIGID_TOLERANCE: f64 = 1e-5;
/// A smaller turn than this is rounding noise, and the node keeps its rotation as written.
const LEAST_TURN: f64 = 1e-9;

impl Dressing {
    /// The space in which a slot's transform is stated.
    fn space_of(&self, slot: TransformSlot) -> DAffine3 {
        let node = &self.tree.nodes[slot.node];
        if slot.instance.is_some() { node.world } else { node.outer }
    }

    /// Why the file cannot say that a prop has made this rigid `motion`, and how to mend that.
    pub fn why_immovable(&self, prop: usize, motion: DAffine3) -> Option<&'static str> {
        let mut slots = self.props[prop].slots.clone();
        // Props that hang beneath it in the hierarchy must be moved back.
        let mut pending: Vec<usize> = slots.iter().filter(|own| own.instance.is_none()).map(|own| own.node).collect();
        while let Some(node) = pending.pop() {
            for &child in &self.tree.nodes[node].children {
                if self.tree.nodes[child].places_prop {
                    slots.push(TransformSlot { node: child, instance: None });
                } else {
                    pending.push(child);
                }
            }
        }
        slots.into_iter().find_map(|slot| {
            let space = self.space_of(slot);
            let turn = (space.inverse() * motion * space).matrix3;
            if !self.tree.nodes[slot.node].is_in_first_file {
                Some("it is in another file; name that one first to mend it")
            } else if self.tree.nodes[slot.node].is_shared {
                Some("its node has several parents; give each its own copy")
            } else if slot.instance.is_none()
                && self.stated.get(&self.tree.nodes[slot.node].number).is_some_and(|it| it.is_animated)
            {
                Some("an animation sets its place, or that of something that moves with it")
            } else if !(turn.transpose() * turn).abs_diff_eq(DMat3::IDENTITY, RIGID_TOLERANCE) {
                Some("turning it needs a shear, since a parent is scaled unevenly; apply that scale")
            } else {
                None
            }
        })
    }

    /// The changes that give these props their motions, none of which is immovable, and leave the others put.
    pub fn rewrites(&self, motions: &BTreeMap<usize, DAffine3>) -> Vec<Rewrite> {
        let mut of_nodes = BTreeMap::new();
        let mut of_instances = BTreeMap::<usize, Vec<(usize, DAffine3)>>::new();
        for (&prop, &motion) in motions {
            for slot in &self.props[prop].slots {
                match slot.instance {
                    Some(instance) => of_instances.entry(slot.node).or_default().push((instance as usize, motion)),
                    None => drop(of_nodes.insert(slot.node, motion)),
                }
            }
        }
        let mut rewrites = self.node_rewrites(&of_nodes);
        rewrites.extend(of_instances.iter().map(|(&node, motions)| self.instance_rewrite(node, motions)));
        rewrites
    }

    fn node_rewrites(&self, wanted: &BTreeMap<usize, DAffine3>) -> Vec<Rewrite> {
        let mut rewrites = Vec::new();
        let mut made: Vec<Option<DAffine3>> = Vec::with_capacity(self.tree.nodes.len());
        for (index, node) in self.tree.nodes.iter().enumerate() {
            let inherited = node.parent.and_then(|parent| made[parent]);
            let own = if node.places_prop { wanted.get(&index).copied() } else { inherited };
            made.push(own);
            if own != inherited {
                let space = node.outer;
                let change = (inherited.unwrap_or_default() * space).inverse() * own.unwrap_or_default() * space;
                let translation = change.transform_point3(self.stated[&node.number].local.translation);
                rewrites.push(Rewrite::Node { node: node.number, turn: turn_of(change), translation });
            }
        }
        rewrites
    }

    fn instance_rewrite(&self, node: usize, motions: &[(usize, DAffine3)]) -> Rewrite {
        let node = &self.tree.nodes[node];
        let stated = &self.stated[&node.number];
        let (mut translations, mut rotations) = (stated.translations.clone(), None);
        for &(instance, motion) in motions {
            let change = node.world.inverse() * motion * node.world;
            translations[instance] = change.transform_point3(translations[instance]);
            if let Some(turn) = turn_of(change) {
                rotations.get_or_insert_with(|| stated.rotations.clone())[instance] =
                    (turn * stated.rotations[instance]).normalize();
            }
        }
        Rewrite::Instances { node: node.number, rotations, translations }
    }
}

fn turn_of(change: DAffine3) -> Option<DQuat> {
    (!change.matrix3.abs_diff_eq(DMat3::IDENTITY, LEAST_TURN)).then(|| DQuat::from_mat3(&change.matrix3).normalize())
}
