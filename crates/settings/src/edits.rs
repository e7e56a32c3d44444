//! The hand-edits file: one line for each prop.

use crate::{
    document::{Entry, Log, Node, Source, Table, Value},
    keys,
};
use glam::{DQuat, DVec2, Vec3Swizzles};
use std::ops::RangeInclusive;
use strew_model::{Action, Code, Coordinates, Diagnostic, Edit, Keep};

pub const DELETE: &str = "delete";
pub const PIN: &str = "pin";
/// Room for tens of thousands of pins, which is more than anyone makes by hand.
const MOST_MEBIBYTES: usize = 16;
/// Wide enough for a quaternion with rounded digits, and too narrow for angles in degrees.
const QUATERNION_LENGTHS: RangeInclusive<f64> = 0.5..=2.0;

struct Destination {
    point: DVec2,
    /// Chooses a storey.
    height: Option<f64>,
}

/// Reads the edits in the order typed, or else gives every error.
pub fn read_edits(name: &str, bytes: &[u8], coordinates: Coordinates) -> Result<Vec<Edit>, Vec<Diagnostic>> {
    if bytes.len() > MOST_MEBIBYTES << 20 {
        let message = format!("{name} is larger than {MOST_MEBIBYTES} MiB");
        return Err(vec![Code::PastLimit.error(message).help("clear whole areas with a layer's `without` instead")]);
    }
    let source = Source::decode(name, "", bytes).map_err(|error| vec![error])?;
    let log = Log::default();
    let edits = Node::parse(&source, &log).map(|root| {
        let file = Value::root(&root, &log);
        file.coordinates.set(coordinates);
        root.entries().iter().filter_map(|entry| edit(entry, &file.child(entry))).collect()
    });
    log.finish(edits).map(|accepted| accepted.value)
}

fn edit(entry: &Entry, value: &Value) -> Option<Edit> {
    let action = if value.is_table() {
        value.table(&keys::edit::TABLE, held)?
    } else if value.is_text() {
        let delete = value.word(&[(DELETE, true), (PIN, false)])?;
        if delete { Action::Delete } else { Action::Keep(Keep::default()) }
    } else {
        return value.expected("a word or a table", r#"write "delete", "pin" or `{ at = [x, z] }`"#);
    };
    Some(Edit { id: entry.key.clone(), action, place: entry.key_span.place() })
}

fn held(table: &Table) -> Option<Action> {
    let destination = table.read_with(keys::edit::AT, destination);
    let keep = Keep {
        at: destination.as_ref().map(|destination| destination.point),
        height: destination.and_then(|destination| destination.height),
        asset: table.read(keys::edit::ASSET),
        scale: table.read(keys::edit::SCALE),
        rotation: table.read_with(keys::edit::ROTATION, rotation),
    };
    Some(if table.read(keys::edit::DELETED) == Some(true) { Action::DeleteHeld(keep) } else { Action::Keep(keep) })
}

fn destination(value: &Value) -> Option<Destination> {
    match value.nodes().len() {
        2 => Some(Destination { point: value.point()?, height: None }),
        3 => value.position().map(|position| Destination { point: position.xz(), height: Some(position.y) }),
        _ => value.expected("2 or 3 numbers", "write `[x, z]`, or `[x, y, z]` to choose a storey"),
    }
}

fn rotation(value: &Value) -> Option<DQuat> {
    let rotation = DQuat::from_array(value.read(keys::edit::ROTATION)?);
    if !QUATERNION_LENGTHS.contains(&rotation.length()) {
        return value.refuse("`rotation` is not a unit quaternion", "copy qx, qy, qz and qw from placements.csv");
    }
    Some(rotation.normalize())
}
