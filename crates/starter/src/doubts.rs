//! Notices a level or a prop that is in the wrong unit, or on its side.

use crate::values::rounded;
use strew_features::{MeasuredFamily, suspects};
use strew_geometry::{Bounds, Facet};
use strew_import::Inventory;
use strew_model::Terrain;

/// In metres. No one walks in a smaller level.
const SMALLEST_LEVEL: f64 = 2.0;
/// In metres. A level with walls this tall, and mostly walls, is a building in centimetres.
const TALLEST_WALLS: f64 = 150.0;
/// A model is scenery if it is over this share of the level's width, and this many times the median of its pack.
const LONGEST_SHARE: f64 = 0.25;
const LONGEST_RATIO: f64 = 8.0;
/// So many props are named in one remark.
const MOST_NAMED: usize = 3;

fn bounds(inventory: &Inventory) -> Bounds {
    Bounds::of(inventory.extents.iter().flat_map(|extent| [extent.low, extent.high]))
}

fn area(level: &Terrain, counts: impl Fn(&Facet) -> bool) -> f64 {
    level.ground.facets().filter(|facet| counts(facet)).map(|facet| facet.cross().length() / 2.0).sum()
}

/// Whether it is shallow along Z, and far more of it faces that way than up.
pub(super) fn is_z_up(level: &Terrain, inventory: &Inventory) -> bool {
    let size = bounds(inventory).size();
    size.z < 0.6 * size.x.min(size.y)
        && area(level, |it| it.normal().z > 0.7) > 1.5 * area(level, |it| it.normal().y > 0.7)
}

fn is_wall(facet: &Facet) -> bool {
    facet.normal().y.abs() < 0.02
}

/// Whether it is a building, and far too tall for one in metres.
pub(super) fn is_in_centimetres(level: &Terrain, inventory: &Inventory) -> bool {
    bounds(inventory).size().y > TALLEST_WALLS && area(level, is_wall) > 0.5 * area(level, |it| it.normal().y > 0.7)
}

pub(super) fn of_level(level: &Terrain, inventory: &Inventory) -> Option<String> {
    let size = bounds(inventory).size();
    let across = rounded(size.x.max(size.z));
    if across < SMALLEST_LEVEL {
        Some(format!(
            "The level is only {across} m across. If it should be larger, give its file a `unit`, such as 100."
        ))
    } else {
        let walls = (size.y > TALLEST_WALLS).then(|| level.ground.facets().filter(is_wall)).into_iter().flatten();
        let tallest = walls.map(|wall| wall.span()[1] - wall.span()[0]).fold(0.0, f64::max);
        (tallest > TALLEST_WALLS)
            .then(|| format!("The level is {across} m across, with walls {} m tall. If it is in centimetres, give its file `unit = \"cm\"`.", rounded(tallest)))
    }
}

/// Triangles to the square metre, in plan.
pub(super) fn detail(level: &Terrain, inventory: &Inventory) -> f64 {
    let size = bounds(inventory).size();
    level.ground.facets().count() as f64 / (size.x * size.z)
}

/// What looks wrong in a pack, and the paths of the props to leave out for it. If most look wrong, all stay.
pub(super) fn of_props(pack: &MeasuredFamily, inventory: &Inventory) -> (Vec<String>, Vec<String>) {
    let found = suspects::of(pack, None);
    let mut doubts = Vec::from_iter(suspects::warnings(pack, &found).iter().map(|it| format!("A prop is {it}.")));
    let (level, lengths) =
        (bounds(inventory).size(), Vec::from_iter(pack.measures.assets.iter().map(|it| it.size().max_element())));
    let mut sorted = lengths.clone();
    sorted.sort_by(f64::total_cmp);
    let longest = (LONGEST_SHARE * level.x.max(level.z))
        .max(sorted.get(sorted.len() / 2).map_or(0.0, |median| LONGEST_RATIO * median));
    let is_odd = |index: &usize| lengths[*index] > longest || found.iter().any(|suspect| suspect.asset == *index);
    let mut odd = Vec::from_iter((0..lengths.len()).filter(is_odd).map(|index| pack.assets[index].path.clone()));
    if 2 * odd.len() > lengths.len() {
        odd.clear();
    }
    doubts.extend(left_out(&odd, "on its side, out of scale or too large for this level"));
    (doubts, odd)
}

pub(super) fn left_out(paths: &[String], why: &str) -> Option<String> {
    let names = Vec::from_iter(paths.iter().take(MOST_NAMED).map(|path| format!("`{path}`")));
    let more = if paths.len() > MOST_NAMED { format!(" and {} more", paths.len() - MOST_NAMED) } else { String::new() };
    (!paths.is_empty()).then(|| format!("Left out, as each is {why}: {}{more}.", names.join(", ")))
}
