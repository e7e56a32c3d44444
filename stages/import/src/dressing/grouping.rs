//! Tells the parts of one prop from props that merely share a parent.

use super::{
    tree::{Tree, TreeNode},
    words,
};
use strew_geometry::{Bounds, DisjointSets};
use strew_model::{Scene, settings::Rest, split_prop_name};

/// A prop has no more child nodes than this, which also bounds the search for touching pairs.
const MOST_PARTS: usize = 512;
/// Nor more separate pieces than this, as a broken tree has its limbs...
const MOST_PIECES: usize = 4;
/// ...and they lie within this many times the size of the largest part.
const MOST_SPREAD: f64 = 4.0;
/// Boxes touch when the gap is under this share of the larger, since parts are seldom modelled exactly flush.
pub(super) const TOUCHING_SLACK: f64 = 0.02;
/// In metres. A wider gap between two parts shows, however small they are.
const GAP_THAT_SHOWS: f64 = 0.015;
/// In metres. Pivots that are nearer than this differ only by rounding.
const SAME_PIVOT: f64 = 1e-6;

/// Whether a node that would be a prop only holds props.
pub(super) fn is_group(tree: &Tree, node: &TreeNode, rest: Rest) -> bool {
    if node.is_instance || !node.uses.is_empty() || split_prop_name(&node.name).is_some() {
        return false;
    }
    if tree.is_instancer(node) {
        return true;
    }
    let children = node.children.iter().map(|&child| &tree.nodes[child]);
    let may_be_part = |child: &TreeNode| tree.is_guessing || child.matched.is_none_or(|own| own == rest);
    let parts: Vec<&TreeNode> = children.filter(|child| !child.bounds.is_empty() && may_be_part(child)).collect();
    if node.is_from_a_build || parts.is_empty() || parts.len() > MOST_PARTS {
        return true;
    }
    if let [only] = parts[..]
        && only.uses.is_empty()
        && is_group(tree, only, rest)
    {
        return true;
    }
    let pieces = count_pieces(parts.iter().map(|part| part.bounds).collect());
    let largest = parts.iter().map(|part| part.bounds.diagonal()).fold(0.0, f64::max);
    let is_scattered = pieces > MOST_PIECES || (pieces > 1 && node.bounds.diagonal() > MOST_SPREAD * largest);
    if is_scattered || tree.is_guessing || !parts.iter().any(|part| part.holds_match) {
        return is_scattered;
    }
    // `Tree*` matches `Tree_01_trunk` and `Tree_01_leaves` as well as `Tree_01`.
    let parent_pivot = node.outer.translation;
    let is_one_of_a_kind = node.world.translation != parent_pivot || node.name.contains(|c: char| c.is_ascii_digit());
    let are_unalike = parts.iter().any(|part| stem(&part.name) != stem(&parts[0].name));
    let share_its_pivot = pieces == 1 && parts.iter().all(|part| shares_pivot(part, node));
    !(share_its_pivot || (is_one_of_a_kind && are_unalike))
}

/// Whether a node beneath a prop is a prop of its own, such as a crate that was parented to the crate under it.
pub(super) fn stands_alone(node: &TreeNode, prop: &TreeNode, rest: Rest) -> bool {
    node.matched.is_some_and(|own| {
        let is_named_as_part = node.name.starts_with(&prop.name) && stem(&node.name) != stem(&prop.name);
        own != rest || !(prop.uses.is_empty() || is_named_as_part || shares_pivot(node, prop))
    })
}

/// The children that are things which hover over their parent, as a hammer may over its bench.
///
/// Each has a name and a pivot of its own. It is over the largest of its parent's meshes and children, and no chain of
/// touching boxes joins it to that. A wheel or a knob is beside it.
pub(super) fn hovering_children(tree: &Tree, scene: &Scene, parent: &TreeNode) -> Vec<usize> {
    if !(1..=MOST_PARTS).contains(&parent.children.len()) {
        return Vec::new();
    }
    let own = parent.uses.iter().map(|&used| &scene.nodes[used]);
    let own = own.map(|used| tree.mesh_bounds[used.mesh as usize].transformed(used.transform));
    let children = parent.children.iter().map(|&child| tree.nodes[child].bounds);
    let boxes = Vec::from_iter(children.chain([own.fold(Bounds::EMPTY, Bounds::union)]));
    let with_meshes = || (0..boxes.len()).filter(|&it| !boxes[it].is_empty());
    let Some(largest) = with_meshes().max_by(|&a, &b| boxes[a].diagonal().total_cmp(&boxes[b].diagonal())) else {
        return Vec::new();
    };
    let mut sets = DisjointSets::new(boxes.len());
    for a in with_meshes() {
        let is_near = |&b: &usize| b < a && are_within(boxes[a], boxes[b], GAP_THAT_SHOWS);
        with_meshes().filter(is_near).for_each(|b| sets.join(a, b));
    }
    let apart = sets.groups().into_iter().filter(|group| !group.contains(&largest)).flatten();
    let parents_words = words::particular(&parent.name);
    let hovers = |&child: &usize| {
        let (node, own_words) = (&tree.nodes[child], words::particular(&tree.nodes[child].name));
        !node.bounds.is_empty()
            && node.bounds.low.y > boxes[largest].high.y
            && boxes[largest].in_plan().contains(node.bounds.in_plan().centre())
            && !shares_pivot(node, parent)
            && !own_words.is_empty()
            && !own_words.iter().any(|word| parents_words.contains(word))
    };
    apart.filter_map(|place| parent.children.get(place).copied()).filter(hovers).collect()
}

/// Whether two boxes meet, give or take `TOUCHING_SLACK`.
pub(super) fn touch(a: Bounds, b: Bounds) -> bool {
    are_within(a, b, TOUCHING_SLACK * a.diagonal().max(b.diagonal()))
}

fn are_within(a: Bounds, b: Bounds, slack: f64) -> bool {
    (a.low - slack).cmple(b.high).all() && (b.low - slack).cmple(a.high).all()
}

pub(super) fn shares_pivot(a: &TreeNode, b: &TreeNode) -> bool {
    a.world.translation.abs_diff_eq(b.world.translation, SAME_PIVOT)
}

/// A name without its numbering: `Crate_2` and `crate.001` are both `crate`.
fn stem(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// Counts the sets of touching boxes by flood fill, as far as one past `MOST_PIECES`.
fn count_pieces(mut loose: Vec<Bounds>) -> usize {
    let mut pieces = 0;
    while pieces <= MOST_PIECES
        && let Some(first) = loose.pop()
    {
        pieces += 1;
        let mut pending = vec![first];
        while let Some(part) = pending.pop() {
            pending.extend(loose.extract_if(.., |other| touch(*other, part)));
        }
    }
    pieces
}
