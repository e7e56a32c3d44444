//! What holds of props by their real triangles, worked out by brute force or by waking them.

use super::{
    Mesh, Project, Row,
    waking::{MOVED, Mass, Prop, undo_bed_in, wake},
};
use glam::DVec3;
use strew_fixtures::Triangle;

/// Whether the segment goes through the triangle, by the signs of the volumes that they span.
fn pierces([from, to]: [DVec3; 2], &[a, b, c]: &Triangle) -> bool {
    let volume = |p: DVec3, q: DVec3, r: DVec3, s: DVec3| (q - p).cross(r - p).dot(s - p);
    let turns = [[a, b], [b, c], [c, a]].map(|[p, q]| volume(from, to, p, q));
    volume(a, b, c, from) * volume(a, b, c, to) < 0.0
        && (turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0))
}

pub fn cross(one: &Mesh, other: &Mesh) -> bool {
    let bounds =
        |mesh: &Mesh| [mesh.vertices().fold(DVec3::MAX, DVec3::min), mesh.vertices().fold(DVec3::MIN, DVec3::max)];
    let ([low, high], [other_low, other_high]) = (bounds(one), bounds(other));
    let has_edge_through = |edges: &Mesh, faces: &Mesh| {
        let mut edges = edges.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        edges.any(|edge| faces.triangles.iter().any(|face| pierces(edge, face)))
    };
    low.cmplt(other_high).all()
        && other_low.cmplt(high).all()
        && (has_edge_through(one, other) || has_edge_through(other, one))
}

/// Insists that no two props cross, and that none moves when all are woken together.
#[track_caller]
pub fn assert_at_rest(project: &Project, rows: &[Row]) {
    for (number, row) in rows.iter().enumerate() {
        let crossed = rows[..number].iter().find(|other| cross(&row.mesh, &other.mesh));
        assert!(crossed.is_none(), "{row:?} crosses {crossed:?}");
    }
    let prop = |row: &Row| Prop {
        mesh: row.mesh.clone(),
        is_fixed: row.pose == "planted",
        pile: (row.pose == "piled").then(|| row.group.clone()),
    };
    let (level, mut props) = (&project.ground().triangles, Vec::from_iter(rows.iter().map(prop)));
    undo_bed_in(level, &mut props);
    let moved = Vec::from_iter(wake(level, &props, Mass::Hull).into_iter().zip(rows).filter(|it| it.0 >= MOVED));
    assert!(moved.is_empty(), "{moved:#?}");
}
