//! The line that a run takes round some nodes. A building has a rim at every roof and sill, so it takes its outline.

use crate::cut;
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;
use strew_geometry::{Facet, Rect, lift, plan, polygon, rim};
use strew_model::{Pick, Terrain, is_wall, picked};

/// In metres. A node with a wall this tall is a building, unless it is the layer's ground.
const LOWEST_WALL: f64 = 1.5;

/// The convex outline of each building that `picks` names, at its foot, and the rim of all else that it names.
pub fn rim_round_buildings(level: &Terrain, picks: &[Pick], on: &[Pick], window: Rect) -> Vec<[DVec3; 2]> {
    let terrain = cut(level, window.grown(crate::margin::RIM_CUT_MARGIN));
    let (mut is_picked, is_ground) = (picked(picks, &terrain.surfaces), picked(on, &terrain.surfaces));
    let homes = Vec::from_iter(terrain.surfaces.iter().map(|surface| surface.home(picks).1));
    let mut nodes: BTreeMap<u64, Vec<Facet>> = BTreeMap::new();
    for facet in terrain.ground.facets_of(|surface| is_picked[surface as usize]) {
        nodes.entry(homes[facet.surface as usize]).or_default().push(facet);
    }
    let mut outlines = Vec::new();
    for facets in nodes.values().filter(|facets| !facets.iter().any(|facet| is_ground[facet.surface as usize])) {
        let walls = facets.iter().filter(|facet| is_wall(facet.normal())).map(Facet::span);
        let [foot, top] = walls.fold([f64::MAX, f64::MIN], |[foot, top], [low, high]| [foot.min(low), top.max(high)]);
        if top - foot >= LOWEST_WALL {
            let hull: Vec<DVec2> = polygon::convex_hull(facets.iter().flat_map(|facet| facet.corners.map(plan)));
            outlines.extend(polygon::sides(&hull).map(|(a, b)| [lift(b, foot), lift(a, foot)]));
            facets.iter().for_each(|facet| is_picked[facet.surface as usize] = false);
        }
    }
    [rim(&terrain.ground, &is_picked, window), outlines].concat()
}
