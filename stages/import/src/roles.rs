//! Tells what a node is for from its name, as engines do: a collider, a lower level of detail, or a mesh to draw.

use std::collections::{BTreeMap, BTreeSet};
use strew_formats::MeshUses;
use strew_model::Node;

/// Unreal's, for a mesh that is only collision.
const COLLIDER_PREFIXES: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];

/// Without the meshes that engines never draw, and lower levels of detail.
pub fn only_visible(mut uses: MeshUses) -> MeshUses {
    uses.nodes.retain(|node| !is_never_drawn(node));
    let mentions_detail = |name: &String| name.as_bytes().windows(3).any(|word| word.eq_ignore_ascii_case(b"lod"));
    if !uses.nodes.iter().flat_map(|node| &node.path).any(mentions_detail) {
        return uses;
    }
    let mut best: BTreeMap<_, u32> = BTreeMap::new();
    for (group, level) in uses.nodes.iter().flat_map(detail_levels) {
        best.entry(group).and_modify(|best| *best = level.min(*best)).or_insert(level);
    }
    // A mesh is also the best version of children named after it.
    for node in &uses.nodes {
        let children = node.path.last().map(|name| detail_level(name, node.lineage.last().copied()).0);
        children.and_then(|group| best.get_mut(&group)).into_iter().for_each(|best| *best = 0);
    }
    uses.nodes.retain(|node| detail_levels(node).all(|(group, level)| best[&group] == level));
    uses
}

/// The same with the colliders that have nothing visible beneath them, and the numbers of their nodes.
pub fn visible_and_colliders(uses: MeshUses) -> (MeshUses, BTreeSet<u32>) {
    let mut colliders = Vec::from_iter(uses.nodes.iter().filter(|node| is_only_collision(node)).cloned());
    let mut uses = only_visible(uses);
    if colliders.is_empty() {
        return (uses, BTreeSet::new());
    }
    let visible = BTreeSet::from_iter(uses.nodes.iter().flat_map(|node| node.lineage.iter().copied()));
    let first_unseen = |node: &Node| node.lineage.iter().copied().find(|number| !visible.contains(number));
    colliders.retain(|node| first_unseen(node).is_some());
    let numbers = colliders.iter().filter_map(first_unseen).collect();
    uses.nodes.extend(colliders);
    (uses, numbers)
}

/// What the prop may be called that a node of this name is the collider of: `Rock.001` for `UCX_Rock_01.001`.
pub fn names_that_collider_serves(name: &str) -> Vec<String> {
    const ENDINGS: [&str; 5] = ["colonly", "convcolonly", "collider", "collision", "hitbox"];
    let (name, copy) = split_copy(name);
    let without = |name: &'_ str, is_ending: &dyn Fn(&str) -> bool| {
        let (subject, _) = name.rsplit_once(['-', '_', '$', ' ']).filter(|(_, ending)| is_ending(ending))?;
        Some(subject.to_owned())
    };
    let subjects = match collider_subject(name) {
        Some(subject) => [Some(subject.into()), without(subject, &is_number)],
        None => [without(name, &|ending| ENDINGS.iter().any(|it| it.eq_ignore_ascii_case(ending))), None],
    };
    let numbered = |subject: String| if copy.is_empty() { subject } else { format!("{subject}.{copy}") };
    subjects.into_iter().flatten().map(numbered).collect()
}

/// The name of a node that `only_visible` drops, though it has none of Godot's import hints.
pub fn drawn_only_by_godot(mut uses: MeshUses) -> Option<String> {
    uses.nodes.retain(|node| !is_dropped_by_godot(node));
    let all = uses.nodes.clone();
    let kept = BTreeSet::from_iter(only_visible(uses).nodes.into_iter().map(|node| node.lineage));
    all.into_iter().find(|node| !kept.contains(&node.lineage))?.path.pop()
}

/// Whether the whole file, or one `prop` in it, has a collider. A hidden one still collides.
pub fn has_collider(uses: &MeshUses, prop: Option<&str>) -> bool {
    let belongs =
        |node: &&Node| prop.is_none_or(|prop| node.path.iter().any(|name| name == prop || is_collider_of(name, prop)));
    let collides = |node: &Node| is_only_collision(node) || has_own_import_hint(node, &["col", "convcol"]);
    uses.nodes.iter().chain(&uses.hidden).filter(belongs).any(collides)
}

/// A name, and the `.001` with which Blender numbers a second of it.
fn split_copy(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(_, copy)| is_number(copy)).unwrap_or((name, ""))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a name ends in one of Godot's import hints, such as `-noimp`.
fn has_import_hint(name: &str, hints: &[&str]) -> bool {
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || matches!(letter, '.' | '_' | ' '));
    let ending = name.rsplit_once(['-', '_', '$']).map(|(_, ending)| ending);
    ending.is_some_and(|ending| hints.iter().any(|hint| hint.eq_ignore_ascii_case(ending)))
}

fn has_own_import_hint(node: &Node, hints: &[&str]) -> bool {
    // Optimisers move a named node's mesh into a nameless child.
    node.path.iter().rfind(|name| *name != "unnamed").is_some_and(|name| has_import_hint(name, hints))
}

fn collider_subject(name: &str) -> Option<&str> {
    COLLIDER_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix))
}

fn is_only_collision(node: &Node) -> bool {
    node.path.iter().any(|name| collider_subject(name).is_some())
        || has_own_import_hint(node, &["colonly", "convcolonly"])
}

fn is_never_drawn(node: &Node) -> bool {
    is_only_collision(node) || is_dropped_by_godot(node)
}

fn is_dropped_by_godot(node: &Node) -> bool {
    has_own_import_hint(node, &["colonly", "convcolonly", "navmesh", "occonly"])
        || node.path.iter().any(|name| has_import_hint(name, &["noimp"]))
}

/// Whether `name` is as `UCX_Rock`, `UCX_Rock_01` or `Rock-colonly` is to `Rock`.
fn is_collider_of(name: &str, prop: &str) -> bool {
    let name = split_copy(name).0;
    match collider_subject(name) {
        Some(subject) => subject
            .strip_prefix(prop)
            .is_some_and(|rest| rest.is_empty() || rest.strip_prefix('_').is_some_and(is_number)),
        None => name.rsplit_once(['-', '_', '$']).is_some_and(|(subject, _)| subject == prop),
    }
}

/// What the levels of detail of one model have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DetailGroup {
    parent: Option<u32>,
    /// In lower case, without `_LOD2` or `.001`.
    model: String,
    copy: String,
}

/// The group of a node with this name and parent, and its level: 2 for `Rock_LOD2` or `Rock LOD2`, and otherwise 0.
fn detail_level(name: &str, parent: Option<u32>) -> (DetailGroup, u32) {
    let (name, copy) = split_copy(name);
    let name = name.to_lowercase();
    let (model, ending) = name.rsplit_once(['_', ' ', '.', '-']).unwrap_or(("", &name));
    let level = ending.strip_prefix("lod").filter(|level| is_number(level)).and_then(|level| level.parse().ok());
    let model = if level.is_some() { model.trim_end_matches(['_', ' ', '-']) } else { &name }.into();
    (DetailGroup { parent, model, copy: copy.into() }, level.unwrap_or(0))
}

/// The `detail_level` of a node and of each ancestor.
fn detail_levels(node: &Node) -> impl Iterator<Item = (DetailGroup, u32)> {
    let parents = [None].into_iter().chain(node.lineage.iter().copied().map(Some));
    node.path.iter().zip(parents).map(|(name, parent)| detail_level(name, parent))
}
