//! Reduces each prop to a shared shape under a uniform scale and a rotation. What is left over, such as a stretch or a
//! mirror, is baked into the shape.

use super::{
    FoundProp,
    assignment::PropNodes,
    kinds::Kinds,
    stems::stems,
    tree::Tree,
    upright::{self, Up},
    words,
};
use crate::{
    bake::baked,
    prop_mesh::{LEAST_SIZE, weld},
};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use std::collections::BTreeMap;
use strew_geometry::floor;
use strew_model::{Mesh, Scene, split_prop_name};

/// Parts are placed to one part in this many, which swallows the noise of single-precision matrices.
const TRANSFORM_STEPS: f64 = (1 << 20) as f64;
/// A build's prop with a scale in this range was modelled in metres.
const DRAWN_SCALES: std::ops::Range<f64> = 0.02..50.0;

/// A mesh in the space of its shape.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    mesh: usize,
    transform: [i64; 12],
}

pub(super) struct Shapes {
    /// Each differs from the others.
    meshes: Vec<Mesh>,
    shapes: Vec<Vec<Part>>,
}

pub(super) struct ShapedProps {
    pub shapes: Shapes,
    pub props: Vec<FoundProp>,
    pub kinds: Vec<String>,
    /// The names of those that are left out for having no size.
    pub sizeless: Vec<String>,
}

impl Shapes {
    pub fn of(scene: &Scene, tree: &Tree, mut assigned: Vec<PropNodes>) -> ShapedProps {
        let (meshes, numbers) = distinct_meshes(scene, &assigned);
        let meshes_of =
            |nodes: &PropNodes| nodes.uses.iter().map(|&used| numbers[scene.nodes[used].mesh as usize]).collect();
        let own_meshes: Vec<Vec<usize>> = assigned.iter().map(meshes_of).collect();
        let first_meshes = Vec::from_iter(own_meshes.iter().map(|own| own[0]));
        let kinds = Kinds::of(tree, &assigned, &own_meshes, &meshes);
        upright::settle_rests(tree, &mut assigned, &kinds, &first_meshes);
        let ups = upright::ups(scene, tree, &assigned, &kinds, &first_meshes);
        let stems = stems(&Vec::from_iter(assigned.iter().map(|it| tree.nodes[it.slots[0].node].name.as_str())));
        let (mut known, mut shapes, mut by_node) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
        let (mut props, mut sizeless) = (Vec::with_capacity(assigned.len()), Vec::new());
        for (((prop_nodes, up), &kind), stem) in assigned.into_iter().zip(ups).zip(&kinds.of_props).zip(stems) {
            let is_natural = words::is_natural(tree, prop_nodes.slots[0].node);
            let node = &tree.nodes[prop_nodes.slots[0].node].name;
            let name =
                prop_nodes.slots[0].instance.map_or_else(|| node.clone(), |instance| format!("{node}[{instance}]"));
            let used = prop_nodes.uses.iter().map(|&used| &scene.nodes[used]);
            let has_size = used
                .clone()
                .any(|node| tree.mesh_bounds[node.mesh as usize].transformed(node.transform).diagonal() > LEAST_SIZE);
            let is_from_a_build =
                tree.nodes[prop_nodes.slots[0].node].is_from_a_build || split_prop_name(node).is_some();
            let stated =
                tree.nodes[prop_nodes.slots[0].node].stated_rest.filter(|it| it.in_a_scene() == prop_nodes.rest);
            let upright = stated.and_then(|it| it.upright).filter(|turn| turn.is_normalized()).unwrap_or_default();
            let up = if stated.is_some() { Up::stated(prop_nodes.rest) } else { up };
            let matrix = prop_nodes.frame.matrix3 * DMat3::from_quat(upright.conjugate());
            let similar = similarity(matrix, up.axis, is_from_a_build);
            let Some((rotation, scale)) = similar.filter(|_| has_size) else {
                sizeless.push(name);
                continue;
            };
            let PropNodes { rest, frame, slots, may_be_part_of, .. } = prop_nodes;
            by_node.insert(slots[0].node, props.len());
            let undo = DAffine3::from_mat3(DMat3::from_quat(rotation.conjugate()) / scale);
            let part = |node: &strew_model::Node| {
                let moved = DAffine3 { translation: node.transform.translation - frame.translation, ..node.transform };
                let transform = (undo * moved).to_cols_array().map(|value| floor(value * TRANSFORM_STEPS + 0.5));
                Part { mesh: numbers[node.mesh as usize], transform }
            };
            let mut parts: Vec<Part> = used.map(part).collect();
            parts.sort_unstable();
            let shape = *known.entry(parts).or_insert_with_key(|parts| {
                shapes.push(parts.clone());
                shapes.len() - 1
            });
            let is_unnamed = stated.is_none() && words::telling(node).is_empty();
            let (is_knocked_over, is_up_sure) = (up.is_knocked_over, up.is_sure);
            props.push(FoundProp {
                name,
                rest,
                kind,
                stem,
                is_natural,
                is_unnamed,
                is_from_a_build,
                stated,
                is_knocked_over,
                is_skinned: tree.nodes[slots[0].node].holds_skin,
                is_moving: tree.nodes[slots[0].node].is_moving,
                may_be_part_of: may_be_part_of.and_then(|node| by_node.get(&node).copied()),
                is_up_sure,
                shape,
                frame,
                rotation,
                scale,
                slots,
            });
        }
        ShapedProps { shapes: Self { meshes, shapes }, props, kinds: kinds.names, sizeless }
    }

    pub fn count(&self) -> usize {
        self.shapes.len()
    }

    pub fn mesh(&self, shape: usize) -> Mesh {
        let facets = self.shapes[shape].iter().flat_map(|part| {
            baked(
                &self.meshes[part.mesh],
                DAffine3::from_cols_array(&part.transform.map(|steps| steps as f64 / TRANSFORM_STEPS)),
                0,
            )
        });
        weld(&facets.flat_map(|facet| facet.corners).collect::<Vec<_>>())
    }
}

/// The meshes that props use, each once however often the file repeats it, and where each of the scene's went.
fn distinct_meshes(scene: &Scene, assigned: &[PropNodes]) -> (Vec<Mesh>, Vec<usize>) {
    let (mut meshes, mut numbers, mut known) = (Vec::new(), vec![usize::MAX; scene.meshes.len()], BTreeMap::new());
    for mesh in assigned.iter().flat_map(|prop_nodes| &prop_nodes.uses).map(|&used| scene.nodes[used].mesh as usize) {
        if numbers[mesh] != usize::MAX {
            continue;
        }
        let corners: Vec<DVec3> = scene.meshes[mesh].iter().flat_map(|part| part.mesh.corners().flatten()).collect();
        let bits: Vec<[u64; 3]> = corners.iter().map(|corner| corner.to_array().map(f64::to_bits)).collect();
        numbers[mesh] = *known.entry(bits).or_insert_with(|| {
            meshes.push(weld(&corners));
            meshes.len() - 1
        });
    }
    (meshes, numbers)
}

/// The rotation that takes +Y along the matrix's image of `up`, and a scale between 0.3 and 3; none if the matrix flattens all.
///
/// Whole powers of ten stay in the shape, so that a mesh modelled in centimetres is still measured in metres. But a
/// build's prop keeps any likely scale, so that it has the soles that the build gave it.
fn similarity(matrix: DMat3, up: DVec3, is_from_a_build: bool) -> Option<(DQuat, f64)> {
    let across = if up.x == 0.0 { matrix.x_axis } else { matrix.y_axis };
    let up = (matrix * up).try_normalize().or_else(|| matrix.z_axis.cross(matrix.x_axis).try_normalize())?;
    let right = across.reject_from_normalized(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    let length = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(DVec3::length).into_iter().fold(0.0, f64::max);
    let is_drawn = is_from_a_build && DRAWN_SCALES.contains(&length);
    let unit = if is_drawn { 1.0 } else { libm::exp10(floor(libm::log10(length) + 0.5) as f64) };
    Some((DQuat::from_mat3(&DMat3::from_cols(right, up, right.cross(up))).normalize(), length / unit))
}
