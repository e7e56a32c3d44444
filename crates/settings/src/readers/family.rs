//! `[family.NAME]`.

use super::{level::axes, scope::is_valid_name};
use crate::{
    declaration::{
        Group,
        value_types::{Map, Range, Read},
    },
    document::{Span, Table, Value, normalise},
    keys::{family, moved, sink},
};
use std::collections::BTreeMap;
use strew_model::{
    Code,
    settings::{Axes, Family, Move, Rest, Sink, Sizing},
};

/// Far more than a shared library holds. It bounds the search for the family that a misspelt name meant.
const MOST_FAMILIES: usize = 10_000;
/// In degrees. People set ladders at about 15.
const USUAL_LEAN: [f64; 2] = [10.0, 20.0];
const LEAST_LEAN: f64 = 3.0;

pub fn read_all(value: &Value) -> Option<BTreeMap<String, Option<Family>>> {
    let entries = value.entries()?;
    if entries.len() > MOST_FAMILIES {
        let message = format!("there are more than {MOST_FAMILIES} families");
        return value.refuse_as(Code::PastLimit, message, "include fewer");
    }
    let families = entries.iter().map(|entry| {
        let family = value.child(entry);
        let settings = if !family.is_table() {
            family.refuse(format!("`{}` is not in a named family", entry.key), "put it under `[family.NAME]`")
        } else {
            is_valid_name(&entry.key, &family).then(|| family.table(&family::TABLE, read)).flatten()
        };
        (entry.key.clone(), settings)
    });
    Some(families.collect())
}

fn read(table: &Table) -> Option<Family> {
    let assets = table.read_with(family::ASSETS, |list| list.non_empty_list(Value::path));
    let rest = table.read(family::REST);
    let planted = rest == Some(Rest::Planted);
    let help = "remove it, or change `rest`";
    if !planted {
        let planted_keys = [family::ALIGN.name(), family::SINK.name()];
        table.no_effect(&planted_keys, "unless the family is planted", help);
    }
    if !planted && rest != Some(Rest::Leaning) {
        table.no_effect(&[family::LEAN.name()], "unless the family is planted or leaning", help);
    }
    if rest != Some(Rest::Fallen) {
        table.no_effect(&[family::UPRIGHT_SHARE.name(), family::KEEP_UP.name()], "unless the family is fallen", help);
    }
    let settle = table.read_or_default(family::SETTLE);
    let keep_up = table.read_or_default(family::KEEP_UP) && rest == Some(Rest::Fallen);
    if let Some(value) = table.get(family::KEEP_UP).filter(|_| keep_up && !settle) {
        value.error(Code::ConflictingKeys, "`keep_up` cannot be used with `settle = false`", "remove one of them");
    }
    let usual_bed_in = rest.map_or(0.0, Rest::usual_bed_in);
    let lean = match rest {
        Some(Rest::Leaning) => table.read_with(family::LEAN, leaning_range).or(Some(USUAL_LEAN)),
        _ => table.read(family::LEAN).filter(|_| planted),
    };
    Some(Family {
        exclude: table.read_items(family::EXCLUDE, |item| Some(asset_pattern(item.text()?, &item.node.span))),
        weights: table.read_with(family::WEIGHTS, weights).unwrap_or_default(),
        ignore: table.read(family::IGNORE).unwrap_or_default(),
        vertex_colours: table.read_or_default(family::VERTEX_COLORS),
        axes: Axes { front: table.read_or_default(family::FRONT), ..axes(table, family::UNIT, family::UP) },
        sizing: sizing(table).unwrap_or(Sizing::Scale(family::SCALE.default)),
        upright_share: table.read_or_default(family::UPRIGHT_SHARE),
        keep_up,
        settle,
        bed_in: table.read(family::BED_IN).unwrap_or(usual_bed_in),
        lean: lean.unwrap_or(family::LEAN.default),
        align: table.read(family::ALIGN).filter(|_| planted).unwrap_or(family::ALIGN.default),
        sink: table.read_with(family::SINK, sink).filter(|_| planted),
        species: table.read_with(family::SPECIES, species),
        intended: table.read_items(family::INTENDED, |item| Some(asset_pattern(item.text()?, &item.node.span))),
        assets: assets?,
        rest: rest?,
    })
}

pub fn read_move(table: &Table) -> Option<Move> {
    let [from, to] = [moved::FROM, moved::TO].map(|key| table.read(key));
    Some(Move { from: from?, to: to? })
}

/// One number is that very angle, since nothing leans at none.
fn leaning_range(value: &Value) -> Option<[f64; 2]> {
    match Range(family::LEAN.value_type.0).read(value)? {
        [least, _] if least < LEAST_LEAN => value.refuse(
            format!("a leaning prop would fall backward at under {LEAST_LEAN} degrees"),
            "write a range such as `[10, 20]`",
        ),
        range => Some(range),
    }
}

/// A glob that spells out a path is rebased as `assets` are; one on names, or open at the front, fits anywhere.
fn asset_pattern(typed: &str, span: &Span) -> String {
    let is_path = typed.contains(['/', '\\']) && !typed.starts_with('*');
    normalise(if is_path { &span.source.folder } else { "" }, typed)
}

fn weights(value: &Value) -> Option<Vec<(String, f64)>> {
    let Map(number) = family::WEIGHTS.value_type;
    let weights = value.entries()?.iter().filter_map(|entry| {
        let weight = value.child(entry);
        if weight.is_table() || entry.key.contains(char::is_control) {
            let help = "put the glob in single quotes, as in `{ 'can.glb' = 2 }`";
            return weight.refuse("TOML reads a dot or a backslash in this glob as its own", help);
        }
        Some((asset_pattern(&entry.key, &entry.key_span), number.read(&weight)?))
    });
    Some(weights.collect())
}

fn sizing(table: &Table) -> Option<Sizing> {
    match table.one_of(&table.names_in(Group::Sizing))? {
        scale if scale.is(family::SCALE) => scale.read(family::SCALE).map(Sizing::Scale),
        size if size.is(family::SIZE) => size.read(family::SIZE).map(Sizing::Size),
        other => other.has_no_reader(),
    }
}

fn sink(value: &Value) -> Option<Sink> {
    if !value.is_table() {
        let message = "`sink` must say what it is measured from, since a pivot is seldom at a prop's lowest point";
        return value.refuse(message, r#"write `sink = { depth = 0.1, from = "lowest" }`, or `from = "pivot"`"#);
    }
    value.table(&sink::TABLE, |table| {
        let depth = table.read(sink::DEPTH);
        Some(Sink { from: table.read(sink::FROM)?, depth: depth? })
    })
}

fn species(value: &Value) -> Option<String> {
    let pattern = value.text()?;
    match regex_lite::Regex::new(pattern) {
        Ok(_) => Some(pattern.into()),
        Err(error) => value.refuse(
            format!("`species` is not a regular expression: {error}"),
            "write one whose first group is the species, such as 'trees/([^/]+)/'",
        ),
    }
}
