//! The shapes in `within`, `without` and `[region.NAME]`.

use super::scope::{LineGlob, Scope, TypedRegion, is_valid_name};
use crate::{
    declaration::{Group, Key},
    document::{Table, Value},
    keys::{Regions, layer, region},
};
use std::collections::BTreeMap;
use strew_geometry::Shape;
use strew_model::{
    Code,
    settings::{LineRole, Region},
};

/// A key that goes with only some shapes.
struct ShapeDetail {
    name: &'static str,
    /// The keys that choose those shapes.
    shapes: &'static [&'static str],
}

const SHAPE_DETAILS: [ShapeDetail; 4] = [
    ShapeDetail { name: region::CENTER.name(), shapes: &[region::RADIUS.name(), region::SIZE.name()] },
    ShapeDetail { name: region::ANGLE.name(), shapes: &[region::SIZE.name()] },
    ShapeDetail { name: region::MAX.name(), shapes: &[region::MIN.name()] },
    ShapeDetail { name: region::WIDTH.name(), shapes: &[region::PATH.name(), region::LINE.name()] },
];

/// The regions under `key`, but for those drawn in the level, which are noted in `scope`.
pub fn read_all(table: &Table, key: Key<Regions>, scope: &Scope) -> Vec<Region> {
    let typed = table.read_items(key, |item| match item.is_text() {
        true => scope.region(item),
        false => item.table(&region::TABLE, read),
    });
    let resolved = |(index, typed)| match typed {
        TypedRegion::Shape(region) => Some(region),
        TypedRegion::Drawn { lines, width, fade } => {
            scope
                .note_lines(lines, LineRole::Region { within: key.name() == layer::WITHIN.name(), index, width, fade });
            None
        }
    };
    typed.into_iter().enumerate().filter_map(resolved).collect()
}

/// Every `[region.NAME]`. One with a mistake in it has no shape, but its name still counts.
pub fn read_named(value: &Value) -> Option<BTreeMap<String, Option<TypedRegion>>> {
    let named = value.entries()?.iter().map(|entry| {
        let region = value.child(entry);
        let typed = match region.is_table() {
            true => is_valid_name(&entry.key, &region).then(|| region.table(&region::TABLE, read)).flatten(),
            false => region.refuse(format!("`{}` is not in a named region", entry.key), "put it under `[region.NAME]`"),
        };
        (entry.key.clone(), typed)
    });
    Some(named.collect())
}

fn read(table: &Table) -> Option<TypedRegion> {
    let fade = table.read_or_default(region::FADE);
    let details = SHAPE_DETAILS.map(|detail| table.get_named(detail.name));
    let help = "write `{ center, radius }`, `{ center, size }`, `{ min, max }`, `{ polygon }`, \
                `{ path, width }` or `{ line }`";
    let given = table.need_one_of(&table.names_in(Group::Shape), help)?;
    for (ShapeDetail { name, shapes }, value) in SHAPE_DETAILS.into_iter().zip(details) {
        if let Some(value) = value.filter(|_| shapes.iter().all(|shape| table.get_named(shape).is_none())) {
            value.error(Code::ConflictingKeys, format!("`{name}` cannot be used with `{}`", given.key), help);
        }
    }
    let center = || table.read(region::CENTER.required("add `center = [x, z]`"));
    let shape = match given {
        value if value.is(region::RADIUS) => {
            let (center, radius) = (center(), radius(&value));
            Shape::Circle { center: center?, radius: radius? }
        }
        size if size.is(region::SIZE) => {
            let (center, size) = (center(), size.read(region::SIZE));
            Shape::Box { angle: table.read_or_default(region::ANGLE), center: center?, size: size? }
        }
        min if min.is(region::MIN) => between_corners(table, &min)?,
        points if points.is(region::POLYGON) => polygon(&points)?,
        path if path.is(region::PATH) => {
            let width = table.read(region::WIDTH.required("add `width`, in metres"));
            Shape::Path { points: path.read(region::PATH)?, width: width? }
        }
        line if line.is(region::LINE) => {
            let width = table.read(region::WIDTH);
            return Some(TypedRegion::Drawn { lines: LineGlob::read(&line)?, width, fade });
        }
        other => other.has_no_reader(),
    };
    Some(TypedRegion::Shape(Region { shape, fade }))
}

fn radius(value: &Value) -> Option<[f64; 2]> {
    let [inner, outer] = value.read(region::RADIUS)?;
    if inner == outer {
        return value.refuse("`radius` encloses no ground", "write one number above 0, or `[inner, outer]` for a ring");
    }
    Some([inner, outer])
}

fn between_corners(table: &Table, first: &Value) -> Option<Shape> {
    let max = region::MAX.required("add `max = [x, z]`");
    let (min, max) = first.typed_point().zip(table.read_with(max, Value::typed_point))?;
    if !min.cmplt(max).all() {
        return first.refuse("`min` is not below `max`", "give `min` the lower x and the lower z");
    }
    let [min, max] = [min, max].map(|corner| first.coordinates.get().point_to_world(corner));
    Some(Shape::Box { center: (min + max) / 2.0, size: (max - min).abs(), angle: 0.0 })
}

fn polygon(value: &Value) -> Option<Shape> {
    let mut points = value.read(region::POLYGON)?;
    if points.first() == points.last() {
        points.pop();
    }
    if points.iter().all(|point| (points[1] - points[0]).perp_dot(*point - points[0]) == 0.0) {
        return value.refuse("`polygon` encloses no ground", "move a point off the line, or use `path` and `width`");
    }
    Some(Shape::Polygon { points })
}
