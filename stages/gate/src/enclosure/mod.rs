//! Ground that is shut inside a closed building or a slab.
//!
//! Levels are seldom watertight or wound alike, so the test is whether there is a way out to the open air. [`enclosed`]
//! searches the whole level once, on a lattice. A spot is then judged by the lattice points that it can reach.

mod lattice;
mod search;

pub use lattice::Foothold;
pub use search::enclosed;

use crate::column::{COINCIDENT, ceiling_over, is_same_node};
use glam::DVec2;
use lattice::{PITCH, Section, cells_around, low_move, point_of};
use strew_geometry::{Hit, Rect};
use strew_model::Terrain;

/// A space this many metres tall may be a room. A lower box that faces inward is a slab whose faces are flipped.
pub(crate) const STANDING_ROOM: f64 = 1.8;
/// A spot looks at this many rings of lattice points, so that it finds one even from the corner of a turned room.
const RINGS: i64 = 3;
const REACH: f64 = RINGS as f64 * PITCH;

/// Those of [`enclosed`] that bear on spots in `window`.
pub fn enclosed_near(all: &[Foothold], window: Rect) -> Vec<Foothold> {
    let window = window.grown(REACH);
    let from_west_side = &all[all.partition_point(|foothold| foothold.at().x < window.min.x)..];
    let columns = from_west_side.iter().take_while(|foothold| foothold.at().x <= window.max.x);
    columns.filter(|foothold| window.contains(foothold.at())).copied().collect()
}

/// Whether the spot at `floor`, under `ceiling`, is shut in. `None` if it is in a space too small for the lattice.
///
/// It is if all the footholds that it can reach on its own ground are. One alone may be wedged among furniture.
pub(crate) fn holds(terrain: &Terrain, enclosed: &[Foothold], at: DVec2, floor: &Hit, ceiling: &Hit) -> Option<bool> {
    let y = low_move(floor.y, ceiling);
    // Where nothing is shut in, any foothold that it can reach settles it, and one of the nearest usually does.
    let is_in_reach = |cell| Section::is_clear_between(&terrain.ground, [at, point_of(cell)], y);
    if enclosed.is_empty() && cells_around(at, 1).any(is_in_reach) {
        return Some(false);
    }
    let section = Section::new(&terrain.ground, at, y, REACH);
    let (mut hits, mut reaches_any, mut is_held) = (Vec::new(), false, false);
    for cell in cells_around(at, RINGS).filter(|&cell| section.is_clear(point_of(cell))) {
        terrain.ground.column(point_of(cell), &mut hits);
        let Some(landing) = hits.iter().find(|hit| hit.y <= section.y) else { return Some(false) };
        let is_own =
            |hit: &Hit| (hit.y - landing.y).abs() < COINCIDENT && is_same_ground(terrain, floor.surface, hit.surface);
        reaches_any = true;
        if hits.iter().any(is_own) {
            if enclosed.binary_search(&Foothold::new(cell, landing.y)).is_err() {
                return Some(false);
            }
            is_held = true;
        }
    }
    reaches_any.then_some(is_held)
}

/// Whether two surfaces are one, or pieces of one ground: they share a material, or a name but for its number.
fn is_same_ground(terrain: &Terrain, a: u32, b: u32) -> bool {
    let stem = |surface: u32| terrain.surfaces[surface as usize].name().trim_end_matches(|c: char| !c.is_alphabetic());
    let material = |surface: u32| &terrain.surfaces[surface as usize].material;
    a == b || (!material(a).is_empty() && material(a) == material(b)) || stem(a) == stem(b)
}

/// Whether a floor at `y` lies between the bottom and the top of the node overhead, however its faces are wound.
///
/// This is the even-odd rule, which open shelves also pass, so it is only asked of spaces with no way out.
pub(crate) fn is_in_slab(terrain: &Terrain, hits: &[Hit], y: f64) -> bool {
    let Some(ceiling) = ceiling_over(hits, y) else { return false };
    let own: Vec<&Hit> = hits.iter().filter(|hit| is_same_node(terrain, hit.surface, ceiling.surface)).collect();
    let (above, below) = own.split_at(own.partition_point(|hit| hit.y - y >= COINCIDENT));
    let Some(bottom) = below.first() else { return false };
    let is_flush = |a: &&Hit, b: &&Hit| a.y - b.y < COINCIDENT;
    let faces_both_ways = |flush: &[&Hit]| flush.iter().any(|hit| hit.cross.y * flush[0].cross.y < 0.0);
    // Opposed faces are one double-sided face if all are such, and otherwise the meeting of two solids.
    let is_double_sided = own.chunk_by(is_flush).all(faces_both_ways);
    let faces = above.chunk_by(is_flush).map(|flush| 1 + usize::from(!is_double_sided && faces_both_ways(flush)));
    let has_ceiling = above.iter().any(|hit| hit.y - ceiling.y < COINCIDENT && hit.cross.y < 0.0);
    let is_room = has_ceiling && ceiling.y - bottom.y >= STANDING_ROOM;
    faces.sum::<usize>() % 2 == 1 && !is_room
}
