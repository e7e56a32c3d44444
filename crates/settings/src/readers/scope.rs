//! The names that a layer may refer to: families, fields, regions and the layers above it.

use crate::document::{Value, suggest};
use std::{cell::RefCell, collections::BTreeMap};
use strew_model::{
    Code, Glob, Pick, Place, names_layer,
    settings::{Family, Field, FieldSource, FieldUse, LineRole, LineUse, Region, Rest},
};

/// In characters. Names go into props' ids and the names of nodes.
const LONGEST_NAME: usize = 200;

#[derive(Clone)]
pub struct LayerName {
    pub name: String,
    pub id: String,
}

/// A glob on the lines that are drawn in the level, and where it was typed.
#[derive(Clone)]
pub struct LineGlob {
    glob: String,
    place: Place,
}

impl LineGlob {
    /// With or without `line:`.
    pub fn read(value: &Value) -> Option<Self> {
        let text = value.text()?;
        match line_glob(text).unwrap_or(text) {
            "" => value.refuse("`line:` names no line", "write it as in `line:Fence*`"),
            glob => Some(Self { glob: glob.into(), place: value.node.span.place() }),
        }
    }
}

#[derive(Clone)]
pub enum TypedRegion {
    Shape(Region),
    Drawn { lines: LineGlob, width: Option<f64>, fade: f64 },
}

#[derive(Default)]
pub struct Scope {
    pub regions: BTreeMap<String, Option<TypedRegion>>,
    pub field_names: Vec<String>,
    /// Those that have been read so far. None is made from itself.
    pub fields: Vec<Option<Field>>,
    /// A family with a mistake in it has no settings, but its name still counts.
    families: BTreeMap<String, Option<Family>>,
    /// False when a file of families could not be read, so that no name can be called unknown.
    knows_all_families: bool,
    earlier_layers: Vec<LayerName>,
    pub line_uses: RefCell<Vec<LineUse>>,
}

impl Scope {
    pub fn new(knows_all_families: bool, families: BTreeMap<String, Option<Family>>) -> Self {
        Self { families, knows_all_families, ..Self::default() }
    }

    pub fn into_families(self) -> Option<BTreeMap<String, Family>> {
        self.families.into_iter().map(|(name, family)| Some((name, family?))).collect()
    }

    pub fn family(&self, value: &Value) -> Option<String> {
        let name = value.text()?;
        if self.families.contains_key(name) || !self.knows_all_families {
            return Some(name.into());
        }
        no_such(value, "family", name, self.families.keys())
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

    /// Notes that the layer being read takes a shape from the lines that `value` names.
    pub fn use_lines(&self, value: &Value, role: LineRole) -> Option<()> {
        LineGlob::read(value).map(|lines| self.note_lines(lines, role))
    }

    /// The same for lines that have been read. Fields are all read before any layer.
    pub fn note_lines(&self, LineGlob { glob, place }: LineGlob, role: LineRole) {
        let owner =
            if matches!(role, LineRole::Distance { .. }) { self.fields.len() } else { self.earlier_layers.len() };
        self.line_uses.borrow_mut().push(LineUse { owner, glob, role, place });
    }

    /// `"region:NAME"`.
    pub fn region(&self, value: &Value) -> Option<TypedRegion> {
        let text = value.text()?;
        let Some(name) = after_prefix(text, "region") else {
            let help = format!(r#"write `"region:{text}"`, or a table such as `{{ center = [0, 0], radius = 10 }}`"#);
            return value.refuse(format!("`{}` takes regions, not `{text}`", value.key), help);
        };
        self.regions.get(name).cloned().unwrap_or_else(|| no_such(value, "region", name, self.regions.keys()))
    }

    /// `"NAME"` or `"!NAME"`, in a field that is made from others.
    pub fn field_name(&self, value: &Value) -> Option<FieldUse> {
        let text = value.text()?;
        let name = text.strip_prefix('!').map_or(text, str::trim_start);
        if after_prefix(name, "region").is_some() {
            let help = "name it in `within` or `without`, or make a field of the `distance` to it";
            return value.refuse(format!("`{}` takes fields, not regions", value.key), help);
        }
        if !self.field_names.iter().any(|known| known == name) {
            return no_such(value, "field", name, self.field_names.iter());
        }
        Some(FieldUse { name: name.into(), is_inverted: text.starts_with('!') })
    }

    /// The same in a layer, which must come after every layer that the field reads.
    pub fn field(&self, value: &Value) -> Option<FieldUse> {
        let used = self.field_name(value)?;
        let mut waiting = vec![&used];
        while let Some(part) = waiting.pop() {
            let Some(field) = self.settings_of(part) else { continue };
            let is_unseen = |pick: &&Pick| {
                let is_named = |layer: &LayerName| names_layer(std::slice::from_ref(pick), &layer.name);
                matches!(pick, Pick::Layer(_)) && !self.earlier_layers.iter().any(is_named)
            };
            if let Some(pick) = field.source.picks().iter().find(is_unseen) {
                let message = format!("field `{}` reads `{pick}`, which names no layer above this one", field.name);
                return value.refuse_as(Code::NoMatch, message, "a layer sees only the layers above it in the file");
            }
            waiting.extend(field.source.parts());
        }
        Some(used)
    }

    /// The same where only values from 0 to 1 count.
    pub fn share_field(&self, value: &Value) -> Option<FieldUse> {
        let used = self.field(value)?;
        let mut waiting = vec![&used];
        while let Some(part) = waiting.pop() {
            let Some(field) = self.settings_of(part).filter(|field| field.ramp.is_none()) else { continue };
            waiting.extend(field.source.parts());
            let unit = match field.source {
                FieldSource::Slope => "degrees",
                FieldSource::Altitude | FieldSource::Distance { .. } => "metres",
                _ => continue,
            };
            let message = format!("field `{}` is in {unit}, and here only 0 to 1 counts", field.name);
            value.warn(
                Code::BadValue,
                message,
                format!("give it `ramp = [a, b]`: the {unit} that stand for 0 and for 1"),
            );
        }
        Some(used)
    }

    fn settings_of(&self, used: &FieldUse) -> Option<&Field> {
        self.fields.iter().flatten().find(|field| field.name == used.name)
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

    pub fn pick(&self, value: &Value) -> Option<Pick> {
        if line_glob(value.text()?).is_some() {
            let help = "lines serve in `within`, `without`, `stands.path` and, with nothing else, any `along`";
            return value.refuse(format!("`{}` cannot take a line here", value.key), help);
        }
        if after_prefix(value.text()?, "region").is_some_and(|name| self.regions.contains_key(name)) {
            let help = "regions serve in `within`, `without` and a field's `distance`";
            return value.refuse(format!("`{}` cannot take a region", value.key), help);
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
    after_prefix(text, "line")
}

/// What follows `prefix` and a colon.
pub fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_once(':').filter(|(kind, _)| kind.trim().eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest.trim())
}

/// Refuses a name that no `[KIND.NAME]` has.
fn no_such<'a, T>(value: &Value, kind: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Option<T> {
    let names: Vec<&str> = known.map(String::as_str).collect();
    let help = if names.is_empty() { format!("add `[{kind}.{name}]`") } else { suggest(name, &names) };
    value.refuse_as(Code::NoMatch, format!("there is no {kind} `{name}`"), help)
}

/// Whether `name` will do for a family or a layer. If not, says why at `value`.
pub fn is_valid_name(name: &str, value: &Value) -> bool {
    let valid = !name.trim().is_empty() && name.chars().count() <= LONGEST_NAME && !name.contains(char::is_control);
    if !valid {
        value.error(Code::BadValue, format!("a name must be 1 to {LONGEST_NAME} printable characters"), "rename it");
    }
    valid
}
