//! What lies over and under one point: which surfaces are ground, and what is overhead.

use crate::{Surroundings, enclosure};
use glam::{DVec2, DVec3};
use strew_geometry::{Hit, Rect};
use strew_model::{Reason, Terrain, settings::Site};

/// Surfaces nearer than this in height are the same surface.
pub(crate) const COINCIDENT: f64 = 1e-5;
/// Ground less than this many metres over other ground is paving laid on it, and not another storey.
pub(crate) const THICKEST_PAVING: f64 = 0.05;
/// Ground within this many metres of a height is on its storey.
pub(crate) const OWN_STOREY: f64 = 1.5;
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

/// The storey nearest to `height`, or the top one. Of a sett and the floor that it stands on, it is the sett.
pub(crate) fn nearest_storey(hits: &[Hit], storeys: &[usize], height: Option<f64>) -> Option<usize> {
    let y = |storey: usize| hits[storeys[storey]].y;
    let distance = |storey: &usize| height.map_or(0.0, |height| (y(*storey) - height).abs());
    let nearest = (0..storeys.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    (0..=nearest).find(|&storey| y(storey) - y(nearest) < THICKEST_PAVING)
}

/// Why something overhead refuses a spot.
pub(crate) struct Obstruction {
    pub reason: Reason,
    /// In metres: the headroom that is missing, or else how high overhead the surface is.
    pub by: f64,
    pub surface: u32,
}

/// The nearest of `hits` over a floor at `y`.
///
/// A surface flush with it is not overhead. Geometry cannot tell a road on a lawn from a lawn under a floor, so each
/// is ground to the layers that name it.
pub(crate) fn ceiling_over(hits: &[Hit], y: f64) -> Option<&Hit> {
    hits.iter().rfind(|hit| hit.y - y >= COINCIDENT)
}

pub(crate) fn is_same_node(terrain: &Terrain, a: u32, b: u32) -> bool {
    let [a, b] = [a, b].map(|surface| &terrain.surfaces[surface as usize]);
    a.copy == b.copy && a.path == b.path
}

/// What is overhead of `hits[index]`, if it leaves no room for a prop there.
pub(crate) fn obstruction(
    &Surroundings { terrain, enclosed, .. }: &Surroundings,
    site: &Site,
    at: DVec2,
    hits: &[Hit],
    index: usize,
) -> Option<Obstruction> {
    let y = hits[index].y;
    let overhead = ceiling_over(&hits[..index], y)?;
    let room = overhead.y - y;
    // Under open sky the spot is refused whatever is overhead, so the level is not searched.
    let is_enclosed =
        if site.open_sky { None } else { enclosure::holds(terrain, enclosed, at, &hits[index], overhead) };
    // Only a canopy or a room is judged by its way out. A cabinet with no back has one too.
    let is_room = is_enclosed.is_some() && room >= enclosure::STANDING_ROOM;
    let is_shut_in = || is_enclosed.unwrap_or_else(|| !site.open_sky && enclosure::is_in_slab(terrain, hits, y));
    if let Some(solid) = solid_around(terrain, at, hits, y, is_room).or_else(|| is_shut_in().then_some(overhead)) {
        Some(Obstruction { reason: Reason::InsideSolid, by: room, surface: solid.surface })
    } else if site.open_sky {
        Some(Obstruction { reason: Reason::UnderCover, by: room, surface: overhead.surface })
    } else {
        let by = site.headroom - room;
        (room < site.headroom).then_some(Obstruction { reason: Reason::UnderCover, by, surface: overhead.surface })
    }
}

/// The top of the solid that the height `y` is inside of, if the nearest face overhead is one, or is only the back of
/// something else that cuts into that solid.
pub(crate) fn solid_around<'a>(
    terrain: &Terrain,
    at: DVec2,
    hits: &'a [Hit],
    y: f64,
    is_room: bool,
) -> Option<&'a Hit> {
    let overhead = ceiling_over(hits, y)?;
    let reaches_down = |top: &&Hit| match underside(terrain, hits, top) {
        Some(underside) => underside.y <= y + COINCIDENT,
        None => !is_room && has_wall_near(terrain, at, top, y),
    };
    // Where one solid ends and the next begins, either face may come first.
    let mut nearest =
        hits.iter().filter(|hit| (hit.y - overhead.y).abs() < COINCIDENT && hit.y > y && hit.cross.y > 0.0);
    let mut backs =
        hits.iter().rev().filter(|hit| hit.y - y >= COINCIDENT).take_while(|hit| hit.cross.y > 0.0 && !is_room);
    let is_closed_below = |top: &&Hit| underside(terrain, hits, top).is_some_and(|underside| underside.y < y);
    nearest.find(reaches_down).or_else(|| backs.find(is_closed_below))
}

/// The first face of the same node that looks down, at or below `top`.
pub(crate) fn underside<'a>(terrain: &Terrain, hits: &'a [Hit], top: &Hit) -> Option<&'a Hit> {
    let mut below = hits.iter().filter(|hit| hit.y < top.y + COINCIDENT);
    below.find(|hit| hit.cross.y < 0.0 && is_same_node(terrain, hit.surface, top.surface))
}

/// Whether the node whose top is seen from beneath has a wall that comes down to `y`, as a sheet in the air has not.
fn has_wall_near(terrain: &Terrain, at: DVec2, top: &Hit, y: f64) -> bool {
    let (window, height, mut found) = (Rect::around(at, WALL_REACH), y + WALL_TEST_HEIGHT, false);
    terrain.ground.visit_loose_between(window, [height; 2], &mut |facet| {
        let [low, high] = facet.span();
        let faces_away = |normal: DVec3| {
            normal.y.abs() < MOST_WALL_NORMAL_Y && normal.dot(facet.corners[0] - strew_geometry::lift(at, y)) > 0.0
        };
        found = found
            || (low <= height
                && high > height
                && is_same_node(terrain, facet.surface, top.surface)
                && faces_away(facet.normal())
                && facet.meets(window));
    });
    found
}
