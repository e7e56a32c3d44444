//! Changes one line of a hand-edits file, and leaves the rest as it was typed.

use crate::document::{Entry, Log, Node, Source};
use std::ops::Range;
use strew_geometry::lift;
use strew_model::{Action, Coordinates, Diagnostic, Keep, folded};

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
    let value = action.map(|action| value(action, coordinates));
    match (root.entries().iter().find(|entry| folded(&entry.key) == folded(id)), value) {
        (Some(entry), _) if !is_one_pair(&text, entry) => {
            let help = "change it by hand, or write it as `ID = { ... }`";
            return Err(vec![entry.key_span.error("this edit is spread over several keys", help)]);
        }
        (Some(entry), Some(value)) => text.replace_range(entry.node.span.range(), &value),
        (Some(entry), None) => text.replace_range(without_comment(&text, entry), ""),
        (None, Some(value)) => {
            // A line below a `[heading]` would belong to it.
            let mut starts = root.entries().iter().map(|entry| line_start(&text, entry));
            let end = starts.find(|&start| text[start..].trim_start().starts_with('[')).unwrap_or(text.len());
            let gap = if end == 0 || text[..end].ends_with('\n') { "" } else { "\n" };
            text.insert_str(end, &format!("{gap}{} = {value}\n", key(id)));
        }
        (None, None) => {
            let help = strew_model::closest(id, root.entries().iter().map(|entry| entry.key.as_str()))
                .map_or("there is nothing to clear".into(), |other| format!("did you mean `{other}`?"));
            return Err(vec![Diagnostic::error(format!("{name} has no edit for `{id}`")).help(help)]);
        }
    }
    let mark = if bytes.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    let line_end = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
    Ok(format!("{mark}{}", text.replace('\n', line_end)).into_bytes())
}

fn is_one_pair(text: &str, entry: &Entry) -> bool {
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

fn key(id: &str) -> String {
    let is_bare = id.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    if is_bare { id.into() } else { toml::Value::from(id).to_string() }
}

fn list(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    format!("[{}]", numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(", "))
}

fn value(action: &Action, coordinates: Coordinates) -> String {
    let Action::Keep(Keep { at, height, asset, scale, rotation }) = action else { return r#""delete""#.into() };
    // Nine places keep a pin exact, and hide what a change of units does to the last bit.
    let rounded = |number: f64| (number * 1e9).round() / 1e9 + 0.0;
    let at = at.map(|at| match height {
        Some(height) => list(coordinates.from_world(lift(at, *height)).to_array().map(rounded)),
        None => list(coordinates.point_from_world(at).to_array().map(rounded)),
    });
    let fields = [
        ("at", at),
        ("asset", asset.as_deref().map(|path| toml::Value::from(path).to_string())),
        ("scale", scale.map(|scale| (scale as f32).to_string())),
        ("rotation", rotation.map(|rotation| list(rotation.to_array().map(|part| part as f32 + 0.0)))),
    ];
    let pairs: Vec<String> =
        fields.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}", value?))).collect();
    if pairs.is_empty() { r#""pin""#.into() } else { format!("{{ {} }}", pairs.join(", ")) }
}
