//! What lies over and under one point: which surfaces are ground, and what covers them.

use glam::DVec2;
use strew_geometry::{Hit, Rect};
use strew_model::{Reason, Terrain, settings::Site};

/// Surfaces nearer than this in height are the same surface.
const COINCIDENT: f64 = 1e-5;
/// How far to look for the walls of a solid that has no underside. Every tile's ground reaches this far.
const WALL_REACH: f64 = 4.0;

/// Replaces `storeys` with the positions in `hits` of the layer's ground, from the top down.
pub(crate) fn storeys(hits: &[Hit], is_ground: &[bool], storeys: &mut Vec<usize>) {
    storeys.clear();
    for (index, hit) in hits.iter().enumerate() {
        // Whatever sees the sky is a top, even if it was wound the wrong way.
        let is_top = hit.cross.y > 0.0 || index == 0;
        let repeats = storeys.last().is_some_and(|&last| hits[last].y - hit.y < COINCIDENT);
        if is_ground[hit.surface as usize] && is_top && !repeats {
            storeys.push(index);
        }
    }
}

/// Why nothing may lie on `hits[index]`: the reason, the room that is missing or the height of the cover, and its surface.
///
/// A surface flush with it is no cover. Geometry cannot tell a road on a field from a field under a floor, so each is
/// ground to the layers that name it.
pub(crate) fn cover(
    terrain: &Terrain,
    site: &Site,
    at: DVec2,
    hits: &[Hit],
    index: usize,
) -> Option<(Reason, f64, u32)> {
    let y = hits[index].y;
    let overhead = hits[..index].iter().rfind(|hit| hit.y - y >= COINCIDENT)?;
    let room = overhead.y - y;
    // Where one solid ends and the next begins, either face may come first.
    let tops = hits[..index].iter().filter(|hit| (hit.y - overhead.y).abs() < COINCIDENT && hit.cross.y > 0.0);
    if let Some(top) = tops.into_iter().find(|top| reaches_down(terrain, at, hits, top, y)) {
        Some((Reason::InsideSolid, room, top.surface))
    } else if site.open_sky {
        Some((Reason::UnderCover, room, overhead.surface))
    } else {
        (room < site.headroom).then_some((Reason::UnderCover, site.headroom - room, overhead.surface))
    }
}

/// Whether the node whose top is seen from beneath is a solid that goes down to `y`, and not a sheet in the air.
fn reaches_down(terrain: &Terrain, at: DVec2, hits: &[Hit], top: &Hit, y: f64) -> bool {
    let node = &terrain.surfaces[top.surface as usize];
    let is_same_node = |surface: u32| {
        let other = &terrain.surfaces[surface as usize];
        other.copy == node.copy && other.path == node.path
    };
    if let Some(underside) =
        hits.iter().find(|hit| hit.y < top.y + COINCIDENT && hit.cross.y < 0.0 && is_same_node(hit.surface))
    {
        return underside.y <= y + COINCIDENT;
    }
    let mut found = false;
    terrain.ground.visit_loose_facets(Rect::around(at, WALL_REACH), |facet| {
        let ([low, high], normal) = (facet.span(), facet.normal());
        let faces_away = normal.y.abs() < 0.5 && normal.dot(facet.corners[0] - strew_geometry::lift(at, y)) > 0.0;
        found |= faces_away
            && low <= y + 0.01
            && high > y + 0.01
            && is_same_node(facet.surface)
            && facet.meets(Rect::around(at, WALL_REACH));
    });
    found
}
