//! One layer, from its settings to audited props.
//!
//! A layer is placed as a series of parts: its piles, then the rest of its bands, its patches, and its even scatter,
//! one family at a time. Each part has its own random address and its own target, and keeps out of those before it.

mod audit;
mod candidate;
mod centres;
mod chain;
mod cover;
mod fill;
mod ground;
mod hand;
mod limits;
mod names;
mod narrow;
mod obstacle;
mod part;
mod patches;
mod pattern;
mod piles;
mod recipe;
mod shortfall;
mod stands;
mod stations;
mod summary;
mod why;

pub(crate) use candidate::{Candidate, candidates_of};
pub(crate) use ground::masks;
pub(crate) use names::check_names;
pub(crate) use part::{Kept, Part, Tried};
pub(crate) use shortfall::amount_key;
pub use why::{LayerAnswer, PlaceAnswer, Story};

use crate::{LayerReport, Result, context::Context, family::Stock, level::Level, shard::if_ready};
use ground::Stage;
use std::collections::BTreeMap;
use strew_model::{Diagnostic, Finding, Prop, Tile, settings::Layer};

/// What every layer is built from.
#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub context: &'a Context<'a>,
    pub level: &'a Level,
    pub stocks: &'a [Stock],
}

/// A finished layer.
pub(crate) struct Dressed<'a> {
    pub layer: &'a Layer,
    pub parts: Vec<Part<'a>>,
    /// How many of the first parts are props held by hand edits.
    pub held_parts: usize,
    /// The warning for each hand edit that does not hold.
    pub unmet_edits: BTreeMap<u64, Diagnostic>,
    pub findings: Vec<Finding>,
    pub report: LayerReport,
    pub measured: audit::Measured,
}

impl<'a> World<'a> {
    /// Dresses a layer and those before it.
    pub fn dress_through(self, last: usize) -> Result<Vec<Dressed<'a>>> {
        let mut layers = Vec::new();
        for index in 0..=last {
            layers.push(dress(self, &layers, index)?);
        }
        Ok(layers)
    }
}

impl<'a> Dressed<'a> {
    /// Holds the centre of every prop.
    pub fn bounds(&self) -> strew_geometry::Rect {
        self.parts.iter().fold(Default::default(), |all, part| part.bounds.union(all))
    }

    /// One of its props before bed-in, with its family.
    pub fn find(&self, context: &Context, id: u64) -> Result<Option<(&'a Stock, Prop)>> {
        for part in &self.parts {
            if let Some((_, seated)) = hand::kept_among(context, part, &[id])?.first() {
                return Ok(Some((part.stock, seated.prop)));
            }
        }
        Ok(None)
    }
}

pub(crate) fn dress<'a>(world: World<'a>, earlier: &[Dressed<'a>], index: usize) -> Result<Dressed<'a>> {
    let mut stage = Stage::new(world, earlier, index)?;
    let recipes = recipe::recipes(&stage)?;
    let hand::Amended { parts, held_parts, unmet: unmet_edits } =
        hand::place_with_edits(&mut stage, index, &recipes, |stage| place_parts(stage, index, &recipes))?;
    if world.context.runner.backlog().is_some() {
        // A shard audits its own tiles, and leaves what there is to say about the layer to the gather.
        if_ready(audit::audit(&stage, &parts))?;
        return Ok(Dressed {
            layer: stage.layer,
            parts,
            held_parts,
            unmet_edits,
            findings: Vec::new(),
            report: LayerReport::default(),
            measured: Default::default(),
        });
    }
    let (mut findings, census, measured) = audit::audit(&stage, &parts)?;
    let (cover, exposed) = parts.iter().rev().find_map(|part| part.covered.clone()).unzip();
    findings.extend(exposed.into_iter().flatten());
    let report = LayerReport { cover, ..summary::summarise(&stage, &parts, census)? };
    Ok(Dressed { layer: stage.layer, parts, held_parts, unmet_edits, findings, report, measured })
}

fn place_parts<'a>(stage: &Stage<'a, '_>, index: usize, recipes: &[recipe::Recipe<'a>]) -> Result<Vec<Part<'a>>> {
    let (context, mut parts) = (stage.context, Vec::new());
    let layer_count = context.options.narrowing.layer_count(&context.settings.layers);
    for (number, recipe) in recipes.iter().enumerate() {
        let is_last = number + 1 == recipes.len() && index + 1 == layer_count;
        let plan = chain::Plan::new(stage, recipe, &parts, is_last)?;
        limits::check_room(&plan)?;
        let part = recipe.pattern.place(&plan)?;
        parts.push(part);
    }
    Ok(parts)
}

/// The tiles where a layer has ground in the level itself, leaving out any props that it stands on.
pub(crate) fn level_tiles(world: World, index: usize) -> Result<Vec<Tile>> {
    Ok(Stage::new(world, &[], index)?.coverage.tiles)
}

/// The next value up on a fixed ladder with `steps` to each doubling. An estimate that is rounded to it rarely
/// changes with a small edit, so the jobs that depend on it stay cached.
fn rung(value: f64, steps: f64) -> f64 {
    libm::exp2((libm::log2(value.max(1e-12)) * steps).ceil() / steps)
}
