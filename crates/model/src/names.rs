//! Picking parts of a level by name.

use crate::{Surface, folded};
use serde::{Deserialize, Serialize};

/// Every export puts its props under a node of this name, and import skips it.
pub const PROPS_NODE: &str = "strew_props";

/// Whether a node is named [`PROPS_NODE`], or as an engine renames a second one.
///
/// Blender adds `.001`, Godot `2` or `@…@2`, Unreal `_2`, and Unity ` (1)` or `(Clone)`.
pub fn is_props_node(name: &str) -> bool {
    let ending = name.trim_start_matches(['@', '_']).strip_prefix(PROPS_NODE);
    ending.is_some_and(|ending| !ending.replace("(Clone)", "").contains(char::is_alphabetic))
}

/// The names of distant copies and skies, which lie over the real ground.
pub const STAND_INS: [&str; 5] = ["*HLOD*", "*sky*dome*", "*sky*box*", "*sky*sphere*", "*impostor*"];

pub fn is_stand_in(name: &str) -> bool {
    STAND_INS.iter().any(|pattern| Glob::new(pattern).matches(name))
}

/// A wildcard pattern (`*`, `?`, `[a-z]`) that ignores letter case. A name always matches itself, brackets and all.
#[derive(Clone, Debug)]
pub struct Glob {
    text: String,
    pattern: Option<glob::Pattern>,
}

impl Glob {
    pub fn new(text: &str) -> Self {
        let mut text = folded(text);
        while text.contains("**") {
            text = text.replace("**", "*");
        }
        Self { pattern: glob::Pattern::new(&text).ok(), text }
    }

    pub fn matches(&self, name: &str) -> bool {
        let name = folded(name);
        name == self.text || self.pattern.as_ref().is_some_and(|pattern| pattern.matches(&name))
    }
}

/// A glob that matches this name and those that differ from it only by their numbers.
pub fn without_numbers(name: &str) -> String {
    let mut glob = String::new();
    for letter in name.chars().map(|letter| if letter.is_ascii_digit() { '*' } else { letter }) {
        glob.extend(Some(letter).filter(|&letter| letter != '*' || !glob.ends_with('*')));
    }
    glob
}

/// Lower-case words, split at punctuation, digits and changes of case.
pub fn name_words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lower = index > 0 && letters[index - 1].is_lowercase();
        let precedes_lower = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || (letter.is_uppercase() && (follows_lower || precedes_lower)) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// One entry of a list such as `on` or `avoid`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pick {
    /// A glob on a node's own name or an ancestor's.
    Node(String),
    /// `material:GLOB`
    Material(String),
    /// `layer:GLOB`, an earlier layer's props.
    Layer(String),
    /// `ground:edge`, the rim of the layer's own ground.
    Edge,
}

impl Pick {
    pub fn parse(text: &str) -> Self {
        match text.split_once(':').map(|(kind, rest)| (kind.trim().to_lowercase(), rest.trim())) {
            Some((kind, rest)) if kind == "material" => Self::Material(rest.into()),
            Some((kind, rest)) if kind == "layer" => Self::Layer(rest.into()),
            Some((kind, rest)) if kind == "ground" && rest.eq_ignore_ascii_case("edge") => Self::Edge,
            _ => Self::Node(text.into()),
        }
    }

    pub(crate) fn node_glob(&self) -> Option<Glob> {
        if let Self::Node(text) = self { Some(Glob::new(text)) } else { None }
    }

    /// For each surface, whether this entry picks it.
    pub fn among(&self, surfaces: &[Surface]) -> Vec<bool> {
        let (Self::Node(text) | Self::Material(text) | Self::Layer(text)) = self else {
            return vec![false; surfaces.len()];
        };
        let glob = Glob::new(text);
        let picks = |surface: &Surface| match (self, &surface.layer) {
            (Self::Node(_), None) => surface.path.iter().any(|name| glob.matches(name)),
            (Self::Material(_), None) => !surface.material.is_empty() && glob.matches(&surface.material),
            (Self::Layer(_), Some(layer)) => glob.matches(layer),
            _ => false,
        };
        surfaces.iter().map(picks).collect()
    }
}

impl std::fmt::Display for Pick {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Node(text) => out.write_str(text),
            Self::Material(text) => write!(out, "material:{text}"),
            Self::Layer(text) => write!(out, "layer:{text}"),
            Self::Edge => out.write_str("ground:edge"),
        }
    }
}

/// For each surface, whether any of `picks` picks it.
pub fn picked(picks: &[Pick], surfaces: &[Surface]) -> Vec<bool> {
    let mut any = vec![false; surfaces.len()];
    for pick in picks {
        any.iter_mut().zip(pick.among(surfaces)).for_each(|(any, this)| *any |= this);
    }
    any
}

/// Whether one of `picks` is a `layer:` pattern that names this layer.
pub fn names_layer(picks: &[Pick], layer: &str) -> bool {
    picks.iter().any(|pick| matches!(pick, Pick::Layer(pattern) if Glob::new(pattern).matches(layer)))
}
