//! Asks for what a layer's jobs read around each tile: its ground, and the outlines that its rules refer to.

use crate::{
    block::Block,
    context::Context,
    failure::{Result, blame},
    jobs::{cover, gate, import, mix::MixFamily},
    load::{masks, project::LoadedProject},
    place::{fields::FieldJobs, merging},
    placed::{LayerSetup, PlacedLayer, PlacedPart},
};
use std::{collections::BTreeSet, sync::Arc};
use strew_gate::{Rules, reach};
use strew_geometry::{Outline, Rect};
use strew_import::{GroundTiles, ground_margin};
use strew_model::{
    Address, Diagnostic, KeepOut, LayerDiagnostic, Pick, Terrain, Tile, names_layer,
    settings::{Amount, Layer, MixEntry},
};
use strew_runner::{Artifact, Digest, Error};

pub struct LayerDriver<'a> {
    pub context: &'a Context<'a>,
    pub project: &'a LoadedProject,
    pub layer: &'a Layer,
    pub(crate) setup: LayerSetup,
    earlier: Vec<&'a PlacedLayer>,
    /// The earlier parts that it stands on or goes against.
    platforms: Vec<EarlierPart<'a>>,
    /// Between them, these two hold its `obstacles`. It keeps out of all of a block by its own `collide`.
    pub(crate) blocks: Vec<Arc<Block>>,
    pub(crate) unmerged: Vec<(EarlierPart<'a>, KeepOut)>,
}

/// A part of an earlier layer.
#[derive(Clone, Copy)]
pub(crate) struct EarlierPart<'a> {
    pub layer: &'a Layer,
    pub part: &'a PlacedPart,
}

impl EarlierPart<'_> {
    /// Its props on the tiles that may have one's centre in `window`.
    pub fn as_platforms(self, window: Rect, tile_size: f64) -> import::Platforms {
        import::Platforms {
            layer: self.layer.name.clone(),
            id: self.layer.id.clone(),
            meshes: self.part.family.meshes.clone(),
            placed: self.part.kept_in(window, tile_size).map(|kept| kept.placed).collect(),
        }
    }
}

/// Whether the props of `layer` stand on those of `earlier`, or go against them.
fn rests_on(layer: &Layer, earlier: &Layer) -> bool {
    names_layer(&layer.site.on, &earlier.name) || names_layer(&layer.site.against, &earlier.name)
}

impl<'a> LayerDriver<'a> {
    pub(crate) fn new(
        context: &'a Context<'a>,
        project: &'a LoadedProject,
        earlier: Vec<&'a PlacedLayer>,
        index: usize,
    ) -> Result<Self> {
        let (layer, world) = (&context.settings.layers[index], Address(context.settings.seed));
        let search = gate::FindEnclosed { level: project.level.whole, on: layer.site.on.clone() };
        let (masks, mut rules) = (masks::of_layer(context, index)?, Rules::of_layer(layer, world));
        rules.controls.masks = masks.iter().map(|mask| mask.settings.clone()).collect();
        let setup = LayerSetup {
            index,
            address: world.named(&layer.id).with(layer.seed),
            rules: Arc::new(rules.clone()),
            masks: masks.iter().map(|mask| mask.raster).collect(),
            ground: GroundTiles::default(),
            faced: None,
            enclosed: (!layer.site.open_sky && !layer.site.any_face)
                .then(|| context.run(&layer.id, None, &search))
                .transpose()?,
            blocks: None,
        };
        let mut driver = Self::with(context, project, layer, setup, earlier);
        driver.setup.rules = Arc::new(rules.at_walls(driver.bounds_of(&layer.site.against)));
        driver.setup.ground = driver.ground_tiles(&layer.id, driver.setup.rules.window)?;
        driver.setup.blocks = merging::blocks_before(context, &driver.earlier, index, &driver.setup.ground)?;
        Ok(driver.with_obstacles())
    }

    fn with(
        context: &'a Context<'a>,
        project: &'a LoadedProject,
        layer: &'a Layer,
        setup: LayerSetup,
        earlier: Vec<&'a PlacedLayer>,
    ) -> Self {
        let (platforms, blocks, unmerged) = Default::default();
        let driver = Self { context, project, layer, setup, earlier, platforms, blocks, unmerged };
        Self { platforms: driver.earlier_parts(|earlier| rests_on(layer, earlier)).collect(), ..driver }
    }

    /// Lists `blocks` and `unmerged` once, since every tile asks for them.
    fn with_obstacles(self) -> Self {
        let obstacles = self.earlier.iter().filter(|placed| self.is_obstacle(&placed.settings));
        let obstacles = Vec::from_iter(obstacles.map(|&placed| (placed, self.keep_out(&placed.settings))));
        let is_plain = |&layer: &usize| {
            let found = obstacles.binary_search_by_key(&layer, |(placed, _)| placed.index());
            found.is_ok_and(|place| obstacles[place].1 == self.layer.site.collide.into())
        };
        let blocks = self.setup.blocks.iter().flatten().filter(|block| block.layers.iter().all(is_plain));
        let (blocks, mut unmerged) = (Vec::from_iter(blocks.cloned()), Vec::new());
        for &(placed, keep_out) in &obstacles {
            let is_merged = blocks.iter().any(|block| block.layers.contains(&placed.index()));
            let parts = if is_merged { &placed.parts[..placed.held_parts] } else { &placed.parts[..] };
            unmerged.extend(parts.iter().map(|part| (EarlierPart { layer: &placed.settings, part }, keep_out)));
        }
        Self { blocks, unmerged, ..self }
    }

    /// The driver that `placed` had, to ask for further jobs with.
    pub(crate) fn resume(
        context: &'a Context<'a>,
        project: &'a LoadedProject,
        earlier: Vec<&'a PlacedLayer>,
        placed: &'a PlacedLayer,
    ) -> Self {
        Self::with(context, project, &placed.settings, placed.setup.clone(), earlier).with_obstacles()
    }

    /// Covers all that a tile's jobs read of it, but for the settings, the files, and the props of earlier layers.
    ///
    /// Those props' families are in it, since they decide how far a job looks for them.
    pub(crate) fn digest(&self) -> Digest {
        let LayerSetup { index, rules, faced, enclosed, .. } = &self.setup;
        let families = BTreeSet::from_iter(self.earlier_parts(|_| true).map(|it| (&it.layer.id, &it.part.family.name)));
        let blocks = Vec::from_iter(self.blocks.iter().map(|block| block.parts));
        Digest::of_value(&(index, rules, faced, enclosed, families, blocks))
    }

    pub(crate) fn fields(&self) -> FieldJobs<'a> {
        FieldJobs::new(self.context, self.project, self.earlier.clone(), &self.layer.site.on)
    }

    pub(crate) fn tile_size(&self) -> f64 {
        self.context.settings.tile_size
    }

    /// One for each entry of the mix.
    pub(crate) fn mix_families(&self) -> Vec<MixFamily> {
        let entry = |(entry, share): (&MixEntry, f64)| {
            let family = self.project.family(&entry.family);
            let (rest, keep_up) = (family.settings.rest, family.settings.keep_up);
            MixFamily { share, assets: family.catalogue, pool: family.pool.clone(), rest, keep_up }
        };
        self.layer.mix.iter().zip(strew_features::shares(&self.layer.mix)).map(entry).collect()
    }

    /// Where one of the layer's keys was typed, or else the layer.
    pub(crate) fn place(&self, key: &str) -> Option<&'a strew_model::Place> {
        self.context.place(&format!("layer.{}.{key}", self.setup.index))
    }

    pub(crate) fn locate(&self, LayerDiagnostic { key, diagnostic }: LayerDiagnostic) -> Diagnostic {
        diagnostic.at(self.place(&key))
    }

    /// Ends the build with a stage's refusal.
    pub(crate) fn fail(&self, refusal: LayerDiagnostic) -> Error {
        self.locate(refusal).into()
    }

    pub(crate) fn note(&self, diagnostics: impl IntoIterator<Item = LayerDiagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.context.note(self.locate(diagnostic)));
    }

    fn earlier_parts(&self, is_wanted: impl Fn(&Layer) -> bool) -> impl Iterator<Item = EarlierPart<'a>> {
        let layers = self.earlier.iter().filter(move |placed| is_wanted(&placed.settings));
        layers.flat_map(|&placed| placed.parts.iter().map(|part| EarlierPart { layer: &placed.settings, part }))
    }

    /// The parts of the earlier layers that `picks` names.
    pub(crate) fn parts_named(&self, picks: &[Pick]) -> impl Iterator<Item = EarlierPart<'a>> {
        self.earlier_parts(|layer| names_layer(picks, &layer.name))
    }

    /// The parts of earlier layers that this one keeps out of: all but those that it meets as it does the level, or overlaps.
    pub(crate) fn obstacles(&self) -> impl Iterator<Item = EarlierPart<'a>> {
        self.earlier_parts(|layer| self.is_obstacle(layer))
    }

    fn is_obstacle(&self, earlier: &Layer) -> bool {
        !rests_on(self.layer, earlier) && !names_layer(&self.layer.overlap.layers, &earlier.name)
    }

    /// What this layer's props keep out of, of the props of `other`, which may be itself.
    pub(crate) fn keep_out(&self, other: &Layer) -> KeepOut {
        let mut carried = vec![self.layer];
        for earlier in self.earlier.iter().rev().map(|placed| &placed.settings) {
            if carried.iter().any(|layer| names_layer(&layer.site.on, &earlier.name)) {
                carried.push(earlier);
            }
        }
        if carried[1..].iter().any(|carrier| carrier.id == other.id) {
            KeepOut::Carrier
        } else if other.id == self.layer.id && other.overlap.own {
            KeepOut::Nothing
        } else {
            self.layer.site.collide.into()
        }
    }

    /// The box around the nodes and props that `picks` names.
    pub(crate) fn bounds_of(&self, picks: &[Pick]) -> Rect {
        let edge = if picks.contains(&Pick::Edge) { self.setup.ground.bounds } else { Rect::EMPTY };
        let props = self.parts_named(picks).map(|EarlierPart { part, .. }| part.bounds.grown(part.family.size.reach));
        props.fold(edge.union(self.project.level.bounds(picks)), Rect::union)
    }

    /// The layer's ground inside `window`: that of the level, and the props that it stands on.
    pub(crate) fn ground_tiles(&self, subject: &str, window: Rect) -> Result<GroundTiles> {
        let (on, tile_size) = (&self.layer.site.on, self.tile_size());
        let job = import::FindTiles {
            level: self.project.level.whole,
            on: on.clone(),
            window,
            tile_size,
            any_face: self.layer.site.any_face,
        };
        let level = self.context.get(subject, None, &job).map_err(|error| blame(error, self.place("")))?;
        let (mut tiles, mut area, mut bounds) = (level.tiles.clone(), level.area, level.bounds);
        for EarlierPart { part, .. } in self.parts_named(on) {
            let (reach, mut props) = (part.family.size.reach, 0);
            for (tile, kept) in part.occupied() {
                self.context.runner.require(kept.selection)?;
                props += kept.count;
                let rect = tile.rect(tile_size).intersection(part.bounds).grown(reach).intersection(window);
                tiles.extend(Tile::covering(rect, tile_size).filter(|_| !rect.is_empty()));
            }
            area += part.family.size.top_area(props);
            bounds = bounds.union(part.bounds.grown(reach).intersection(window));
        }
        tiles.sort();
        tiles.dedup();
        Ok(GroundTiles { tiles, area: area * self.setup.rules.share_within(bounds), bounds })
    }

    /// The layer's view of a tile and at least `reach` beyond: the level, and the props that it stands on or goes against.
    pub fn ground(&self, tile: Tile, reach: f64) -> Result<Artifact<Terrain>> {
        let (ground, hide) = (self.ground_to_measure(tile, reach)?, self.layer.overlap.level.clone());
        if hide.is_empty() {
            return Ok(ground);
        }
        let subject = format!("{} `overlap` with a {} m margin", self.layer.id, ground_margin(reach));
        self.context.run(&subject, Some(tile), &cover::Without { ground, hide })
    }

    /// The same with what its props may pass through, which distances are still measured from.
    fn ground_to_measure(&self, tile: Tile, reach: f64) -> Result<Artifact<Terrain>> {
        let mut ground = self.project.level.ground(self.context, tile, reach)?;
        let (margin, tile_size) = (ground_margin(reach), self.tile_size());
        let subject = || format!("{} with a {margin} m margin", self.layer.id);
        if let Amount::Hide(hide) = &self.layer.amount {
            ground = self.context.run(&subject(), Some(tile), &cover::Without { ground, hide: hide.meshes.clone() })?;
        }
        let platforms = self.platforms.iter().map(|earlier| {
            earlier.as_platforms(tile.rect(tile_size).grown(margin + earlier.part.family.size.reach), tile_size)
        });
        let platforms: Vec<_> = platforms.filter(|group| !group.placed.is_empty()).collect();
        if platforms.is_empty() {
            return Ok(ground);
        }
        self.context.run(&subject(), Some(tile), &import::AddPlatforms { ground, platforms })
    }

    /// What `picks` names within `reach` of a tile, seen from above. `key` says which rule wants it.
    pub(crate) fn outline(&self, key: &str, picks: &[Pick], tile: Tile, reach: f64) -> Result<Artifact<Outline>> {
        let (margin, tile_size) = (ground_margin(reach::of_outline_ground(reach)), self.tile_size());
        let window = tile.rect(tile_size).grown(margin - reach::RIM_INSET);
        let parts = self.parts_named(picks).map(|earlier| earlier.part);
        let props = parts.flat_map(|part| part.kept_in(window.grown(part.family.size.radius), tile_size));
        let job = gate::Trace {
            ground: self.ground_to_measure(tile, margin)?,
            names: picks.to_vec(),
            on: self.layer.site.on.clone(),
            props: props.filter_map(|kept| kept.footprints).collect(),
            sheets: self.project.level.sheets(picks, window, self.layer.site.open_sky),
            window,
        };
        self.context.run(&format!("{} `{key}` within {margin} m", self.layer.id), Some(tile), &job)
    }

    /// The outline of what `avoid` names, for props that reach `prop_reach` from their spots.
    pub(crate) fn avoided(&self, avoid: &[Pick], tile: Tile, prop_reach: f64) -> Result<Option<Artifact<Outline>>> {
        (!avoid.is_empty()).then(|| self.outline("avoid", avoid, tile, reach::of_avoided(prop_reach))).transpose()
    }

    /// The outline of a structure, for a band that ends at `distance`.
    pub(crate) fn structure(&self, picks: &[Pick], tile: Tile, distance: f64) -> Result<Artifact<Outline>> {
        let names: Vec<String> = picks.iter().map(Pick::to_string).collect();
        self.outline(&format!("around {}", names.join(", ")), picks, tile, reach::of_structure(distance))
    }
}
