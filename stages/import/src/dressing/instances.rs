//! Instanced props. The extension repeats one mesh, so a prop of several takes several nodes with matching instances.

use super::{
    claims::{Anchor, Claim},
    grouping::touch,
    tree::Tree,
};
use strew_geometry::{PlanGrid, Rect, plan};
use strew_model::{Node, Scene, settings::Rest};

/// A claim for each instance of the `instanced` joints.
pub(super) fn claims(tree: &Tree, scene: &Scene, instanced: &[(usize, Rest)]) -> Vec<Claim> {
    let uses = |at: usize| &tree.joints[instanced[at].0].uses;
    let first = |at: usize| &scene.nodes[uses(at)[0]];
    let bounds = |node: &Node| tree.mesh_bounds[node.mesh as usize].transformed(node.transform);
    let reach = |at: usize| {
        let bounds = bounds(first(at));
        Rect::of([bounds.low, bounds.high, first(at).transform.translation].map(plan)).grown(0.02 * bounds.diagonal())
    };
    let are_one_prop = |a: usize, b: usize| {
        if instanced[a].1 != instanced[b].1 || uses(a).len() != uses(b).len() || first(a).mesh == first(b).mesh {
            return false;
        }
        let offset = first(a).transform.inverse() * first(b).transform;
        let keeps_offset = |(&a, &b): (&usize, &usize)| {
            let (expected, found) = (scene.nodes[a].transform * offset, scene.nodes[b].transform);
            let tolerance = 1e-4 * found.matrix3.y_axis.length();
            expected.matrix3.abs_diff_eq(found.matrix3, tolerance)
                && expected.translation.abs_diff_eq(found.translation, 1e-3 + 1e-6 * found.translation.length())
        };
        // Any two single instances keep their offset, so it says nothing of them.
        let is_joined = first(a).transform.abs_diff_eq(first(b).transform, 1e-5)
            || (uses(a).len() > 1 && touch(bounds(first(a)), bounds(first(b))));
        is_joined && uses(a).iter().zip(uses(b)).all(keeps_offset)
    };

    let grid = PlanGrid::new(instanced.len(), Rect::EVERYWHERE, reach);
    let (mut claims, mut is_taken) = (Vec::new(), vec![false; instanced.len()]);
    for leader in 0..instanced.len() {
        if std::mem::replace(&mut is_taken[leader], true) {
            continue;
        }
        let (mut members, mut asked) = (vec![leader], 0);
        while let Some(&member) = members.get(asked) {
            asked += 1;
            for other in grid.near(reach(member)) {
                if !is_taken[other] && are_one_prop(member, other) {
                    is_taken[other] = true;
                    members.push(other);
                }
            }
        }
        claims.extend(uses(leader).iter().enumerate().map(|(instance, &used)| {
            let anchor = |&member: &usize| Anchor { joint: instanced[member].0, instance: Some(instance as u32) };
            Claim {
                rest: instanced[leader].1,
                frame: scene.nodes[used].transform,
                anchors: members.iter().map(anchor).collect(),
                uses: members.iter().map(|&member| uses(member)[instance]).collect(),
            }
        }));
    }
    claims
}
