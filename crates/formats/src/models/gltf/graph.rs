//! Flattens glTF's node graph into uses of meshes. Its size is checked first, from the JSON alone.

use super::deform::{skin_of, weighted_targets};
use super::file::File;
use super::schema::{Root, entry, label};
use super::transform::{claimed_instances, instance_transforms, local_transform};
use super::triangles::claimed_shapes;
use crate::errors::{damaged, inside};
use crate::models::MeshUses;
use crate::models::limits::{NAME_OVERHEAD, SceneSize, check_triangles};
use glam::DAffine3;
use std::collections::{BTreeMap, BTreeSet};
use strew_model::{Code, Diagnostic, Node, composed, is_props_node};

/// Children that are shared at each level double the scene, so a tiny file could fill any memory.
const MOST_REPEATS: usize = 100_000;

/// Every use of a mesh in the file's scene.
///
/// `Node::mesh` is the file's own index. For a deformed mesh it is the number of meshes plus that of the first node
/// with the same shape.
pub fn mesh_uses(file: &File) -> Result<MeshUses, Diagnostic> {
    let root = &file.root;
    let (mut uses, mut shapes) = (MeshUses::default(), BTreeMap::new());
    let detail_levels = root.nodes.iter().filter_map(|node| node.extensions.lod.as_ref());
    let lower_levels: BTreeSet<usize> = detail_levels.flat_map(|lod| &lod.ids).map(|id| id.0).collect();
    let mut lineage: Vec<u32> = Vec::new();
    let roots;
    (roots, uses.triangles) = roots_and_triangles(root)?;
    let mut pending: Vec<_> = roots.into_iter().rev().map(|index| (index, 0, DAffine3::IDENTITY)).collect();
    while let Some((index, depth, parent)) = pending.pop() {
        let node = &root.nodes[index];
        if holds_props(root, index) || lower_levels.contains(&index) {
            continue;
        }
        let here = |error| inside(label("node", index, node.name.as_deref()), error);
        let transform = parent * local_transform(node).map_err(here)?;
        uses.origins.entry(index as u32).or_insert(transform.translation);
        lineage.truncate(depth);
        lineage.push(index as u32);
        // A child that is listed twice is still one node.
        let mut seen = BTreeSet::new();
        let children = node.children.iter().rev().filter(|child| seen.insert(child.0));
        pending.extend(children.map(|child| (child.0, depth + 1, transform)));
        let Some(mesh) = node.mesh else { continue };
        let path = lineage.iter().map(|&step| composed(name(root, step as usize)).into()).collect();
        let (skin, targets) = (skin_of(root, node), weighted_targets(root, node));
        let shape = if skin.is_none() && targets.is_empty() {
            mesh.0
        } else {
            let weights: Vec<_> = targets.into_iter().map(|(target, weight)| (target, weight.to_bits())).collect();
            *shapes.entry((mesh.0, skin, weights)).or_insert(root.meshes.len() + index)
        };
        let transform = if skin.is_some() { DAffine3::IDENTITY } else { transform };
        let plain = Node { path, lineage: lineage.clone(), instance: None, mesh: shape as u32, transform };
        let is_hidden = lineage.iter().any(|&step| hides(root, step as usize));
        let uses = if is_hidden { &mut uses.hidden } else { &mut uses.nodes };
        match &node.extensions.instancing {
            None => uses.push(plain),
            Some(instancing) => {
                for (own, instance) in instance_transforms(file, instancing).map_err(here)?.into_iter().zip(0..) {
                    uses.push(Node { instance: Some(instance), transform: transform * own, ..plain.clone() });
                }
            }
        }
    }
    Ok(uses)
}

/// Whether a node hides itself and all under it.
fn hides(root: &Root, index: usize) -> bool {
    root.nodes[index].extensions.visibility.as_ref().is_some_and(|visibility| visibility.visible == Some(false))
}

/// A node's name, or its mesh's. The last resort holds no index, which would change with the order of the file.
fn name(root: &Root, index: usize) -> &str {
    let node = &root.nodes[index];
    let mesh_name = node.mesh.and_then(|mesh| root.meshes.get(mesh.0)?.name.as_deref());
    [node.name.as_deref(), mesh_name].into_iter().flatten().find(|name| !name.is_empty()).unwrap_or("unnamed")
}

/// Whether this is the parent of an earlier build's props, and so to be skipped.
fn holds_props(root: &Root, index: usize) -> bool {
    !root.keeps_props && root.nodes[index].name.as_deref().is_some_and(is_props_node)
}

#[derive(Clone, Copy)]
enum Visit {
    Unseen,
    Open,
    Done(SceneSize),
}

/// The nodes to start from, once all below them are known to exist, to form no cycle and to be within the limits.
pub fn checked_roots(root: &Root) -> Result<Vec<usize>, Diagnostic> {
    Ok(roots_and_triangles(root)?.0)
}

/// The same, with the triangles of every use of a mesh.
fn roots_and_triangles(root: &Root) -> Result<(Vec<usize>, f64), Diagnostic> {
    let mut roots: Vec<usize> = if root.scenes.is_empty() {
        (0..root.nodes.len()).collect()
    } else {
        entry(&root.scenes, "scene", root.scene.unwrap_or_default().0)?.nodes.iter().map(|node| node.0).collect()
    };
    roots.sort_unstable();
    roots.dedup();
    let mesh_triangles: Vec<f64> = (root.meshes.iter())
        .map(|mesh| mesh.primitives.iter().map(|primitive| claimed_shapes(root, primitive) as f64).sum())
        .collect();
    let mut visits = vec![Visit::Unseen; root.nodes.len()];
    let mut is_child = vec![false; root.nodes.len()];
    let total = |visits: &[Visit], nodes: &mut dyn Iterator<Item = usize>| {
        nodes.fold(
            SceneSize::default(),
            |sum, node| if let Visit::Done(size) = visits[node] { sum.plus(size) } else { sum },
        )
    };
    // Depth-first search, in which a node that is met while open closes a cycle. Each is taken twice:
    // before its children, and after them.
    let mut pending: Vec<(usize, bool)> = roots.iter().map(|&index| (index, false)).collect();
    while let Some((index, children_done)) = pending.pop() {
        let node = entry(&root.nodes, "node", index)?;
        let mut children = node.children.iter().map(|child| child.0);
        match visits[index] {
            Visit::Done(_) => {}
            Visit::Unseen => {
                visits[index] = Visit::Open;
                pending.push((index, true));
                pending.extend(children.map(|child| (child, false)));
            }
            Visit::Open if children_done => {
                children.clone().for_each(|child| is_child[child] = true);
                let below = total(&visits, &mut children);
                visits[index] = Visit::Done(size(root, index, below, &mesh_triangles)?);
            }
            Visit::Open => {
                let node = label("node", index, node.name.as_deref());
                return Err(damaged(format!("{node} is its own ancestor, so the nodes form a cycle")));
            }
        }
    }
    // A parent that the scene does not use takes nothing away from it, as in Kenney's kits.
    roots.retain(|&index| !is_child[index]);
    let size = total(&visits, &mut roots.iter().copied());
    let reached =
        (0..visits.len()).filter(|&index| matches!(visits[index], Visit::Done(_)) && !holds_props(root, index));
    let shapes = BTreeSet::from_iter(reached.filter_map(|index| {
        let node = &root.nodes[index];
        let is_deformed = skin_of(root, node).is_some() || !weighted_targets(root, node).is_empty();
        Some((node.mesh?.0, is_deformed.then_some(index)))
    }));
    check_triangles(shapes.iter().map(|&(mesh, _)| mesh_triangles[mesh]).sum::<f64>().min(size.triangles))?;
    size.check()?;
    if size.nodes > (root.nodes.len() + MOST_REPEATS) as f64 {
        let message =
            format!("nodes with several parents repeat more than {MOST_REPEATS} times, which is past strew's limit");
        return Err(Code::PastLimit
            .error(message)
            .help("give each node one parent, as glTF requires, and share meshes instead"));
    }
    Ok((roots, size.triangles))
}

fn size(root: &Root, index: usize, below: SceneSize, mesh_triangles: &[f64]) -> Result<SceneSize, Diagnostic> {
    if holds_props(root, index) {
        return Ok(SceneSize { nodes: 1.0, ..SceneSize::default() });
    }
    let node = &root.nodes[index];
    let mut own = SceneSize { nodes: 1.0, ..SceneSize::default() };
    if let Some(mesh) = node.mesh {
        let uses = node.extensions.instancing.as_ref().map_or(1, |json| claimed_instances(root, json)) as f64;
        own.primitives = uses * entry(&root.meshes, "mesh", mesh.0)?.primitives.len().max(1) as f64;
        own.triangles = uses * mesh_triangles[mesh.0];
    }
    let all = own.plus(below);
    let path_bytes = all.path_bytes + all.primitives * (name(root, index).len() + NAME_OVERHEAD) as f64;
    Ok(SceneSize { depth: all.depth + 1, path_bytes, ..all })
}
