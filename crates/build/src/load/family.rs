//! Finds a family's assets, and asks for them to be read and measured.

use crate::{
    context::Context,
    failure::{Result, blame, gather},
    jobs::{audit, import},
    load::{godot::ModelFile, kit},
};
use std::ops::Deref;
use strew_audit::AssetShape;
use strew_features::{Asset, MeasuredFamily, former_paths, names_asset, suspects};
use strew_files::Match;
use strew_model::{
    Catalogue, Code, Diagnostic, KeepOut, Measure, Mesh, Occupants, asset_as_file, composed,
    settings::{Family, Move},
    split_asset,
};
use strew_runner::Artifact;

/// Props refer to their assets by a `u16`.
const MOST_ASSETS: usize = u16::MAX as usize;

/// A measured family, with the artifacts that jobs read of it.
pub struct LoadedFamily {
    pub(crate) measured: MeasuredFamily,
    /// One for each asset.
    pub meshes: Vec<Artifact<Mesh>>,
    pub(crate) files: Vec<ModelFile>,
    pub(crate) catalogue: Artifact<Catalogue>,
    /// The audit's own measurements.
    pub(crate) for_audit: Artifact<Vec<AssetShape>>,
    pub orient: strew_orient::Rules,
}

impl Deref for LoadedFamily {
    type Target = MeasuredFamily;

    fn deref(&self) -> &MeasuredFamily {
        &self.measured
    }
}

struct AssetArtifacts {
    mesh: Artifact<Mesh>,
    measure: Artifact<Measure>,
    for_audit: Artifact<AssetShape>,
}

impl LoadedFamily {
    pub fn load(context: &Context, name: &str) -> Result<Self> {
        let (family, key) = (&context.settings.families[name], format!("family.{name}"));
        let found = find(context, &key, family)?;
        let files = model_files(context, &format!("{key}.assets"), &found)?;
        let read = context.each(name, &Vec::from_iter(found.iter().zip(&files)), |(asset, file)| {
            let mesh = kit::mesh(context, &asset.path, file, family)?;
            let measure = context.run(&asset.path, None, &import::MeasureProp { mesh })?;
            Ok(AssetArtifacts { mesh, measure, for_audit: context.run(&asset.path, None, &audit::Examine { mesh })? })
        });
        let read = read.map_err(|error| blame(error, context.place(&format!("{key}.assets"))))?;
        kit::check_ignores(context, &key, family, &files)?;
        let measures = read.iter().map(|asset| asset.measure).collect();
        let catalogue = context.run(name, None, &import::Collect { assets: measures, keep_up: family.keep_up })?;
        let for_audit =
            context.run(name, None, &audit::Collect { assets: read.iter().map(|asset| asset.for_audit).collect() })?;
        let &Family { rest, upright_share, settle, lean, align, .. } = family;
        let orient = strew_orient::Rules { rest, upright_share, settle, lean, align };
        let assets = found.into_iter().map(|asset| as_asset(asset, family, &context.settings.moved)).collect();
        let measured = MeasuredFamily::new(name, family, assets, context.load(catalogue)?, |asset| orient.suits(asset));
        if let Some(warning) = measured.poseless_warning() {
            context.note(warning.at(context.place(&format!("{key}.rest"))));
        }
        Ok(Self {
            measured,
            files,
            meshes: read.iter().map(|asset| asset.mesh).collect(),
            catalogue,
            for_audit,
            orient,
        })
    }

    /// As `load`, but fails if no layer could use the family, and warns of assets that look wrong.
    pub(crate) fn load_usable(context: &Context, name: &str) -> Result<Self> {
        let family = Self::load(context, name)?;
        family.check_usable().map_err(|mistake| mistake.at(context.place(&format!("family.{name}"))))?;
        let found = suspects::of(&family, Some(family.settings.rest));
        let place = context.place(&format!("family.{name}.assets"));
        suspects::warnings(&family, &found).into_iter().for_each(|warning| context.note(warning.at(place)));
        Ok(family)
    }

    /// For testing single props of this family against others, which must keep `spacing` from them.
    pub fn occupants(&self, spacing: f64, keep_out: KeepOut) -> Occupants<'_> {
        Occupants { seated: &[], catalogue: &self.measures, rest: self.settings.rest, spacing, keep_out }
    }
}

fn model_files(context: &Context, key: &str, assets: &[Match]) -> Result<Vec<ModelFile>> {
    let found = gather(assets.iter().map(|asset| ModelFile::of_asset(context, &asset.path)));
    let (files, warnings): (_, Vec<_>) = found.map_err(|error| blame(error, context.place(key)))?.into_iter().unzip();
    warnings.into_iter().flatten().for_each(|warning| context.note(warning.at(context.place(key))));
    Ok(files)
}

fn as_asset(Match { path, open_from }: Match, family: &Family, moves: &[Move]) -> Asset {
    let tail = asset_as_file(&composed(&path[open_from..]));
    let species = strew_features::species(&composed(&path), &tail, family.species.as_deref());
    Asset { species, former_paths: former_paths(&path, moves), path }
}

/// The family's assets, sorted by the paths that they had first.
fn find(context: &Context, key: &str, family: &Family) -> Result<Vec<Match>> {
    let matches = |(index, pattern): (usize, &String)| {
        let (files, nodes) = split_asset(pattern);
        let found = match (context.files.matching(files), nodes) {
            (found, _) if found.is_empty() => {
                Err(Diagnostic { message: format!("no model file matches `{files}`"), ..context.files.missing(files) }
                    .into())
            }
            (found, Some(nodes)) => kit::props(context, &found, nodes),
            (found, None) => Ok(found),
        };
        found.map_err(|error| blame(error, context.place(&format!("{key}.assets.{index}"))))
    };
    let mut found = gather(family.assets.iter().enumerate().map(matches))?.concat();
    let first_path =
        |path: &str| former_paths(path, &context.settings.moved).pop().unwrap_or_else(|| composed(path).into());
    found.sort_by_cached_key(|asset| (first_path(&asset.path), asset.clone()));
    found.dedup_by(|a, b| a.path == b.path);
    let excludes = family.exclude.iter().enumerate().map(|(index, pattern)| (format!("exclude.{index}"), pattern));
    let weights = family.weights.iter().map(|(pattern, _)| (format!("weights.{pattern}"), pattern));
    let intended = family.intended.iter().enumerate().map(|(index, pattern)| (format!("intended.{index}"), pattern));
    for (own_key, pattern) in excludes.chain(weights).chain(intended) {
        if !found.iter().any(|asset| names_asset(pattern, &asset.path)) {
            let idle = Code::NoMatch.warning(format!("`{pattern}` matches none of the family's assets"));
            context.note(idle.help("`strew assets` lists them").at(context.place(&format!("{key}.{own_key}"))));
        }
    }
    found.retain(|asset| !family.exclude.iter().any(|pattern| names_asset(pattern, &asset.path)));
    if found.len() > MOST_ASSETS {
        let message = format!("the family has {} assets, and the most is {MOST_ASSETS}", found.len());
        return Err(Code::PastLimit
            .error(message)
            .help("split it into several families")
            .at(context.place(key))
            .into());
    }
    Ok(found)
}
