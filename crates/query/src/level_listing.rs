//! `strew level`: the names in a level, with how much there is of each.

use glam::DVec3;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use strew_build::{
    Context, Result,
    load::level::{Level, lines},
};
use strew_import::Extent;
use strew_model::{Code, Coordinates, Diagnostic, Pick, Surface, closest};

/// A node or a material.
#[derive(Clone, Debug, Serialize)]
pub struct LevelEntry {
    pub name: String,
    /// How many nodes have this name, or this material.
    pub count: u64,
    pub triangles: u64,
    pub area: f64,
    /// The area in plan of the faces that look up.
    pub ground_area: f64,
    pub low: DVec3,
    pub high: DVec3,
}

impl LevelEntry {
    pub fn absorb(&mut self, other: &Self) {
        self.count += other.count;
        self.triangles += other.triangles;
        self.area += other.area;
        self.ground_area += other.ground_area;
        (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct LevelListing {
    pub nodes: Vec<LevelEntry>,
    pub materials: Vec<LevelEntry>,
    pub lines: Vec<String>,
    pub ignored: Vec<String>,
    /// How to show positions to people. Those here are the world's.
    #[serde(skip)]
    pub coordinates: Coordinates,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn list_level(level: &Level, context: &Context) -> Result<LevelListing> {
    let all = || level.inventory.surfaces.iter().zip(&level.inventory.extents);
    let mut ignored: Vec<String> = level.ignored.iter().map(|surface| surface.path.join("/")).collect();
    ignored.dedup();
    let mut lines: Vec<String> = lines(context)?.iter().map(|line| line.path.join("/")).collect();
    lines.dedup();
    Ok(LevelListing {
        nodes: entries(all().map(|(surface, extent)| (surface.path.join("/"), surface, extent))),
        materials: entries(
            all().filter(|(s, _)| !s.material.is_empty()).map(|(s, extent)| (s.material.clone(), s, extent)),
        ),
        lines,
        ignored,
        coordinates: context.settings.coordinates,
        diagnostics: context.notes_on_level(),
    })
}

/// The box around the nodes that a pick names; failing that, around those whose names hold it.
pub fn locate(level: &Level, name: &str) -> std::result::Result<[DVec3; 2], Diagnostic> {
    let around = |pick: Pick| {
        let boxes = level.picked(&[pick]).map(|(_, extent)| [extent.low, extent.high]);
        boxes.reduce(|all, [low, high]| [all[0].min(low), all[1].max(high)])
    };
    around(Pick::parse(name)).or_else(|| around(Pick::Node(format!("*{name}*")))).ok_or_else(|| {
        let names = level.inventory.surfaces.iter().flat_map(|surface| &surface.path).map(String::as_str);
        let guess = closest(name, names).map(|other| format!("did you mean `{other}`? ")).unwrap_or_default();
        let help = format!("{guess}Type the name of a node, a layer or a family, a prop's id, or X,Z");
        Code::NoMatch.error(format!("nothing is called `{name}`")).help(help)
    })
}

fn entries<'a>(extents: impl Iterator<Item = (String, &'a Surface, &'a Extent)>) -> Vec<LevelEntry> {
    let mut by_name: BTreeMap<String, LevelEntry> = BTreeMap::new();
    let mut counted = BTreeSet::new();
    for (name, surface, &Extent { triangles, area, ground_area, low, high }) in extents {
        // A node has a surface for each of its materials.
        let count = u64::from(counted.insert((name.clone(), &surface.path, surface.copy)));
        let entry = LevelEntry { name: name.clone(), count, triangles, area, ground_area, low, high };
        by_name.entry(name).and_modify(|known| known.absorb(&entry)).or_insert(entry);
    }
    by_name.into_values().collect()
}
