//! Patches, bands and stands.

use super::{amount::MOST_PROPS, scope::Scope};
use crate::document::{Bounds, Kind, Table, Value};
use strew_model::settings::{
    Band, Front, Grouping, LineRole, PatchAmount, Patches, PileKind, Range, Rest, StandAmount, Stands,
};

pub const GROUPINGS: [&str; 2] = ["patches", "bands"];
pub const PATCH_AMOUNTS: [&str; 2] = ["count", "density"];
pub const STAND_AMOUNTS: [&str; 2] = ["count", "size"];
const MOST_PATCHES: u64 = MOST_PROPS / 100;
/// Every spot is held against each counted stand. Stands by `size` lie on a grid, and have no limit.
const MOST_STANDS: u64 = 10_000;
const PILES: [(&str, PileKind); 3] =
    [("stacked", PileKind::Stacked), ("heaped", PileKind::Heaped), ("loose", PileKind::Loose)];

/// The grouping of `family`, from its mix entry or its layer.
pub fn read(owner: &Table, family: Option<&str>, scope: &Scope) -> Option<Grouping> {
    let rest = family.and_then(|family| scope.rest_of(family));
    match owner.one_of(&GROUPINGS) {
        None => Some(Grouping::Even),
        Some(("patches", value)) => value.table(|table| patches(table, scope)).map(Grouping::Patches),
        Some((_, bands)) => bands.filled_list(|item| item.table(|table| band(table, rest, scope))).map(Grouping::Bands),
    }
}

fn patches(table: &Table, scope: &Scope) -> Option<Patches> {
    if !table.has("around") {
        table.no_effect(&["distance"], "without `around`", "name what the patches gather round, or remove it");
    }
    Some(Patches {
        spread: table.number("spread", Bounds::positive(200.0)),
        around: table.optional("around", |around| scope.landmarks(around)).unwrap_or_default(),
        distance: table.optional("distance", |range| range.range_from_zero(Bounds::REACH)).unwrap_or([0.0, 5.0]),
        amount: match table.need_one_of(&PATCH_AMOUNTS, "say how many patches, as in `count = 4`")? {
            ("count", count) => PatchAmount::Count(count.whole(1..=MOST_PATCHES)?),
            (_, density) => PatchAmount::Density(density.number(Bounds::DENSITY)?),
        },
    })
}

fn band(table: &Table, rest: Option<Rest>, scope: &Scope) -> Option<Band> {
    let around = table.required("around", r#"add `around = "Hut"`, or whatever it rings"#, |it| scope.landmarks(it));
    let distance = table.required("distance", "add `distance = [nearest, farthest]`, in metres", |value| {
        let range = value.range_from_zero(Bounds::REACH)?;
        if range[0] == range[1] {
            return value.refuse("the band has no width", "write `[nearest, farthest]`, with room between them");
        }
        Some(range)
    });
    let pile_share = table.optional("pile_share", |value| match value.number(Bounds::SHARE)? {
        share if share > 0.0 && rest == Some(Rest::Planted) => {
            value.refuse("a planted family cannot be piled", "remove `pile_share`, or use `patches` for clumps")
        }
        share => Some(share),
    });
    if !table.has("pile_share") {
        table.no_effect(&["pile", "pile_size"], "without `pile_share`", "add `pile_share = 1` to pile them all");
    }
    Some(Band {
        pile_share: pile_share.unwrap_or(0.0),
        pile: table.optional("pile", |pile| pile.word(&PILES)).unwrap_or(PileKind::Loose),
        pile_size: table.optional("pile_size", |size| size.whole(2..=200)).unwrap_or(30),
        around: around?,
        distance: distance?,
    })
}

pub fn stands(table: &Table, scope: &Scope) -> Option<Stands> {
    if !table.has("rank_heights") {
        let help = "add `rank_heights`, or remove it";
        table.no_effect(&["from", "path", "rank_depth"], "without `rank_heights`", help);
    } else if !table.has("from") && !table.has("path") {
        table.no_effect(&["rank_depth"], "without `from` or `path`", "say where the front is, or remove it");
    }
    let depth = table.number("rank_depth", Bounds::positive(200.0)).unwrap_or(10.0);
    let front = match table.one_of(&["from", "path"]) {
        None => Some(Front::Region),
        Some(("from", from)) => scope.landmarks(&from).map(|from| Front::Nodes { from, depth }),
        Some((_, line)) if line.is_text() => {
            scope.use_lines(&line, LineRole::StandsFront).map(|()| Front::Path { points: Vec::new(), depth })
        }
        Some((_, path)) => path.points(2).map(|points| Front::Path { points, depth }),
    };
    Some(Stands {
        rank_heights: table.optional("rank_heights", rank_heights).unwrap_or_default(),
        amount: match table.need_one_of(&STAND_AMOUNTS, "add `count = 6`, or a `size` in metres")? {
            ("count", count) => StandAmount::Count(count.whole(1..=MOST_STANDS)?),
            (_, size) => StandAmount::Size(size.number(Bounds::between(0.1, 1e6))?),
        },
        front: front?,
    })
}

fn rank_heights(value: &Value) -> Option<Vec<Range>> {
    let rank = |rank: &Value| match rank.nodes().len() {
        2 => rank.range(Bounds::between(0.0, 1000.0)),
        _ => rank.expected("a pair of heights for each rank", "write `[[3, 6], [6, 10]]`, from front to back"),
    };
    let is_nested = value.nodes().iter().any(|node| matches!(node.kind, Kind::List(_)));
    if is_nested { value.list(rank) } else { rank(value).map(|only| vec![only]) }
}
