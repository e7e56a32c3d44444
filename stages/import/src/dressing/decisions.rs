//! Says what each node was taken for, in as few globs as will tell.

use super::{FoundProp, tree::Tree};
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use strew_model::{Glob, settings::Rest, split_prop_name, without_numbers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeRole {
    Level,
    Ignored,
    Prop(Rest),
}

impl NodeRole {
    /// Its key in a settings file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::Ignored => "ignore",
            Self::Prop(rest) => rest.name(),
        }
    }
}

impl Serialize for NodeRole {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Decision {
    pub role: NodeRole,
    /// A name or a glob.
    pub nodes: String,
    pub count: usize,
    /// Whether it also names a folder or a part that has another role, and so cannot stand in a settings file.
    #[serde(skip)]
    pub is_ambiguous: bool,
}

/// `level` has the nodes that were taken for level. The commonest come first.
pub(super) fn of(tree: &Tree, props: &[FoundProp], level: &[usize]) -> Vec<Decision> {
    let helpers =
        (0..tree.nodes.len()).filter(|&node| tree.nodes[node].is_helper).map(|node| (node, NodeRole::Ignored));
    let props = props.iter().map(|prop| (prop.slots[0].node, NodeRole::Prop(prop.rest)));
    let mut by_glob = BTreeMap::<String, BTreeMap<&str, Vec<(NodeRole, &str)>>>::new();
    let decided = Vec::from_iter(level.iter().map(|&node| (node, NodeRole::Level)).chain(helpers).chain(props));
    let undecided = undecided(tree, &decided);
    let is_ambiguous = |text: &str, role: NodeRole| {
        let is_other = |roles: &Vec<Option<NodeRole>>| roles.iter().any(|&it| it != Some(role));
        if !text.contains('*') {
            return undecided.get(&text.to_lowercase()).is_some_and(is_other);
        }
        let glob = Glob::new(text);
        undecided.iter().any(|(name, roles)| is_other(roles) && glob.matches(name))
    };
    for (node, role) in decided {
        let name = tree.nodes[node].name.as_str();
        let glob = split_prop_name(name).map_or_else(|| without_numbers(name), |(layer, _)| format!("{layer}-*"));
        // A glob of nothing but numbers, or one with brackets, would match other nodes than these.
        let is_safe = glob.contains(char::is_alphabetic) && !glob.contains('[');
        by_glob
            .entry(if is_safe { glob } else { name.into() })
            .or_default()
            .entry(role.name())
            .or_default()
            .push((role, name));
    }
    let mut decisions = Vec::new();
    for (glob, by_role) in by_glob {
        // The commonest role gets the glob. The others are named one by one, since a whole name comes before any glob.
        let commonest = by_role.iter().max_by_key(|(_, nodes)| nodes.len()).map(|(role, _)| *role);
        for (role_name, mut nodes) in by_role {
            nodes.sort_by_key(|(_, name)| *name);
            let by_name = Vec::from_iter(nodes.chunk_by(|a, b| a.1 == b.1));
            if Some(role_name) == commonest && by_name.len() > 1 && !is_ambiguous(&glob, nodes[0].0) {
                decisions.push(Decision {
                    role: nodes[0].0,
                    nodes: glob.clone(),
                    count: nodes.len(),
                    is_ambiguous: false,
                });
            } else {
                let decision = |same: &&[(NodeRole, &str)]| Decision {
                    role: same[0].0,
                    nodes: same[0].1.into(),
                    count: same.len(),
                    is_ambiguous: is_ambiguous(same[0].1, same[0].0),
                };
                decisions.extend(by_name.iter().map(decision));
            }
        }
    }
    decisions.sort_by_key(|decision| std::cmp::Reverse(decision.count));
    decisions
}

/// The names of the other nodes in lower case, with the roles of the objects that they are parts of. A folder has none.
fn undecided(tree: &Tree, decided: &[(usize, NodeRole)]) -> BTreeMap<String, Vec<Option<NodeRole>>> {
    let (mut roles, mut names) = (vec![None; tree.nodes.len()], BTreeMap::<String, Vec<_>>::new());
    decided.iter().for_each(|&(node, role)| roles[node] = Some(role));
    for (index, node) in tree.nodes.iter().enumerate() {
        if roles[index].is_none() {
            roles[index] = node.parent.and_then(|parent| roles[parent]);
            let known = names.entry(node.name.to_lowercase()).or_default();
            known.extend(Some(roles[index]).filter(|role| !known.contains(role)));
        }
    }
    names
}
