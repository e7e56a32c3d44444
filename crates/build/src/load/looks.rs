//! How the level and the props look, which only exports, pictures and the preview need to know.

use crate::{
    context::Context,
    failure::{Result, blame},
    jobs::import::{
        DrawTurned, LevelScene, Look, PlacedLook, ReadAppearance, ReadLevelAppearance, ReadWholeAppearance,
    },
    load::{family::LoadedFamily, godot::ModelFile, level::turned_heightmap},
};
use strew_formats::Companions;
use strew_model::{Surface, picked, settings::LevelFile};
use strew_runner::Artifact;

/// One for each asset.
pub fn of_family(context: &Context, family: &LoadedFamily) -> Result<Vec<Artifact<Look>>> {
    let looks =
        context.each("appearance", &Vec::from_iter(family.assets.iter().zip(&family.files)), |(asset, file)| {
            let (source, node) = (file.lend(context, Companions::All)?, file.node_of(&asset.path));
            let (ignore, vertex_colours) = (family.settings.ignore.clone(), family.settings.vertex_colours);
            context.run(
                &asset.path,
                None,
                &ReadAppearance { source, node: node.map(Into::into), ignore, vertex_colours },
            )
        });
    looks.map_err(|error| blame(error, context.place(&format!("family.{}.assets", family.name))))
}

/// One for each of the level's files, and then for each heightmap that is turned.
pub fn of_level(context: &Context) -> Result<Vec<PlacedLook>> {
    let level = &context.settings.level;
    let placed = |entry: &LevelFile, look| PlacedLook {
        file: entry.file.clone(),
        look,
        placement: strew_import::placement(entry),
    };
    let mut looks =
        context.each("appearance", &Vec::from_iter(level.files.iter().enumerate()), |&(index, entry)| {
            let source = ModelFile::of_level(context, entry)?.lend(context, Companions::All)?;
            let look = if context.options.names_a_level() && level.ignore.is_empty() {
                context.run(&entry.file, None, &ReadWholeAppearance { source })
            } else {
                context.run(&entry.file, None, &ReadLevelAppearance { source, ignore: level.ignore.clone() })
            };
            Ok(placed(entry, look.map_err(|error| blame(error, context.place(&format!("level.files.{index}"))))?))
        })?;
    for (index, heightmap) in level.heightmaps.iter().enumerate().filter(|(_, heightmap)| heightmap.yaw != 0.0) {
        let surface = Surface { path: vec![heightmap.name.clone()], ..Surface::default() };
        if !picked(&level.ignore, &[surface])[0] {
            let LevelScene { scene, settings } = turned_heightmap(context, index)?;
            looks.push(placed(&settings, context.run(&heightmap.name, None, &DrawTurned { scene })?));
        }
    }
    Ok(looks)
}
