//! Rebuilds the scene's hierarchy from its uses of meshes, and marks it with what the globs match.

use super::{Choice, files::Joined, objects::STOREY, words};
use glam::DAffine3;
use std::collections::BTreeMap;
use strew_geometry::Bounds;
use strew_model::{Glob, Node, Pick, StatedRest, is_props_node, settings::Rest};

/// A box that marks out a part of a level has over this share of its width in height.
const TALL_BOX: f64 = 0.33;

/// A node that has a mesh or leads to one.
pub(super) struct TreeNode {
    /// The file's own number for it.
    pub number: u32,
    pub name: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub world: DAffine3,
    /// The space that its own transform is stated in: its parent's, or its file's.
    pub outer: DAffine3,
    pub is_in_first_file: bool,
    /// Its own meshes and instances, as positions in `Scene::nodes`.
    pub uses: Vec<usize>,
    pub is_instanced: bool,
    /// Whether it is one instance of an instancer, and so one thing however many meshes it has.
    pub is_instance: bool,
    /// Around the meshes at and beneath it that are neither instanced nor ignored.
    pub bounds: Bounds,
    /// The diagonal of the largest of those meshes.
    pub largest_mesh: f64,
    /// What its own name makes it.
    pub matched: Option<Rest>,
    /// How its build said that it rests.
    pub stated_rest: Option<StatedRest>,
    pub is_named_as_level: bool,
    /// Whether it or anything beneath it is `matched` or named as level.
    pub holds_match: bool,
    /// Whether it or anything beneath it is a skinned mesh.
    pub holds_skin: bool,
    /// Whether an animation changes its own place or turn.
    pub is_moving: bool,
    /// This and the next two pass from a parent to its children.
    pub is_ignored: bool,
    pub is_named_as_ground: bool,
    pub is_from_a_build: bool,
    /// Whether it is ignored only because its name is that of a sky, a collider or the like.
    pub is_helper: bool,
    /// Whether the file reaches the same node by another path too.
    pub is_shared: bool,
    /// Whether it places a prop, or holds instances that do.
    pub places_prop: bool,
}

pub(super) struct Tree {
    /// A parent comes before its children.
    pub nodes: Vec<TreeNode>,
    /// Around each of the scene's meshes, in its own space.
    pub mesh_bounds: Vec<Bounds>,
    /// Whether the objects are worked out. A glob then says what one is, and not where it ends.
    pub is_guessing: bool,
}

struct Globs {
    /// The first that matches decides. One with no way of resting names a part of the level.
    roles: Vec<(Option<Rest>, Glob)>,
    on: Vec<Glob>,
    ignore: Vec<Glob>,
}

impl Globs {
    fn new(choice: &Choice, level: Option<&[String]>) -> Self {
        let on_names = |picks: &[Pick]| {
            picks
                .iter()
                .filter_map(|pick| if let Pick::Node(text) = pick { Some(Glob::new(text)) } else { None })
                .collect()
        };
        let props = choice.props.iter().map(|(rest, text)| (Some(*rest), text));
        let mut roles = Vec::from_iter(props.chain(level.into_iter().flatten().map(|text| (None, text))));
        roles.sort_by_key(|(_, text)| (text.contains(['*', '?']), std::cmp::Reverse(text.len())));
        let roles = roles.into_iter().map(|(rest, text)| (rest, Glob::new(text))).collect();
        Self { roles, on: on_names(&choice.on), ignore: on_names(&choice.ignore) }
    }
}

impl Tree {
    pub fn is_instancer(&self, node: &TreeNode) -> bool {
        node.children.first().is_some_and(|&child| self.nodes[child].is_instance)
    }

    pub fn of(joined: &Joined, choice: &Choice, level: Option<&[String]>) -> Self {
        let (scene, globs) = (&joined.scene, Globs::new(choice, level));
        let mesh_bounds = (scene.meshes.iter())
            .map(|mesh| Bounds::of(mesh.iter().flat_map(|primitive| primitive.mesh.vertices.iter().copied())));
        let mut tree = Self { nodes: Vec::new(), mesh_bounds: mesh_bounds.collect(), is_guessing: level.is_some() };
        let mut known = BTreeMap::new();
        for (index, used) in scene.nodes.iter().enumerate() {
            let mut at = None;
            for (depth, &number) in used.lineage.iter().enumerate() {
                let parent = at;
                at = Some(
                    *known
                        .entry((number, parent))
                        .or_insert_with(|| tree.add_node(parent, used, depth, joined, &globs)),
                );
            }
            let Some(node) = at.map(|at| &mut tree.nodes[at]) else { continue };
            node.uses.push(index);
            node.is_instanced = used.instance.is_some();
            if !node.is_instanced && !node.is_ignored {
                node.bounds = node.bounds.union(tree.mesh_bounds[used.mesh as usize].transformed(used.transform));
                node.largest_mesh = if node.bounds.is_empty() { 0.0 } else { node.bounds.diagonal() };
            }
        }
        for (a, b) in known.values().zip(known.values().skip(1)) {
            if tree.nodes[*a].number == tree.nodes[*b].number {
                (tree.nodes[*a].is_shared, tree.nodes[*b].is_shared) = (true, true);
            }
        }
        for index in (0..tree.nodes.len()).rev() {
            let TreeNode { parent, bounds, largest_mesh, holds_match, holds_skin, .. } = tree.nodes[index];
            if let Some(parent) = parent.map(|parent| &mut tree.nodes[parent]) {
                parent.bounds = parent.bounds.union(bounds);
                parent.largest_mesh = parent.largest_mesh.max(largest_mesh);
                parent.holds_match |= holds_match;
                parent.holds_skin |= holds_skin;
            }
        }
        tree
    }

    fn add_node(&mut self, parent: Option<usize>, used: &Node, depth: usize, joined: &Joined, globs: &Globs) -> usize {
        let (number, name) = (used.lineage[depth], &used.path[depth]);
        let above = parent.map(|parent| &self.nodes[parent]);
        let any_matches = |globs: &[Glob]| globs.iter().any(|glob| glob.matches(name));
        let role = globs.roles.iter().find(|(_, glob)| glob.matches(name)).map(|(rest, _)| *rest);
        let is_named_as_ignored = above.is_some_and(|above| above.is_ignored)
            || any_matches(&globs.ignore)
            || joined.colliders.contains(&number);
        let stated_rest = joined.stated.get(&number).and_then(|stated| stated.rest);
        let is_from_a_build =
            above.is_some_and(|above| above.is_from_a_build) || is_props_node(name) || stated_rest.is_some();
        let is_open = self.is_guessing && !is_named_as_ignored && role.is_none() && !is_from_a_build;
        // A folder of props, a rug or a piece of terrain may be named for an area too, but is no tall box.
        let is_tall_box = || {
            let size = self.mesh_bounds[used.mesh as usize].transformed(used.transform).size();
            depth + 1 == used.lineage.len() && size.y > STOREY.max(TALL_BOX * size.x.min(size.z))
        };
        let is_model = || used.path.last().is_some_and(|mesh_name| words::holds_its_model(name, mesh_name));
        let is_helper =
            is_open && ((words::is_helper(name) && !is_model()) || (words::is_region(name) && is_tall_box()));
        let is_ignored = is_named_as_ignored || is_helper;
        let role = role.filter(|_| !is_ignored);
        let (file, placement) = joined.file_of(number);
        let outer = above.map_or(placement, |above| above.world);
        // Where a format states no transforms, a node's first mesh stands in for its pivot.
        let world = joined.stated.get(&number).map_or(used.transform, |stated| outer * stated.local);
        let node = TreeNode {
            number,
            name: name.clone(),
            parent,
            children: Vec::new(),
            world,
            outer,
            is_in_first_file: file == 0,
            uses: Vec::new(),
            is_instanced: false,
            is_instance: joined.stated.get(&number).is_some_and(|stated| stated.is_instance),
            bounds: Bounds::EMPTY,
            largest_mesh: 0.0,
            matched: role.flatten(),
            stated_rest,
            is_named_as_level: role == Some(None),
            holds_match: role.is_some(),
            holds_skin: joined.stated.get(&number).is_some_and(|stated| stated.is_skinned),
            is_moving: joined.stated.get(&number).is_some_and(|stated| stated.is_moving),
            is_ignored,
            is_named_as_ground: above.is_some_and(|above| above.is_named_as_ground) || any_matches(&globs.on),
            is_from_a_build,
            is_helper,
            is_shared: false,
            places_prop: false,
        };
        let index = self.nodes.len();
        self.nodes.push(node);
        if let Some(parent) = parent {
            self.nodes[parent].children.push(index);
        }
        index
    }
}
