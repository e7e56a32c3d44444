//! The names that a layer may refer to: families, and the layers above it.

use crate::document::{Value, suggest};
use std::{cell::RefCell, collections::BTreeMap};
use strew_model::{
    Code, Glob, Pick,
    settings::{Family, LineRole, LineUse, Rest},
};

/// In characters. Names go into props' ids and the names of nodes.
const LONGEST_NAME: usize = 200;

#[derive(Clone)]
pub struct LayerName {
    pub name: String,
    pub id: String,
}

pub struct Scope {
    /// A family with a mistake in it has no settings, but its name still counts.
    families: BTreeMap<String, Option<Family>>,
    /// False when a file of families could not be read, so that no name can be called unknown.
    knows_all_families: bool,
    earlier_layers: Vec<LayerName>,
    pub line_uses: RefCell<Vec<LineUse>>,
}

impl Scope {
    pub fn new(knows_all_families: bool, families: BTreeMap<String, Option<Family>>) -> Self {
        Self { families, knows_all_families, earlier_layers: Vec::new(), line_uses: RefCell::default() }
    }

    pub fn into_families(self) -> Option<BTreeMap<String, Family>> {
        self.families.into_iter().map(|(name, family)| Some((name, family?))).collect()
    }

    pub fn family(&self, value: &Value) -> Option<String> {
        let name = value.text()?;
        if self.families.contains_key(name) || !self.knows_all_families {
            return Some(name.into());
        }
        let names: Vec<&str> = self.families.keys().map(String::as_str).collect();
        let help = if names.is_empty() { format!("add `[family.{name}]`") } else { suggest(name, &names) };
        value.refuse_as(Code::NoMatch, format!("there is no family `{name}`"), help)
    }

    pub fn rest_of(&self, family: &str) -> Option<Rest> {
        Some(self.families.get(family)?.as_ref()?.rest)
    }

    /// Makes a layer known to those below it. Picks ignore letter case, so names must differ by more than that.
    pub fn add_layer(&mut self, name: &Value, id: &Value) -> Option<LayerName> {
        let new = [name, id].map(|value| value.text().filter(|text| is_valid_name(text, value)).map(String::from));
        let [Some(new_name), Some(new_id)] = new else { return None };
        let (folded_name, folded_id) = (new_name.to_lowercase(), new_id.to_lowercase());
        if self.earlier_layers.iter().any(|earlier| earlier.name.to_lowercase() == folded_name) {
            name.error(
                Code::DuplicateName,
                format!("two layers are named `{new_name}`"),
                "give each layer its own `name`",
            );
        } else if self.earlier_layers.iter().any(|earlier| earlier.id.to_lowercase() == folded_id) {
            id.error(Code::DuplicateName, format!("two layers have the id `{new_id}`"), "give each layer its own `id`");
        }
        self.earlier_layers.push(LayerName { name: new_name, id: new_id });
        self.earlier_layers.last().cloned()
    }

    /// One or more things to measure from, which may include the edge of the layer's ground.
    pub fn picks(&self, value: &Value) -> Option<Vec<Pick>> {
        value.non_empty_list(|item| self.pick(item))
    }

    /// Notes that the layer being read takes a shape from the lines that `value` names, with or without `line:`.
    pub fn use_lines(&self, value: &Value, role: LineRole) -> Option<()> {
        let text = value.text()?;
        let glob = line_glob(text).unwrap_or(text);
        if glob.is_empty() {
            return value.refuse("`line:` names no line", "write it as in `line:Fence*`");
        }
        let place = value.node.span.place();
        self.line_uses.borrow_mut().push(LineUse { layer: self.earlier_layers.len(), glob: glob.into(), role, place });
        Some(())
    }

    /// A pick that names surfaces, which an edge is not.
    pub fn surface(&self, value: &Value) -> Option<Pick> {
        match self.pick(value)? {
            Pick::Edge => {
                let help = "name a node, `material:NAME` or `layer:NAME`; to keep from the edge, use `away`";
                value.refuse(format!("`{}` cannot take `ground:edge`", value.key), help)
            }
            pick => Some(pick),
        }
    }

    fn pick(&self, value: &Value) -> Option<Pick> {
        if line_glob(value.text()?).is_some() {
            let help = "lines serve in `within`, `without`, `stands.path` and, with nothing else, any `along`";
            return value.refuse(format!("`{}` cannot take a line here", value.key), help);
        }
        let pick = Pick::parse(value.text()?);
        match &pick {
            Pick::Material(name) if name.is_empty() => {
                value.refuse("`material:` names no material", "write it as in `material:Paving*`")
            }
            Pick::Layer(pattern) => {
                let glob = Glob::new(pattern);
                let earlier: Vec<&str> = self.earlier_layers.iter().map(|layer| layer.name.as_str()).collect();
                if earlier.iter().any(|name| glob.matches(name)) {
                    return Some(pick);
                }
                let order = "a layer sees only the layers above it in the file";
                let help =
                    if earlier.is_empty() { order.into() } else { format!("{order}; {}", suggest(pattern, &earlier)) };
                value.refuse_as(Code::NoMatch, format!("`{pick}` names no earlier layer"), help)
            }
            _ => Some(pick),
        }
    }
}

/// What follows `line:`.
pub fn line_glob(text: &str) -> Option<&str> {
    text.split_once(':').filter(|(kind, _)| kind.trim().eq_ignore_ascii_case("line")).map(|(_, glob)| glob.trim())
}

/// Whether `name` will do for a family or a layer. If not, says why at `value`.
pub fn is_valid_name(name: &str, value: &Value) -> bool {
    let valid = !name.trim().is_empty() && name.chars().count() <= LONGEST_NAME && !name.contains(char::is_control);
    if !valid {
        value.error(Code::BadValue, format!("a name must be 1 to {LONGEST_NAME} printable characters"), "rename it");
    }
    valid
}
