//! Finds instanced props. Instancing repeats one mesh, so a prop of several takes nodes with matching instances.

use super::{
    assignment::{PropNodes, TransformSlot},
    grouping::{TOUCHING_SLACK, touch},
    tree::Tree,
};
use strew_geometry::{PlanGrid, Rect, plan};
use strew_model::{Node, Scene, settings::Rest};

/// How far single precision may take two parts of an instance from their usual offset: as a share of their scale...
const OFFSET_MATRIX_TOLERANCE: f64 = 1e-4;
/// ...and in metres, which grow with the distance from the origin.
const OFFSET_TOLERANCE: f64 = 1e-3;
const OFFSET_TOLERANCE_PER_METRE: f64 = 1e-6;
/// Transforms that differ by less than this were written from the same numbers.
const SAME_TRANSFORM: f64 = 1e-5;

pub(super) struct InstancedNode {
    /// Indexes `Tree::nodes`.
    pub node: usize,
    pub rest: Rest,
    pub is_rest_open: bool,
}

/// A prop for each instance. A flood fill joins the nodes whose instances keep the same offset from each other.
pub(super) fn props(tree: &Tree, scene: &Scene, instanced: &[InstancedNode]) -> Vec<PropNodes> {
    let uses = |at: usize| &tree.nodes[instanced[at].node].uses;
    let first = |at: usize| &scene.nodes[uses(at)[0]];
    let bounds = |node: &Node| tree.mesh_bounds[node.mesh as usize].transformed(node.transform);
    let reach = |at: usize| {
        let bounds = bounds(first(at));
        Rect::of([bounds.low, bounds.high, first(at).transform.translation].map(plan))
            .grown(TOUCHING_SLACK * bounds.diagonal())
    };
    let are_one_prop = |a: usize, b: usize| {
        if instanced[a].rest != instanced[b].rest || uses(a).len() != uses(b).len() || first(a).mesh == first(b).mesh {
            return false;
        }
        let offset = first(a).transform.inverse() * first(b).transform;
        let keeps_offset = |(&a, &b): (&usize, &usize)| {
            let (expected, found) = (scene.nodes[a].transform * offset, scene.nodes[b].transform);
            let tolerance = OFFSET_MATRIX_TOLERANCE * found.matrix3.y_axis.length();
            expected.matrix3.abs_diff_eq(found.matrix3, tolerance)
                && expected.translation.abs_diff_eq(
                    found.translation,
                    OFFSET_TOLERANCE + OFFSET_TOLERANCE_PER_METRE * found.translation.length(),
                )
        };
        // Any two single instances keep their offset, so it says nothing of them.
        let is_joined = first(a).transform.abs_diff_eq(first(b).transform, SAME_TRANSFORM)
            || (uses(a).len() > 1 && touch(bounds(first(a)), bounds(first(b))));
        is_joined && uses(a).iter().zip(uses(b)).all(keeps_offset)
    };

    let grid = PlanGrid::new(instanced.len(), Rect::EVERYWHERE, reach);
    let (mut assigned, mut is_taken) = (Vec::new(), vec![false; instanced.len()]);
    for seed in 0..instanced.len() {
        if std::mem::replace(&mut is_taken[seed], true) {
            continue;
        }
        let (mut members, mut visited) = (vec![seed], 0);
        while let Some(&member) = members.get(visited) {
            visited += 1;
            for other in grid.near(reach(member)) {
                if !is_taken[other] && are_one_prop(member, other) {
                    is_taken[other] = true;
                    members.push(other);
                }
            }
        }
        assigned.extend(uses(seed).iter().enumerate().map(|(instance, &used)| {
            let slot =
                |&member: &usize| TransformSlot { node: instanced[member].node, instance: Some(instance as u32) };
            PropNodes {
                rest: instanced[seed].rest,
                is_rest_open: instanced[seed].is_rest_open,
                may_be_part_of: None,
                frame: scene.nodes[used].transform,
                slots: members.iter().map(slot).collect(),
                uses: members.iter().map(|&member| uses(member)[instance]).collect(),
            }
        }));
    }
    assigned
}
