//! Guesses which nodes of a level are its ground, and which only stand in for others.

use crate::survey::{Setting, Survey};
use std::collections::BTreeMap;
use strew_geometry::Bounds;
use strew_import::Inventory;
use strew_model::{Glob, Pick, STAND_INS, Terrain, picked, without_numbers};

/// A node that is named like ground counts as this many times its area, so that it beats a larger roof.
const GROUND_NAME_WEIGHT: f64 = 5.0;
/// A backdrop has fewer triangles than this, and over so many times the area of the real ground.
const BACKDROP_TRIANGLES: u64 = 100;
const BACKDROP_AREA_RATIO: f64 = 50.0;
/// Of the nodes with the most upward faces, so many are looked at closely.
const MOST_SURVEYED: usize = 24;
/// A level that is narrower than this many metres is a model of a place, and its ledges are smaller too.
const FULL_SIZE_LEVEL: f64 = 8.0;
/// A flat sheet is water if other ground has this share under it, and as much again in the open.
const LEAST_SHORE_SHARE: f64 = 0.1;
/// Ground is kept from what is out of reach by a height this many metres over its own highest point.
const HEIGHT_TO_SPARE: f64 = 0.3;
/// Water is level to within this share of its width, waves and all.
const MOST_SWELL: f64 = 0.03;
/// Editors call a sea this as readily as a floor.
const PLANE: &str = "plane";
const GROUND_WORDS: [&str; 10] =
    ["ground", "terrain", "landscape", "grass", "floor", "footway", "sidewalk", "pavement", "road", "street"];

#[derive(Default)]
pub(super) struct GroundCandidate {
    pub pick: String,
    /// In plan, of all its upward faces, and then of those that props can go on.
    whole_area: f64,
    pub area: f64,
    pub is_indoors: bool,
    /// The heights that leave out its own roofs and wall tops, if it has any.
    pub altitude: Option<[f64; 2]>,
    surfaces: Vec<u32>,
    triangles: u64,
    has_ground_name: bool,
    is_plane: bool,
    is_sheet: bool,
}

pub(super) struct Grounds {
    /// The likeliest first.
    pub candidates: Vec<GroundCandidate>,
    /// What would have been the likeliest, but was taken for water by its shape alone.
    pub water: Option<String>,
}

impl GroundCandidate {
    /// Stands in when the level has none.
    pub fn unknown() -> Self {
        Self { pick: "*".into(), area: FULL_SIZE_LEVEL * FULL_SIZE_LEVEL, ..Self::default() }
    }

    fn score(&self, area: f64) -> f64 {
        area * if self.has_ground_name || self.is_plane { GROUND_NAME_WEIGHT } else { 1.0 }
    }

    /// Finds where on it props can go. Gives the surfaces that it has a shore with.
    fn survey(&mut self, survey: &Survey) -> Vec<u32> {
        let is_own = |surface: u32| self.surfaces.binary_search(&surface).is_ok();
        let (points, gentle_area) = survey.points_on(is_own);
        let scale = (self.whole_area.sqrt() / FULL_SIZE_LEVEL).min(1.0);
        let points = Vec::from_iter(points.into_iter().map(|point| survey.on_top(point, is_own)));
        let settings = Vec::from_iter(points.iter().map(|&point| (survey.setting(point, scale), point.y)));
        let swell = Bounds::of(points.iter().copied()).size().y;
        self.is_sheet |= (0.0..MOST_SWELL * gentle_area.sqrt()).contains(&swell);
        let heights = |wanted: Setting| settings.iter().filter(move |it| it.0 == wanted).map(|it| it.1);
        let share = |setting| heights(setting).count() as f64 / points.len().max(1) as f64;
        self.is_indoors = share(Setting::Indoors) > share(Setting::Outdoors);
        let own = if self.is_indoors { Setting::Indoors } else { Setting::Outdoors };
        self.area = gentle_area * share(own);
        let [low, high] = heights(own).fold([f64::MAX, f64::MIN], |[low, high], y| [low.min(y), high.max(y)]);
        let mut too_high = settings.iter().filter(|it| it.1 > high + 2.0 * HEIGHT_TO_SPARE);
        self.altitude = too_high
            .any(|it| it.0 == Setting::OutOfReach || self.is_indoors)
            .then_some([low - 1.0, high + HEIGHT_TO_SPARE]);
        let covers =
            settings.iter().filter_map(|it| if let Setting::Covered(surface) = it.0 { Some(surface) } else { None });
        covers
            .filter(|&surface| share(Setting::Covered(surface)).min(share(Setting::Outdoors)) >= LEAST_SHORE_SHARE)
            .collect()
    }
}

pub(super) fn stand_ins(inventory: &Inventory) -> Vec<String> {
    let names = || inventory.surfaces.iter().flat_map(|surface| &surface.path);
    let is_used = |pattern: &&str| {
        let glob = Glob::new(pattern);
        names().any(|name| glob.matches(name))
    };
    STAND_INS.into_iter().filter(is_used).map(String::from).collect()
}

/// For each surface.
pub(super) fn are_stand_ins(inventory: &Inventory) -> Vec<bool> {
    picked(&STAND_INS.map(Pick::parse), &inventory.surfaces)
}

/// Nodes that differ only by a number count as one.
pub(super) fn candidates(level: &Terrain, inventory: &Inventory) -> Grounds {
    let mut groups = BTreeMap::<String, GroundCandidate>::new();
    for ((surface, extent), number) in inventory.surfaces.iter().zip(&inventory.extents).zip(0..) {
        // A cartoon outline is a shell round the real surfaces.
        if surface.is_named_as_water() || surface.name().to_lowercase().contains("outline") {
            continue;
        }
        // A bare name such as Object_12 says nothing of its namesakes.
        let is_bare =
            ["object", "mesh", "node", "cube"].iter().any(|word| surface.name().to_lowercase().starts_with(word));
        let glob = if is_bare { surface.name().to_owned() } else { without_numbers(surface.name()) };
        let new = || GroundCandidate { pick: surface.name().into(), is_sheet: true, ..GroundCandidate::default() };
        let group = groups.entry(glob.clone()).or_insert_with(new);
        if group.pick != surface.name() {
            group.pick = glob;
        }
        let words = format!("{} {}", surface.path.join(" "), surface.material).to_lowercase();
        group.has_ground_name |= GROUND_WORDS.iter().any(|word| words.contains(word));
        group.is_plane |= words.contains(PLANE);
        group.whole_area += extent.ground_area;
        group.surfaces.push(number);
        group.is_sheet &= extent.is_sheet(surface);
        group.triangles += extent.triangles;
    }
    let (mut grounds, survey) = (Vec::from_iter(groups.into_values()), Survey::of(level));
    grounds.sort_by(|a, b| b.score(b.whole_area).total_cmp(&a.score(a.whole_area)));
    grounds.truncate(MOST_SURVEYED);
    let mut shores = Vec::new();
    for ground in &mut grounds {
        let is_land = !ground.is_sheet;
        shores.extend(ground.survey(&survey).into_iter().filter(|_| is_land));
    }
    let is_water =
        |it: &GroundCandidate| it.is_sheet && !it.has_ground_name && it.surfaces.iter().any(|own| shores.contains(own));
    grounds.sort_by(|a, b| b.score(b.area).total_cmp(&a.score(a.area)));
    let water = grounds.first().filter(|first| is_water(first)).map(|first| first.pick.clone());
    grounds.retain(|ground| ground.area > 0.0 && !is_water(ground));
    // A vast plain of a few triangles around the real ground is a backdrop.
    if let [first, second, ..] = &grounds[..]
        && first.triangles < BACKDROP_TRIANGLES
        && (second.has_ground_name || second.is_plane)
        && first.area > BACKDROP_AREA_RATIO * second.area
    {
        grounds.swap(0, 1);
    }
    Grounds { candidates: grounds, water }
}
