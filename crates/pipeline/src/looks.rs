//! How the level and the props look, which only exports, pictures and the preview need to know.

use crate::{
    Result,
    context::{Context, blame},
    family::Stock,
    files::Companions,
    jobs::import::{ReadAppearance, ReadLevelAppearance},
};
use strew_model::{Appearance, Diagnostic, split_asset};
use strew_runner::Artifact;

/// An appearance, with the warnings from reading it.
pub(crate) type Look = Artifact<(Appearance, Vec<Diagnostic>)>;

/// One for each asset.
pub(crate) fn of_family(context: &Context, stock: &Stock) -> Result<Vec<Look>> {
    let looks = context.each("appearance", &stock.assets, |asset| {
        let (file, node) = split_asset(&asset.path);
        let source = context.files.lend(context.runner, file, Companions::All)?;
        context.run(&asset.path, None, &ReadAppearance { source, node: node.map(Into::into) })
    });
    looks.map_err(|error| blame(error, context.place(&format!("family.{}.assets", stock.name))))
}

/// One for each of the level's files, in that file's own space.
pub(crate) fn of_level(context: &Context) -> Result<Vec<Look>> {
    let level = &context.settings.level;
    context.each("appearance", &Vec::from_iter(level.files.iter().enumerate()), |&(index, entry)| {
        let source = context.files.lend(context.runner, &entry.file, Companions::All)?;
        let look = context.run(&entry.file, None, &ReadLevelAppearance { source, ignore: level.ignore.clone() });
        look.map_err(|error| blame(error, context.place(&format!("level.files.{index}"))))
    })
}
