//! Changes one line of a hand-edits file, and leaves the rest as it was typed.
//!
//! `toml_edit` writes the key and the value, which then replace just their own stretch of the text. Printing a whole
//! `DocumentMut` would touch other lines: it regroups and respells dotted keys, and adds a last line end.

use crate::{
    document::{Entry, Log, Node, Source},
    edits::{DELETE, PIN},
    keys,
};
use std::ops::Range;
use strew_geometry::lift;
use strew_model::{Action, Code, Coordinates, Diagnostic, Keep, folded, utf8_mark};
use toml_edit::{InlineTable, Key, Value};

/// Nine decimal places keep a pin exact, and hide what a change of units does to the last bit.
const STEPS_PER_UNIT: f64 = 1e9;

/// The file with `action` as the edit of `id`, or with that edit cleared.
pub fn write_edit(
    name: &str,
    bytes: &[u8],
    id: &str,
    action: Option<&Action>,
    coordinates: Coordinates,
) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let (source, log) = (Source::decode(name, "", bytes).map_err(|error| vec![error])?, Log::default());
    let Some(root) = Node::parse(&source, &log) else { return Err(log.errors()) };
    let mut text = source.text.clone();
    let value = action.map(|action| value(action, coordinates).to_string());
    match (root.entries().iter().find(|entry| folded(&entry.key) == folded(id)), value) {
        (Some(entry), _) if !is_one_pair(&text, entry) => {
            let help = "change it by hand, or write it as `ID = { ... }`";
            return Err(vec![entry.key_span.error(Code::CannotWrite, "this edit is spread over several keys", help)]);
        }
        (Some(entry), Some(value)) => text.replace_range(entry.node.span.range(), &value),
        (Some(entry), None) => text.replace_range(without_comment(&text, entry), ""),
        (None, Some(value)) => {
            // A line below a `[heading]` would belong to it.
            let mut starts = root.entries().iter().map(|entry| line_start(&text, entry));
            let end = starts.find(|&start| text[start..].trim_start().starts_with('[')).unwrap_or(text.len());
            let gap = if end == 0 || text[..end].ends_with('\n') { "" } else { "\n" };
            text.insert_str(end, &format!("{gap}{} = {value}\n", Key::new(id)));
        }
        (None, None) => {
            let help = strew_model::closest(id, root.entries().iter().map(|entry| entry.key.as_str()))
                .map_or("there is nothing to clear".into(), |other| format!("did you mean `{other}`?"));
            return Err(vec![Code::UnknownProp.error(format!("{name} has no edit for `{id}`")).help(help)]);
        }
    }
    Ok(encoded_as(bytes, &text))
}

/// `text` with the line ends and the byte order mark that the file had.
pub(crate) fn encoded_as(old: &[u8], text: &str) -> Vec<u8> {
    let line_end = if old.contains(&b'\r') { "\r\n" } else { "\n" };
    format!("{}{}", utf8_mark(old), text.replace('\n', line_end)).into_bytes()
}

pub(crate) fn is_one_pair(text: &str, entry: &Entry) -> bool {
    text.get(entry.key_span.range().end..entry.node.span.range().start).is_some_and(|between| between.trim() == "=")
}

fn line_start(text: &str, entry: &Entry) -> usize {
    text[..entry.key_span.range().start].rfind('\n').map_or(0, |newline| newline + 1)
}

/// An entry's lines, up to any comment after it.
fn without_comment(text: &str, entry: &Entry) -> Range<usize> {
    let rest = text[entry.node.span.range().end..].trim_start_matches([' ', '\t']);
    line_start(text, entry)..text.len() - rest.strip_prefix('\n').unwrap_or(rest).len()
}

fn value(action: &Action, coordinates: Coordinates) -> Value {
    let (Action::Keep(keep) | Action::DeleteHeld(keep)) = action else { return DELETE.into() };
    let Keep { at, height, asset, scale, rotation } = keep;
    // Adding zero turns -0 into 0.
    let coordinate = |exact: f64| number((exact * STEPS_PER_UNIT).round() / STEPS_PER_UNIT + 0.0);
    let at = at.map(|at| match height {
        Some(height) => Value::from_iter(coordinates.from_world(lift(at, *height)).to_array().map(coordinate)),
        None => Value::from_iter(coordinates.point_from_world(at).to_array().map(coordinate)),
    });
    let rotation = rotation.map(|rotation| Value::from_iter(rotation.to_array().map(|part| single(part as f32 + 0.0))));
    let fields = [
        (keys::edit::DELETED.name(), action.is_deletion().then(|| true.into())),
        (keys::edit::AT.name(), at),
        (keys::edit::ASSET.name(), asset.as_deref().map(Value::from)),
        (keys::edit::SCALE.name(), scale.map(|scale| single(scale as f32))),
        (keys::edit::ROTATION.name(), rotation),
    ];
    let table: InlineTable = fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
    if table.is_empty() { PIN.into() } else { table.into() }
}

/// A whole number has no decimal point.
pub(crate) fn number(number: f64) -> Value {
    let whole = number as i64;
    if whole as f64 == number { whole.into() } else { number.into() }
}

/// With the fewest digits that give this f32 back. Widening it with `as` would add digits that mean nothing.
fn single(single: f32) -> Value {
    number(single.to_string().parse().expect("a printed float can be parsed"))
}
