//! `[field.NAME]`.

use super::scope::{LineGlob, Scope, TypedRegion, after_prefix, is_valid_name, line_glob};
use crate::{
    declaration::{Group, Key, value_types::Subtable},
    document::{Table, Value},
    keys::{aspect, below, canopy, curvature, distance, field, field_noise, paint, shelter, wetness},
};
use glam::DVec2;
use strew_geometry::heading;
use strew_model::{
    Code, Pick,
    settings::{Field, FieldSource, LineRole, Range},
};

/// Far more than people write. It bounds the search for each name.
const MOST_FIELDS: usize = 500;
/// Every spot reads each field that another is made from, as often as it is named.
const MOST_PARTS: usize = 64;

/// Reads every field into `scope`.
pub fn read_all(value: &Value, scope: &mut Scope) -> Option<()> {
    let entries = value.entries()?;
    if entries.len() > MOST_FIELDS {
        return value.refuse_as(Code::PastLimit, format!("there are more than {MOST_FIELDS} fields"), "remove some");
    }
    scope.field_names = entries.iter().map(|entry| entry.key.clone()).collect();
    for entry in entries {
        let (name, typed) = (&entry.key, value.child(entry));
        let read = if !typed.is_table() {
            typed.refuse(format!("`{name}` is not in a named field"), "put it under `[field.NAME]`")
        } else if name.starts_with('!') {
            typed.refuse("a field's name cannot begin with `!`, which stands for one minus a field", "rename it")
        } else {
            is_valid_name(name, &typed).then(|| typed.table(&field::TABLE, |table| read(name, table, scope))).flatten()
        };
        scope.fields.push(read);
    }
    for (index, entry) in entries.iter().enumerate() {
        if check_parts(&value.child(entry), index, &scope.fields).is_none() {
            scope.fields[index] = None;
        }
    }
    Some(())
}

/// Refuses a field that is made from itself, or from too many others.
fn check_parts(value: &Value, index: usize, fields: &[Option<Field>]) -> Option<()> {
    let own = fields[index].as_ref()?;
    let (mut parts, mut seen) = (Vec::from_iter(own.source.parts()), 0);
    while let Some(&part) = parts.get(seen).filter(|_| seen <= MOST_PARTS) {
        if part.name == own.name {
            let help = "take it out of the `all` or `any` that leads back to it";
            return value.refuse(format!("field `{}` is made from itself", own.name), help);
        }
        let field = fields.iter().flatten().find(|field| field.name == part.name);
        parts.extend(field.into_iter().flat_map(|field| field.source.parts()));
        seen += 1;
    }
    if seen > MOST_PARTS {
        let message = format!("field `{}` is made from more than {MOST_PARTS} others", own.name);
        return value.refuse_as(
            Code::PastLimit,
            message,
            "name fewer in `all` and `any`, and none that is made from itself",
        );
    }
    Some(())
}

fn read(name: &str, table: &Table, scope: &Scope) -> Option<Field> {
    let ramp = table.read_with(field::RAMP, |value| match value.read(field::RAMP)? {
        [from, to] if from == to => value.refuse("the ends of `ramp` are the same", "part them, if only a little"),
        ramp => Some(ramp),
    });
    let on = table.read_with(field::ON, |on| on.non_empty_list(|item| level_pick(item, scope))).unwrap_or_default();
    let help = "add a source, such as `slope = true` or `noise = { size = 20 }`";
    let source = source(&table.need_one_of(&table.names_in(Group::Source), help)?, ramp, scope)?;
    let is_share = matches!(source, FieldSource::Noise { .. } | FieldSource::Mask(_) | FieldSource::Wetness { .. });
    if is_share && ramp.is_some_and(|[from, to]| from.min(to) > 1.0) {
        let message = "this source runs from 0 to 1, so it never reaches `ramp`";
        table.get(field::RAMP)?.warn(Code::BadValue, message, "write shares, such as `[0.4, 0.6]`");
    }
    Some(Field { name: name.into(), source, ramp, on })
}

fn source(value: &Value, ramp: Option<Range>, scope: &Scope) -> Option<FieldSource> {
    let switch =
        |source| match value.flag_or("write `true`, and give the values that stand for 0 and 1 as `ramp = [a, b]`")? {
            true => Some(source),
            false => value.refuse(format!("`{} = false` leaves the field with no source", value.key), "write `true`"),
        };
    let parts = || value.non_empty_list(|item| scope.field_name(item));
    let table =
        |key: Key<Subtable>, read: &dyn Fn(&Table) -> Option<FieldSource>| value.table(key.value_type.0, |it| read(it));
    match value {
        _ if value.is(field::SLOPE) => switch(FieldSource::Slope),
        _ if value.is(field::ALTITUDE) => switch(FieldSource::Altitude),
        _ if value.is(field::ASPECT) => {
            table(field::ASPECT, &|it| Some(FieldSource::Aspect { toward: direction(it.read(aspect::TOWARD)?) }))
        }
        _ if value.is(field::CURVATURE) => {
            table(field::CURVATURE, &|it| Some(FieldSource::Curvature { size: it.read(curvature::SIZE)? }))
        }
        _ if value.is(field::WETNESS) => {
            table(field::WETNESS, &|it| Some(FieldSource::Wetness { reach: it.read(wetness::REACH)? }))
        }
        _ if value.is(field::BELOW) => table(field::BELOW, &|it| {
            let (slope, reach) = (it.read(below::SLOPE), it.read(below::REACH));
            Some(FieldSource::Below { slope: slope?, reach: reach? })
        }),
        _ if value.is(field::SHELTER) => table(field::SHELTER, &|it| {
            Some(FieldSource::Shelter { wind: it.read(shelter::WIND).map(direction), reach: it.read(shelter::REACH)? })
        }),
        _ if value.is(field::CANOPY) => table(field::CANOPY, &|it| {
            Some(FieldSource::Canopy { of: it.read_with(canopy::OF, |of| of.non_empty_list(layer_pick))? })
        }),
        _ if value.is(field::DISTANCE) => table(field::DISTANCE, &|it| distance(it, ramp, scope)),
        _ if value.is(field::NOISE) => table(field::NOISE, &|it| {
            let (seed, invert) = (it.read_or_default(field_noise::SEED), it.read_or_default(field_noise::INVERT));
            Some(FieldSource::Noise { size: it.read(field_noise::SIZE)?, seed, invert })
        }),
        _ if value.is(field::MASK) => table(field::MASK, &|it| super::mask::read(it).map(FieldSource::Mask)),
        _ if value.is(field::PAINT) => {
            table(field::PAINT, &|it| Some(FieldSource::Paint { channel: it.read_or_default(paint::CHANNEL) }))
        }
        _ if value.is(field::ALL) => parts().map(FieldSource::All),
        _ if value.is(field::ANY) => parts().map(FieldSource::Any),
        other => other.has_no_reader(),
    }
}

/// A heading is a turn about +Y from +Z, as a prop's is.
fn direction(degrees: f64) -> DVec2 {
    heading(-degrees.to_radians()).perp()
}

fn level_pick(value: &Value, scope: &Scope) -> Option<Pick> {
    match Pick::parse(value.text()?) {
        Pick::Layer(_) => value.refuse("a field reads the shape of the level, not of props", "name nodes or materials"),
        _ => scope.surface(value),
    }
}

/// Whether it names an earlier layer is judged where the field is used.
fn layer_pick(value: &Value) -> Option<Pick> {
    match Pick::parse(value.text()?) {
        pick @ Pick::Layer(_) => Some(pick),
        other => value.refuse(format!("`{}` takes layers, not `{other}`", value.key), "write it as in `layer:trees`"),
    }
}

fn distance(table: &Table, ramp: Option<Range>, scope: &Scope) -> Option<FieldSource> {
    let (mut to, mut shapes, ramp_end) = (Vec::new(), Vec::new(), ramp.map(|[from, to]| from.max(to)));
    let mut add = |item: &Value| {
        match item.text()? {
            text if line_glob(text).is_some() => {
                scope.note_lines(LineGlob::read(item)?, LineRole::Distance { width: Some(0.0) })
            }
            text if after_prefix(text, "region").is_some() => match scope.region(item)? {
                TypedRegion::Shape(region) => shapes.push(region.shape),
                TypedRegion::Drawn { lines, width, .. } => scope.note_lines(lines, LineRole::Distance { width }),
            },
            text if after_prefix(text, "layer").is_some() => to.push(layer_pick(item)?),
            _ => to.push(scope.pick(item)?),
        }
        Some(())
    };
    let listed = table.read_with(distance::TO, |list| list.non_empty_list(|item| add(item)));
    let bounds = distance::REACH.value_type.0;
    let reach = table.read(distance::REACH).or(ramp_end).unwrap_or(distance::REACH.default).max(bounds.least);
    if ramp_end.is_some_and(|end| end > reach.min(bounds.most)) {
        let message = format!("this distance stops at {} m, before the end of `ramp`", reach.min(bounds.most));
        return table.value.refuse(message, format!("keep `ramp` within `reach`, which is at most {}", bounds.most));
    }
    listed.map(|_| FieldSource::Distance { to, shapes, reach })
}
