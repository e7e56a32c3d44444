//! Every key, declared once: its name, type, bounds or choices, default, and its sentence for the manual and editors.
//!
//! The readers, the suggestions for a mistyped or misplaced key, `docs/pipeline.schema.json` and the tables of
//! `docs/pipeline.md` all come from here. To add a key, declare it in its table, give it a field in
//! `strew_model::settings`, read it in `readers`, and run `cargo run -p strew-settings --example write_key_docs`.
//!
//! A bound is there to catch a slip of the unit or the keyboard, unless a comment gives another reason.

mod amounts;
mod arrangements;
mod audits;
mod controls;
mod edits;
mod families;
mod fields;
mod groupings;
mod layers;
mod levels;
mod outputs;
mod scenes;
#[cfg(test)]
mod tests;

pub use {
    amounts::*, arrangements::*, audits::*, controls::*, edits::*, families::*, fields::*, groupings::*, layers::*,
    levels::*, outputs::*, scenes::*,
};

use crate::declaration::{Bounds, Form, Group, InSchema, Key, TableKeys, declare_table, key, value_types::*};
use strew_model::Coordinates;

/// The version of the pipeline format that this strew reads.
pub const FORMAT_VERSION: u64 = 1;
const OWN_TABLE: &str = "in the pipeline, as a table of its own";

declare_table! {
    top.inline_in_schema().may_span_files().location("at the top of the pipeline, above the first table") {
        VERSION: Key<WholeAmong> = key("version", WholeAmong(&[FORMAT_VERSION]), "The format of this file")
            .default_text("1");
        SEED: Key<Whole, u64> = key("seed", Whole::ANY, "A whole number that rerolls every layer").default(0);
        TILE_SIZE: Key<Number, f64> = key("tile_size", Number(Bounds::between(1.0, 4096.0)),
            "The side of the squares that divide the work, 1 to 4096; it does not change the result")
            .default(64.0);
        COORDINATES: Key<Words<Coordinates>, Coordinates> = key("coordinates", Words::new(|| Coordinates::NAMES.into()),
            "The [editor whose positions](#coordinates) you type and read")
            .default(Coordinates::Gltf);
        INCLUDE: Key<List<Path>> = key("include", List(Path), "Files of [shared families](#shared-families)");
        EDITS: Key<Path> = key("edits", Path, "The [hand-edits file](edits.md). If one that is named here is missing, builds warn")
            .default_text("`NAME.edits.toml`, for `NAME.toml`");
        MOVED: Key<List<Subtable>> = key("moved", List(Subtable(&moved::TABLE)),
            "Where assets used to be, so that [moving files](#moving-files) rerolls nothing");
        LEVEL: Key<Subtable> = key("level", Subtable(&level::TABLE), "The [ground](#level), and all that stands on it")
            .required(r#"add `[level]` with `files = ["level.glb"]`"#)
            .location(OWN_TABLE);
        FAMILY: Key<Map<Subtable>> = key("family", Map(Subtable(&family::TABLE)),
            "[Sets of props](#familyname) that rest in the same way, by name")
            .no_location();
        FIELD: Key<Map<Subtable>> = key("field", Map(Subtable(&field::TABLE)),
            "[Numbers for each point](#fieldname) of the ground, by name")
            .no_location();
        REGION: Key<Map<Subtable>> = key("region", Map(Subtable(&region::TABLE)),
            r#"[Regions](#regions) that layers and fields use as `"region:NAME"`"#)
            .no_location();
        LAYER: Key<List<Subtable>> = key("layer", List(Subtable(&layer::TABLE)), "[What goes where](#layer), in order")
            .location(OWN_TABLE);
        OUTPUT: Key<Subtable> = key("output", Subtable(&output::TABLE), "The [files to write](#output)")
            .location(OWN_TABLE);
        AUDIT: Key<Subtable> = key("audit", Subtable(&audit::TABLE), "The [checks'](#audit) thresholds and severities")
            .location(OWN_TABLE);
    }
}
