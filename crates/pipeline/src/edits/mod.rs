//! The hand-edits file, matched to the pipeline's layers. `layer::hand` carries the edits out.

mod change;

pub use change::{Change, Edited};

use crate::{Failure, Result, context::Context, family::Stock};
use glam::{DQuat, DVec3};
use std::{collections::BTreeSet, io};
use strew_model::{Action, Diagnostic, Edit, Keep, closest, folded, settings::Pipeline, split_prop_name};

pub(crate) struct PropEdit {
    pub layer: usize,
    pub id: u64,
    pub edit: Edit,
}

/// The layer and the number that a prop's name stands for.
pub(crate) fn resolve(settings: &Pipeline, name: &str) -> std::result::Result<(usize, u64), Diagnostic> {
    let Some((layer, id)) = split_prop_name(name.trim()) else {
        let help = "copy one from placements.csv or a node's name, such as `litter-3fa9c2d1e07b55a0`";
        return Err(Diagnostic::error(format!("`{name}` is not a prop's id")).help(help));
    };
    let ids = || settings.layers.iter().map(|layer| layer.id.as_str());
    let index = ids().position(|id| id == layer).or_else(|| ids().position(|id| folded(id) == folded(layer)));
    index.map(|index| (index, id)).ok_or_else(|| {
        let help = closest(layer, ids())
            .map_or("a renamed layer keeps its props if it is given its old `id`".into(), |other| {
                format!("did you mean `{other}`? A renamed layer keeps its props if it is given its old `id`")
            });
        Diagnostic::error(format!("no layer has the id `{layer}`")).help(help)
    })
}

/// The file's bytes; none if it does not exist.
fn bytes(context: &Context) -> Result<Vec<u8>> {
    match context.files.read(&context.settings.edits) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            let mistake = Diagnostic::error(format!("cannot read `{}`: {error}", context.settings.edits));
            Err(mistake.help("check that it is a file that you may read").at(context.place("edits")).into())
        }
        found => Ok(found.unwrap_or_default()),
    }
}

/// This build's edits, in the order typed.
pub(crate) fn all<'a>(context: &'a Context) -> Result<&'a [PropEdit]> {
    match context.edits.get() {
        Some(edits) => Ok(edits),
        None => adopt(context, &bytes(context)?),
    }
}

/// Makes `bytes` this build's edits file.
fn adopt<'a>(context: &'a Context, bytes: &[u8]) -> Result<&'a [PropEdit]> {
    let settings = context.settings;
    let (mut edits, mut seen) = (Vec::new(), BTreeSet::new());
    for edit in strew_settings::read_edits(&settings.edits, bytes, settings.coordinates).map_err(Failure)? {
        let warning = match resolve(settings, &edit.id) {
            Ok((layer, id)) if seen.insert((layer, id)) => {
                edits.push(PropEdit { layer, id, edit });
                continue;
            }
            Ok(_) => Diagnostic::warning(format!("`{}` has an edit already", edit.id)).help("keep one of them"),
            Err(error) => Diagnostic { severity: strew_model::Severity::Warning, ..error },
        };
        context.note(warning.at(Some(&edit.place)));
    }
    Ok(context.edits.get_or_init(|| edits))
}

/// An edit's scale and rotation are those of placements.csv, which include the family's `unit` and `up`.
pub(crate) fn without_axes(keep: &Keep, stock: &Stock) -> (Option<f64>, Option<DQuat>) {
    let axes = stock.family.axes;
    (keep.scale.map(|scale| scale / axes.unit), keep.rotation.map(|rotation| rotation * axes.rotation().conjugate()))
}

/// Widens each family's reach to take in what the edits ask of it, since that bounds what every job looks at.
pub(crate) fn widen(context: &Context, stocks: &mut [Stock]) -> Result<()> {
    let edits = all(context)?;
    for stock in stocks.iter_mut().filter(|_| !edits.is_empty()) {
        let catalogue = context.load(stock.catalogue)?;
        for PropEdit { layer, edit, .. } in edits {
            let Action::Keep(keep) = &edit.action else { continue };
            let (scale, rotation) = without_axes(keep, stock);
            let tilt =
                rotation.map_or(0.0, |turn| strew_geometry::angle_between(turn * DVec3::Y, DVec3::Y).to_degrees());
            let is_used = context.settings.layers[*layer].mix.iter().any(|entry| entry.family == stock.name);
            let assets: Vec<u16> = match &keep.asset {
                Some(name) => stock.asset_named(name).into_iter().collect(),
                None => stock.menu.choices.iter().filter(|_| is_used).map(|choice| choice.asset).collect(),
            };
            assets.into_iter().for_each(|asset| stock.widen(&catalogue.assets[usize::from(asset)], scale, tilt));
        }
    }
    Ok(())
}
