//! Finds the ground of a whole level that is shut in, by flood fill over the lattice.

use super::{
    STANDING_ROOM, is_in_slab, is_same_ground,
    lattice::{
        Cell, Columns, Foothold, HIGH_MOVE, LOW_MOVE, PITCH, Section, cells_around, low_move, neighbours, point_of,
    },
};
use crate::column::{COINCIDENT, ceiling_over, underside};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use strew_geometry::{Facet, Hit, polygon};
use strew_model::{Pick, Terrain, picked};

/// Every sealed space has a face steeper than about 45 degrees, so searches start beside those.
const MOST_WALL_NORMAL_Y: f64 = 0.72;
/// Searches start farther apart along a triangle that is kilometres long, such as the side of a sky box.
const MOST_STARTS_ON_A_WALL: f64 = 2048.0;
/// A ceiling more than this many metres up that faces down is a sky dome.
const LOWEST_SKY: f64 = 60.0;
/// Ground with this many square metres under open sky is outdoors. A doorstep or a ledge round a floor has fewer.
const LEAST_OUTDOOR_AREA: f64 = 16.0;

/// The footholds on `on` that have no way to the open air, other than those on an interior's own floor. Sorted.
pub fn enclosed(level: &Terrain, on: &[Pick]) -> Vec<Foothold> {
    let is_ground = picked(on, &level.surfaces);
    if !is_ground.contains(&true) {
        return Vec::new();
    }
    let mut is_sheet = vec![true; level.surfaces.len()];
    walls(level.ground.facets()).for_each(|wall| is_sheet[wall.surface as usize] = false);
    let mut search = Search {
        level,
        columns: Columns::new(&level.ground),
        is_ground,
        is_sheet,
        is_sealed: BTreeMap::new(),
        is_outdoors: BTreeMap::new(),
    };
    for cell in cells_beside_walls(level.ground.facets()) {
        let hits = search.columns.at(cell);
        for hit in hits.iter().filter(|hit| hit.cross.y > 0.0) {
            if search.is_ground[hit.surface as usize] && is_in_doubt(level, &hits, hit.y) {
                search.look_for_way_out(Foothold::new(cell, hit.y));
            }
        }
    }
    let sealed = std::mem::take(&mut search.is_sealed).into_iter().filter(|(_, is_sealed)| *is_sealed);
    sealed.map(|(foothold, _)| foothold).filter(|&foothold| search.is_unfit(foothold)).collect()
}

/// Whether a floor at `y` is covered, but not by a closed solid that it is plainly inside.
fn is_in_doubt(level: &Terrain, hits: &[Hit], y: f64) -> bool {
    let is_inside = |top: &Hit| underside(level, hits, top).is_some_and(|underside| underside.y <= y + COINCIDENT);
    roof_over(hits, y).is_some_and(|roof| roof.cross.y < 0.0 || !is_inside(roof))
}

fn walls(facets: &[Facet]) -> impl Iterator<Item = &Facet> {
    facets.iter().filter(|facet| facet.normal().y.abs() < MOST_WALL_NORMAL_Y)
}

fn cells_beside_walls(facets: &[Facet]) -> BTreeSet<Cell> {
    let mut cells = BTreeSet::new();
    for facet in walls(facets) {
        let corners = facet.in_plan();
        let longest = polygon::sides(&corners).max_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1)));
        let Some((from, to)) = longest else { continue };
        let steps = (from.distance(to) / PITCH).ceil().clamp(1.0, MOST_STARTS_ON_A_WALL);
        cells.extend((0..steps as u64).flat_map(|step| cells_around(from.lerp(to, (step as f64 + 0.5) / steps), 1)));
    }
    cells
}

struct Search<'a> {
    level: &'a Terrain,
    columns: Columns<'a>,
    is_ground: Vec<bool>,
    /// For each surface, whether it has no walls.
    is_sheet: Vec<bool>,
    is_sealed: BTreeMap<Foothold, bool>,
    /// By foothold and surface.
    is_outdoors: BTreeMap<(Foothold, u32), bool>,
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
        if self.is_sealed.contains_key(&start) {
            return;
        }
        let (mut came_from, mut stack) = (BTreeMap::from([(start, None)]), vec![start]);
        while let Some(here) = stack.pop() {
            let moves = self.moves(here);
            let leads_out = |moves: &Vec<Foothold>| moves.iter().any(|next| self.is_sealed.get(next) == Some(&false));
            let Some(moves) = moves.filter(|moves| !leads_out(moves)) else {
                let path = std::iter::successors(Some(here), |foothold| came_from[foothold]);
                self.is_sealed.extend(path.map(|foothold| (foothold, false)));
                return;
            };
            for next in moves {
                if !self.is_sealed.contains_key(&next) && !came_from.contains_key(&next) {
                    came_from.insert(next, Some(here));
                    stack.push(next);
                }
            }
        }
        self.is_sealed.extend(came_from.into_keys().map(|foothold| (foothold, true)));
    }

    /// Whether a sealed foothold is on the layer's ground, and not on an interior's own floor.
    fn is_unfit(&mut self, foothold: Foothold) -> bool {
        let hits = self.columns.at(foothold.cell);
        let is_floor = |hit: &&Hit| (hit.y - foothold.y()).abs() < COINCIDENT && self.is_ground[hit.surface as usize];
        let floors: Vec<u32> = hits.iter().filter(is_floor).map(|hit| hit.surface).collect();
        !floors.is_empty()
            && (is_in_slab(self.level, &hits, foothold.y())
                || floors.into_iter().all(|surface| self.runs_outdoors((foothold, surface))))
    }

    /// Whether this ground carries on under the walls into the open, by breadth-first search.
    fn runs_outdoors(&mut self, start: (Foothold, u32)) -> bool {
        let (mut seen, mut queue, mut open_area) = (BTreeSet::from([start]), VecDeque::from([start]), 0.0);
        let mut answer = None;
        while answer.is_none()
            && let Some(here @ (foothold, surface)) = queue.pop_front()
        {
            if roof_over(&self.columns.at(foothold.cell), foothold.y()).is_none() {
                open_area += PITCH * PITCH;
            }
            answer = self.is_outdoors.get(&here).copied().or((open_area >= LEAST_OUTDOOR_AREA).then_some(true));
            for cell in neighbours(foothold.cell).into_iter().filter(|_| answer.is_none()) {
                for hit in self.columns.at(cell).iter() {
                    let next = (Foothold::new(cell, hit.y), hit.surface);
                    let carries_on = self.is_ground[hit.surface as usize]
                        && (next.0.y() - foothold.y()).abs() < LOW_MOVE
                        && is_same_ground(self.level, surface, hit.surface);
                    if carries_on && seen.insert(next) {
                        queue.push_back(next);
                    }
                }
            }
        }
        let is_outdoors = answer == Some(true);
        self.is_outdoors.extend(seen.into_iter().map(|place| (place, is_outdoors)));
        is_outdoors
    }
}
