//! Patches, bands, piles and stands.

use super::scope::Scope;
use crate::{
    declaration::{
        Group,
        value_types::{Either, List, Read},
    },
    document::{Kind, Table, Value},
    keys::{band, layer, patches, piles, stands},
};
use strew_model::{
    Code,
    settings::{Band, Front, Grouping, LineRole, PatchAmount, Patches, Piles, Range, Rest, StandAmount, Stands},
};

/// The grouping of `family`, from its mix entry or its layer.
pub fn read(owner: &Table, family: Option<&str>, scope: &Scope) -> Option<Grouping> {
    let rest = family.and_then(|family| scope.rest_of(family));
    let Some(given) = owner.one_of(&owner.names_in(Group::Grouping)) else { return Some(Grouping::Even) };
    match given {
        value if value.is(layer::PATCHES) => {
            value.table(&patches::TABLE, |table| patches(table, scope)).map(Grouping::Patches)
        }
        bands if bands.is(layer::BANDS) => {
            bands.non_empty_list(|item| item.table(&band::TABLE, |table| band(table, rest, scope))).map(Grouping::Bands)
        }
        value if value.is(layer::PILES) => {
            let read = |table: &Table| {
                Some(Piles { kind: table.read_or_default(piles::KIND), size: table.read(piles::SIZE)? })
            };
            let piles = value.table(&piles::TABLE, read);
            check_can_be_piled(&value, rest).and(piles).map(Grouping::Piles)
        }
        other => other.has_no_reader(),
    }
}

fn check_can_be_piled(value: &Value, rest: Option<Rest>) -> Option<()> {
    let (Some(rest @ (Rest::Planted | Rest::Leaning)), key) = (rest, &value.key) else { return Some(()) };
    let help = format!("remove `{key}`, or use `patches` for clumps");
    value.refuse_as(Code::ConflictingKeys, format!("a {} family cannot be piled", rest.name()), help)
}

fn patches(table: &Table, scope: &Scope) -> Option<Patches> {
    if !table.has(patches::AROUND) {
        let help = "name what the patches gather round, or remove it";
        table.no_effect(&[patches::DISTANCE.name()], "without `around`", help);
    }
    Some(Patches {
        spread: table.read(patches::SPREAD),
        around: table.read_with(patches::AROUND, |around| scope.picks(around)).unwrap_or_default(),
        distance: table.read_or_default(patches::DISTANCE),
        amount: match table.need_one_of(&table.names_in(Group::Amount), "say how many patches, as in `count = 4`")? {
            count if count.is(patches::COUNT) => PatchAmount::Count(count.read(patches::COUNT)?),
            density if density.is(patches::DENSITY) => PatchAmount::Density(density.read(patches::DENSITY)?),
            other => other.has_no_reader(),
        },
    })
}

fn band(table: &Table, rest: Option<Rest>, scope: &Scope) -> Option<Band> {
    let around = table.read_with(band::AROUND, |around| scope.picks(around));
    let distance = table.read_with(band::DISTANCE, |value| {
        let range = value.read(band::DISTANCE)?;
        if range[0] == range[1] {
            return value.refuse("the band has no width", "write `[nearest, farthest]`, with room between them");
        }
        Some(range)
    });
    let pile_share = table.read_with(band::PILE_SHARE, |value| match value.read(band::PILE_SHARE)? {
        share if share > 0.0 => check_can_be_piled(value, rest).map(|()| share),
        share => Some(share),
    });
    if !table.has(band::PILE_SHARE) {
        let help = "add `pile_share = 1` to pile them all";
        table.no_effect(&[band::PILE.name(), band::PILE_SIZE.name()], "without `pile_share`", help);
    }
    Some(Band {
        pile_share: pile_share.unwrap_or(band::PILE_SHARE.default),
        pile: table.read_or_default(band::PILE),
        pile_size: table.read_or_default(band::PILE_SIZE),
        around: around?,
        distance: distance?,
    })
}

pub fn stands(table: &Table, scope: &Scope) -> Option<Stands> {
    if !table.has(stands::RANK_HEIGHTS) {
        let rank_keys = [stands::FROM.name(), stands::PATH.name(), stands::RANK_DEPTH.name()];
        table.no_effect(&rank_keys, "without `rank_heights`", "add `rank_heights`, or remove it");
    } else if !table.has(stands::FROM) && !table.has(stands::PATH) {
        let help = "say where the front is, or remove it";
        table.no_effect(&[stands::RANK_DEPTH.name()], "without `from` or `path`", help);
    }
    let front = front(table, scope);
    Some(Stands {
        rank_heights: table.read_with(stands::RANK_HEIGHTS, rank_heights).unwrap_or_default(),
        amount: match table.need_one_of(&table.names_in(Group::Amount), "add `count = 6`, or a `size` in metres")? {
            count if count.is(stands::COUNT) => StandAmount::Count(count.read(stands::COUNT)?),
            size if size.is(stands::SIZE) => StandAmount::Size(size.read(stands::SIZE)?),
            other => other.has_no_reader(),
        },
        front: front?,
    })
}

fn front(table: &Table, scope: &Scope) -> Option<Front> {
    let depth = table.read_or_default(stands::RANK_DEPTH);
    let Either(points, _) = stands::PATH.value_type;
    match table.one_of(&[stands::FROM.name(), stands::PATH.name()]) {
        None => Some(Front::Region),
        Some(from) if from.is(stands::FROM) => scope.picks(&from).map(|from| Front::Nodes { from, depth }),
        Some(line) if line.is_text() => {
            scope.use_lines(&line, LineRole::StandsFront).map(|()| Front::Path { points: Vec::new(), depth })
        }
        Some(path) => points.read(&path).map(|points| Front::Path { points, depth }),
    }
}

fn rank_heights(value: &Value) -> Option<Vec<Range>> {
    let List(heights) = stands::RANK_HEIGHTS.value_type;
    let rank = |rank: &Value| match rank.nodes().len() {
        2 => heights.read(rank),
        _ => rank.expected("a pair of heights for each rank", "write `[[3, 6], [6, 10]]`, from front to back"),
    };
    let is_nested = value.nodes().iter().any(|node| matches!(node.kind, Kind::List(_)));
    if is_nested { value.list(rank) } else { rank(value).map(|only| vec![only]) }
}
