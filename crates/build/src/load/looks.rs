//! How the level and the props look, which only exports, pictures and the preview need to know.

use crate::{
    context::Context,
    failure::{Result, blame},
    jobs::import::{Look, ReadAppearance, ReadLevelAppearance},
};
use strew_features::MeasuredFamily;
use strew_formats::Companions;
use strew_model::split_asset;
use strew_runner::Artifact;

/// One for each asset.
pub fn of_family(context: &Context, family: &MeasuredFamily) -> Result<Vec<Artifact<Look>>> {
    let looks = context.each("appearance", &family.assets, |asset| {
        let (file, node) = split_asset(&asset.path);
        let source = context.lend_file(file, Companions::All)?;
        context.run(&asset.path, None, &ReadAppearance { source, node: node.map(Into::into) })
    });
    looks.map_err(|error| blame(error, context.place(&format!("family.{}.assets", family.name))))
}

/// One for each of the level's files, in that file's own space.
pub fn of_level(context: &Context) -> Result<Vec<Artifact<Look>>> {
    let level = &context.settings.level;
    context.each("appearance", &Vec::from_iter(level.files.iter().enumerate()), |&(index, entry)| {
        let source = context.lend_file(&entry.file, Companions::All)?;
        let look = context.run(&entry.file, None, &ReadLevelAppearance { source, ignore: level.ignore.clone() });
        look.map_err(|error| blame(error, context.place(&format!("level.files.{index}"))))
    })
}
