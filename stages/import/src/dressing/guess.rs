//! Works out which objects are props when no globs say so, from each one's name and size.

use super::{
    assignment::{Assignment, PropNodes, TransformSlot},
    decisions::NodeRole,
    instances::{self, InstancedNode},
    objects::{LEVEL_SPAN, Object, ROOMY, STOREY, in_plan, is_flat, is_tilted, objects},
    tree::Tree,
    words,
};
use glam::{DVec2, DVec3};
use std::collections::{BTreeMap, BTreeSet};
use strew_geometry::{Bounds, PlanGrid, Rect, plan};
use strew_model::{Scene, settings::Rest};

/// An object with nothing under it is level if it spans this share of the scene, or is flat.
const BASE_SPAN: f64 = 0.15;
/// An object that is twice as long as a room, with this many others on it, is their ground.
const FEWEST_ON_GROUND: usize = 8;
/// An object that is under this many metres long may be wholly under its floor.
const SMALL: f64 = 1.0;
/// A kit's floor tile may be this share as thick as it is wide.
const THICKEST_TILE: f64 = 0.35;
/// A wall is low if it has under this share of the median height of a scene's objects.
const LOW_WALL: f64 = 0.75;
/// No scene has this many different meshes in one place, each within this share of its diagonal of it.
const FEWEST_IN_A_KIT: usize = 32;
const AT_ITS_PIVOT: f64 = 0.1;

/// Also gives the nodes that it took for level, and those of them that it took for a kit.
pub(super) fn assign(tree: &Tree, scene: &Scene, heightmaps: Rect) -> (Assignment, Vec<usize>, Vec<usize>) {
    let roots = tree.nodes.iter().filter(|node| node.parent.is_none());
    let span = roots.fold(heightmaps, |all, root| all.union(in_plan(root.bounds))).size().max_element();
    let (mut objects, instanced) = objects(tree, scene, span);
    let grid = PlanGrid::new(objects.len(), Rect::EVERYWHERE, |object| in_plan(objects[object].bounds));
    let is_base = |index: usize| {
        let (own, centre) = (objects[index].bounds, plan(objects[index].bounds.centre()));
        let area = |bounds: Bounds| plan(bounds.size()).element_product();
        // A prop may be sunk deeper than its ground's lowest point.
        let sunk_by = if in_plan(own).size().max_element() < SMALL { STOREY / 2.0 } else { 0.0 };
        let is_lower =
            |other: Bounds| other.low.y < if area(other) > area(own) { own.high.y + sunk_by } else { own.low.y };
        let is_under = |at: DVec2, other: Bounds| in_plan(other).contains(at) && is_lower(other);
        let is_borne = |at: DVec2| grid.at(at).iter().any(|&other| is_under(at, objects[other as usize].bounds));
        // Furniture that is pushed into an outer wall may have only its front over the floor.
        let is_furniture = !is_flat(own) && own.size().max_element() < ROOMY;
        let is_on_floor = |at: DVec2| {
            let is_floor = |other: Bounds| is_under(at, other) && area(other) > 2.0 * area(own);
            grid.at(at).iter().any(|&other| is_floor(objects[other as usize].bounds))
        };
        let is_partly_borne = || is_furniture && in_plan(own).corners().into_iter().any(is_on_floor);
        !heightmaps.contains(centre) && !is_borne(centre) && !is_partly_borne()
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
        let is_tile = side > SMALL && bounds.size().y < THICKEST_TILE * plan(bounds.size()).min_element();
        !node.is_from_a_build
            && (is_dressed
                || node.is_named_as_ground
                || (words::is_level(&node.name, is_flat, side > ROOMY) && !is_loose_wall)
                || words::is_kit_piece(&node.name, is_flat || is_tile, bounds.size().y > STOREY)
                || is_sized_so)
    };
    let names = objects.iter().map(|object| words::telling(&tree.nodes[object.node].name));
    let mut guesses = with_namesakes(names.zip((0..objects.len()).map(looks_like_level)).collect());
    // The ground may be many small blocks. They have nothing under them, and most are roomy or bear something.
    let is_said_to_be_level = |object: &Object| object.role == Some(NodeRole::Level);
    if !guesses.contains(&true) && !is_dressed && heightmaps.is_empty() && !objects.iter().any(is_said_to_be_level) {
        let is_block = |index: usize| loads[index] > 0 || in_plan(objects[index].bounds).size().min_element() > ROOMY;
        let (blocks, others): (Vec<_>, Vec<_>) =
            (0..objects.len()).filter(|&it| is_base(it)).partition(|&it| is_block(it));
        if blocks.len() > others.len() {
            blocks.into_iter().for_each(|index| guesses[index] = true);
        }
    }
    let kit = kit_in_one_place(tree, scene, &objects, &guesses);
    kit.iter().for_each(|&index| guesses[index] = true);
    let kit = Vec::from_iter(kit.into_iter().map(|index| objects[index].node));
    let guesses = guesses.into_iter().map(|is_level| is_level.then_some(NodeRole::Level));
    objects.iter_mut().zip(guesses).for_each(|(object, guess)| object.role = object.role.or(guess));

    let (mut props, mut is_level, mut level, mut repeated) =
        (Vec::new(), vec![false; scene.nodes.len()], Vec::new(), Vec::new());
    for (Object { node, role, uses, may_be_part_of, .. }, is_instanced) in objects.into_iter().zip(instanced) {
        let said = match role {
            Some(NodeRole::Prop(rest)) => Some(rest),
            Some(NodeRole::Level | NodeRole::Ignored) => {
                uses.iter().for_each(|&used| is_level[used] = true);
                level.push(node);
                continue;
            }
            None => tree.nodes[node].stated_rest.map(|stated| stated.in_a_scene()).or_else(|| words::rest(tree, node)),
        };
        let (rest, is_rest_open) = (said.unwrap_or(Rest::Placed), said.is_none());
        if is_instanced {
            repeated.push(InstancedNode { node, rest, is_rest_open });
        } else if !uses.is_empty() {
            let slots = vec![TransformSlot { node, instance: None }];
            props.push(PropNodes { rest, is_rest_open, frame: tree.nodes[node].world, slots, uses, may_be_part_of });
        }
    }
    props.extend(instances::props(tree, scene, &repeated));
    (Assignment { props, is_level }, level, kit)
}

/// The objects that are all in each other at one pivot, as the pieces of a kit are before they are laid out.
fn kit_in_one_place(tree: &Tree, scene: &Scene, objects: &[Object], is_level: &[bool]) -> Vec<usize> {
    let is_open =
        |&(index, it): &(usize, &Object)| !is_level[index] && it.role.is_none() && !tree.nodes[it.node].is_from_a_build;
    let mut by_pivot = BTreeMap::<[u64; 3], Vec<usize>>::new();
    for (index, object) in objects.iter().enumerate().filter(is_open) {
        let (pivot, bounds) = (tree.nodes[object.node].world.translation + 0.0, object.bounds);
        // Where transforms were applied, the pivots are in one place but the objects are not.
        if pivot.max(bounds.low).min(bounds.high).distance(pivot) <= AT_ITS_PIVOT * bounds.diagonal() {
            by_pivot.entry(pivot.to_array().map(f64::to_bits)).or_default().push(index);
        }
    }
    // Copies may each have a mesh of their own, so they are told by their vertices.
    let vertices = |&index: &usize| {
        let parts = objects[index].uses.iter().flat_map(|&used| &scene.meshes[scene.nodes[used].mesh as usize]);
        Vec::from_iter(parts.flat_map(|part| &part.mesh.vertices).map(|at| at.to_array().map(f64::to_bits)))
    };
    let is_kit = |together: &Vec<usize>| {
        together.len() >= FEWEST_IN_A_KIT && BTreeSet::from_iter(together.iter().map(vertices)).len() >= FEWEST_IN_A_KIT
    };
    by_pivot.into_values().filter(is_kit).flatten().collect()
}

/// Takes an object for level too if most of its namesakes are, as with the tiles of one floor.
fn with_namesakes(guesses: Vec<(Vec<String>, bool)>) -> Vec<bool> {
    let mut votes = BTreeMap::<&[String], isize>::new();
    for (name, is_level) in guesses.iter().filter(|(name, _)| !name.is_empty()) {
        *votes.entry(name).or_default() += if *is_level { 1 } else { -1 };
    }
    guesses.iter().map(|(name, is_level)| *is_level || votes.get(&name[..]).is_some_and(|&lead| lead > 1)).collect()
}
