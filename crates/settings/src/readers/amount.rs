//! How many props a layer asks for: a number, an arrangement, or enough to hide or to fill something.

use super::{arrangement, scope::Scope};
use crate::{
    declaration::{Group, value_types::Read},
    document::{Kind, Table, Value},
    keys::{NAMED_VIEWS, grid, layer, rows, run, slots, stations, view},
};
use strew_model::{
    Code,
    settings::{Amount, Hide, MixEntry, View},
};

/// Each view costs a pass of rays over the meshes to hide.
const MOST_VIEWS: usize = 64;

/// A run adds the families of its posts to `mix`.
pub fn read(table: &Table, mix: &mut Vec<MixEntry>, scope: &Scope) -> Option<Amount> {
    let views = table.read_with(layer::HIDE_FROM, views).unwrap_or_else(|| vec![layer::HIDE_FROM.default]);
    if !table.has(layer::HIDE) {
        table.no_effect(&[layer::HIDE_FROM.name()], "without `hide`", "name the mesh in `hide`, or remove it");
    }
    match table.need_one_of(&table.names_in(Group::Amount), "say how many, as in `count = 100`")? {
        count if count.is(layer::COUNT) => count.read(layer::COUNT).map(Amount::Count),
        density if density.is(layer::DENSITY) => density.read(layer::DENSITY).map(Amount::Density),
        each if each.is(layer::COUNT_EACH) => match each.read(layer::COUNT_EACH)? {
            [_, 0] => each.refuse("`count_each` asks for no props", "raise it to at least 1"),
            range => Some(Amount::CountEach(range)),
        },
        value if value.is(layer::STATIONS) => {
            value.table(&stations::TABLE, |table| arrangement::stations(table, scope)).map(Amount::Stations)
        }
        hide if hide.is(layer::HIDE) => {
            Some(Amount::Hide(Hide { meshes: hide.non_empty_list(|item| scope.surface(item))?, views }))
        }
        fill if fill.is(layer::FILL) => fill.read(layer::FILL).map(Amount::Fill),
        value if value.is(layer::GRID) => value.table(&grid::TABLE, arrangement::grid).map(Amount::Grid),
        value if value.is(layer::SLOTS) => {
            value.table(&slots::TABLE, |it| arrangement::slots(it, scope)).map(Amount::Slots)
        }
        value if value.is(layer::ROWS) => value.table(&rows::TABLE, arrangement::rows).map(Amount::Rows),
        value if value.is(layer::RUN) => {
            value.table(&run::TABLE, |it| arrangement::run(it, mix, scope)).map(Amount::Run)
        }
        other => other.has_no_reader(),
    }
}

fn views(value: &Value) -> Option<Vec<View>> {
    if value.nodes().len() > MOST_VIEWS {
        let message = format!("there are more than {MOST_VIEWS} views");
        return value.refuse_as(Code::PastLimit, message, "keep those that differ most");
    }
    value.non_empty_list(|item| match item.node.kind {
        Kind::Text(_) => NAMED_VIEWS.read(item),
        Kind::Table(_) => item.table(&view::TABLE, view),
        _ => item.expected("views", r#"write "above", `{ eye = [x, y, z] }` or `{ azimuth = 0, elevation = 30 }`"#),
    })
}

fn view(table: &Table) -> Option<View> {
    let help = "write `{ eye = [x, y, z] }` or `{ azimuth = 0, elevation = 30 }`";
    table.one_of(&[view::EYE.name(), view::ELEVATION.name()]);
    match table.need_one_of(&[view::EYE.name(), view::AZIMUTH.name()], help)? {
        eye if eye.is(view::EYE) => eye.read(view::EYE).map(View::Eye),
        azimuth => {
            let elevation = table.read(view::ELEVATION.required(help));
            Some(View::at_angles(azimuth.read(view::AZIMUTH)?, elevation?))
        }
    }
}
