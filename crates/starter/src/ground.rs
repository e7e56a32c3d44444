//! Guesses which nodes of a level are its ground, and which only stand in for others.

use std::collections::BTreeMap;
use strew_import::Inventory;
use strew_model::{Glob, without_numbers};

/// A node that is named like ground counts as this many times its area, so that it beats a larger roof.
const GROUND_NAME_WEIGHT: f64 = 5.0;
/// A backdrop has fewer triangles than this, and over so many times the area of the real ground.
const BACKDROP_TRIANGLES: u64 = 100;
const BACKDROP_AREA_RATIO: f64 = 50.0;
/// Distant copies and skies, which lie over the real ground.
const STAND_INS: [&str; 5] = ["*HLOD*", "*sky*dome*", "*sky*box*", "*sky*sphere*", "*impostor*"];
const GROUND_WORDS: [&str; 11] =
    ["ground", "terrain", "landscape", "grass", "floor", "footway", "sidewalk", "pavement", "road", "street", "plane"];

pub(super) struct GroundCandidate {
    pub pick: String,
    pub area: f64,
    triangles: u64,
    has_ground_name: bool,
}

pub(super) fn stand_ins(inventory: &Inventory) -> Vec<String> {
    let names = || inventory.surfaces.iter().flat_map(|surface| &surface.path);
    let is_used = |pattern: &&str| {
        let glob = Glob::new(pattern);
        names().any(|name| glob.matches(name))
    };
    STAND_INS.into_iter().filter(is_used).map(String::from).collect()
}

/// The likeliest first. Nodes that differ only by a number count as one.
pub(super) fn candidates(inventory: &Inventory) -> Vec<GroundCandidate> {
    let (stand_ins, mut groups) = (STAND_INS.map(Glob::new), BTreeMap::<String, GroundCandidate>::new());
    for (surface, extent) in inventory.surfaces.iter().zip(&inventory.extents) {
        if surface.path.iter().any(|name| stand_ins.iter().any(|glob| glob.matches(name))) {
            continue;
        }
        // A bare name such as Object_12 says nothing of its namesakes.
        let is_bare =
            ["object", "mesh", "node", "cube"].iter().any(|word| surface.name().to_lowercase().starts_with(word));
        let glob = if is_bare { surface.name().to_owned() } else { without_numbers(surface.name()) };
        let new = || GroundCandidate { pick: surface.name().into(), area: 0.0, triangles: 0, has_ground_name: false };
        let group = groups.entry(glob.clone()).or_insert_with(new);
        if group.pick != surface.name() {
            group.pick = glob;
        }
        let words = format!("{} {}", surface.path.join(" "), surface.material).to_lowercase();
        group.has_ground_name |= GROUND_WORDS.iter().any(|word| words.contains(word));
        group.area += extent.ground_area;
        group.triangles += extent.triangles;
    }
    let mut grounds: Vec<GroundCandidate> = groups.into_values().filter(|ground| ground.area > 0.0).collect();
    let score = |ground: &GroundCandidate| ground.area * if ground.has_ground_name { GROUND_NAME_WEIGHT } else { 1.0 };
    grounds.sort_by(|a, b| score(b).total_cmp(&score(a)));
    // A vast plain of a few triangles around the real ground is a backdrop.
    if let [first, second, ..] = &grounds[..]
        && first.triangles < BACKDROP_TRIANGLES
        && second.has_ground_name
        && first.area > BACKDROP_AREA_RATIO * second.area
    {
        grounds.swap(0, 1);
    }
    grounds
}
