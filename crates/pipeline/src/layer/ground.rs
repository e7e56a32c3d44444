//! Where a layer plays out: its tiles, their ground, and the things that its rules refer to.

use super::{Dressed, Part, World, hand::Hand};
use crate::{
    Result,
    context::{Context, blame, gather},
    files::Companions,
    jobs::{cover, gate, import},
    level::Level,
};
use std::{collections::BTreeSet, sync::Arc};
use strew_gate::Rules;
use strew_geometry::{Outline, Rect};
use strew_import::GroundTiles;
use strew_model::{
    Address, Diagnostic, Glob, Pick, Raster, Terrain, Tile,
    settings::{Amount, Layer},
};
use strew_runner::{Artifact, Error};

pub(super) struct Stage<'a, 'b> {
    pub context: &'a Context<'a>,
    pub level: &'a Level,
    pub world: World<'a>,
    pub earlier: &'b [Dressed<'a>],
    pub layer: &'a Layer,
    /// The layer's key in the pipeline.
    pub key: String,
    pub address: Address,
    /// The gate's rules for the layer as a whole.
    pub rules: Arc<Rules>,
    masks: Vec<Artifact<Raster>>,
    /// Its ground inside its regions. The area is nominal: no gate but `within` is taken off.
    pub coverage: GroundTiles,
    pub hand: Hand<'a>,
}

/// Whether one of `picks` is a `layer:` pattern that names this layer.
pub(super) fn names_layer(picks: &[Pick], layer: &Layer) -> bool {
    picks.iter().any(|pick| matches!(pick, Pick::Layer(pattern) if Glob::new(pattern).matches(&layer.name)))
}

pub(crate) fn masks(context: &Context, layer: usize) -> Result<Vec<Artifact<Raster>>> {
    gather(context.settings.layers[layer].controls.masks.iter().enumerate().map(|(number, mask)| {
        let source = context.files.lend(context.runner, &mask.file, Companions::None);
        let raster = source
            .and_then(|source| context.run(&mask.file, None, &import::ReadMask { source, channel: mask.channel }));
        raster.map_err(|error| blame(error, context.place(&format!("layer.{layer}.mask.{number}.file"))))
    }))
}

impl<'a, 'b> Stage<'a, 'b> {
    pub fn new(world: World<'a>, earlier: &'b [Dressed<'a>], index: usize) -> Result<Self> {
        let World { context, level, .. } = world;
        let (layer, key) = (&context.settings.layers[index], format!("layer.{index}"));
        let regions = layer.site.within.iter().map(|region| region.shape.bounds());
        let window = regions.reduce(Rect::union).unwrap_or(Rect::EVERYWHERE);
        let seed = Address(context.settings.seed);
        let (site, controls) = (layer.site.clone(), layer.controls.clone());
        let mut stage = Self {
            context,
            level,
            world,
            earlier,
            layer,
            key,
            address: seed.named(&layer.id).with(layer.seed),
            rules: Arc::new(Rules { site, controls, world: seed, window, band: None, per_node: false }),
            masks: masks(context, index)?,
            coverage: GroundTiles { tiles: Vec::new(), area: 0.0, bounds: Rect::EMPTY },
            hand: Hand::default(),
        };
        stage.coverage = stage.coverage_in(&layer.id, window)?;
        Ok(stage)
    }

    /// The area that groups with no area of their own are sized by. It is rounded so that most edits leave it alone.
    pub fn nominal_area(&self) -> f64 {
        const STEPS: f64 = 12.0;
        super::rung(self.coverage.area.max(1e-6), STEPS) / libm::exp2(0.5 / STEPS)
    }

    /// A message about one of the layer's keys.
    pub fn at(&self, key: &str, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.context.place(&format!("{}.{key}", self.key)))
    }

    /// The parts of the earlier layers that `picks` names.
    pub fn parts_named<'s>(&'s self, picks: &'s [Pick]) -> impl Iterator<Item = (&'a Layer, &'b Part<'a>)> + 's {
        let named = self.earlier.iter().filter(move |dressed| names_layer(picks, dressed.layer));
        named.flat_map(|dressed| dressed.parts.iter().map(|part| (dressed.layer, part)))
    }

    /// The parts of earlier layers that this one keeps out of: all but those that it stands on.
    pub fn obstacles(&self) -> impl Iterator<Item = (&'a Layer, &'b Part<'a>)> {
        let others = self.earlier.iter().filter(|dressed| !names_layer(&self.layer.site.on, dressed.layer));
        others.flat_map(|dressed| dressed.parts.iter().map(|part| (dressed.layer, part)))
    }

    /// The box around the nodes and props that `picks` names.
    pub fn bounds_of(&self, picks: &[Pick]) -> Rect {
        let edge = if picks.contains(&Pick::Edge) { self.coverage.bounds } else { Rect::EMPTY };
        let nodes = edge.union(self.level.bounds(picks));
        self.parts_named(picks).fold(nodes, |all, (_, part)| all.union(part.bounds.grown(part.stock.reach)))
    }

    pub fn coverage_in(&self, subject: &str, window: Rect) -> Result<GroundTiles> {
        let (on, tile_size) = (&self.layer.site.on, self.context.settings.tile_size);
        let job = import::Cover { level: self.level.whole, on: on.clone(), window, tile_size };
        let found =
            self.context.get(subject, None, &job).map_err(|error| blame(error, self.context.place(&self.key)))?;
        let (mut tiles, mut area, mut bounds) =
            (BTreeSet::from_iter(found.tiles.iter().copied()), found.area, found.bounds);
        for (_, part) in self.parts_named(on) {
            if part.kept.values().any(|kept| kept.selection.is_put_off()) {
                return Err(Error::PutOff);
            }
            let reach = part.stock.reach;
            for (tile, _) in part.kept.iter().filter(|(_, kept)| kept.count > 0) {
                let rect = tile.rect(tile_size).intersection(part.bounds).grown(reach).intersection(window);
                tiles.extend(Tile::covering(rect, tile_size).filter(|_| !rect.is_empty()));
            }
            area += part.account.kept as f64 * part.stock.width * part.stock.width / 2.0;
            bounds = bounds.union(part.bounds.grown(reach).intersection(window));
        }
        Ok(GroundTiles { tiles: tiles.into_iter().collect(), area: area * self.share_within(bounds), bounds })
    }

    /// How much of `rect` is inside the layer's regions.
    fn share_within(&self, rect: Rect) -> f64 {
        const SIDE: u32 = 48;
        let within = &self.layer.site.within;
        if within.is_empty() || rect.is_empty() {
            return 1.0;
        }
        let point = |index: u32| {
            rect.min
                + rect.size() * (glam::DVec2::new(f64::from(index % SIDE), f64::from(index / SIDE)) + 0.5)
                    / f64::from(SIDE)
        };
        let inside =
            (0..SIDE * SIDE).filter(|&index| within.iter().any(|region| region.shape.depth(point(index)) >= 0.0));
        inside.count().max(1) as f64 / f64::from(SIDE * SIDE)
    }

    /// The layer's view of a tile and at least `reach` beyond: the level, and the props that it stands on.
    pub fn ground(&self, tile: Tile, reach: f64) -> Result<Artifact<Terrain>> {
        let mut ground = self.level.ground(self.context, tile, reach)?;
        let (margin, tile_size) = (crate::level::margin_for(reach), self.context.settings.tile_size);
        if let Amount::Hide(hide) = &self.layer.amount {
            let job = cover::Without { ground, hide: hide.meshes.clone() };
            ground = self.context.run(&format!("{} with a {margin} m margin", self.layer.id), Some(tile), &job)?;
        }
        let platforms = self.parts_named(&self.layer.site.on).map(|(layer, part)| import::Platforms {
            layer: layer.name.clone(),
            id: layer.id.clone(),
            meshes: part.stock.assets.iter().map(|asset| asset.mesh).collect(),
            placed: part
                .kept_in(tile.rect(tile_size).grown(margin + part.stock.reach), tile_size)
                .map(|kept| kept.placed)
                .collect(),
        });
        let platforms: Vec<_> = platforms.filter(|group| !group.placed.is_empty()).collect();
        if platforms.is_empty() {
            return Ok(ground);
        }
        self.context.run(
            &format!("{} with a {margin} m margin", self.layer.id),
            Some(tile),
            &import::Furnish { ground, platforms },
        )
    }

    /// What `picks` names within `reach` of a tile, seen from above. `key` says which rule wants it.
    pub fn outline(&self, key: &str, picks: &[Pick], tile: Tile, reach: f64) -> Result<Artifact<Outline>> {
        // A rim is only sure two metres inside the ground that it is traced on.
        let (margin, tile_size) = (crate::level::margin_for(reach + 3.0), self.context.settings.tile_size);
        let window = tile.rect(tile_size).grown(margin - 2.0);
        let props =
            self.parts_named(picks).flat_map(|(_, part)| part.kept_in(window.grown(part.stock.radius), tile_size));
        let job = gate::Trace {
            ground: self.ground(tile, margin)?,
            names: picks.to_vec(),
            on: self.layer.site.on.clone(),
            props: props.filter_map(|kept| kept.footprints).collect(),
            window,
        };
        self.context.run(&format!("{} `{key}` within {margin} m", self.layer.id), Some(tile), &job)
    }

    /// The outline of what the layer avoids, for props that reach `reach` from their spots.
    pub fn avoided(&self, tile: Tile, reach: f64) -> Result<Option<Artifact<Outline>>> {
        let avoid = &self.layer.site.avoid;
        (!avoid.is_empty())
            .then(|| self.outline("avoid", avoid, tile, (3.0 * reach).max(Outline::ENCLOSURE_REACH)))
            .transpose()
    }

    /// The outline of a structure, for a band that ends at `distance`.
    pub fn structure(&self, picks: &[Pick], tile: Tile, distance: f64) -> Result<Artifact<Outline>> {
        let names: Vec<String> = picks.iter().map(Pick::to_string).collect();
        self.outline(
            &format!("around {}", names.join(", ")),
            picks,
            tile,
            (distance + 1.0).max(Outline::ENCLOSURE_REACH),
        )
    }

    /// All that the gate reads on a tile under `rules`, whose band, if they have one, is around `structure`.
    pub fn around(&self, tile: Tile, rules: &Rules, structure: &[Pick]) -> Result<gate::Around> {
        let (near, away) = (rules.controls.near.iter().enumerate(), rules.controls.away.iter().enumerate());
        Ok(gate::Around {
            ground: self.ground(tile, 0.0)?,
            avoid: self.avoided(tile, 0.0)?,
            around: rules.band.map(|band| self.structure(structure, tile, band[1])).transpose()?,
            near: near
                .map(|(n, near)| self.outline(&format!("near.{n}"), &near.to, tile, near.distance + near.fade))
                .collect::<Result<_>>()?,
            away: away
                .map(|(n, away)| self.outline(&format!("away.{n}"), &away.from, tile, away.distance + away.fade))
                .collect::<Result<_>>()?,
            masks: self.masks.clone(),
        })
    }
}
