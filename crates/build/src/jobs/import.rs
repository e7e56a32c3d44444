//! The import stage's jobs.

use crate::{
    failure::Result,
    job::{
        explanation::Wording::{self, Key, Says, Table},
        field::borrowed,
        settings::{ASSETS, NEARBY_PROPS, WINDOW},
    },
};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};
use strew_geometry::{HeightField, Rect};
use strew_import::{Assembled, GroundTiles, Inventory, Platform};
use strew_model::{
    Appearance, Catalogue, Diagnostic, Line, Measure, Mesh, Parent, Pick, Placed, Raster, Scene, Source, Surface,
    Terrain, picked, prop_name,
    settings::{Axes, Heightmap, LevelFile, Mask, MaskImage},
};
use strew_runner::{Artifact, Inputs, locked};

const LEVEL_FILES: Wording = Says("the list of level files changed");

/// How a model looks, with the warnings from reading that.
pub type Look = (Appearance, Vec<Diagnostic>);

jobs! {
    "import.scene": ReadScene { source: Artifact<Source> } -> Scene,
    |inputs| strew_import::read_scene(&*inputs.get(*source)?)?;

    "import.heightmap": ReadHeightmap {
        files: Vec<Artifact<Source>>,
        holes: Option<Artifact<Source>>,
        heightmap: Heightmap,
    } -> HeightField, transient,
    |inputs| strew_formats::read_heightmap(&borrowed(&inputs.all(files)?), inputs.maybe(*holes)?.as_deref(), heightmap)?;

    "import.heightmap-doubts": HeightmapDoubts { file: Artifact<Source>, heightmap: Heightmap } -> Vec<Diagnostic>,
    |inputs| strew_formats::heightmap_doubts(&*inputs.get(*file)?, heightmap);

    "import.lines": Lines { scenes: Vec<LevelScene> => LEVEL_FILES } -> Vec<Line>,
    |inputs| {
        let loaded: Vec<_> = scenes.iter().map(|file| inputs.get(file.scene)).collect::<Result<_>>()?;
        strew_import::level_lines(&with_settings(&loaded, scenes))
    };

    "import.mask": ReadMask { files: Vec<Artifact<Source>>, image: MaskImage => Table("mask") } -> Raster,
    |inputs| strew_formats::read_mask_tiles(&borrowed(&inputs.all(files)?), image)?;

    "import.mask-place": LayMask {
        mask: Mask => Table("mask"),
        raster: Artifact<Raster>,
        heightmap: Heightmap,
        samples: Artifact<HeightField>,
    } -> Mask,
    |inputs| strew_import::mask_over(mask, &*inputs.get(*raster)?, heightmap, &*inputs.get(*samples)?);

    "import.turned": TurnHeightmap { samples: Artifact<HeightField>, heightmap: Heightmap } -> Scene,
    |inputs| strew_import::heightmap_scene(&*inputs.get(*samples)?, heightmap)?;

    "import.turned-appearance": DrawTurned { scene: Artifact<Scene> } -> Look,
    |inputs| (strew_import::heightmap_appearance(&*inputs.get(*scene)?), Vec::new());

    "import.level": Assemble {
        scenes: Vec<LevelScene> => LEVEL_FILES,
        heightmaps: Vec<LevelHeights> => LEVEL_FILES,
        ignore: Vec<Pick> => Key("ignore"),
    } -> Assembled, transient,
    |inputs| {
        let loaded: Vec<_> = scenes.iter().map(|file| inputs.get(file.scene)).collect::<Result<_>>()?;
        let heights: Vec<_> = heightmaps.iter().map(|map| inputs.get(map.samples)).collect::<Result<_>>()?;
        let named: Vec<_> = heightmaps.iter().map(|map| map.name.as_str()).zip(borrowed(&heights)).collect();
        strew_import::assemble(&with_settings(&loaded, scenes), &named, ignore)
    };

    "import.names": List { level: Artifact<Assembled> } -> Listed,
    |inputs| {
        let level = inputs.get(*level)?;
        let inventory = Arc::new(strew_import::inventory(&level.terrain));
        Listed { inventory, ignored: level.ignored.clone(), idle_ignores: level.idle_ignores.clone(), picked: Mutex::default() }
    };

    "import.tiles": FindTiles {
        level: Artifact<Assembled>,
        on: Vec<Pick> => Key("on"),
        window: Rect => WINDOW,
        tile_size: f64,
        any_face: bool => Key("rest"),
    } -> GroundTiles,
    |inputs| {
        let find = if *any_face { strew_import::face_tiles } else { strew_import::ground_tiles };
        find(&inputs.get(*level)?.terrain, on, *window, *tile_size)?
    };

    "import.ground": Cut { level: Artifact<Assembled>, window: Rect => WINDOW } -> Terrain, transient,
    |inputs| strew_import::cut(&inputs.get(*level)?.terrain, *window);

    "import.platforms": AddPlatforms { ground: Artifact<Terrain>, platforms: Vec<Platforms> => NEARBY_PROPS } -> Terrain, transient,
    |inputs| {
        let ground = inputs.get(*ground)?;
        with_props(inputs, platforms, |props| strew_import::with_platforms(&ground, props))?
    };

    /// `level` is only given if `names` picks some of it, and `run_on` for a run, whose ground it is.
    "import.rim": FindRim {
        level: Option<Artifact<Assembled>>,
        names: Vec<Pick> => Key("along"),
        window: Rect => WINDOW,
        props: Vec<Platforms> => NEARBY_PROPS,
        inset: f64 => Key("offset"),
        run_on: Option<Vec<Pick>> => Key("on"),
    } -> Vec<[glam::DVec3; 2]>,
    |inputs| {
        let mut rim = match (inputs.maybe(*level)?, run_on) {
            (Some(level), Some(on)) => strew_import::rim_round_buildings(&level.terrain, names, on, *window),
            (Some(level), None) => strew_import::rim_of(&level.terrain, names, *window),
            (None, _) => Vec::new(),
        };
        with_props(inputs, props, |props| rim.extend(props.iter().flat_map(|prop| strew_import::rim_of_prop(prop, *inset))))?;
        rim
    };

    "import.parents": FindParents { level: Artifact<Assembled>, names: Vec<Pick> => Says("the parents' names changed") } -> Vec<Parent>,
    |inputs| strew_import::parents(&*inputs.get(*level)?, names);

    "import.prop": ReadProp { source: Artifact<Source>, axes: Axes, ignore: Vec<String> => Key("ignore") } -> Mesh,
    |inputs| {
        let source = inputs.get(*source)?;
        let mut prop = strew_import::read_scene(&source)?;
        strew_import::drop_ignored(&mut prop.nodes, ignore);
        strew_import::prop_mesh(&prop, *axes, &source.name)?
    };

    "import.godot-extras": FindGodotExtras { source: Artifact<Source> } -> Option<String>,
    |inputs| strew_import::drawn_only_by_godot(&*inputs.get(*source)?)?;

    "import.kit": ListKit { scene: Artifact<Scene>, nodes: String } -> Vec<String>,
    |inputs| strew_import::kit_props(&*inputs.get(*scene)?, nodes);

    "import.kit-prop": ReadKitProp {
        scene: Artifact<Scene>,
        file: String,
        node: String,
        axes: Axes,
        ignore: Vec<String> => Key("ignore"),
    } -> Mesh,
    |inputs| {
        let mut prop = strew_import::kit_prop(&*inputs.get(*scene)?, file, node)?;
        strew_import::drop_ignored(&mut prop.nodes, ignore);
        strew_import::prop_mesh(&prop, *axes, &format!("{file}#{node}"))?
    };

    "import.measure": MeasureProp { mesh: Artifact<Mesh> } -> Measure,
    |inputs| strew_import::measure(&*inputs.get(*mesh)?);

    "import.catalogue": Collect { assets: Vec<Artifact<Measure>> => ASSETS, keep_up: bool } -> Catalogue, transient,
    |inputs| {
        let assets = inputs.all(assets)?.into_iter().map(Arc::unwrap_or_clone);
        Catalogue { assets: assets.map(|asset| if *keep_up { strew_orient::kept_up(asset) } else { asset }).collect() }
    };

    "import.appearance": ReadAppearance {
        source: Artifact<Source>,
        node: Option<String>,
        ignore: Vec<String> => Key("ignore"),
        vertex_colours: bool => Key("vertex_colors"),
    } -> Look,
    |inputs| strew_import::read_asset_appearance(&*inputs.get(*source)?, node.as_deref(), ignore, *vertex_colours)?;

    "import.level-appearance": ReadLevelAppearance { source: Artifact<Source>, ignore: Vec<Pick> => Key("ignore") } -> Look,
    |inputs| strew_import::read_level_appearance(&*inputs.get(*source)?, ignore)?;

    "import.whole-appearance": ReadWholeAppearance { source: Artifact<Source> } -> Look,
    |inputs| strew_import::read_whole_appearance(&*inputs.get(*source)?)?;
}

job_struct! {
    /// One of the level's model files.
    LevelScene { scene: Artifact<Scene>, settings: LevelFile }
}

job_struct! {
    /// How a part of the level looks, in its own space, and the transform from there into the world.
    PlacedLook { file: String => LEVEL_FILES, look: Artifact<Look>, placement: glam::DAffine3 => LEVEL_FILES }
}

job_struct! {
    /// One of the level's heightmaps.
    LevelHeights { name: String => LEVEL_FILES, samples: Artifact<HeightField> }
}

job_struct! {
    /// An earlier layer's props of one family, serving as ground.
    Platforms { layer: String, id: String, meshes: Vec<Artifact<Mesh>>, placed: Vec<Artifact<Placed>> => NEARBY_PROPS }
}

/// All that a build needs of the level as a whole, without its triangles.
#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub inventory: Arc<Inventory>,
    pub ignored: Vec<Surface>,
    pub idle_ignores: Vec<usize>,
    /// The places in the inventory that each list of picks names. A watch asks for the same at every save.
    #[serde(skip)]
    picked: Mutex<BTreeMap<Vec<Pick>, Arc<[usize]>>>,
}

impl Listed {
    pub fn picked(&self, picks: &[Pick]) -> Arc<[usize]> {
        let find = || {
            (0..).zip(picked(picks, &self.inventory.surfaces)).filter_map(|(place, is)| is.then_some(place)).collect()
        };
        locked(&self.picked).entry(picks.to_vec()).or_insert_with(find).clone()
    }
}

/// Loads `platforms` and hands their props to `work`.
fn with_props<T>(inputs: &Inputs, platforms: &[Platforms], work: impl FnOnce(&[Platform]) -> T) -> Result<T> {
    let load = |group: &Platforms| Ok((inputs.all(&group.meshes)?, inputs.all(&group.placed)?));
    let loaded: Vec<_> = platforms.iter().map(load).collect::<Result<_>>()?;
    let mut all = Vec::new();
    for (group, (meshes, placed)) in platforms.iter().zip(&loaded) {
        all.extend(placed.iter().flat_map(|tile| &tile.props).map(|prop| Platform {
            layer: &group.layer,
            name: prop_name(&group.id, prop.id),
            mesh: &meshes[usize::from(prop.asset)],
            transform: prop.transform(),
        }));
    }
    Ok(work(&all))
}

fn with_settings<'a>(loaded: &'a [Arc<Scene>], files: &'a [LevelScene]) -> Vec<(&'a Scene, &'a LevelFile)> {
    borrowed(loaded).into_iter().zip(files.iter().map(|file| &file.settings)).collect()
}
