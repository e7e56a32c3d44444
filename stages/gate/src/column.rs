//! What lies over and under one point: which surfaces are ground, and what is overhead.

use glam::DVec2;
use strew_geometry::{Hit, Rect};
use strew_model::{Reason, Terrain, settings::Site};

/// Surfaces nearer than this in height are the same surface.
const COINCIDENT: f64 = 1e-5;
/// How far to look for the walls of a solid that has no underside. Every tile's ground reaches this far.
const WALL_REACH: f64 = 4.0;
/// A face steeper than 60 degrees counts as the wall of such a solid.
const MOST_WALL_NORMAL_Y: f64 = 0.5;
/// Walls are looked for this many metres over the spot, so that one which ends flush with the ground counts.
const WALL_TEST_HEIGHT: f64 = 0.01;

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

/// Why something overhead refuses a spot.
pub(crate) struct Obstruction {
    pub reason: Reason,
    /// In metres: the headroom that is missing, or else how high overhead the surface is.
    pub by: f64,
    pub surface: u32,
}

/// What is overhead of `hits[index]`, if it leaves no room for a prop there.
///
/// A surface flush with it is not overhead. Geometry cannot tell a road on a lawn from a lawn under a floor, so each
/// is ground to the layers that name it.
pub(crate) fn obstruction(
    terrain: &Terrain,
    site: &Site,
    at: DVec2,
    hits: &[Hit],
    index: usize,
) -> Option<Obstruction> {
    let y = hits[index].y;
    let overhead = hits[..index].iter().rfind(|hit| hit.y - y >= COINCIDENT)?;
    let room = overhead.y - y;
    // Where one solid ends and the next begins, either face may come first.
    let tops = hits[..index].iter().filter(|hit| (hit.y - overhead.y).abs() < COINCIDENT && hit.cross.y > 0.0);
    if let Some(top) = tops.into_iter().find(|top| reaches_down(terrain, at, hits, top, y)) {
        Some(Obstruction { reason: Reason::InsideSolid, by: room, surface: top.surface })
    } else if site.open_sky {
        Some(Obstruction { reason: Reason::UnderCover, by: room, surface: overhead.surface })
    } else {
        let by = site.headroom - room;
        (room < site.headroom).then_some(Obstruction { reason: Reason::UnderCover, by, surface: overhead.surface })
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
        let faces_away =
            normal.y.abs() < MOST_WALL_NORMAL_Y && normal.dot(facet.corners[0] - strew_geometry::lift(at, y)) > 0.0;
        found |= faces_away
            && low <= y + WALL_TEST_HEIGHT
            && high > y + WALL_TEST_HEIGHT
            && is_same_node(facet.surface)
            && facet.meets(Rect::around(at, WALL_REACH));
    });
    found
}
