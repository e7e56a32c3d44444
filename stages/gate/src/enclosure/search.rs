//! Finds the ground of a whole level that is shut in, by flood fill over the lattice.

use super::{
    STANDING_ROOM, is_in_slab, is_same_ground,
    lattice::{
        Cell, Columns, Foothold, HIGH_MOVE, LOW_MOVE, PITCH, Section, cells_around, low_move, neighbours, point_of,
    },
};
use crate::column::{COINCIDENT, ceiling_over, underside};
use std::collections::{BTreeMap, BTreeSet, VecDeque, btree_map::Entry};
use strew_geometry::{Facet, Ground, Hit, polygon};
use strew_model::{Pick, Terrain, picked};

/// Every sealed space has a face steeper than about 45 degrees, so searches start beside those.
const MOST_WALL_NORMAL_Y: f64 = 0.72;
/// Searches start farther apart along a triangle that is kilometres long, such as the side of a sky box.
const MOST_STARTS_ON_A_WALL: f64 = 2048.0;
/// A ceiling more than this many metres up that faces down is a sky dome.
const LOWEST_SKY: f64 = 60.0;
/// Ground with this many square metres under open sky is outdoors. A doorstep or a ledge round a floor has fewer.
const LEAST_OUTDOOR_AREA: f64 = 16.0;
/// A block that was never meant to be seen from inside needs only this many square metres of its ground beyond it.
const LEAST_AREA_BESIDE_BLOCK: f64 = 1.0;

/// The footholds on `on` that have no way to the open air, other than those on an interior's own floor. Sorted.
pub fn enclosed(level: &Terrain, on: &[Pick]) -> Vec<Foothold> {
    let is_ground = picked(on, &level.surfaces);
    if !is_ground.contains(&true) {
        return Vec::new();
    }
    let mut is_sheet = vec![true; level.surfaces.len()];
    walls(&level.ground).for_each(|wall| is_sheet[wall.surface as usize] = false);
    let mut search = Search {
        level,
        columns: Columns::new(&level.ground),
        is_ground,
        is_sheet,
        spaces: BTreeMap::new(),
        carried_on: BTreeMap::new(),
    };
    for cell in cells_beside_walls(&level.ground) {
        let hits = search.columns.at(cell);
        for hit in hits.iter().filter(|hit| hit.cross.y > 0.0) {
            if search.is_ground[hit.surface as usize] && is_in_doubt(level, &hits, hit.y) {
                search.look_for_way_out(Foothold::new(cell, hit.y));
            }
        }
    }
    let spaces = std::mem::take(&mut search.spaces).into_iter();
    spaces.filter_map(|(foothold, space)| search.is_enclosed(foothold, space).then_some(foothold)).collect()
}

/// Whether a floor at `y` is covered, but not by a closed solid that it is plainly inside.
fn is_in_doubt(level: &Terrain, hits: &[Hit], y: f64) -> bool {
    let is_inside = |top: &Hit| underside(level, hits, top).is_some_and(|underside| underside.y <= y + COINCIDENT);
    roof_over(hits, y).is_some_and(|roof| roof.cross.y < 0.0 || !is_inside(roof))
}

fn walls(ground: &Ground) -> impl Iterator<Item = Facet> {
    ground.facets().filter(|facet| facet.normal().y.abs() < MOST_WALL_NORMAL_Y)
}

fn cells_beside_walls(ground: &Ground) -> BTreeSet<Cell> {
    let mut cells = BTreeSet::new();
    for facet in walls(ground) {
        let corners = facet.in_plan();
        let longest = polygon::sides(&corners).max_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1)));
        let Some((from, to)) = longest else { continue };
        let steps = (from.distance(to) / PITCH).ceil().clamp(1.0, MOST_STARTS_ON_A_WALL);
        cells.extend((0..steps as u64).flat_map(|step| cells_around(from.lerp(to, (step as f64 + 0.5) / steps), 1)));
    }
    cells
}

/// How many more tops than undersides are over a floor at `y`. It is positive inside a block, with or without a bottom.
fn winding_number(hits: &[Hit], y: f64) -> i32 {
    hits.iter().filter(|hit| hit.y - y >= COINCIDENT).map(|hit| if hit.cross.y > 0.0 { 1 } else { -1 }).sum()
}

#[derive(Clone, Copy, PartialEq)]
enum Space {
    Open,
    /// With the least winding number that can be reached.
    Sealed {
        least_winding: i32,
    },
}

/// Where a sealed space's ground must reach, to show that it is not the space's own floor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outside {
    OpenAir,
    /// Out from under a block, which may itself stand indoors.
    WindingUnder(i32),
}

impl Outside {
    fn holds(self, hits: &[Hit], y: f64) -> bool {
        match self {
            Self::OpenAir => roof_over(hits, y).is_none(),
            Self::WindingUnder(inside) => winding_number(hits, y) < inside,
        }
    }

    fn least_area(self) -> f64 {
        match self {
            Self::OpenAir => LEAST_OUTDOOR_AREA,
            Self::WindingUnder(_) => LEAST_AREA_BESIDE_BLOCK,
        }
    }
}

struct Search<'a> {
    level: &'a Terrain,
    columns: Columns<'a>,
    is_ground: Vec<bool>,
    /// For each surface, whether it has no walls.
    is_sheet: Vec<bool>,
    spaces: BTreeMap<Foothold, Space>,
    /// What `carries_on` has found, by foothold and surface.
    carried_on: BTreeMap<((Foothold, u32), Outside), bool>,
}

/// What is overhead, unless that is the sky.
fn roof_over(hits: &[Hit], y: f64) -> Option<&Hit> {
    ceiling_over(hits, y).filter(|ceiling| ceiling.y - y < LOWEST_SKY || ceiling.cross.y > 0.0)
}

impl Search<'_> {
    /// Where one move leads, dropping to the floor beyond. `None` in the open, at a shore or at the level's end.
    fn moves(&mut self, from: Foothold) -> Option<Vec<Foothold>> {
        let (ground, hits, mut found) = (&self.level.ground, self.columns.at(from.cell), Vec::new());
        let ceiling = roof_over(&hits, from.y()).filter(|ceiling| !self.is_shore(from, ceiling))?;
        let high = (ceiling.y - from.y() >= STANDING_ROOM).then_some(from.y() + HIGH_MOVE);
        for y in high.into_iter().chain([low_move(from.y(), ceiling)]) {
            let section = Section::new(ground, from.at(), y, PITCH);
            for cell in neighbours(from.cell).into_iter().filter(|&cell| section.is_clear(point_of(cell))) {
                found.push(Foothold::new(cell, self.columns.below(cell, y)?.y));
            }
        }
        Some(found)
    }

    /// Whether the ground rises through a bare sheet beside `from`. Such a sheet is water, not a roof.
    fn is_shore(&mut self, from: Foothold, ceiling: &Hit) -> bool {
        let Some(floor) = self.columns.below(from.cell, from.y() + COINCIDENT) else { return false };
        let emerges = |top: Hit| top.y > ceiling.y && top.surface == floor.surface;
        self.is_sheet[ceiling.surface as usize]
            && floor.surface != ceiling.surface
            && neighbours(from.cell).into_iter().filter_map(|cell| self.columns.below(cell, f64::MAX)).any(emerges)
    }

    /// Depth-first search. A drop cannot be climbed again, so a way out counts only for the footholds that led to it.
    fn look_for_way_out(&mut self, start: Foothold) {
        if self.spaces.contains_key(&start) {
            return;
        }
        let (mut came_from, mut stack, mut least) = (BTreeMap::from([(start, None)]), vec![start], i32::MAX);
        while let Some(here) = stack.pop() {
            let moves = self.moves(here);
            let leads_out =
                |moves: &Vec<Foothold>| moves.iter().any(|next| self.spaces.get(next) == Some(&Space::Open));
            let Some(moves) = moves.filter(|moves| !leads_out(moves)) else {
                let path = std::iter::successors(Some(here), |foothold| came_from[foothold]);
                self.spaces.extend(path.map(|foothold| (foothold, Space::Open)));
                return;
            };
            least = least.min(winding_number(&self.columns.at(here.cell), here.y()));
            for next in moves {
                if let Some(&Space::Sealed { least_winding }) = self.spaces.get(&next) {
                    least = least.min(least_winding);
                } else if let Entry::Vacant(unseen) = came_from.entry(next) {
                    unseen.insert(Some(here));
                    stack.push(next);
                }
            }
        }
        self.spaces.extend(came_from.into_keys().map(|foothold| (foothold, Space::Sealed { least_winding: least })));
    }

    /// Whether a foothold is sealed in, on the layer's ground, and not on an interior's own floor.
    fn is_enclosed(&mut self, foothold: Foothold, space: Space) -> bool {
        let Space::Sealed { least_winding } = space else { return false };
        let hits = self.columns.at(foothold.cell);
        let is_floor = |hit: &&Hit| (hit.y - foothold.y()).abs() < COINCIDENT && self.is_ground[hit.surface as usize];
        let floors: Vec<u32> = hits.iter().filter(is_floor).map(|hit| hit.surface).collect();
        let outside = if least_winding > 0 { Outside::WindingUnder(least_winding) } else { Outside::OpenAir };
        !floors.is_empty()
            && (is_in_slab(self.level, &hits, foothold.y())
                || floors.into_iter().all(|surface| self.carries_on((foothold, surface), outside)))
    }

    /// Whether this ground carries on under the walls to the `outside`, by breadth-first search.
    fn carries_on(&mut self, start: (Foothold, u32), outside: Outside) -> bool {
        let (mut seen, mut queue, mut area) = (BTreeSet::from([start]), VecDeque::from([start]), 0.0);
        let mut answer = None;
        while answer.is_none()
            && let Some(here @ (foothold, surface)) = queue.pop_front()
        {
            if outside.holds(&self.columns.at(foothold.cell), foothold.y()) {
                area += PITCH * PITCH;
            }
            answer = self.carried_on.get(&(here, outside)).copied().or((area >= outside.least_area()).then_some(true));
            for cell in neighbours(foothold.cell).into_iter().filter(|_| answer.is_none()) {
                for hit in self.columns.at(cell).iter() {
                    let next = (Foothold::new(cell, hit.y), hit.surface);
                    let is_same_floor = self.is_ground[hit.surface as usize]
                        && (next.0.y() - foothold.y()).abs() < LOW_MOVE
                        && is_same_ground(self.level, surface, hit.surface);
                    if is_same_floor && seen.insert(next) {
                        queue.push_back(next);
                    }
                }
            }
        }
        let carries_on = answer == Some(true);
        self.carried_on.extend(seen.into_iter().map(|place| ((place, outside), carries_on)));
        carries_on
    }
}
