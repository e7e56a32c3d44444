//! The settings file of `strew audit` and `strew reseat`, and two of its keys as typed on the command line.

use super::{audit, level};
use crate::{
    declaration::value_types::{Either, Number},
    document::{Log, Node, Source, Table, Value, word_among},
    keys::{nodes, scene},
};
use strew_model::{
    Code, Diagnostic, Pick,
    settings::{Rest, SceneSettings, Up},
};

const MOST_MEBIBYTES: usize = 16;

/// Gives the settings with their warnings, or else every error. Their paths are relative to the file's folder.
pub fn read_scene_settings(name: &str, bytes: &[u8]) -> Result<(SceneSettings, Vec<Diagnostic>), Vec<Diagnostic>> {
    if bytes.len() > MOST_MEBIBYTES << 20 {
        let message = format!("{name} is larger than {MOST_MEBIBYTES} MiB");
        return Err(vec![Code::PastLimit.error(message).help("check that it is a settings file")]);
    }
    let (source, log) = (Source::decode(name, "", bytes).map_err(|error| vec![error])?, Log::default());
    let root = Node::parse(&source, &log);
    let settings = root.as_ref().and_then(|root| Value::root(root, &log).table(&scene::TABLE, read));
    log.finish(settings).map(|accepted| (accepted.value, accepted.warnings))
}

fn read(table: &Table) -> Option<SceneSettings> {
    Some(SceneSettings {
        axes: level::axes(table, scene::UNIT, scene::UP),
        has_unit: table.has(scene::UNIT),
        has_up: table.has(scene::UP),
        on: picks(table.read(scene::ON)),
        headroom: table.read(scene::HEADROOM),
        level: table.read_table(scene::LEVEL, level::read).unwrap_or_default(),
        audit: table.read_table(scene::AUDIT, audit::read).unwrap_or_default(),
        ..table.read_table(scene::NODES, read_nodes).unwrap_or_default()
    })
}

fn read_nodes(table: &Table) -> Option<SceneSettings> {
    let rests = [Rest::Fallen, Rest::Planted, Rest::Placed, Rest::Attached].into_iter();
    let globs = rests.zip([nodes::FALLEN, nodes::PLANTED, nodes::PLACED, nodes::ATTACHED].map(|key| table.read(key)));
    Some(SceneSettings {
        props: globs.flat_map(|(rest, globs)| globs.into_iter().flatten().map(move |glob| (rest, glob))).collect(),
        level_nodes: table.read(nodes::LEVEL).unwrap_or_default(),
        ignore: picks(table.read(nodes::IGNORE)),
        ..SceneSettings::default()
    })
}

fn picks(texts: Option<Vec<String>>) -> Vec<Pick> {
    texts.iter().flatten().map(|text| Pick::parse(text)).collect()
}

/// Reads metres per unit: a number, or a unit's name.
pub fn unit(text: &str) -> Result<f64, String> {
    let Either(Number(bounds), names) = scene::UNIT.value_type;
    match text.trim().parse::<f64>() {
        Ok(number) if bounds.holds(number) => Ok(number),
        Ok(number) => Err(bounds.help(number)),
        Err(_) => word_among(text, &(names.options)()),
    }
}

pub fn up(text: &str) -> Result<Up, String> {
    word_among(text, &(scene::UP.value_type.options)())
}
