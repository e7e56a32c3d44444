//! Changes one value of one layer in a pipeline file. As in `edit_writer`, the rest stays as it was typed.

use crate::{
    document::{Entry, Kind, Log, Node, Source},
    edit_writer::{encoded_as, is_one_pair, number},
    keys::{self, layer, region, stroke},
};
use glam::DVec2;
use serde::Deserialize;
use strew_model::{Code, Coordinates, Diagnostic};
use toml_edit::{InlineTable, Value};

/// A hand is no steadier than a centimetre, and more digits would only clutter the file.
const STEPS_PER_METRE: f64 = 100.0;
/// Numbers that are offered even where the layer leaves them at zero.
const ALWAYS_OFFERED: [&str; 2] = [layer::SPACING.name(), layer::SEED.name()];
/// Keys that hold places, which are drawn rather than typed.
const PLACES: [&str; 10] = ["strokes", "path", "polygon", "along", "center", "origin", "at", "min", "max", "eye"];

/// Points are in the world, in plan.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "change", rename_all = "kebab-case", deny_unknown_fields)]
pub enum LayerChange {
    /// `key` is one that [`layer_numbers`] gives.
    Number {
        key: String,
        value: f64,
    },
    Stroke {
        points: Vec<DVec2>,
        width: f64,
        times: f64,
        fade: f64,
    },
    /// Adds to `within` or `without`: a strip if there is a `width`, and otherwise a polygon.
    Region {
        points: Vec<DVec2>,
        width: Option<f64>,
        within: bool,
    },
    /// Replaces the line that its stations or its run follow.
    Course {
        points: Vec<DVec2>,
    },
}

/// The text of a pipeline, and the table of one of its layers.
fn open(name: &str, bytes: &[u8], wanted: &str) -> Result<(String, Node), Vec<Diagnostic>> {
    let (source, log) = (Source::decode(name, "", bytes).map_err(|error| vec![error])?, Log::default());
    let Some(root) = Node::parse(&source, &log) else { return Err(log.errors()) };
    let is_wanted = |table: &&Node| {
        let name = table.get(layer::NAME.name()).or(table.get(layer::FAMILY.name()));
        name.is_some_and(|name| matches!(&name.kind, Kind::Text(text) if text == wanted))
    };
    let found = root.get(keys::top::LAYER.name()).and_then(|layers| items(layers).iter().find(is_wanted));
    let missing = || Code::NoMatch.error(format!("{name} has no layer `{wanted}`")).help("choose another layer");
    Ok((source.text.clone(), found.ok_or_else(|| vec![missing()])?.clone()))
}

/// A lone value stands for a list of one.
fn items(node: &Node) -> &[Node] {
    if let Kind::List(items) = &node.kind { items } else { std::slice::from_ref(node) }
}

/// Each number under `node`, by its dotted key.
fn numbers<'n>(node: &'n Node, key: &str) -> Vec<(String, f64, &'n Node)> {
    let under = |step: &str| if key.is_empty() { step.to_owned() } else { format!("{key}.{step}") };
    match &node.kind {
        Kind::Integer(whole) => vec![(key.into(), *whole as f64, node)],
        Kind::Float(value) => vec![(key.into(), *value, node)],
        Kind::List(items) => {
            items.iter().enumerate().flat_map(|(index, item)| numbers(item, &under(&index.to_string()))).collect()
        }
        Kind::Table(entries) => {
            let offered = entries.iter().filter(|entry| !PLACES.contains(&entry.key.as_str()));
            offered.flat_map(|entry| numbers(&entry.node, &under(&entry.key))).collect()
        }
        Kind::Text(_) | Kind::Flag(_) | Kind::Date => Vec::new(),
    }
}

/// The numbers of the layer called `layer` that can be changed, each by its dotted key, in the order typed.
pub fn layer_numbers(name: &str, bytes: &[u8], layer: &str) -> Result<Vec<(String, f64)>, Vec<Diagnostic>> {
    let (_, table) = open(name, bytes, layer)?;
    let typed = numbers(&table, "").into_iter().map(|(key, value, _)| (key, value));
    let unset = ALWAYS_OFFERED.into_iter().filter(|key| table.get(key).is_none()).map(|key| (key.to_owned(), 0.0));
    Ok(typed.chain(unset).collect())
}

/// The pipeline with a change made to the layer called `layer`. Whether the result can be read is not checked.
pub fn write_layer(
    name: &str,
    bytes: &[u8],
    layer: &str,
    change: &LayerChange,
    coordinates: Coordinates,
) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let (mut text, table) = open(name, bytes, layer)?;
    let lacks = |what: &str| vec![Code::NoMatch.error(format!("`{layer}` has no {what}")).help("choose another layer")];
    let line = |points: &[DVec2]| {
        let typed = |point: &DVec2| coordinates.point_from_world(*point).to_array();
        Value::from_iter(points.iter().map(|point| Value::from_iter(typed(point).map(rounded))))
    };
    match change {
        LayerChange::Number { key, value } => {
            let value = number(*value).to_string();
            match numbers(&table, "").into_iter().find(|(own, ..)| own == key) {
                Some((.., node)) => text.replace_range(node.span.range(), &value),
                None if ALWAYS_OFFERED.contains(&key.as_str()) => add_pair(&mut text, &table, key, &value),
                None => return Err(lacks(&format!("number `{key}`"))),
            }
        }
        LayerChange::Stroke { points, width, times, fade } => {
            let mut pairs = vec![(stroke::TIMES.name(), number(*times)), (stroke::WIDTH.name(), rounded(*width))];
            pairs.extend((*fade > 0.0).then(|| (stroke::FADE.name(), rounded(*fade))));
            pairs.push((stroke::PATH.name(), line(points)));
            add_item(&mut text, &table, layer::STROKES.name(), pairs)?;
        }
        LayerChange::Region { points, width, within } => {
            let pairs = match width {
                Some(width) => vec![(region::WIDTH.name(), rounded(*width)), (region::PATH.name(), line(points))],
                None => vec![(region::POLYGON.name(), line(points))],
            };
            add_item(&mut text, &table, if *within { layer::WITHIN.name() } else { layer::WITHOUT.name() }, pairs)?;
        }
        LayerChange::Course { points } => {
            let amount = table.get(layer::STATIONS.name()).or(table.get(layer::RUN.name()));
            let along = amount.and_then(|amount| amount.get(keys::stations::ALONG.name()));
            let along = along.ok_or_else(|| lacks("`stations` or `run` to follow a line"))?;
            // Comments among the old points stay, above the new ones.
            let old = along.span.typed();
            let comments =
                old.lines().filter(|_| !old.contains(['"', '\''])).filter_map(|it| Some(&it[it.find('#')?..]));
            let (comments, new) = (String::from_iter(comments.map(|it| format!("  {it}\n"))), line(points).to_string());
            let new = if comments.is_empty() { new } else { format!("[\n{comments}  {},\n]", &new[1..new.len() - 1]) };
            text.replace_range(along.span.range(), &new);
        }
    }
    Ok(encoded_as(bytes, &text))
}

fn rounded(exact: f64) -> Value {
    // Adding zero turns -0 into 0.
    number((exact * STEPS_PER_METRE).round() / STEPS_PER_METRE + 0.0)
}

fn has_heading(table: &Node) -> bool {
    matches!(table.kind, Kind::Table(_)) && table.span.typed().starts_with('[')
}

fn end_of_pairs(text: &str, table: &Node) -> usize {
    let pairs = table.entries().iter().filter(|entry| is_one_pair(text, entry));
    pairs.map(|entry| entry.node.span.range().end).max().unwrap_or(table.span.range().end)
}

fn end_of_line(text: &str, from: usize) -> usize {
    text[from..].find('\n').map_or(text.len(), |length| from + length)
}

/// Below the table's last plain pair, which keeps it above any `[[layer.mix]]`.
fn add_pair(text: &mut String, table: &Node, key: &str, value: &str) {
    let end = end_of_pairs(text, table);
    if table.span.typed().starts_with('{') {
        text.insert_str(end, &format!(", {key} = {value}"));
    } else {
        text.insert_str(end_of_line(text, end), &format!("\n{key} = {value}"));
    }
}

/// Adds a table to the list under `key`, on a line of its own so that it is one line of a diff.
fn add_item(text: &mut String, table: &Node, key: &str, pairs: Vec<(&str, Value)>) -> Result<(), Vec<Diagnostic>> {
    let lines = String::from_iter(pairs.iter().map(|(key, value)| format!("\n{key} = {value}")));
    let item = Value::from(InlineTable::from_iter(pairs)).to_string();
    match table.entries().iter().find(|entry| entry.key == key) {
        None => add_pair(text, table, key, &format!("[\n  {item},\n]")),
        Some(entry) if !is_one_pair(text, entry) && items(&entry.node).iter().all(has_heading) => {
            // One more heading goes below the last. A lone `[layer.within]` becomes the first of a list.
            let last = items(&entry.node).last().unwrap_or(&entry.node);
            let heading = format!("[[{}]]", last.span.typed().trim_matches(['[', ']']));
            text.insert_str(end_of_line(text, end_of_pairs(text, last)), &format!("\n\n{heading}{lines}"));
            text.replace_range(last.span.range(), &heading);
        }
        Some(entry) if !is_one_pair(text, entry) => {
            let (message, help) =
                (format!("`{key}` is spread over several keys"), format!("write `{key} = [{{ ... }}]`"));
            return Err(vec![entry.key_span.error(Code::CannotWrite, message, help)]);
        }
        Some(Entry { node: list @ Node { kind: Kind::List(items), .. }, .. }) => {
            let bracket = list.span.range().end - 1;
            let last_end = items.last().map(|last| last.span.range().end);
            let has_comma = |end: usize| text[end..bracket].lines().any(|line| line.trim_start().starts_with(','));
            let lacks_comma = last_end.filter(|&end| !has_comma(end));
            let line_end = if text[..bracket].ends_with('\n') { "" } else { "\n" };
            text.insert_str(bracket, &format!("{line_end}  {item},\n"));
            lacks_comma.into_iter().for_each(|end| text.insert(end, ','));
        }
        Some(Entry { node: only, .. }) => {
            text.replace_range(only.span.range(), &format!("[\n  {},\n  {item},\n]", only.span.typed()));
        }
    }
    Ok(())
}
