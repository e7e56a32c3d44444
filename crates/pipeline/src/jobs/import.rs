use super::borrowed;
use crate::Result;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strew_geometry::{HeightField, Rect};
use strew_import::{Assembled, GroundTiles, Inventory, Platform};
use strew_model::{
    Appearance, Catalogue, Diagnostic, Line, Measure, Mesh, Pick, Placed, Raster, Scene, Source, Surface, Terrain,
    prop_name,
    settings::{Axes, Channel, Heightmap, LevelFile},
};
use strew_runner::Artifact;

job! {
    "import.scene": ReadScene { source: Artifact<Source> } -> Scene,
    |inputs| strew_import::read_scene(&*inputs.get(*source)?)?
}

job! {
    "import.heightmap": ReadHeightmap {
        files: Vec<Artifact<Source>>,
        holes: Option<Artifact<Source>>,
        heightmap: Heightmap,
    } -> HeightField,
    |inputs| strew_formats::read_heightmap(&borrowed(&inputs.all(files)?), inputs.maybe(*holes)?.as_deref(), heightmap)?
}

job! {
    "import.lines": Lines { scenes: Vec<(Artifact<Scene>, LevelFile)> } -> Vec<Line>,
    |inputs| {
        let loaded: Vec<_> = scenes.iter().map(|entry| inputs.get(entry.0)).collect::<Result<_>>()?;
        let files: Vec<_> = loaded.iter().zip(scenes).map(|(scene, entry)| (&**scene, &entry.1)).collect();
        strew_import::level_lines(&files)
    }
}

job! {
    "import.mask": ReadMask { source: Artifact<Source>, channel: Channel } -> Raster,
    |inputs| strew_formats::read_mask(&*inputs.get(*source)?, *channel)?
}

job! {
    "import.level": Assemble {
        scenes: Vec<(Artifact<Scene>, LevelFile)>,
        heightmaps: Vec<(String, Artifact<HeightField>)>,
        ignore: Vec<Pick>,
    } -> Assembled,
    |inputs| {
        let loaded: Vec<_> = scenes.iter().map(|entry| inputs.get(entry.0)).collect::<Result<_>>()?;
        let fields: Vec<_> = heightmaps.iter().map(|entry| inputs.get(entry.1)).collect::<Result<_>>()?;
        let files: Vec<_> = loaded.iter().zip(scenes).map(|(scene, entry)| (&**scene, &entry.1)).collect();
        let named: Vec<_> = heightmaps.iter().zip(&fields).map(|(entry, field)| (entry.0.as_str(), &**field)).collect();
        strew_import::assemble(&files, &named, ignore)
    }
}

/// All that a build needs of the level as a whole, without its triangles.
#[derive(Serialize, Deserialize)]
pub(crate) struct Listed {
    pub inventory: Arc<Inventory>,
    pub ignored: Vec<Surface>,
    pub idle_ignores: Vec<usize>,
}

job! {
    "import.names": List { level: Artifact<Assembled> } -> Listed,
    |inputs| {
        let level = inputs.get(*level)?;
        let inventory = Arc::new(strew_import::inventory(&level.terrain));
        Listed { inventory, ignored: level.ignored.clone(), idle_ignores: level.idle_ignores.clone() }
    }
}

job! {
    "import.tiles": Cover { level: Artifact<Assembled>, on: Vec<Pick>, window: Rect, tile_size: f64 } -> GroundTiles,
    |inputs| strew_import::ground_tiles(&inputs.get(*level)?.terrain, on, *window, *tile_size)?
}

job! {
    "import.ground": Cut { level: Artifact<Assembled>, window: Rect } -> Terrain,
    |inputs| strew_import::cut(&inputs.get(*level)?.terrain, *window)
}

/// An earlier layer's props of one family, serving as ground.
#[derive(Serialize, Deserialize)]
pub(crate) struct Platforms {
    pub layer: String,
    pub id: String,
    pub meshes: Vec<Artifact<Mesh>>,
    pub placed: Vec<Artifact<Placed>>,
}

job! {
    "import.platforms": Furnish { ground: Artifact<Terrain>, platforms: Vec<Platforms> } -> Terrain,
    |inputs| {
        let load = |group: &Platforms| Ok((inputs.all(&group.meshes)?, inputs.all(&group.placed)?));
        let loaded: Vec<_> = platforms.iter().map(load).collect::<Result<_>>()?;
        let mut furniture = Vec::new();
        for (group, (meshes, placed)) in platforms.iter().zip(&loaded) {
            furniture.extend(placed.iter().flat_map(|tile| &tile.props).map(|prop| Platform {
                layer: &group.layer,
                name: prop_name(&group.id, prop.id),
                mesh: &meshes[usize::from(prop.asset)],
                transform: prop.transform(),
            }));
        }
        strew_import::with_platforms(&*inputs.get(*ground)?, &furniture)
    }
}

job! {
    "import.prop": ReadProp { source: Artifact<Source>, axes: Axes } -> Mesh,
    |inputs| {
        let source = inputs.get(*source)?;
        strew_import::prop_mesh(&strew_import::read_scene(&source)?, *axes, &source.name)?
    }
}

job! {
    "import.kit": ListKit { scene: Artifact<Scene>, nodes: String } -> Vec<String>,
    |inputs| strew_import::kit_props(&*inputs.get(*scene)?, nodes)
}

job! {
    "import.kit-prop": ReadKitProp { scene: Artifact<Scene>, file: String, node: String, axes: Axes } -> Mesh,
    |inputs| {
        let prop = strew_import::kit_prop(&*inputs.get(*scene)?, file, node)?;
        strew_import::prop_mesh(&prop, *axes, &format!("{file}#{node}"))?
    }
}

job! {
    "import.measure": MeasureProp { mesh: Artifact<Mesh> } -> Measure,
    |inputs| strew_import::measure(&*inputs.get(*mesh)?)
}

job! {
    "import.catalogue": Collect { assets: Vec<Artifact<Measure>>, keep_up: bool } -> Catalogue,
    |inputs| {
        let assets = inputs.all(assets)?.into_iter().map(Arc::unwrap_or_clone);
        Catalogue { assets: assets.map(|asset| if *keep_up { strew_orient::kept_up(asset) } else { asset }).collect() }
    }
}

job! {
    "import.appearance": ReadAppearance { source: Artifact<Source>, node: Option<String> } -> (Appearance, Vec<Diagnostic>),
    |inputs| strew_import::read_appearance(&*inputs.get(*source)?, node.as_deref())?
}

job! {
    "import.level-appearance": ReadLevelAppearance { source: Artifact<Source>, ignore: Vec<Pick> } -> (Appearance, Vec<Diagnostic>),
    |inputs| strew_import::read_level_appearance(&*inputs.get(*source)?, ignore)?
}
