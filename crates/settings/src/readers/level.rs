//! `[level]`.

use super::heightmap;
use crate::{
    declaration::{
        Key,
        value_types::{Either, Read, Words},
    },
    document::{Table, Value},
    keys::{Unit, level, level_file},
};
use strew_model::{
    Code, Pick,
    settings::{Axes, Level, LevelFile, Up},
};

pub fn read(table: &Table) -> Option<Level> {
    let sources: Vec<Value> = [table.get(level::FILES), table.get(level::HEIGHTMAP)].into_iter().flatten().collect();
    if sources.is_empty() {
        table.need(level::FILES, r#"add `files = ["level.glb"]`, or a `[[level.heightmap]]`"#);
    } else if sources.iter().all(|source| source.nodes().is_empty()) {
        let help = "list a model under `files`, or add a `[[level.heightmap]]`";
        sources[0].error(Code::BadValue, "the level has no files", help);
    }
    Some(Level {
        files: table.read_items(level::FILES, file),
        heightmaps: table.read_tables(level::HEIGHTMAP, heightmap::read),
        ignore: table.read_items(level::IGNORE, ignored),
    })
}

/// The `unit` and `up` of a level file or a family.
pub fn axes(table: &Table, unit: Key<Unit, f64>, up: Key<Words<Up>, Up>) -> Axes {
    let Either(number, name) = unit.value_type;
    let metres = table.read_with(unit, |value| if value.is_text() { name.read(value) } else { number.read(value) });
    Axes { unit: metres.unwrap_or(unit.default), up: table.read_or_default(up), ..Axes::default() }
}

fn file(value: &Value) -> Option<LevelFile> {
    if !value.is_table() {
        return Some(LevelFile { file: value.path()?, ..LevelFile::default() });
    }
    value.table(&level_file::TABLE, |table| {
        Some(LevelFile {
            axes: axes(table, level_file::UNIT, level_file::UP),
            yaw: table.read_or_default(level_file::YAW),
            position: table.read_or_default(level_file::POSITION),
            file: table.read(level_file::FILE)?,
        })
    })
}

fn ignored(value: &Value) -> Option<Pick> {
    match Pick::parse(value.text()?) {
        pick @ (Pick::Layer(_) | Pick::Edge) => {
            value.refuse(format!("`{pick}` is not part of the level"), "name a node or `material:NAME`")
        }
        pick => Some(pick),
    }
}
