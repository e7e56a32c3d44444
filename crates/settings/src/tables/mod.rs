//! One reader for each table of the pipeline, with its keys, defaults and limits.
//!
//! A key whose value is refused falls back on its default so that checking can go on; the logged error discards the
//! result.

mod amount;
mod audit;
mod controls;
mod family;
mod grouping;
mod heightmap;
mod layer;
mod level;
mod mix;
mod output;
mod region;
mod scope;

pub use amount::AMOUNTS;
pub use audit::check_setting;
pub use family::SIZINGS;
pub use grouping::{PATCH_AMOUNTS, STAND_AMOUNTS};

use crate::document::{Bounds, Kind, Table, Value};
use scope::Scope;
use strew_model::Coordinates;
use strew_model::settings::{Pipeline, Places};

const MOST_LAYERS: usize = 1000;
pub const NO_LAYERS: &str = "the pipeline has no layers, so it places nothing";

/// Reads the whole document but for its places, which the log holds.
pub fn pipeline(top: &Table, name: &str, all_included: bool) -> Option<Pipeline> {
    // These two were dealt with as the files were loaded.
    top.get("version");
    top.get("include");
    let coordinates = top.optional("coordinates", |name| name.word(&Coordinates::NAMES)).unwrap_or_default();
    top.whole.coordinates.set(coordinates);
    let seed = top.seed();
    let tile_size = top.number("tile_size", Bounds::between(1.0, 4096.0)).unwrap_or(64.0);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let edits = top.optional("edits", Value::path).unwrap_or_else(|| format!("{stem}.edits.toml"));
    let level = top.required("level", r#"add `[level]` with `files = ["level.glb"]`"#, |it| it.table(level::read));
    let output = top.optional("output", |it| it.table(output::read));
    let audit = top.optional("audit", |it| it.table(audit::read)).unwrap_or_default();

    let families = top.optional("family", family::read_all);
    let mut scope = Scope::new(all_included && families.is_some(), families.unwrap_or_default());
    let layers = match top.get("layer").filter(|layers| !layers.nodes().is_empty()) {
        Some(layers) if layers.nodes().len() > MOST_LAYERS => {
            layers.refuse(format!("there are more than {MOST_LAYERS} layers"), "join some with `[[layer.mix]]`")
        }
        Some(layers) if holds_only_tables(&layers) => layers.refuse(
            "layers come in order, so they are not named in their heading as families are",
            r#"head each with `[[layer]]`, and add `name = "NAME"`"#,
        ),
        Some(layers) => layers.list(|item| item.table(|table| layer::read(table, &mut scope))),
        None => {
            top.whole.warn(NO_LAYERS, "add a `[[layer]]`");
            Some(Vec::new())
        }
    };
    Some(Pipeline {
        seed,
        tile_size,
        coordinates,
        line_uses: scope.line_uses.take(),
        level: level?,
        families: scope.into_families()?,
        layers: layers?,
        output: output.unwrap_or_else(output::default),
        audit,
        edits,
        places: Places::default(),
    })
}

/// Whether this is `[layer.NAME]`; a real layer has at least `on`, which is no table.
fn holds_only_tables(layers: &Value) -> bool {
    let entries = layers.node.entries();
    !entries.is_empty() && entries.iter().all(|entry| matches!(entry.node.kind, Kind::Table(_)))
}
