//! Reduces each prop to a shared shape under a uniform scale and a rotation. What is left over, such as a stretch or a
//! mirror, is baked into the shape.

use super::{FoundProp, assignment::PropNodes, tree::Tree};
use crate::{
    bake::baked,
    prop_mesh::{LEAST_SIZE, weld},
};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use std::{collections::BTreeMap, f64::consts::FRAC_1_SQRT_2};
use strew_geometry::floor;
use strew_model::{Mesh, Scene, settings::Rest};

/// Parts are placed to one part in this many, which swallows the noise of single-precision matrices.
const TRANSFORM_STEPS: f64 = (1 << 20) as f64;
/// A simple majority of a mesh's uses.
const MAJORITY_LEAD: i64 = 1;

/// How many more of a mesh's uses must stand on +Z than do not, for it to count as modelled Z-up.
///
/// None for a way of resting that says nothing of which way is up.
fn least_z_up_lead(rest: Rest) -> Option<i64> {
    /// One or two mugs on their sides were knocked over.
    const PLACED_LEAD: i64 = 3;
    match rest {
        Rest::Fallen | Rest::Leaning | Rest::Attached => None,
        Rest::Planted => Some(MAJORITY_LEAD),
        Rest::Placed => Some(PLACED_LEAD),
    }
}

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
    /// The names of those that are left out for having no size.
    pub sizeless: Vec<String>,
}

impl Shapes {
    pub fn of(scene: &Scene, tree: &Tree, assigned: Vec<PropNodes>) -> ShapedProps {
        let (meshes, numbers) = distinct_meshes(scene, &assigned);
        let first_mesh = |prop_nodes: &PropNodes| numbers[scene.nodes[prop_nodes.uses[0]].mesh as usize];
        let z_up = modelled_z_up(&assigned, meshes.len(), first_mesh);
        let (mut known, mut shapes) = (BTreeMap::new(), Vec::new());
        let (mut props, mut sizeless) = (Vec::with_capacity(assigned.len()), Vec::new());
        for prop_nodes in assigned {
            let node = &tree.nodes[prop_nodes.slots[0].node].name;
            let name =
                prop_nodes.slots[0].instance.map_or_else(|| node.clone(), |instance| format!("{node}[{instance}]"));
            let used = prop_nodes.uses.iter().map(|&used| &scene.nodes[used]);
            let has_size = used
                .clone()
                .any(|node| tree.mesh_bounds[node.mesh as usize].transformed(node.transform).diagonal() > LEAST_SIZE);
            let is_z_up = least_z_up_lead(prop_nodes.rest).is_some() && z_up[first_mesh(&prop_nodes)];
            let Some((rotation, scale)) = similarity(prop_nodes.frame.matrix3, is_z_up).filter(|_| has_size) else {
                sizeless.push(name);
                continue;
            };
            let PropNodes { rest, frame, slots, .. } = prop_nodes;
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
            props.push(FoundProp { name, rest, shape, frame, rotation, scale, slots });
        }
        ShapedProps { shapes: Self { meshes, shapes }, props, sizeless }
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

/// For each mesh, whether most of its uses stand on +Z, as those converted from a Z-up tool do.
fn modelled_z_up(assigned: &[PropNodes], meshes: usize, first_mesh: impl Fn(&PropNodes) -> usize) -> Vec<bool> {
    let mut leads = vec![0i64; meshes];
    let mut least_leads = vec![MAJORITY_LEAD; meshes];
    for prop_nodes in assigned {
        let Some(least_lead) = least_z_up_lead(prop_nodes.rest) else { continue };
        let mesh = first_mesh(prop_nodes);
        let is_z_up = prop_nodes.frame.matrix3.z_axis.normalize_or_zero().y > FRAC_1_SQRT_2;
        leads[mesh] += if is_z_up { 1 } else { -1 };
        least_leads[mesh] = least_leads[mesh].max(least_lead);
    }
    leads.into_iter().zip(least_leads).map(|(lead, least_lead)| lead >= least_lead).collect()
}

/// The rotation that takes +Y along the matrix's up, and a scale between 0.3 and 3; none if the matrix flattens all.
///
/// Whole powers of ten stay in the shape, so that a mesh modelled in centimetres is still measured in metres.
fn similarity(matrix: DMat3, is_z_up: bool) -> Option<(DQuat, f64)> {
    let along = if is_z_up { matrix.z_axis } else { matrix.y_axis };
    let up = along.try_normalize().or_else(|| matrix.z_axis.cross(matrix.x_axis).try_normalize())?;
    let right = matrix.x_axis.reject_from_normalized(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    let length = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(DVec3::length).into_iter().fold(0.0, f64::max);
    let unit = libm::exp10(floor(libm::log10(length) + 0.5) as f64);
    Some((DQuat::from_mat3(&DMat3::from_cols(right, up, right.cross(up))).normalize(), length / unit))
}
