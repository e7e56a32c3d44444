//! Guesses which nodes of a level are its ground, and which only stand in for others.

use std::collections::BTreeMap;
use strew_import::Inventory;
use strew_model::{Glob, without_numbers};

const STAND_INS: [&str; 5] = ["*HLOD*", "*sky*dome*", "*sky*box*", "*sky*sphere*", "*impostor*"];
const GROUND_WORDS: [&str; 11] =
    ["ground", "terrain", "landscape", "grass", "floor", "footway", "sidewalk", "pavement", "road", "street", "plane"];

pub(super) struct Ground {
    pub pick: String,
    pub area: f64,
    triangles: u64,
    is_named_so: bool,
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
pub(super) fn candidates(inventory: &Inventory) -> Vec<Ground> {
    let (stand_ins, mut groups) = (STAND_INS.map(Glob::new), BTreeMap::<String, Ground>::new());
    for (surface, extent) in inventory.surfaces.iter().zip(&inventory.extents) {
        if surface.path.iter().any(|name| stand_ins.iter().any(|glob| glob.matches(name))) {
            continue;
        }
        // A bare name such as Object_12 says nothing of its namesakes.
        let is_bare =
            ["object", "mesh", "node", "cube"].iter().any(|word| surface.name().to_lowercase().starts_with(word));
        let glob = if is_bare { surface.name().to_owned() } else { without_numbers(surface.name()) };
        let new = || Ground { pick: surface.name().into(), area: 0.0, triangles: 0, is_named_so: false };
        let group = groups.entry(glob.clone()).or_insert_with(new);
        if group.pick != surface.name() {
            group.pick = glob;
        }
        let words = format!("{} {}", surface.path.join(" "), surface.material).to_lowercase();
        group.is_named_so |= GROUND_WORDS.iter().any(|word| words.contains(word));
        group.area += extent.ground_area;
        group.triangles += extent.triangles;
    }
    let mut grounds: Vec<Ground> = groups.into_values().filter(|ground| ground.area > 0.0).collect();
    let score = |ground: &Ground| ground.area * if ground.is_named_so { 5.0 } else { 1.0 };
    grounds.sort_by(|a, b| score(b).total_cmp(&score(a)));
    // A vast plain of a few triangles around the real ground is a backdrop.
    if let [first, second, ..] = &grounds[..]
        && first.triangles < 100
        && second.is_named_so
        && first.area > 50.0 * second.area
    {
        grounds.swap(0, 1);
    }
    grounds
}
