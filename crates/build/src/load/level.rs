//! The level: its files read and joined, the names in it, and its ground by tile.

use crate::{
    context::Context,
    failure::{Result, blame, both, gather},
    jobs::import::{self, LevelHeights, LevelScene, Listed},
    load::godot::ModelFile,
};
use std::sync::Arc;
use strew_formats::Companions;
use strew_geometry::{HeightField, Rect, plan};
use strew_import::{Assembled, Extent, Inventory, LEAST_GROUND_MARGIN, ground_margin};
use strew_model::{
    Code, Diagnostic, Line, Pick, Source, Surface, Terrain, Tile, closest, picked,
    settings::{Hide, LevelFile, is_tiled},
};
use strew_runner::{Artifact, Digest};

pub struct Level {
    pub whole: Artifact<Assembled>,
    pub inventory: Arc<Inventory>,
    pub ignored: Vec<Surface>,
    listed: Arc<Listed>,
    /// The surfaces that count only where they show, by their place in the inventory.
    sheets: Vec<usize>,
}

fn scenes(context: &Context) -> Result<Vec<LevelScene>> {
    let entries = &context.settings.level.files;
    context.each("level", &Vec::from_iter(0..entries.len()), |&index| {
        let entry = &entries[index];
        let source = ModelFile::of_level(context, entry).and_then(|model| model.lend(context, Companions::Geometry));
        let scene = source.and_then(|source| context.run(&entry.file, None, &import::ReadScene { source }));
        let scene = scene.map_err(|error| blame(error, context.place(&format!("level.files.{index}"))))?;
        Ok(LevelScene { scene, settings: entry.clone() })
    })
}

/// The one file of a heightmap or a mask, or its tiles, each lent by `lend`.
pub(crate) fn image_files(
    context: &Context,
    file: &str,
    lend: impl Fn(&str) -> Result<Artifact<Source>>,
) -> Result<Vec<Artifact<Source>>> {
    let names = if is_tiled(file) { context.files.tiles(file) } else { vec![file.into()] };
    gather(names.iter().map(|name| lend(name)))
}

/// The heights of one of the level's heightmaps, before its `yaw`.
pub(crate) fn height_field(context: &Context, index: usize) -> Result<Artifact<HeightField>> {
    let heightmap = &context.settings.level.heightmaps[index];
    let samples = image_files(context, &heightmap.file, |name| context.lend_heights(name)).and_then(|files| {
        let holes = heightmap.holes.as_ref().map(|holes| context.lend_heights(&holes.file)).transpose()?;
        context.run(&heightmap.name, None, &import::ReadHeightmap { files, holes, heightmap: heightmap.clone() })
    });
    samples.map_err(|error| blame(error, context.place(&format!("level.heightmap.{index}.file"))))
}

/// Warns of what had to be guessed in reading a heightmap. Its tiles are all alike, so the first is asked.
fn note_doubts(context: &Context, index: usize) -> Result<()> {
    let heightmap = &context.settings.level.heightmaps[index];
    for &file in image_files(context, &heightmap.file, |name| context.lend_heights(name))?.iter().take(1) {
        let doubts =
            context.get(&heightmap.name, None, &import::HeightmapDoubts { file, heightmap: heightmap.clone() })?;
        let place = context.place(&format!("level.heightmap.{index}.file"));
        let of_side_files = strew_formats::side_file_doubts(heightmap, |name| context.files.read(name).ok());
        doubts.iter().cloned().chain(of_side_files).for_each(|doubt| context.note(doubt.at(place)));
    }
    Ok(())
}

pub(crate) fn turned_heightmap(context: &Context, index: usize) -> Result<LevelScene> {
    let heightmap = &context.settings.level.heightmaps[index];
    let job = import::TurnHeightmap { samples: height_field(context, index)?, heightmap: heightmap.clone() };
    let scene = context.run(&heightmap.name, None, &job);
    let scene = scene.map_err(|error| blame(error, context.place(&format!("level.heightmap.{index}.yaw"))))?;
    Ok(LevelScene { scene, settings: strew_import::turned_placement(heightmap) })
}

/// The lines drawn in the level.
pub fn lines(context: &Context) -> Result<Arc<Vec<Line>>> {
    context.get("the level", None, &import::Lines { scenes: scenes(context)? })
}

impl Level {
    pub fn load(context: &Context) -> Result<Self> {
        let (level, scenes) = (&context.settings.level, scenes(context));
        let (plain, turned): (Vec<usize>, _) =
            (0..level.heightmaps.len()).partition(|&it| level.heightmaps[it].yaw == 0.0);
        let heightmaps = context.each("heightmaps", &plain, |&index| {
            Ok(LevelHeights { name: level.heightmaps[index].name.clone(), samples: height_field(context, index)? })
        });
        let turned = gather(turned.into_iter().map(|index| turned_heightmap(context, index)));
        let ((mut scenes, heightmaps), turned) = both(both(scenes, heightmaps), turned)?;
        scenes.extend(turned);
        (0..level.heightmaps.len()).try_for_each(|index| note_doubts(context, index))?;
        let job = import::Assemble { scenes, heightmaps, ignore: level.ignore.clone() };
        let whole = context.run("the level", None, &job)?;
        job.scenes.iter().for_each(|file| context.runner.release(file.scene));
        job.heightmaps.iter().for_each(|map| context.runner.release(map.samples));
        let listed = context.get("the level", None, &import::List { level: whole })?;
        let Inventory { surfaces, extents } = &*listed.inventory;
        let sheets = (0..extents.len()).filter(|&index| extents[index].is_sheet(&surfaces[index])).collect();
        let found = Self {
            whole,
            inventory: listed.inventory.clone(),
            ignored: listed.ignored.clone(),
            listed: listed.clone(),
            sheets,
        };
        if found.inventory.surfaces.is_empty() && found.ignored.is_empty() && lines(context)?.is_empty() {
            let empty = |(index, entry): (usize, &LevelFile)| -> Result<()> {
                let mistake =
                    Code::NoGeometry.error(format!("{}: the level has no triangles with any area", entry.file));
                let help = "look for empty meshes and nodes scaled to zero, and export it again";
                Err(mistake.help(help).at(context.place(&format!("level.files.{index}"))).into())
            };
            gather(level.files.iter().enumerate().map(empty))?;
        }
        for &index in &listed.idle_ignores {
            let unmatched = found.unmatched(&level.ignore[index], context.place(&format!("level.ignore.{index}")));
            context.note(Diagnostic { severity: strew_model::Severity::Warning, ..unmatched });
        }
        Ok(found)
    }

    /// The ground on a tile and at least `reach` beyond it.
    pub fn ground(&self, context: &Context, tile: Tile, reach: f64) -> Result<Artifact<Terrain>> {
        let margin = ground_margin(reach);
        let subject = if margin == LEAST_GROUND_MARGIN {
            "the level".into()
        } else {
            format!("the level with a {margin} m margin")
        };
        let window = context.square(tile).rect().grown(margin);
        let ground = context.run(&subject, Some(tile), &import::Cut { level: self.whole, window })?;
        context.reuse.iter().for_each(|reuse| reuse.read_ground(context.square(tile), margin, ground.digest()));
        Ok(ground)
    }

    /// Covers all that a tile's jobs can learn of it but from `ground`.
    pub(crate) fn digest_beyond_ground(&self) -> Digest {
        let Inventory { surfaces, extents } = &*self.inventory;
        let sheet = |&index: &usize| (&surfaces[index], [extents[index].low, extents[index].high].map(plan));
        Digest::of_value(&Vec::from_iter(self.sheets.iter().map(sheet)))
    }

    /// The meshes to hide, with all of the level that could lie between them and a viewer.
    pub fn in_sight(&self, context: &Context, subject: &str, hide: &Hide) -> Result<Artifact<Terrain>> {
        let bottom = self.picked(&hide.meshes).map(|(_, extent)| extent.low.y).fold(f64::MAX, f64::min);
        let top = self.inventory.extents.iter().map(|extent| extent.high.y).fold(bottom, f64::max);
        let window = strew_topup::survey::sight_window(self.bounds(&hide.meshes), [bottom, top], &hide.views);
        context.run(&format!("the level around {subject}"), None, &import::Cut { level: self.whole, window })
    }

    pub fn picked<'a>(&'a self, picks: &[Pick]) -> impl Iterator<Item = (&'a Surface, &'a Extent)> + use<'a> {
        let (places, Inventory { surfaces, extents }) = (self.listed.picked(picks), &*self.inventory);
        (0..places.len()).map(move |number| (&surfaces[places[number]], &extents[places[number]]))
    }

    /// The sheets among `picks` that reach into `window`, sorted. Indoors there are none, since a floor may be under another.
    pub(crate) fn sheets(&self, picks: &[Pick], window: Rect, open_sky: bool) -> Vec<Surface> {
        let Inventory { surfaces, extents } = &*self.inventory;
        let is_near =
            |index: &&usize| Rect::of([extents[**index].low, extents[**index].high].map(plan)).overlaps(window);
        let sheets = if open_sky { &self.sheets[..] } else { &[] };
        let near = Vec::from_iter(sheets.iter().filter(is_near).map(|&index| surfaces[index].clone()));
        picked(picks, &near).into_iter().zip(near).filter_map(|(is_picked, sheet)| is_picked.then_some(sheet)).collect()
    }

    /// The box in plan around the picked nodes.
    pub fn bounds(&self, picks: &[Pick]) -> Rect {
        Rect::of(self.picked(picks).flat_map(|(_, extent)| [plan(extent.low), plan(extent.high)]))
    }

    /// Fails for each node or material in `picks`, typed at `key`, that the level does not have.
    pub fn check(&self, context: &Context, key: &str, picks: &[Pick]) -> Result<()> {
        let check = |(index, pick): (usize, &Pick)| match pick {
            Pick::Node(_) | Pick::Material(_) if self.listed.picked(std::slice::from_ref(pick)).is_empty() => {
                let mistake = self.unmatched(pick, context.place(&format!("{key}.{index}")));
                let is_layer = context.settings.layers.iter().any(|layer| layer.name == pick.to_string());
                Err(if is_layer {
                    mistake.help(format!("for that layer's props, write `layer:{pick}`"))
                } else {
                    mistake
                }
                .into())
            }
            _ => Ok(()),
        };
        gather(picks.iter().enumerate().map(check)).map(drop)
    }

    fn unmatched(&self, pick: &Pick, place: Option<&strew_model::Place>) -> Diagnostic {
        let surfaces = self.inventory.surfaces.iter();
        let (kind, prefix, typed, names): (_, _, _, Vec<&str>) = match pick {
            Pick::Material(text) => {
                ("material", "material:", text.clone(), surfaces.map(|s| s.material.as_str()).collect())
            }
            _ => ("node", "", pick.to_string(), surfaces.flat_map(|s| &s.path).map(String::as_str).collect()),
        };
        let help = match closest(&typed.replace(['*', '?'], ""), names) {
            _ if pick.among(&self.ignored).contains(&true) => "`level.ignore` removes every one that does".into(),
            Some(name) => format!("did you mean `{prefix}{name}`? `strew level` lists every name"),
            None => "`strew level` lists every name, but for meshes that are empty or scaled to zero".into(),
        };
        Code::NoMatch.error(format!("no {kind} in the level matches `{pick}`")).help(help).at(place)
    }
}
