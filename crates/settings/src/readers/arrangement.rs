//! `stations`, `grid`, `slots`, `rows`, `run` and `facing`.

use super::{
    lines::{course, landmark},
    scope::Scope,
};
use crate::{
    declaration::{
        Group,
        value_types::{Either, List, Read},
    },
    document::{Kind, Table, Value},
    keys::{facing, grid, rows, run, run_gap, slots, stations},
};
use glam::DVec2;
use strew_model::{Code, settings::*};

const USUAL_RUN: [u64; 2] = [2, 5];
/// In metres: a garden gate.
const USUAL_GAP: f64 = 1.0;

fn disorder(table: &Table) -> Disorder {
    Disorder { jitter: table.read_or_default(stations::JITTER), chance: table.read_or_default(stations::CHANCE) }
}

pub fn stations(table: &Table, scope: &Scope) -> Option<Stations> {
    let along = table.read_with(stations::ALONG, |along| course(along, LineRole::Stations, scope));
    let spacing = table.read(stations::SPACING);
    Some(Stations {
        offset: table.read_or_default(stations::OFFSET),
        facing: table.read_or_default(stations::FACING),
        turn: table.read_or_default(stations::TURN),
        disorder: disorder(table),
        along: along?,
        spacing: spacing?,
    })
}

pub fn grid(table: &Table) -> Option<Grid> {
    let (spacing, Either(share, flag)) = (table.read(grid::SPACING), grid::STAGGER.value_type);
    let stagger = |value: &Value| match value.is_number() {
        true => share.read(value),
        false => flag.read(value).map(|is_staggered| if is_staggered { 0.5 } else { 0.0 }),
    };
    Some(Grid {
        angle: table.read_or_default(grid::ANGLE),
        stagger: table.read_with(grid::STAGGER, stagger).unwrap_or_default(),
        origin: table.read_or_default(grid::ORIGIN),
        disorder: disorder(table),
        spacing: spacing?,
    })
}

pub fn slots(table: &Table, scope: &Scope) -> Option<Slots> {
    let of = table.read_with(slots::OF, |of| of.non_empty_list(|item| scope.surface(item)));
    let places = match table.get(slots::AT) {
        Some(at) => listed_slots(table, &at),
        None => slots_by_side(table),
    };
    Some(Slots { facing: table.read_or_default(slots::FACING), disorder: disorder(table), of: of?, places: places? })
}

fn listed_slots(table: &Table, at: &Value) -> Option<SlotPlaces> {
    for name in [slots::SIDES_USED.name(), slots::PER_SIDE.name(), slots::DISTANCE.name()] {
        table.one_of(&[slots::AT.name(), name]);
    }
    if !at.nodes().iter().any(|node| matches!(node.kind, Kind::List(_))) {
        return at.refuse("`at` takes a list of places", "write `[[x, z], ...]`, with two brackets even for one");
    }
    let List(place) = slots::AT.value_type;
    at.list(|item| place.read(item).map(DVec2::from)).map(SlotPlaces::At)
}

fn slots_by_side(table: &Table) -> Option<SlotPlaces> {
    let List(side) = slots::SIDES_USED.value_type;
    let typed = table.read_with(slots::SIDES_USED, |sides| sides.non_empty_list(|item| side.read(item)));
    let mut sides = typed.unwrap_or_else(|| vec![Side::Front, Side::Back, Side::Left, Side::Right]);
    sides.sort_unstable();
    sides.dedup();
    Some(SlotPlaces::Sides {
        sides,
        per_side: table.read_or_default(slots::PER_SIDE),
        distance: table.read(slots::DISTANCE),
    })
}

pub fn rows(table: &Table) -> Option<Rows> {
    Some(Rows {
        run: table.read(rows::RUN).unwrap_or(USUAL_RUN),
        gap: table.read_or_default(rows::GAP),
        depth: table.read_or_default(rows::DEPTH),
        chance: table.read_or_default(rows::CHANCE),
    })
}

/// The families of posts and ends join `mix`.
pub fn run(table: &Table, mix: &mut Vec<MixEntry>, scope: &Scope) -> Option<Run> {
    let along = table.read_with(run::ALONG, |along| course(along, LineRole::Stations, scope));
    let mut entry = |name: &Value| {
        let family = scope.family(name)?;
        if let Some(rest) = scope.rest_of(&family).filter(|rest| !matches!(rest, Rest::Planted | Rest::Placed)) {
            let message = format!("`{family}` is {}, so it cannot stand in a run", rest.name());
            return name.refuse_as(Code::ConflictingKeys, message, r#"give it `rest = "planted"`"#);
        }
        let known = mix.iter().position(|entry| entry.family == family);
        mix.extend(known.is_none().then_some(MixEntry {
            fields: Vec::new(),
            family,
            weight: 0.0,
            max_share: 1.0,
            grouping: Grouping::Even,
        }));
        known.or(Some(mix.len() - 1))
    };
    let (posts, ends) = (table.read_with(run::POSTS, &mut entry), table.read_with(run::ENDS, &mut entry));
    let gap = |table: &Table| {
        let (at, width) = (table.read_with(run_gap::AT, |at| landmark(at, scope)), table.read(run_gap::WIDTH));
        Some(Gap {
            width: width.unwrap_or(if matches!(at, Some(Landmark::Point(_))) { USUAL_GAP } else { 0.0 }),
            at: at?,
        })
    };
    Some(Run {
        closed: table.read_or_default(run::CLOSED),
        smooth: table.read_or_default(run::SMOOTH),
        offset: table.read_or_default(run::OFFSET),
        fit: table.read_or_default(run::FIT),
        slopes: table.read_or_default(run::ON_SLOPES),
        gaps: table.read_tables(run::GAPS, gap),
        posts,
        ends: ends.or(posts),
        along: along?,
    })
}

pub fn facing(value: &Value, scope: &Scope) -> Option<Heading> {
    if !value.is_table() {
        let help = r#"write `{ angle = 90 }`, `{ toward = "Well" }` or `{ along = "Road" }`"#;
        return value.expected("a table", help);
    }
    value.table(&facing::TABLE, |table| {
        let aim = table.one_of(&table.names_in(Group::Aim)).map(|aim| match aim {
            angle if angle.is(facing::ANGLE) => angle.read(facing::ANGLE).map(Aim::Angle),
            toward if toward.is(facing::TOWARD) => landmark(&toward, scope).map(Aim::Toward),
            away if away.is(facing::AWAY) => landmark(&away, scope).map(Aim::Away),
            along if along.is(facing::ALONG) => course(&along, LineRole::Facing, scope).map(Aim::Along),
            slope if slope.is(facing::SLOPE) => slope.read(facing::SLOPE).cloned(),
            other => other.has_no_reader(),
        });
        let jitter = table.read_or_default(facing::JITTER);
        Some(Heading { aim: aim.map_or(Some(None), |aim| aim.map(Some))?, jitter })
    })
}
