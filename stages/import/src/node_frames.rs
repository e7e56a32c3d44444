//! Measures nodes of the level as parents.

use crate::Assembled;
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;
use strew_geometry::{plan, polygon};
use strew_model::{Parent, Pick, picked};

/// A node is taken to be modelled askew if its box is this share of the area, or less, when it is turned to fit.
const ASKEW: f64 = 0.9;

/// The deepest nodes that `picks` names, in the order of their homes.
pub fn parents(level: &Assembled, picks: &[Pick]) -> Vec<Parent> {
    let surfaces = &level.terrain.surfaces;
    let homes = Vec::from_iter(
        surfaces.iter().zip(picked(picks, surfaces)).map(|(it, is_picked)| is_picked.then(|| it.home(picks))),
    );
    let mut nodes: BTreeMap<u64, (&str, DVec2, Vec<DVec3>)> = BTreeMap::new();
    for (home, &front) in homes.iter().zip(&level.fronts) {
        home.iter().for_each(|&(name, home)| _ = nodes.entry(home).or_insert((name, front, Vec::new())));
    }
    for facet in level.terrain.ground.facets_of(|surface| homes[surface as usize].is_some()) {
        if let Some((_, _, points)) = homes[facet.surface as usize].and_then(|(_, home)| nodes.get_mut(&home)) {
            points.extend(facet.corners);
        }
    }
    let parent = |(home, (name, front, mut points)): (u64, (&str, DVec2, Vec<DVec3>))| {
        // Rounding must not depend on the order of the triangles.
        points.sort_unstable_by_key(|point| point.to_array().map(f64::to_bits));
        (!points.is_empty()).then(|| Parent::new(name, home, squared_up(front, &points), DVec3::Y, &points, &points))
    };
    nodes.into_iter().filter_map(parent).collect()
}

/// A node's own front, unless its turn was baked into its mesh. Then it is the nearest side of the box that fits the mesh.
fn squared_up(front: DVec2, points: &[DVec3]) -> DVec2 {
    let outline = polygon::convex_hull(points.iter().copied().map(plan));
    let area = |side: DVec2| polygon::width(&outline, side) * polygon::width(&outline, side.perp());
    let edges = polygon::sides(&outline).filter_map(|(from, to)| (to - from).try_normalize());
    let best = edges.min_by(|a, b| area(*a).total_cmp(&area(*b))).filter(|&side| area(side) < ASKEW * area(front));
    let sides = best.into_iter().flat_map(|side| [side, side.perp(), -side, -side.perp()]);
    sides.max_by(|a, b| a.dot(front).total_cmp(&b.dot(front))).unwrap_or(front)
}
