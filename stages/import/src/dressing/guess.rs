//! Works out which nodes are props when no globs say so: from the hierarchy, then from each object's name and size.

use super::{
    assignment::{Assignment, PropNodes, TransformSlot},
    decisions::NodeRole,
    grouping::{is_group, shares_pivot},
    instances::{self, InstancedNode},
    tree::{Tree, TreeNode},
    words,
};
use glam::DVec3;
use std::collections::BTreeMap;
use strew_geometry::{Bounds, PlanGrid, Rect, plan};
use strew_model::{Scene, settings::Rest, split_prop_name};

/// An object that spans this share of the scene in plan is part of the level.
const LEVEL_SPAN: f64 = 0.45;
/// So is one with nothing under it that spans this share, or is flat.
const BASE_SPAN: f64 = 0.15;
/// An object that is over this many metres long could be walked into.
const ROOMY: f64 = 2.5;
/// One that is twice as long, with this many others on it, is their ground.
const FEWEST_ON_GROUND: usize = 8;
/// One that is over this many metres tall reaches from a floor to its ceiling.
const STOREY: f64 = 2.2;
/// A flat object is lower than this share of its shorter side.
const FLAT: f64 = 0.25;

/// A wall is low if it has under this share of the median height of a scene's objects.
const LOW_WALL: f64 = 0.75;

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
struct Object {
    node: usize,
    bounds: Bounds,
    role: Option<NodeRole>,
    uses: Vec<usize>,
}

/// Also gives the nodes that it took for level.
pub(super) fn assign(tree: &Tree, scene: &Scene, heightmaps: Rect) -> (Assignment, Vec<usize>) {
    let roots = tree.nodes.iter().filter(|node| node.parent.is_none());
    let span = roots.fold(heightmaps, |all, root| all.union(in_plan(root.bounds))).size().max_element();
    let (mut objects, instanced) = objects(tree, scene, span);
    let grid = PlanGrid::new(objects.len(), Rect::EVERYWHERE, |object| in_plan(objects[object].bounds));
    let is_base = |index: usize| {
        let (own, centre) = (objects[index].bounds, plan(objects[index].bounds.centre()));
        let area = |bounds: Bounds| plan(bounds.size()).element_product();
        // A prop may be sunk deeper than its ground's lowest point.
        let is_lower = |other: Bounds| other.low.y < if area(other) > area(own) { own.high.y } else { own.low.y };
        let is_under = |other: Bounds| in_plan(other).contains(centre) && is_lower(other);
        !heightmaps.contains(centre) && !grid.at(centre).iter().any(|&other| is_under(objects[other as usize].bounds))
    };
    let mut loads = vec![0; objects.len()];
    for object in objects.iter().filter(|object| !object.bounds.is_empty()) {
        let (at, own) = (plan(object.bounds.centre()), object.bounds);
        let is_under = |other: Bounds| in_plan(other).contains(at) && other.centre().y < own.low.y;
        grid.at(at).iter().filter(|&&it| is_under(objects[it as usize].bounds)).for_each(|&it| loads[it as usize] += 1);
    }
    // Whatever else is in a scene that strew has dressed was the level of that build.
    let is_dressed = tree.nodes.iter().any(|node| node.is_from_a_build && !node.is_ignored);
    let mut heights = Vec::from_iter(objects.iter().map(|object| object.bounds.size().y));
    heights.sort_by(f64::total_cmp);
    let usual_height = heights.get(heights.len() / 2).copied().unwrap_or_default();
    let looks_like_level = |index: usize| {
        let (node, bounds) = (&tree.nodes[objects[index].node], objects[index].bounds);
        let (side, is_flat) = (in_plan(bounds).size().max_element(), is_flat(bounds));
        let is_sized_so = side >= LEVEL_SPAN * span
            || ((is_flat || side >= BASE_SPAN * span) && is_base(index))
            || (side > 2.0 * ROOMY && loads[index] >= FEWEST_ON_GROUND);
        // A short stretch of wall that is tilted, or lower than most things, was set down among them.
        let is_low = bounds.size().y < LOW_WALL * usual_height;
        let is_loose_wall = words::is_wall(&node.name) && side <= ROOMY && (is_low || is_tilted(node, DVec3::Y));
        !node.is_from_a_build
            && (is_dressed
                || node.is_named_as_ground
                || (words::is_level(&node.name, is_flat, side > ROOMY) && !is_loose_wall)
                || (words::begins_with_wall(&node.name) && bounds.size().y > STOREY)
                || is_sized_so)
    };
    let names = objects.iter().map(|object| words::telling(&tree.nodes[object.node].name));
    let guesses = with_namesakes(names.zip((0..objects.len()).map(looks_like_level)).collect());
    let guesses = guesses.into_iter().map(|is_level| is_level.then_some(NodeRole::Level));
    objects.iter_mut().zip(guesses).for_each(|(object, guess)| object.role = object.role.or(guess));

    let (mut props, mut is_level, mut level, mut repeated) =
        (Vec::new(), vec![false; scene.nodes.len()], Vec::new(), Vec::new());
    for (Object { node, role, uses, .. }, is_instanced) in objects.into_iter().zip(instanced) {
        let said = match role {
            Some(NodeRole::Prop(rest)) => Some(rest),
            Some(NodeRole::Level | NodeRole::Ignored) => {
                uses.iter().for_each(|&used| is_level[used] = true);
                level.push(node);
                continue;
            }
            None => words::rest(tree, node),
        };
        let (rest, is_rest_open) = (said.unwrap_or(Rest::Placed), said.is_none());
        if is_instanced {
            repeated.push(InstancedNode { node, rest, is_rest_open });
        } else if !uses.is_empty() {
            let slots = vec![TransformSlot { node, instance: None }];
            props.push(PropNodes { rest, is_rest_open, frame: tree.nodes[node].world, slots, uses });
        }
    }
    props.extend(instances::props(tree, scene, &repeated));
    (Assignment { props, is_level }, level)
}

/// Takes an object for level too if most of its namesakes are, as with the tiles of one floor.
fn with_namesakes(guesses: Vec<(Vec<String>, bool)>) -> Vec<bool> {
    let mut votes = BTreeMap::<&[String], isize>::new();
    for (name, is_level) in guesses.iter().filter(|(name, _)| !name.is_empty()) {
        *votes.entry(name).or_default() += if *is_level { 1 } else { -1 };
    }
    guesses.iter().map(|(name, is_level)| *is_level || votes.get(&name[..]).is_some_and(|&lead| lead > 1)).collect()
}

fn in_plan(bounds: Bounds) -> Rect {
    if bounds.is_empty() { Rect::EMPTY } else { bounds.in_plan() }
}

fn is_flat(bounds: Bounds) -> bool {
    bounds.size().y < FLAT * plan(bounds.size()).min_element()
}

/// The scene's objects, and whether each is instanced. `span` is the scene's longer side.
fn objects(tree: &Tree, scene: &Scene, span: f64) -> (Vec<Object>, Vec<bool>) {
    let (mut objects, mut places) = (Vec::<Object>::new(), Vec::<Place>::with_capacity(tree.nodes.len()));
    for (index, node) in tree.nodes.iter().enumerate() {
        let said = node.matched.map(NodeRole::Prop).or(node.is_named_as_level.then_some(NodeRole::Level));
        let above = node.parent.map_or(Place::Among(None), |parent| places[parent]);
        let (is_part, role) = match above {
            Place::Among(role) => (false, said.or(role)),
            Place::PartOf(object) => {
                let (whole, role) = (&tree.nodes[objects[object].node], objects[object].role);
                // What is parented to the level, or to a prop that a glob sets it apart from, is an object of its own.
                let is_level = role.map_or_else(
                    || {
                        in_plan(whole.bounds).size().max_element() >= LEVEL_SPAN * span
                            || words::is_level(&whole.name, true, in_plan(whole.bounds).size().max_element() > ROOMY)
                    },
                    |role| role == NodeRole::Level,
                );
                let is_own_mesh = node.parent == Some(objects[object].node) && is_mesh_of(node, whole);
                let is_apart = node.is_instanced || (said.is_some() && said != role) || (is_level && !is_own_mesh);
                (!is_apart, said)
            }
        };
        let place = match () {
            () if is_part || node.is_ignored => above,
            () if !node.is_instanced && holds_objects(tree, node, span) => Place::Among(role),
            () => {
                objects.push(Object { node: index, bounds: Bounds::EMPTY, role, uses: Vec::new() });
                Place::PartOf(objects.len() - 1)
            }
        };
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

/// Whether a node only holds its parent's mesh, or one material of it, as some exporters write them.
fn is_mesh_of(node: &TreeNode, parent: &TreeNode) -> bool {
    let is_unnamed =
        words::telling(&node.name).is_empty() || (!parent.name.is_empty() && node.name.starts_with(&parent.name));
    is_unnamed && node.children.is_empty() && !node.is_instanced && node.world.abs_diff_eq(parent.world, 1e-9)
}

/// Whether a node was tipped on its own, so that its parent does not show how it stands.
fn is_tilted_in(node: &TreeNode, parent: &TreeNode) -> bool {
    is_tilted(node, axes(parent).into_iter().max_by(|a, b| a.y.abs().total_cmp(&b.y.abs())).unwrap_or_default())
}

fn is_tilted(node: &TreeNode, up: DVec3) -> bool {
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
                || is_group(tree, node, node.matched.unwrap_or(Rest::Placed))
        }
    }
}
