//! One reader for each table of the pipeline. Each builds its settings from the keys that `keys` declares, and checks
//! the rules that join several keys.
//!
//! A reader reads every key before it gives up on any, so that all of a table's mistakes are reported together.

mod amount;
mod arrangement;
mod audit;
mod conflicts;
mod controls;
mod family;
mod field;
mod grouping;
mod heightmap;
mod layer;
mod level;
mod lines;
mod mask;
mod mix;
mod output;
mod region;
mod scene;
mod scope;
mod variation;

pub use audit::check_setting;
pub use scene::{read_scene_settings, unit, up};

use crate::{
    document::{Kind, Table, Value},
    keys::{self, top},
};
use scope::Scope;
use strew_model::{
    Code,
    settings::{Pipeline, Places},
};

/// Far more than people write. It bounds the comparing of each layer with those above it.
const MOST_LAYERS: usize = 1000;

/// Reads the whole document but for its places, which the log holds.
pub fn pipeline(table: &Table, name: &str, all_included: bool) -> Option<Pipeline> {
    // These two were dealt with as the files were loaded.
    table.get(top::VERSION);
    table.get(top::INCLUDE);
    let coordinates = table.read_or_default(top::COORDINATES);
    table.value.coordinates.set(coordinates);
    let seed = table.read_or_default(top::SEED);
    let tile_size = table.read_or_default(top::TILE_SIZE);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let edits = table.read(top::EDITS).unwrap_or_else(|| format!("{stem}.edits.toml"));
    let moved = table.read_tables(top::MOVED, family::read_move);
    let level = table.read_table(top::LEVEL, level::read);
    let output = table.read_table(top::OUTPUT, output::read);
    let audit = table.read_table(top::AUDIT, audit::read).unwrap_or_default();

    let families = table.read_with(top::FAMILY, family::read_all);
    let mut scope = Scope::new(all_included && families.is_some(), families.unwrap_or_default());
    scope.regions = table.read_with(top::REGION, region::read_named).unwrap_or_default();
    table.read_with(top::FIELD, |fields| field::read_all(fields, &mut scope));
    let layers = match table.get(top::LAYER).filter(|layers| !layers.nodes().is_empty()) {
        Some(layers) if layers.nodes().len() > MOST_LAYERS => {
            let message = format!("there are more than {MOST_LAYERS} layers");
            layers.refuse_as(Code::PastLimit, message, "join some with `[[layer.mix]]`")
        }
        Some(layers) if holds_only_tables(&layers) => layers.refuse(
            "layers come in order, so they are not named in their heading as families are",
            r#"head each with `[[layer]]`, and add `name = "NAME"`"#,
        ),
        Some(layers) => layers.list(|item| item.table(&keys::layer::TABLE, |table| layer::read(table, &mut scope))),
        None => {
            table.value.warn(Code::NoLayers, "the pipeline has no layers, so it places nothing", "add a `[[layer]]`");
            Some(Vec::new())
        }
    };
    Some(Pipeline {
        seed,
        tile_size,
        coordinates,
        line_uses: scope.line_uses.take(),
        fields: std::mem::take(&mut scope.fields).into_iter().collect::<Option<_>>()?,
        level: level?,
        families: scope.into_families()?,
        moved,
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
