//! `strew assets`: what strew makes of some props. No level is read.

mod flags;
mod listing;

pub use flags::stained_assets;
pub use listing::{AssetEntry, AssetListing, FamilyListing};

use glam::DVec3;
use listing::RankListing;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};
use strew_build::{Context, Failure, Options, Progress, Project, Result, gather, load::family::LoadedFamily};
use strew_features::{Asset, pattern::stands::missing_rank};
use strew_model::{
    Code, Diagnostic, Measure, closest,
    settings::{Range, Rest},
};

/// A pipeline must name a level, and this one is never opened.
const NO_LEVEL: &str = "level.files='unread.glb'";
const PACK: &str = "pack";

pub enum AssetSource {
    /// A pipeline or a file of families, and the one family wanted, if not all.
    Pipeline(PathBuf, Option<String>),
    /// Model files, and folders of them.
    Pack(Vec<PathBuf>),
}

pub fn list_assets(source: &AssetSource, progress: &dyn Progress) -> std::result::Result<AssetListing, Failure> {
    match source {
        AssetSource::Pipeline(pipeline, family) => {
            let options =
                Options { pipeline: pipeline.clone(), overrides: vec![NO_LEVEL.into()], ..Options::default() };
            Project::without_level(options).work(progress, None, |context| list_families(context, family.as_deref()))
        }
        AssetSource::Pack(paths) => {
            let pattern = |path: &PathBuf| if path.is_dir() { path.join("**/*") } else { path.clone() };
            let patterns: Vec<String> = paths.iter().map(|path| pattern(path).to_string_lossy().into()).collect();
            let text =
                format!("{NO_LEVEL}\n[family.{PACK}]\nrest = 'planted'\nassets = {}", toml::Value::from(patterns));
            Project::in_current_folder(PACK).work(progress, Some(&text), |context| {
                let families = vec![list_family(context, &LoadedFamily::load(context, PACK)?, None)];
                // The pipeline is of our own making, so no message may point into it.
                let diagnostics = context.notes().into_iter().map(|note| Diagnostic { place: None, ..note }).collect();
                Ok(AssetListing { families, diagnostics })
            })
        }
    }
}

fn list_families(context: &Context, wanted: Option<&str>) -> Result<AssetListing> {
    let all: Vec<&str> = context.settings.families.keys().map(String::as_str).collect();
    if let Some(name) = wanted.filter(|name| !all.contains(name)) {
        let help = match closest(name, all.iter().copied()) {
            Some(other) => format!("did you mean `{other}`?"),
            None => format!("the families are {}", all.join(", ")),
        };
        return Err(Code::BadArgument.error(format!("there is no family `{name}`")).help(help).into());
    }
    // What was said of the pipeline's other tables is for `build` to repeat.
    let already = context.notes().len();
    let families = gather(all.into_iter().filter(|name| wanted.is_none_or(|wanted| wanted == *name)).map(|name| {
        let family = LoadedFamily::load(context, name)?;
        Ok(list_family(context, &family, Some(family.settings.rest)))
    }))?;
    Ok(AssetListing { families, diagnostics: context.notes().split_off(already) })
}

fn list_family(context: &Context, family: &LoadedFamily, rest: Option<Rest>) -> FamilyListing {
    let entry = |(asset, measure): (&Asset, &Measure)| AssetEntry {
        path: asset.path.clone(),
        size: measure.size(),
        pivot: DVec3::ZERO - measure.low.midpoint(measure.high).with_y(measure.low.y),
        center_of_mass: measure.centre_of_mass,
        triangles: measure.triangles,
        lies: lies(measure),
        can_stand: measure.standing.is_some(),
        pieces: measure.pieces.len(),
        species: asset.species.clone(),
        ranks: BTreeMap::new(),
        flags: Vec::new(),
    };
    let assets = family.assets.iter().zip(&family.measures.assets).map(entry).collect();
    let mut listing =
        FamilyListing { name: family.name.clone(), rest, assets, species: BTreeMap::new(), ranks: Vec::new() };
    for asset in &listing.assets {
        *listing.species.entry(asset.species.clone()).or_default() += 1;
    }
    let mut has_stands = rest.is_none();
    for (index, layer) in context.settings.layers.iter().enumerate() {
        let Some(stands) = &layer.stands else { continue };
        if layer.mix.iter().any(|entry| entry.family == family.name) {
            has_stands = true;
            if !stands.rank_heights.is_empty() {
                let ranks = rank(family, &mut listing.assets, &layer.name, &stands.rank_heights);
                flags::thin_ranks(context, &ranks, &format!("layer.{index}.stands.rank_heights"));
                listing.ranks.push(ranks);
            }
        }
    }
    flags::size_and_side(context, family, &mut listing);
    flags::poses(context, family, &mut listing);
    flags::vertex_colours(context, family, &mut listing);
    if has_stands || family.settings.species.is_some() {
        flags::species(context, &listing);
    }
    listing
}

/// The pose that it falls into most readily, told by which of its own axes is then up.
fn lies(asset: &Measure) -> &'static str {
    /// The cosine of 20 degrees. An axis nearer than that to upright or level reads as such.
    const ALIGNED: f64 = 0.94;
    let steadiest = asset.resting.iter().max_by(|a, b| a.margin.total_cmp(&b.margin));
    match steadiest.map(|face| (face.rotation.conjugate() * DVec3::Y).y.abs()) {
        None => "never",
        Some(upright) if upright >= ALIGNED => "as-modelled",
        Some(upright) if upright * upright <= 1.0 - ALIGNED * ALIGNED => "on-side",
        Some(_) => "tilted",
    }
}

/// Notes on each asset the ranks that it fits, and counts them by species.
fn rank(family: &LoadedFamily, assets: &mut [AssetEntry], layer: &str, heights: &[Range]) -> RankListing {
    let mut counts: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for choice in &family.pool.choices {
        let fits =
            |rank: &usize| missing_rank(std::slice::from_ref(choice), choice.species, &[heights[*rank]]).is_none();
        let (asset, ranks) =
            (&mut assets[usize::from(choice.asset)], BTreeSet::from_iter((0..heights.len()).filter(fits)));
        let count = counts.entry(asset.species.clone()).or_insert_with(|| vec![0; heights.len()]);
        ranks.iter().for_each(|&rank| count[rank] += 1);
        asset.ranks.insert(layer.into(), ranks.iter().map(|rank| rank + 1).collect());
    }
    RankListing { layer: layer.into(), heights: heights.to_vec(), assets: counts }
}
