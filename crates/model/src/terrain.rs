use crate::{Address, Glob, Pick};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use strew_geometry::{Ground, plan};

/// The triangles of one node that share one material.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Surface {
    /// Node names from the root down to the node itself. A prop's path is its id.
    pub path: Vec<String>,
    /// Tells apart nodes with the same path, numbered by position so that file order does not matter.
    pub copy: u32,
    /// Empty when there is none.
    pub material: String,
    /// Set when this is a prop of an earlier layer, serving as ground.
    pub layer: Option<String>,
}

impl Surface {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// Whether its node's or its material's name ends in a word for water, as `Lake.001` and `OceanPlane` do.
    pub fn is_named_as_water(&self) -> bool {
        const WATER: [&str; 9] = ["water", "sea", "ocean", "lake", "lakes", "pond", "ponds", "river", "rivers"];
        const SHAPES: [&str; 5] = ["plane", "surface", "volume", "mesh", "box"];
        [self.name(), &self.material].into_iter().any(|name| {
            let (name, is_gap) = (name.to_lowercase(), |letter: char| !letter.is_alphabetic());
            let name = name.trim_end_matches(is_gap);
            let name = SHAPES.iter().find_map(|shape| name.strip_suffix(shape)).unwrap_or(name);
            name.trim_end_matches(is_gap).rsplit(is_gap).next().is_some_and(|word| WATER.contains(&word))
        })
    }

    /// Whether its node's or its material's name has a word for ground that is soft, as `Grass_01` has.
    pub fn is_named_as_soil(&self) -> bool {
        const SOIL: [&str; 9] = ["grass", "sand", "dirt", "soil", "mud", "snow", "terrain", "landscape", "beach"];
        let words = [self.name(), &self.material].into_iter().flat_map(crate::name_words);
        words.into_iter().any(|word| SOIL.contains(&word.as_str()))
    }

    /// The node that `count_each` counts this surface under, as a name and an address: the deepest that `on` names.
    pub fn home(&self, on: &[Pick]) -> (&str, u64) {
        let globs: Vec<Glob> = on.iter().filter_map(Pick::node_glob).collect();
        let named = self.path.iter().rposition(|name| globs.iter().any(|glob| glob.matches(name)));
        let path = &self.path[..named.map_or(self.path.len(), |depth| depth + 1)];
        let address = path.iter().fold(Address::default(), |address, name| address.named(name));
        (path.last().map_or("", String::as_str), address.with(u64::from(self.copy)).0)
    }
}

/// A level in world space, or the part of it around a tile.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Terrain {
    pub ground: Ground,
    /// Sorted, and indexed by the ground's `surface` numbers.
    pub surfaces: Vec<Surface>,
}

impl Terrain {
    /// The height of the level's floor below a point of a face that has this `normal`.
    pub fn floor_below(&self, point: DVec3, normal: DVec3) -> Option<f64> {
        /// In metres from a wall, which is clear of its skirting and its sills.
        const FROM_WALL: f64 = 0.3;
        /// In metres from any other face, so that a ceiling is not its own floor and a roof is.
        const FROM_FACE: f64 = 1e-3;
        /// The floor is also looked for this far to two sides, since the point may be over a gap between boards.
        const ACROSS_CRACK: DVec2 = DVec2::new(0.03, 0.02);
        let from =
            point + if is_wall(normal) { normal.with_y(0.0).normalize() * FROM_WALL } else { normal * FROM_FACE };
        let mut floors = [DVec2::ZERO, ACROSS_CRACK, -ACROSS_CRACK.perp()].map(|aside| {
            let mut floor = f64::MIN;
            self.ground.visit_column(plan(from) + aside, |hit| {
                if hit.y <= from.y && self.surfaces[hit.surface as usize].layer.is_none() {
                    floor = floor.max(hit.y);
                }
            });
            floor
        });
        // The median passes over both a crack and a thin thing that stands there.
        floors.sort_by(f64::total_cmp);
        Some(floors[1]).filter(|&floor| floor > f64::MIN)
    }
}

/// Whether an attached prop takes a face with this unit normal for a wall: it is nearer to upright than to level.
pub fn is_wall(normal: DVec3) -> bool {
    normal.y.abs() < std::f64::consts::FRAC_1_SQRT_2
}

/// A grey image, row by row from the top, with 65535 for white.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Raster {
    pub columns: u32,
    pub rows: u32,
    pub values: Vec<u16>,
}
