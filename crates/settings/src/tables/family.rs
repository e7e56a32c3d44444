//! `[family.NAME]`.

use super::{level::axes, scope::is_sound_name};
use crate::document::{Bounds, Span, Table, Value, normalise};
use std::collections::BTreeMap;
use strew_model::settings::{Family, Rest, Sink, SinkFrom, Sizing};

pub const SIZINGS: [&str; 2] = ["scale", "size"];
const MOST_FAMILIES: usize = 10_000;

pub fn read_all(value: &Value) -> Option<BTreeMap<String, Option<Family>>> {
    let entries = value.entries()?;
    if entries.len() > MOST_FAMILIES {
        return value.refuse(format!("there are more than {MOST_FAMILIES} families"), "include fewer");
    }
    let families = entries.iter().map(|entry| {
        let family = value.child(entry);
        let settings = if !family.is_table() {
            family.refuse(format!("`{}` is not in a named family", entry.key), "put it under `[family.NAME]`")
        } else {
            is_sound_name(&entry.key, &family).then(|| family.table(read)).flatten()
        };
        (entry.key.clone(), settings)
    });
    Some(families.collect())
}

fn read(table: &Table) -> Option<Family> {
    let assets = table.required("assets", r#"add `assets = ["props/*.glb"]`"#, |list| list.filled_list(Value::path));
    let help = r#"add `rest = "fallen"` for litter and rocks, "placed" for crockery or "planted" for trees"#;
    let rest = table.required("rest", help, |rest| rest.word(&Rest::ALL.map(|rest| (rest.name(), rest))));
    let planted = rest == Some(Rest::Planted);
    if !planted {
        table.no_effect(&["lean", "align", "sink"], "unless the family is planted", "remove it, or change `rest`");
    }
    if rest != Some(Rest::Fallen) {
        table.no_effect(&["upright_share", "keep_up"], "unless the family is fallen", "remove it, or change `rest`");
    }
    let settle = table.flag("settle").unwrap_or(true);
    let keep_up = table.flag("keep_up") == Some(true) && rest == Some(Rest::Fallen);
    if let Some(value) = table.get("keep_up").filter(|_| keep_up && !settle) {
        value.error("`keep_up` cannot be used with `settle = false`", "remove one of them");
    }
    let usual_bed_in = rest.map_or(0.0, Rest::usual_bed_in);
    let lean = table.optional("lean", |lean| lean.range_from_zero(Bounds::between(0.0, 60.0)));
    Some(Family {
        exclude: table.list("exclude", |item| Some(asset_pattern(item.text()?, &item.node.span))),
        weights: table.optional("weights", weights).unwrap_or_default(),
        axes: axes(table),
        sizing: sizing(table).unwrap_or(Sizing::Scale([1.0; 2])),
        upright_share: table.number("upright_share", Bounds::SHARE).unwrap_or(0.15),
        keep_up,
        settle,
        bed_in: table.number("bed_in", Bounds::between(0.0, 0.5)).unwrap_or(usual_bed_in),
        lean: lean.filter(|_| planted).unwrap_or_default(),
        align: table.number("align", Bounds::SHARE).filter(|_| planted).unwrap_or(0.0),
        sink: table.optional("sink", sink).filter(|_| planted),
        species: table.optional("species", species),
        assets: assets?,
        rest: rest?,
    })
}

/// A glob that spells out a path is rebased as `assets` are; one on names, or open at the front, fits anywhere.
fn asset_pattern(typed: &str, span: &Span) -> String {
    let is_path = typed.contains(['/', '\\']) && !typed.starts_with('*');
    normalise(if is_path { &span.source.folder } else { "" }, typed)
}

fn weights(value: &Value) -> Option<Vec<(String, f64)>> {
    let weights = value.entries()?.iter().filter_map(|entry| {
        let weight = value.child(entry);
        if weight.is_table() || entry.key.contains(char::is_control) {
            let help = "put the glob in single quotes, as in `{ 'can.glb' = 2 }`";
            return weight.refuse("TOML reads a dot or a backslash in this glob as its own", help);
        }
        Some((asset_pattern(&entry.key, &entry.key_span), weight.number(Bounds::between(0.0, 1e6))?))
    });
    Some(weights.collect())
}

fn sizing(table: &Table) -> Option<Sizing> {
    match table.one_of(&SIZINGS)? {
        ("scale", scale) => scale.range(Bounds::SCALE).map(Sizing::Scale),
        (_, size) => size.range(Bounds::between(0.001, 1000.0)).map(Sizing::Size),
    }
}

fn sink(value: &Value) -> Option<Sink> {
    if !value.is_table() {
        let message = "`sink` must say what it is measured from, since a pivot is seldom at a prop's lowest point";
        return value.refuse(message, r#"write `sink = { depth = 0.1, from = "lowest" }`, or `from = "pivot"`"#);
    }
    value.table(|table| {
        let depth = table.required("depth", "add `depth`, in metres", |depth| depth.range(Bounds::between(0.0, 100.0)));
        let help = r#"add `from = "lowest"` or `from = "pivot"`; a pivot is seldom at a prop's lowest point"#;
        let origins = [("pivot", SinkFrom::Pivot), ("lowest", SinkFrom::Lowest)];
        Some(Sink { from: table.required("from", help, |from| from.word(&origins))?, depth: depth? })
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
