//! Works out from the hierarchy which nodes are objects, which are their parts, and which are only folders.

use super::{
    decisions::NodeRole,
    grouping::{hovering_children, is_group, shares_pivot},
    tree::{Tree, TreeNode},
    words,
};
use glam::DVec3;
use strew_geometry::{Bounds, Rect, plan};
use strew_model::{Scene, settings::Rest, split_prop_name};

/// An object that spans this share of the scene in plan is part of the level.
pub(super) const LEVEL_SPAN: f64 = 0.45;
/// An object that is over this many metres long could be walked into.
pub(super) const ROOMY: f64 = 2.5;
/// One that is over this many metres tall reaches from a floor to its ceiling.
pub(super) const STOREY: f64 = 2.2;
/// A flat object is lower than this share of its shorter side.
const FLAT: f64 = 0.25;
/// An object is no wider than this many times its largest mesh.
const WIDEST_OBJECT: f64 = 2.5;
/// An object is split by material into no more meshes than this.
const MOST_MATERIALS: usize = 8;
/// The cosine of 5 degrees. An axis that is nearer than this to another is along it.
const SQUARE: f64 = 0.996;
/// Namesakes that each have this share of their parent's height are no parts of one thing.
const WHOLE_HEIGHT: f64 = 0.5;

/// What a node is to those beneath it.
#[derive(Clone, Copy)]
enum Place {
    /// They are objects, or hold some. A glob may have said what they are.
    Among(Option<NodeRole>),
    /// They are parts of the object at this position.
    PartOf(usize),
}

/// A node that is one thing, with those beneath it that are its parts.
pub(super) struct Object {
    pub node: usize,
    pub bounds: Bounds,
    pub role: Option<NodeRole>,
    pub uses: Vec<usize>,
    /// The node of the object that it would be a part of, if it did not hover over that.
    pub may_be_part_of: Option<usize>,
}

pub(super) fn in_plan(bounds: Bounds) -> Rect {
    if bounds.is_empty() { Rect::EMPTY } else { bounds.in_plan() }
}

pub(super) fn is_flat(bounds: Bounds) -> bool {
    bounds.size().y < FLAT * plan(bounds.size()).min_element()
}

fn is_rigid(whole: &TreeNode) -> bool {
    whole.is_instance || whole.holds_skin || whole.is_from_a_build
}

/// The scene's objects, and whether each is instanced. `span` is the scene's longer side.
pub(super) fn objects(tree: &Tree, scene: &Scene, span: f64) -> (Vec<Object>, Vec<bool>) {
    let (mut objects, mut places) = (Vec::<Object>::new(), Vec::<Place>::with_capacity(tree.nodes.len()));
    let (is_room, mut hovers) = (rooms(tree), vec![false; tree.nodes.len()]);
    for (index, node) in tree.nodes.iter().enumerate() {
        let said = node.matched.map(NodeRole::Prop).or(node.is_named_as_level.then_some(NodeRole::Level));
        let above = node.parent.map_or(Place::Among(None), |parent| places[parent]);
        let mut may_be_part_of = None;
        let (is_part, role) = match above {
            Place::Among(role) => (false, said.or(role)),
            Place::PartOf(object) => {
                let (whole, role) = (&tree.nodes[objects[object].node], objects[object].role);
                let is_all_of_it = whole.uses.is_empty() && whole.children.len() == 1 && node.children.is_empty();
                let is_own_mesh = node.parent == Some(objects[object].node)
                    && (is_mesh_of(node, whole) || (is_all_of_it && words::telling(&node.name).is_empty()));
                let is_set_apart = said.is_some() && said != role;
                let is_apart = node.is_instanced || is_set_apart || (!is_own_mesh && carries_objects(whole, span));
                may_be_part_of = (hovers[index] && !is_apart).then_some(objects[object].node);
                (!is_apart && may_be_part_of.is_none(), said)
            }
        };
        let place = match () {
            () if is_part || node.is_ignored => above,
            () if !node.is_instanced
                && may_be_part_of.is_none()
                && (is_room[index] || holds_objects(tree, node, span)) =>
            {
                Place::Among(role)
            }
            () => {
                objects.push(Object { node: index, bounds: Bounds::EMPTY, role, uses: Vec::new(), may_be_part_of });
                Place::PartOf(objects.len() - 1)
            }
        };
        if let Place::PartOf(object) = place
            && !is_rigid(&tree.nodes[objects[object].node])
        {
            hovering_children(tree, scene, node).into_iter().for_each(|child| hovers[child] = true);
        }
        if let (Place::PartOf(object), false) = (place, node.is_ignored) {
            let object = &mut objects[object];
            object.uses.extend(&node.uses);
            // One instance stands for the size of them all.
            for used in
                node.uses.iter().take(if node.is_instanced { 1 } else { usize::MAX }).map(|&it| &scene.nodes[it])
            {
                object.bounds = object.bounds.union(tree.mesh_bounds[used.mesh as usize].transformed(used.transform));
            }
        }
        places.push(place);
    }
    let instanced = objects.iter().map(|object| tree.nodes[object.node].is_instanced).collect();
    (objects, instanced)
}

/// Whether an object's children are objects of their own: it is level, or they are spread too widely to be its parts.
fn carries_objects(whole: &TreeNode, span: f64) -> bool {
    let side = in_plan(whole.bounds).size().max_element();
    let is_one_thing = whole.is_instance || whole.holds_skin || split_prop_name(&whole.name).is_some();
    side >= LEVEL_SPAN * span
        || words::is_level(&whole.name, true, side > ROOMY)
        || (side > ROOMY.max(WIDEST_OBJECT * whole.largest_mesh) && !is_one_thing)
}

/// Whether a node only holds its parent's mesh, or one material of it, as some exporters write them.
fn is_mesh_of(node: &TreeNode, parent: &TreeNode) -> bool {
    let is_unnamed = words::telling(&node.name).is_empty()
        || words::is_material(&node.name)
        || (!parent.name.is_empty() && node.name.starts_with(&parent.name));
    is_unnamed && node.children.is_empty() && !node.is_instanced && node.world.abs_diff_eq(parent.world, 1e-9)
}

/// Whether a node was tipped on its own, so that its parent does not show how it stands.
fn is_tilted_in(node: &TreeNode, parent: &TreeNode) -> bool {
    is_tilted(node, axes(parent).into_iter().max_by(|a, b| a.y.abs().total_cmp(&b.y.abs())).unwrap_or_default())
}

pub(super) fn is_tilted(node: &TreeNode, up: DVec3) -> bool {
    axes(node).iter().all(|axis| axis.dot(up).abs() < SQUARE)
}

fn axes(node: &TreeNode) -> [DVec3; 3] {
    [0, 1, 2].map(|axis| node.world.matrix3.col(axis).normalize_or_zero())
}

/// Whether some nodes are each a whole thing of one kind, as the trees of a grove are.
fn are_namesakes_side_by_side(nodes: &[&TreeNode], all: Bounds) -> bool {
    let [first, rest @ ..] = nodes else { return false };
    let name = words::telling(&first.name);
    let is_namesake = |other: &&TreeNode| words::telling(&other.name) == name && !shares_pivot(other, first);
    let is_whole = |node: &&TreeNode| node.bounds.size().y > WHOLE_HEIGHT * all.size().y;
    !name.is_empty() && rest.iter().all(is_namesake) && nodes.iter().all(is_whole)
}

/// For each node, whether it is a room: it has walls and floors beneath it, and so whatever stands in them too.
fn rooms(tree: &Tree) -> Vec<bool> {
    let mut pieces = vec![0; tree.nodes.len()];
    for (index, node) in tree.nodes.iter().enumerate().rev().filter(|(_, node)| !node.is_ignored) {
        let Some(parent) = node.parent.filter(|&parent| !is_mesh_of(node, &tree.nodes[parent])) else { continue };
        let (is_flat, is_high) = (is_flat(node.bounds), node.bounds.size().y > STOREY);
        let is_piece = !node.bounds.is_empty()
            && (words::is_level(&node.name, is_flat, false) || words::is_kit_piece(&node.name, is_flat, is_high));
        pieces[parent] += if is_piece { 1 } else { pieces[index] };
    }
    let is_room = |(node, pieces): (&TreeNode, usize)| {
        pieces > 1 && node.uses.is_empty() && !node.is_instance && in_plan(node.bounds).size().min_element() > ROOMY
    };
    tree.nodes.iter().zip(pieces).map(is_room).collect()
}

/// Whether a node is only a folder of objects.
fn holds_objects(tree: &Tree, node: &TreeNode, span: f64) -> bool {
    if node.is_instance || !node.uses.is_empty() || split_prop_name(&node.name).is_some() {
        return false;
    }
    if tree.is_instancer(node) {
        return true;
    }
    let children = Vec::from_iter(node.children.iter().map(|&it| &tree.nodes[it]).filter(|child| !child.is_ignored));
    let is_unmoved = node.world.translation == node.outer.translation;
    let own_meshes = children.iter().filter(|child| is_mesh_of(child, node));
    let own = own_meshes.fold(Bounds::EMPTY, |all, child| all.union(child.bounds));
    let is_large = |bounds: Bounds| in_plan(bounds).size().max_element() >= LEVEL_SPAN * span;
    // Where every transform is applied, the scene's root has nothing but children that look like its own meshes.
    let is_root = in_plan(own).size().max_element() >= span
        && node.children.len() > MOST_MATERIALS
        && children.iter().all(|it| is_mesh_of(it, node));
    match children[..] {
        _ if node.is_from_a_build || is_root => true,
        _ if !own.is_empty() => is_unmoved && !is_large(own) && is_group(tree, node, Rest::Placed),
        [only] => is_unmoved || only.is_instanced || is_tilted_in(only, node) || holds_objects(tree, only, span),
        _ => {
            let is_folder = is_unmoved && !children.iter().all(|child| shares_pivot(child, node));
            is_folder
                || is_large(node.bounds)
                || are_namesakes_side_by_side(&children, node.bounds)
                || is_group(tree, node, Rest::Placed)
        }
    }
}
