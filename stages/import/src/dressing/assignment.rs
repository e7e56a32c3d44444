//! Assigns each use of a mesh to a prop, to the level or to nothing.

use super::{grouping, instances, tree::Tree};
use glam::DAffine3;
use strew_model::{Scene, settings::Rest};

/// A transform that places a prop: a node's own, or one of its instances'.
#[derive(Clone, Copy, Debug)]
pub(super) struct TransformSlot {
    /// Indexes `Tree::nodes`.
    pub node: usize,
    pub instance: Option<u32>,
}

/// The nodes that make up one prop.
pub(super) struct PropNodes {
    pub rest: Rest,
    /// Whether `rest` only stands in until its kind has been looked at.
    pub is_rest_open: bool,
    /// From the prop's own space to the world.
    pub frame: DAffine3,
    /// The first names the prop. Only an instanced prop has more.
    pub slots: Vec<TransformSlot>,
    /// Positions in `Scene::nodes`.
    pub uses: Vec<usize>,
    /// Indexes `Tree::nodes`.
    pub may_be_part_of: Option<usize>,
}

pub(super) struct Assignment {
    pub props: Vec<PropNodes>,
    /// For each of the scene's nodes.
    pub is_level: Vec<bool>,
}

/// What a node is to those beneath it.
#[derive(Clone, Copy)]
enum Role {
    Level,
    /// Each child is a prop, or a group in its turn.
    Group(Rest),
    /// Of the prop at this position.
    PartOf(usize),
}

impl Assignment {
    pub fn of(tree: &Tree, scene: &Scene) -> Self {
        let mut assigned: Vec<PropNodes> = Vec::new();
        let (mut is_level, mut instanced) = (vec![false; scene.nodes.len()], Vec::new());
        let mut roles: Vec<Role> = Vec::with_capacity(tree.nodes.len());
        for (index, node) in tree.nodes.iter().enumerate() {
            let above = node.parent.map_or(Role::Level, |parent| roles[parent]);
            let own_rest = match above {
                _ if node.is_ignored => None,
                Role::Level => node.matched,
                Role::Group(rest) => node.matched.or(Some(rest)),
                Role::PartOf(prop_index) => {
                    let (rest, prop) = (assigned[prop_index].rest, &tree.nodes[assigned[prop_index].slots[0].node]);
                    let is_apart = node.is_instanced || grouping::stands_alone(node, prop, rest);
                    is_apart.then(|| node.matched.unwrap_or(rest))
                }
            };
            let role = match own_rest {
                None => above,
                Some(rest) if node.is_instanced => {
                    instanced.push(instances::InstancedNode { node: index, rest, is_rest_open: false });
                    Role::Group(rest)
                }
                Some(rest) if grouping::is_group(tree, node, rest) => Role::Group(rest),
                Some(rest) => {
                    let slots = vec![TransformSlot { node: index, instance: None }];
                    assigned.push(PropNodes {
                        rest,
                        is_rest_open: false,
                        frame: node.world,
                        slots,
                        uses: Vec::new(),
                        may_be_part_of: None,
                    });
                    Role::PartOf(assigned.len() - 1)
                }
            };
            roles.push(role);
            match role {
                _ if node.is_ignored => {}
                Role::PartOf(prop_index) => assigned[prop_index].uses.extend(&node.uses),
                // An earlier build's props are ground only on request, as its tables are to its cups.
                Role::Level if !node.is_from_a_build || node.is_named_as_ground => {
                    node.uses.iter().for_each(|&used| is_level[used] = true);
                }
                Role::Level | Role::Group(_) => {}
            }
        }
        assigned.retain(|prop| !prop.uses.is_empty());
        assigned.extend(instances::props(tree, scene, &instanced));
        Self { props: assigned, is_level }
    }
}
