//! The level: its files read and joined, the names in it, and its ground by tile.

use crate::{
    context::Context,
    failure::{Result, blame, both, gather},
    jobs::import::{self, LevelHeights, LevelScene},
};
use std::sync::Arc;
use strew_formats::Companions;
use strew_geometry::{HeightField, Rect, plan};
use strew_import::{Assembled, Extent, Inventory, LEAST_GROUND_MARGIN, ground_margin};
use strew_model::{
    Code, Diagnostic, Line, Pick, Surface, Terrain, Tile, closest, picked,
    settings::{Heightmap, Hide, LevelFile},
};
use strew_runner::Artifact;

pub struct Level {
    pub whole: Artifact<Assembled>,
    pub inventory: Arc<Inventory>,
    pub ignored: Vec<Surface>,
}

fn scenes(context: &Context) -> Result<Vec<LevelScene>> {
    let entries = &context.settings.level.files;
    context.each("level", &Vec::from_iter(0..entries.len()), |&index| {
        let entry = &entries[index];
        let source = context.lend_file(&entry.file, Companions::Geometry);
        let scene = source.and_then(|source| context.run(&entry.file, None, &import::ReadScene { source }));
        let scene = scene.map_err(|error| blame(error, context.place(&format!("level.files.{index}"))))?;
        Ok(LevelScene { scene, settings: entry.clone() })
    })
}

fn height_field(context: &Context, heightmap: &Heightmap) -> Result<Artifact<HeightField>> {
    let lend = |name: &String| context.lend_file(name, Companions::None);
    let names = if heightmap.is_tiled() { context.files.tiles(&heightmap.file) } else { vec![heightmap.file.clone()] };
    let (files, holes) = (gather(names.iter().map(lend))?, heightmap.holes.as_ref().map(|holes| lend(&holes.file)));
    let job = import::ReadHeightmap { files, holes: holes.transpose()?, heightmap: heightmap.clone() };
    context.run(&heightmap.name, None, &job)
}

/// The lines drawn in the level.
pub fn lines(context: &Context) -> Result<Arc<Vec<Line>>> {
    context.get("the level", None, &import::Lines { scenes: scenes(context)? })
}

impl Level {
    pub fn load(context: &Context) -> Result<Self> {
        let (level, scenes) = (&context.settings.level, scenes(context));
        let heightmaps = context.each("heightmaps", &Vec::from_iter(0..level.heightmaps.len()), |&index| {
            let (heightmap, place) =
                (&level.heightmaps[index], context.place(&format!("level.heightmap.{index}.file")));
            let samples = height_field(context, heightmap).map_err(|error| blame(error, place))?;
            Ok(LevelHeights { name: heightmap.name.clone(), samples })
        });
        let (scenes, heightmaps) = both(scenes, heightmaps)?;
        let whole =
            context.run("the level", None, &import::Assemble { scenes, heightmaps, ignore: level.ignore.clone() })?;
        let listed = context.get("the level", None, &import::List { level: whole })?;
        let found = Self { whole, inventory: listed.inventory.clone(), ignored: listed.ignored.clone() };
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
    pub(crate) fn ground(&self, context: &Context, tile: Tile, reach: f64) -> Result<Artifact<Terrain>> {
        let margin = ground_margin(reach);
        let subject = if margin == LEAST_GROUND_MARGIN {
            "the level".into()
        } else {
            format!("the level with a {margin} m margin")
        };
        context.run(
            &subject,
            Some(tile),
            &import::Cut { level: self.whole, window: context.square(tile).rect().grown(margin) },
        )
    }

    /// The meshes to hide, with all of the level that could lie between them and a viewer.
    pub fn in_sight(&self, context: &Context, subject: &str, hide: &Hide) -> Result<Artifact<Terrain>> {
        let bottom = self.picked(&hide.meshes).map(|(_, extent)| extent.low.y).fold(f64::MAX, f64::min);
        let top = self.inventory.extents.iter().map(|extent| extent.high.y).fold(bottom, f64::max);
        let window = strew_topup::survey::sight_window(self.bounds(&hide.meshes), [bottom, top], &hide.views);
        context.run(&format!("the level around {subject}"), None, &import::Cut { level: self.whole, window })
    }

    pub fn picked<'a>(&'a self, picks: &[Pick]) -> impl Iterator<Item = (&'a Surface, &'a Extent)> + use<'a> {
        let all = self.inventory.surfaces.iter().zip(&self.inventory.extents);
        all.zip(picked(picks, &self.inventory.surfaces)).filter(|(_, is_picked)| *is_picked).map(|(surface, _)| surface)
    }

    /// The box in plan around the picked nodes.
    pub fn bounds(&self, picks: &[Pick]) -> Rect {
        Rect::of(self.picked(picks).flat_map(|(_, extent)| [plan(extent.low), plan(extent.high)]))
    }

    /// Fails for each node or material in `picks`, typed at `key`, that the level does not have.
    pub fn check(&self, context: &Context, key: &str, picks: &[Pick]) -> Result<()> {
        let check = |(index, pick): (usize, &Pick)| match pick {
            Pick::Node(_) | Pick::Material(_) if !pick.among(&self.inventory.surfaces).contains(&true) => {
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
