//! Sorts a pack into families by how each prop is likely to rest.

use super::list;
use std::collections::BTreeMap;
use strew_features::{MeasuredFamily, name_words};
use strew_model::{MODEL_EXTENSIONS, Measure};

const PLANTED: &str = "tree pine oak palm birch fir bush shrub plant flower mushroom grass fern cactus stump crop post \
    lamp lamppost lightpost signpost pole sign trunk";
const PLACED: &str = "crate barrel table chair bench tent house building fence cart plate bowl pot statue grave \
    gravestone cross crypt coffin altar urn wall gate pillar column lantern";

pub(super) struct Draft {
    pub name: &'static str,
    rest: &'static str,
    assets: Vec<String>,
    /// The median of its assets' longest sides.
    pub size: f64,
    /// It gets this many times fewer props than a family of loose things.
    pub rarity: u64,
}

/// To two significant figures.
pub(super) fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

fn rest_of(path: &str, measure: &Measure) -> &'static str {
    // A pack may name the kind in a folder, as in trees/maple/large.glb.
    let own: Vec<String> = path.rsplit('/').take(3).flat_map(name_words).collect();
    let is_among = |words: &str| {
        own.iter().any(|own| words.split(' ').any(|word| own.strip_suffix('s').unwrap_or(own) == word || own == word))
    };
    let (can_lie, can_be_set_down) = (!measure.resting.is_empty(), measure.base.is_some());
    match () {
        () if is_among(PLANTED) || !(can_lie || can_be_set_down) => "planted",
        () if can_be_set_down && (is_among(PLACED) || !can_lie) => "placed",
        () => "fallen",
    }
}

/// What a prop's copies in other formats share, and how good its own format is. Each format often has its own folder.
fn identity(path: &str) -> ((Vec<String>, String), usize) {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let mut folder = name_words(&folder.to_lowercase());
    folder.retain(|word| !MODEL_EXTENSIONS.contains(&word.as_str()) && word != "format");
    let rank = MODEL_EXTENSIONS.iter().position(|format| format.eq_ignore_ascii_case(extension));
    ((folder, stem.to_lowercase()), rank.unwrap_or(0))
}

/// `patterns` found the pack's assets, and stand for them when all rest in one way.
pub(super) fn drafts(pack: &MeasuredFamily, patterns: &[String]) -> Vec<Draft> {
    let mut best = BTreeMap::new();
    for (prop, rank) in pack.assets.iter().map(|asset| identity(&asset.path)) {
        best.entry(prop).and_modify(|best: &mut usize| *best = rank.min(*best)).or_insert(rank);
    }
    let is_best = |(prop, rank)| best[&prop] == rank;
    let draft = |(name, rest, rarity)| {
        let all = pack.assets.iter().zip(&pack.measures.assets).filter(|(asset, _)| is_best(identity(&asset.path)));
        let own: Vec<_> = all.filter(|(asset, measure)| rest_of(&asset.path, measure) == rest).collect();
        let mut sizes: Vec<f64> = own.iter().map(|(_, measure)| measure.size().max_element()).collect();
        sizes.sort_by(f64::total_cmp);
        let paths = own.iter().map(|(asset, _)| asset.path.clone()).collect();
        let assets = if own.len() == pack.assets.len() { patterns.to_vec() } else { paths };
        Some(Draft { name, rest, assets, size: *sizes.get(sizes.len() / 2)?, rarity })
    };
    [("plants", "planted", 3), ("things", "placed", 6), ("strewn", "fallen", 1)].into_iter().filter_map(draft).collect()
}

impl Draft {
    /// 1, unless the props would dwarf ground of this area.
    pub fn scale(&self, area: f64) -> f64 {
        let fitting = area.sqrt() * self.rarity.min(3) as f64 / 40.0;
        if self.size > 1.5 * fitting { rounded(fitting / self.size) } else { 1.0 }
    }

    pub fn table(&self, area: f64) -> String {
        let Self { name, rest, assets, size, .. } = self;
        let scale = self.scale(area);
        let why = if scale == 1.0 { "" } else { ", which is large for this level" };
        format!(
            "\n[family.{name}]\nrest = \"{rest}\" # fallen lies as if dropped, placed is set down, planted grows\n\
             scale = [{}, {}] # at 1 they are about {} m long{why}\nassets = {}\n",
            rounded(0.9 * scale),
            rounded(1.1 * scale),
            rounded(*size),
            list(assets)
        )
    }
}
