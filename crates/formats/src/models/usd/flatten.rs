//! Flattens a stage into uses of shapes. Each instance becomes nodes of its own, so that it is one prop however many meshes it has.

use super::stage::Stage;
use super::tree::{Binding, Branch, Tree};
use super::values::Prim;
use crate::models::{MeshUses, StatedTransform, StatedTransforms};
use glam::DAffine3;
use std::collections::BTreeMap;
use strew_model::{Diagnostic, Node};

/// A mesh, a solid or some curves, with the material of those faces that have none of their own.
pub struct Shape {
    pub prim: Prim,
    pub binding: Option<Binding>,
}

/// What a prim takes from its parent.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    depth: usize,
    transform: DAffine3,
    /// Its own transform as one of an instancer's instances, if it is one.
    instance: Option<DAffine3>,
    is_invisible: bool,
    is_rendered: bool,
    binding: Option<&'a Binding>,
}

/// `Node::mesh` indexes the shapes. The transforms are given only if it `keeps_props`, as an audit does.
pub fn shape_uses(stage: &Stage, keeps_props: bool) -> Result<(MeshUses, Vec<Shape>, StatedTransforms), Diagnostic> {
    let read = Tree::of(stage.roots()?, keeps_props);
    // A missing layer is the cause of whatever else went wrong.
    stage.check_composed()?;
    let ((tree, roots), to_world) = (read?, stage.to_world()?);
    let (mut uses, mut shapes, mut stated) =
        (MeshUses { triangles: tree.triangles, ..MeshUses::default() }, Vec::new(), StatedTransforms::new());
    let mut numbers = BTreeMap::new();
    let (mut path, mut lineage): (Vec<String>, Vec<u32>) = Default::default();
    let top = Inherited {
        depth: 0,
        transform: to_world,
        instance: None,
        is_invisible: false,
        is_rendered: true,
        binding: None,
    };
    let mut pending: Vec<(&Branch, Inherited)> = roots.iter().rev().map(|(_, root)| (&**root, top)).collect();
    while let Some((branch, above)) = pending.pop() {
        let instance = above.instance.unwrap_or_default();
        let space = if branch.local.is_absolute { to_world } else { above.transform * instance };
        let own = Inherited {
            depth: above.depth + 1,
            transform: space * branch.local.transform,
            instance: None,
            is_invisible: above.is_invisible || branch.is_invisible,
            is_rendered: branch.is_rendered.unwrap_or(above.is_rendered),
            binding: above.binding.filter(|it| it.is_strong).or(branch.binding.as_ref()).or(above.binding),
        };
        let below = |instance: DAffine3| Inherited { instance: branch.is_instancer.then_some(instance), ..own };
        pending.extend(branch.children.iter().rev().map(|(instance, child)| (&**child, below(*instance))));
        let number = uses.origins.len() as u32;
        uses.origins.insert(number, own.transform.translation);
        if keeps_props {
            let local = match above.depth {
                0 => own.transform,
                _ if branch.local.is_absolute => above.transform.inverse() * own.transform,
                _ => instance * branch.local.transform,
            };
            let is_instance = above.instance.is_some();
            stated.insert(
                number,
                StatedTransform {
                    local,
                    is_instance,
                    is_skinned: false,
                    is_animated: false,
                    is_moving: false,
                    rest: None,
                    translations: Vec::new(),
                    rotations: Vec::new(),
                },
            );
        }
        path.truncate(above.depth);
        lineage.truncate(above.depth);
        path.push(branch.name.clone());
        lineage.push(number);
        let Some(shape) = branch.shape else { continue };
        let mesh = *numbers.entry((shape, own.binding.map(|it| (&it.material, it.is_strong)))).or_insert_with(|| {
            shapes.push(Shape { prim: tree.shapes[shape as usize].clone(), binding: own.binding.cloned() });
            shapes.len() as u32 - 1
        });
        let list = if own.is_invisible || !own.is_rendered { &mut uses.hidden } else { &mut uses.nodes };
        list.push(Node {
            path: path.clone(),
            lineage: lineage.clone(),
            instance: None,
            mesh,
            transform: own.transform,
        });
    }
    Ok((uses, shapes, stated))
}
