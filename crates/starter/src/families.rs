//! Sorts a pack into families by how each prop is likely to rest.

use crate::{
    rests::rest_of,
    values::{list, rounded},
};
use std::collections::BTreeMap;
use strew_features::{MeasuredFamily, name_words};
use strew_model::{MODEL_EXTENSIONS, settings::Rest};

/// Loose props suit a level when about this many would span its ground.
const LOOSE_PROPS_ACROSS: f64 = 40.0;
/// Rarer props may be larger by their rarity, up to this.
const MOST_SIZE_FACTOR: u64 = 3;
/// Props keep their modelled size unless they are this many times too large.
const OVERSIZE_TOLERANCE: f64 = 3.0;
/// Enough variety that copies do not look stamped out.
const SCALE_RANGE: [f64; 2] = [0.9, 1.1];
/// In degrees. A table or a house looks wrong on ground where a tree or a rock does not.
const STEEPEST_UNDER_PLACED: u32 = 12;
const STEEPEST: u32 = 30;

struct FamilyTemplate {
    name: &'static str,
    rest: Rest,
    rarity: u64,
    /// Whether its props grow through each other, and are placed by the square metre.
    is_cover: bool,
}

/// In the order of their layers: loose things go last, between the others.
const TEMPLATES: [FamilyTemplate; 4] = [
    FamilyTemplate { name: "plants", rest: Rest::Planted, rarity: 3, is_cover: false },
    FamilyTemplate { name: "things", rest: Rest::Placed, rarity: 6, is_cover: false },
    FamilyTemplate { name: "strewn", rest: Rest::Fallen, rarity: 1, is_cover: false },
    FamilyTemplate { name: "grass", rest: Rest::Planted, rarity: 1, is_cover: true },
];

pub(super) struct ProposedFamily {
    pub name: &'static str,
    rest: Rest,
    assets: Vec<String>,
    /// The median of its assets' longest sides.
    pub size: f64,
    /// It gets this many times fewer props than a family of loose things.
    pub rarity: u64,
    pub is_cover: bool,
    /// Whether any of its assets has wind or blend weights for vertex colours.
    is_stained: bool,
}

/// What a prop's copies in other formats share. Each format often has its own folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PropIdentity {
    folder_words: Vec<String>,
    stem: String,
}

/// Which prop a file holds, and the rank of its format, where the lowest is preferred.
fn identity(path: &str) -> (PropIdentity, usize) {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let mut folder = name_words(&folder.to_lowercase());
    folder.retain(|word| !MODEL_EXTENSIONS.contains(&word.as_str()) && word != "format");
    let rank = MODEL_EXTENSIONS.iter().position(|format| format.eq_ignore_ascii_case(extension)).unwrap_or(0);
    // A USD asset is often put together from layers with these endings.
    let whole = ["_geom", "_payload"].iter().find_map(|ending| stem.strip_suffix(ending));
    let rank = rank + if whole.is_some() { MODEL_EXTENSIONS.len() } else { 0 };
    (PropIdentity { folder_words: folder, stem: whole.unwrap_or(stem).to_lowercase() }, rank)
}

/// `patterns` found the pack's assets, and stand for them when all rest in one way. Those `left_out` are in none.
pub(super) fn propose(
    pack: &MeasuredFamily,
    patterns: &[String],
    left_out: &[String],
    stained: &[String],
) -> Vec<ProposedFamily> {
    let mut best = BTreeMap::new();
    for (prop, rank) in pack.assets.iter().map(|asset| identity(&asset.path)) {
        best.entry(prop).and_modify(|best: &mut usize| *best = rank.min(*best)).or_insert(rank);
    }
    let is_best = |(prop, rank)| best[&prop] == rank;
    let family = |FamilyTemplate { name, rest, rarity, is_cover }| {
        let all = pack
            .assets
            .iter()
            .zip(&pack.measures.assets)
            .filter(|(asset, _)| is_best(identity(&asset.path)) && !left_out.contains(&asset.path));
        let own: Vec<_> = all.filter(|(asset, measure)| rest_of(&asset.path, measure) == (rest, is_cover)).collect();
        let mut sizes: Vec<f64> = own.iter().map(|(_, measure)| measure.size().max_element()).collect();
        sizes.sort_by(f64::total_cmp);
        let paths = own.iter().map(|(asset, _)| asset.path.clone()).collect();
        let assets = if own.len() == pack.assets.len() && left_out.is_empty() { patterns.to_vec() } else { paths };
        let is_stained = own.iter().any(|(asset, _)| stained.contains(&asset.path));
        Some(ProposedFamily { name, rest, assets, size: *sizes.get(sizes.len() / 2)?, rarity, is_cover, is_stained })
    };
    TEMPLATES.into_iter().filter_map(family).collect()
}

/// 1, unless the props would dwarf ground of this area. It is the same for all, which keeps a pack in proportion.
pub(super) fn scale(families: &[ProposedFamily], area: f64) -> f64 {
    let own = |family: &ProposedFamily| {
        let fitting = area.sqrt() * family.rarity.min(MOST_SIZE_FACTOR) as f64 / LOOSE_PROPS_ACROSS;
        if family.size > OVERSIZE_TOLERANCE * fitting { rounded(fitting / family.size) } else { 1.0 }
    };
    families.iter().map(own).fold(1.0, f64::min)
}

impl ProposedFamily {
    pub fn max_slope(&self) -> u32 {
        if self.rest == Rest::Placed { STEEPEST_UNDER_PLACED } else { STEEPEST }
    }

    pub fn table(&self, scale: f64) -> String {
        let Self { name, rest, assets, size, .. } = self;
        let align = if self.is_cover { "align = 1 # tufts follow the slope\n" } else { "" };
        let colours = if self.is_stained { "vertex_colors = false # theirs look like wind weights\n" } else { "" };
        format!(
            "\n[family.{name}]\nrest = \"{}\" # fallen lies as if dropped, placed is set down, planted grows\n\
             scale = [{}, {}] # at 1 they are about {} m long\n{align}{colours}assets = {}\n",
            rest.name(),
            rounded(SCALE_RANGE[0] * scale),
            rounded(SCALE_RANGE[1] * scale),
            rounded(*size),
            list(assets)
        )
    }
}
