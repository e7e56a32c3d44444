//! The keys of a layer that make a spot more or less likely.

use super::scope::Scope;
use crate::{
    declaration::Bounds,
    document::{Table, Value},
    keys::{SoftRange, away, layer, mask, near, noise, soft_band, stroke},
};
use strew_geometry::Shape;
use strew_model::{
    Code,
    settings::{Away, Controls, Near, Noise, Range, SoftBand, Stroke},
};

/// The `fade` of a `near` that has none, as a share of its `distance`.
const NEAR_FADE_SHARE: f64 = 0.5;

pub fn read(table: &Table, is_attached: bool, scope: &Scope) -> Controls {
    let given = table.one_of(&[layer::MASK.name(), layer::MASKS.name()]);
    let masks = given.and_then(|masks| masks.list(|item| item.table(&mask::TABLE, super::mask::read)));
    table.alias(layer::MASKS.name(), layer::MASK.name());
    Controls {
        slope: slope(table, if is_attached { Bounds::SLOPE.most } else { layer::MAX_SLOPE.default }),
        altitude: table.read_with(layer::ALTITUDE, altitude),
        masks: masks.unwrap_or_default(),
        noise: table.read_tables(layer::NOISE, noise),
        near: table.read_tables(layer::NEAR, |table| near(table, scope)),
        away: table.read_tables(layer::AWAY, |table| away(table, scope)),
        fields: table.read_items(layer::WHERE, |item| scope.share_field(item)),
        strokes: table.read_tables(layer::STROKES, stroke),
    }
}

fn slope(table: &Table, usual_steepest: f64) -> SoftBand {
    let max_slope = table.read(layer::MAX_SLOPE);
    let band = table.read_with(layer::SLOPE, |value| {
        let SoftBand { range: [least, most], fade } = soft_band(value, layer::SLOPE.value_type)?;
        let most = most.min(max_slope.unwrap_or(most));
        if least > most {
            let message = "`slope` begins above `max_slope`, so no ground is allowed";
            return value.refuse_as(Code::ConflictingKeys, message, "remove `max_slope`");
        }
        Some(SoftBand { range: [least, most], fade })
    });
    band.unwrap_or(SoftBand { range: [0.0, max_slope.unwrap_or(usual_steepest)], fade: 0.0 })
}

fn altitude(value: &Value) -> Option<SoftBand> {
    let band = soft_band(value, layer::ALTITUDE.value_type)?;
    Some(SoftBand { range: band.range.map(|height| value.coordinates.get().height_to_world(height)), ..band })
}

fn soft_band(value: &Value, SoftRange(bounds): SoftRange) -> Option<SoftBand> {
    if !value.is_table() {
        return Some(SoftBand { range: allowed_range(value, bounds)?, fade: soft_band::FADE.default });
    }
    value.table(&soft_band::TABLE, |table| {
        Some(SoftBand {
            fade: table.read_or_default(soft_band::FADE),
            range: table.read_with(soft_band::RANGE, |range| allowed_range(range, bounds))?,
        })
    })
}

/// Warns of a range with no width, which next to no ground is in.
fn allowed_range(value: &Value, bounds: Bounds) -> Option<Range> {
    let range = value.range(bounds)?;
    if range[0] == range[1] {
        let message = format!("`{}` allows only exactly {}", value.key, range[0]);
        value.warn(Code::BadValue, message, "write `[least, greatest]`");
    }
    Some(range)
}

fn noise(table: &Table) -> Option<Noise> {
    Some(Noise {
        coverage: table.read_or_default(noise::COVERAGE),
        fade: table.read_or_default(noise::FADE),
        seed: table.read_or_default(noise::SEED),
        invert: table.read_or_default(noise::INVERT),
        size: table.read(noise::SIZE)?,
    })
}

fn near(table: &Table, scope: &Scope) -> Option<Near> {
    let to = table.read_with(near::TO, |to| scope.picks(to));
    let strength = table.read_or_default(near::STRENGTH);
    let fade = table.read(near::FADE);
    let only = table.read_or_default(near::ONLY);
    if strength == 1.0 && !only {
        let help = "raise `strength`, or add `only = true`";
        table.value.warn(Code::NoEffect, "`near` has no effect with a `strength` of 1", help);
    }
    let distance = table.read(near::DISTANCE)?;
    Some(Near { to: to?, distance, strength, fade: fade.unwrap_or(distance * NEAR_FADE_SHARE), only })
}

fn away(table: &Table, scope: &Scope) -> Option<Away> {
    let from = table.read_with(away::FROM, |from| scope.picks(from));
    Some(Away { fade: table.read_or_default(away::FADE), distance: table.read(away::DISTANCE)?, from: from? })
}

fn stroke(table: &Table) -> Option<Stroke> {
    let (points, width, times) = (table.read(stroke::PATH), table.read(stroke::WIDTH), table.read(stroke::TIMES));
    let fade = table.read_or_default(stroke::FADE);
    let shape = match (points?, width?) {
        (points, width) if points.len() == 1 => Shape::Circle { center: points[0], radius: [0.0, width / 2.0] },
        (points, width) => Shape::Path { points, width },
    };
    Some(Stroke { shape, times: times?, fade })
}
