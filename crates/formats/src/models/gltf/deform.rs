//! Gives a mesh the shape that it has when no animation plays: morph targets at their weights, then the skin.

use super::accessor::Accessor;
use super::file::File;
use super::graph::checked_roots;
use super::schema::{Node, Primitive, Root, entry};
use super::transform::local_transform;
use crate::errors::{damaged, inside};
use crate::models::limits::MOST_DEPTH;
use crate::models::skin::Blend;
use glam::{DAffine3, DMat4, DVec3};
use std::collections::BTreeMap;
use std::rc::Rc;
use strew_model::{Code, Diagnostic};

/// A vertex has four joints in each set.
const MOST_JOINT_SETS: usize = 8;
/// Each costs a pass over the mesh. A face rig has a few hundred.
const MOST_WEIGHTED_TARGETS: usize = 1024;

/// The skin that places a node's mesh, in which case the node's own transform does not.
pub fn skin_of(root: &Root, node: &Node) -> Option<usize> {
    let skin = node.skin.filter(|_| node.extensions.instancing.is_none())?;
    let primitives = &root.meshes.get(node.mesh?.0)?.primitives;
    primitives.iter().all(|primitive| primitive.attributes.contains_key("JOINTS_0")).then_some(skin.0)
}

/// Each morph target of a node's mesh that has any weight.
pub fn weighted_targets(root: &Root, node: &Node) -> Vec<(usize, f64)> {
    let weights = node.weights.as_ref().or_else(|| Some(&root.meshes.get(node.mesh?.0)?.weights));
    weights.into_iter().flatten().copied().enumerate().filter(|&(_, weight)| weight != 0.0).collect()
}

#[derive(Clone, Default)]
pub struct Deform {
    targets: Vec<(usize, f64)>,
    /// For each joint, from the mesh's space to the file's.
    joints: Option<Rc<[DAffine3]>>,
}

/// Works out each skin once.
#[derive(Default)]
pub struct Deforms {
    /// Each node's parent. Filled when the first skin needs it.
    parents: Vec<Option<usize>>,
    skins: BTreeMap<usize, Rc<[DAffine3]>>,
}

impl Deforms {
    pub fn of(&mut self, file: &File, node: &Node) -> Result<Deform, Diagnostic> {
        let targets = weighted_targets(&file.root, node);
        if targets.len() > MOST_WEIGHTED_TARGETS {
            let message =
                format!("over {MOST_WEIGHTED_TARGETS} morph targets have a weight, which is past strew's limit");
            return Err(Code::PastLimit.error(message).help("apply them to the mesh and export again"));
        }
        let Some(skin) = skin_of(&file.root, node) else { return Ok(Deform { targets, joints: None }) };
        if !self.skins.contains_key(&skin) {
            let joints = self.joints(file, skin).map_err(|error| inside(format_args!("skin {skin}"), error))?;
            self.skins.insert(skin, joints);
        }
        Ok(Deform { targets, joints: self.skins.get(&skin).cloned() })
    }

    fn joints(&mut self, file: &File, skin: usize) -> Result<Rc<[DAffine3]>, Diagnostic> {
        if self.parents.is_empty() {
            self.parents = parents(&file.root)?;
        }
        let skin = entry(&file.root.skins, "skin", skin)?;
        let binds = skin.inverse_bind_matrices.map(|index| Accessor::open(file, index.0, 16..=16)).transpose()?;
        if binds.as_ref().is_some_and(|binds| binds.count < skin.joints.len()) {
            return Err(damaged("it has fewer inverse bind matrices than joints"));
        }
        let bind = |at| binds.as_ref().map_or(DMat4::IDENTITY, |binds| DMat4::from_cols_array(&binds.get(at)));
        let joints = skin.joints.iter().enumerate();
        joints.map(|(at, joint)| Ok(self.world(&file.root, joint.0)? * DAffine3::from_mat4(bind(at)))).collect()
    }

    fn world(&self, root: &Root, mut index: usize) -> Result<DAffine3, Diagnostic> {
        let mut world = DAffine3::IDENTITY;
        for _ in 0..=MOST_DEPTH {
            world = local_transform(entry(&root.nodes, "node", index)?)? * world;
            let Some(parent) = self.parents[index] else { return Ok(world) };
            index = parent;
        }
        Err(damaged("its joints form a cycle"))
    }
}

/// A parent that the scene does not use has no hold on the scene's roots.
fn parents(root: &Root) -> Result<Vec<Option<usize>>, Diagnostic> {
    let mut parents = vec![None; root.nodes.len()];
    for (index, node) in root.nodes.iter().enumerate() {
        for child in node.children.iter().filter(|child| child.0 < root.nodes.len()) {
            parents[child.0] = Some(index);
        }
    }
    checked_roots(root)?.into_iter().for_each(|index| parents[index] = None);
    Ok(parents)
}

fn check_has_elements<'a>(accessor: Accessor<'a>, name: &str, elements: &[u32]) -> Result<Accessor<'a>, Diagnostic> {
    if elements.iter().any(|&element| element as usize >= accessor.count) {
        return Err(damaged(format!("{name} has fewer values than there are vertices")));
    }
    Ok(accessor)
}

impl Deform {
    /// Adds the morph targets to `values`, which are those of the attribute `name` at `elements`.
    pub fn morph(
        &self,
        file: &File,
        primitive: &Primitive,
        name: &str,
        elements: &[u32],
        values: &mut [DVec3],
    ) -> Result<(), Diagnostic> {
        for &(target, weight) in &self.targets {
            let Some(index) = primitive.targets.get(target).and_then(|target| target.get(name)) else { continue };
            let offsets =
                Accessor::open(file, index.0, 3..=3).and_then(|found| check_has_elements(found, name, elements));
            let offsets = offsets.map_err(|error| inside(format_args!("morph target {target}"), error))?;
            for (value, &element) in values.iter_mut().zip(elements) {
                *value += DVec3::from(offsets.get(element as usize)) * weight;
            }
        }
        Ok(())
    }

    /// What the skin does to each of `elements`, or nothing if there is none. `open` gives the primitive's attributes.
    pub fn skin<'a>(
        &self,
        elements: &[u32],
        open: impl Fn(&str) -> Result<Option<Accessor<'a>>, Diagnostic>,
    ) -> Result<Vec<DAffine3>, Diagnostic> {
        let Some(matrices) = &self.joints else { return Ok(Vec::new()) };
        let mut blends = vec![Blend::NONE; elements.len()];
        for set in 0..MOST_JOINT_SETS {
            let open = |name: String| open(&name)?.map(|found| check_has_elements(found, &name, elements)).transpose();
            let Some((joints, weights)) = open(format!("JOINTS_{set}"))?.zip(open(format!("WEIGHTS_{set}"))?) else {
                break;
            };
            for (blend, &element) in blends.iter_mut().zip(elements) {
                let shares = joints.get::<4>(element as usize).into_iter().zip(weights.get::<4>(element as usize));
                for (joint, weight) in shares.filter(|&(_, weight)| weight > 0.0) {
                    blend.add(*entry(matrices, "joint", joint as usize)?, weight);
                }
            }
        }
        let unweighted = matrices.first().copied().unwrap_or_default();
        Ok(blends.into_iter().map(|blend| blend.or(unweighted)).collect())
    }
}
