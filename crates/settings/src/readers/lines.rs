//! Values that say where: a course to follow, or a landmark.

use super::scope::{Scope, line_glob};
use crate::{
    declaration::value_types::{Points, Read},
    document::{Kind, Value},
};
use strew_model::settings::{Course, Landmark, LineRole};

fn has_text(value: &Value) -> bool {
    value.nodes().iter().any(|node| matches!(node.kind, Kind::Text(_)))
}

/// Points, lines that are drawn in the level, or picks.
pub fn course(along: &Value, role: LineRole, scope: &Scope) -> Option<Course> {
    if along.nodes().iter().all(|node| matches!(&node.kind, Kind::Text(text) if line_glob(text).is_some())) {
        along.non_empty_list(|item| scope.use_lines(item, role)).map(|_| Course::Paths(Vec::new()))
    } else if has_text(along) {
        scope.picks(along).map(Course::EdgeOf)
    } else {
        Points(2).read(along).map(|points| Course::Paths(vec![points]))
    }
}

pub fn landmark(value: &Value, scope: &Scope) -> Option<Landmark> {
    if has_text(value) { scope.picks(value).map(Landmark::Picks) } else { value.point().map(Landmark::Point) }
}
