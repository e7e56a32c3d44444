//! Users' names, made fit for scene files.

use serde_json::Value;
use std::collections::BTreeSet;
use strew_model::{last_step, split_asset};

/// Godot's importer drops a node, or makes it a collider or a body, if its name ends in one of these.
const IMPORT_HINTS: [&str; 11] =
    ["noimp", "col", "convcol", "colonly", "convcolonly", "occ", "occonly", "navmesh", "vehicle", "wheel", "rigid"];

/// `text` as a JSON string.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// An asset's own name: its node's, or its file's without the extension.
pub fn stem(asset: &str) -> &str {
    if let (_, Some(node)) = split_asset(asset) {
        return node;
    }
    let file = last_step(asset);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

/// `name`, changed only if Godot would read an import hint in it.
pub fn without_import_hint(name: &str) -> String {
    let lower = name.to_lowercase();
    let holds_hint = IMPORT_HINTS.iter().any(|hint| lower.contains(&format!("${hint}")));
    let name = if holds_hint { name.replace('$', "_") } else { name.into() };
    // Godot turns the characters that a node's name cannot hold into `_`, and looks past a copy's number.
    let seen = node_name_characters(&name).to_lowercase();
    let seen = seen.trim_end_matches(|last: char| last.is_ascii_digit() || last == '_' || last <= ' ');
    let mut before_hints = IMPORT_HINTS.iter().filter_map(|hint| seen.strip_suffix(hint));
    if before_hints.any(|before| before.ends_with(['-', '_'])) { format!("{name}-props") } else { name }
}

/// `name` with only the characters that Godot allows in a node's name.
pub fn node_name_characters(name: &str) -> String {
    name.replace(['.', ':', '@', '/', '"', '%'], "_")
}

/// The names of one node's children, which must differ even where cleaning has made them alike.
#[derive(Default)]
pub struct SiblingNames(BTreeSet<String>);

impl SiblingNames {
    pub fn claim(&mut self, wanted: &str) -> String {
        let (mut name, mut copy) = (wanted.to_owned(), 1);
        while !self.0.insert(name.clone()) {
            copy += 1;
            name = format!("{wanted}_{copy}");
        }
        name
    }
}
