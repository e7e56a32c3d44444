//! Fields: a number for each point of the ground. Each source has a file here.
//!
//! A source that reads more than the point itself is baked once for each tile. Its value at a point depends only on what
//! lies within its reach, and never on the tile, so tiles leave no seam and an edit stays local.

mod below;
mod canopy;
mod curvature;
mod distance;
mod lattice;
mod paint;
mod shelter;
mod terrain;
mod wetness;

pub use canopy::Crowns;
pub use paint::Paint;

use crate::controls::{GroundPoint, mask::brightness, noise};
use lattice::{Lattice, LatticePlan};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strew_geometry::{Ground, Outline, Rect};
use strew_model::{
    Address, Diagnostic, Pick, Raster, Terrain,
    settings::{FieldSource, Range},
};

/// What a source has worked out around one tile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Baked {
    Lattice(Lattice),
    Walls(Ground),
    Crowns(Crowns),
    Paint(Paint),
}

fn lattice_plan(source: &FieldSource) -> Option<LatticePlan> {
    match *source {
        FieldSource::Curvature { size } => Some(curvature::plan(size)),
        FieldSource::Wetness { reach } => Some(wetness::plan(reach)),
        FieldSource::Below { slope, reach } => Some(below::plan(slope, reach)),
        _ => None,
    }
}

/// How far beyond its window `bake` reads the ground, for a source that is baked from the ground.
pub fn ground_reach(source: &FieldSource) -> Option<f64> {
    match *source {
        FieldSource::Shelter { reach, .. } => Some(reach),
        _ => lattice_plan(source).map(|plan| plan.reach()),
    }
}

/// Bakes a source that has a `ground_reach`, for the points of `window`. `on` is the ground whose shape it reads.
pub fn bake(source: &FieldSource, terrain: &Terrain, on: &[Pick], window: Rect) -> Result<Baked, Diagnostic> {
    Ok(match lattice_plan(source) {
        Some(plan) => Baked::Lattice(plan.bake(terrain, on, window)?),
        None => Baked::Walls(shelter::walls(terrain, window.grown(ground_reach(source).unwrap_or_default()))),
    })
}

/// The values that a source usually runs between, on a level whose heights span `heights`.
pub fn usual_range(source: &FieldSource, heights: Range) -> Range {
    match *source {
        FieldSource::Slope => [0.0, 60.0],
        FieldSource::Altitude => heights,
        FieldSource::Curvature { .. } => [-1.0, 1.0],
        FieldSource::Distance { reach, .. } => [0.0, reach],
        _ => [0.0, 1.0],
    }
}

/// One use of a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub source: FieldSource,
    pub ramp: Option<Range>,
    pub is_inverted: bool,
    /// Addresses noise.
    pub world: Address,
}

/// What a term's source reads around one tile.
#[derive(Default)]
pub struct SourceData {
    pub baked: Option<Arc<Baked>>,
    pub outline: Option<Arc<Outline>>,
    pub mask: Option<Arc<Raster>>,
    pub parts: Vec<Sampler>,
}

type ValueAt = Box<dyn Fn(&GroundPoint) -> f64 + Send + Sync>;

/// Gives a term's value at any point around one tile.
pub struct Sampler {
    source: ValueAt,
    ramp: Option<Range>,
    is_inverted: bool,
}

impl Sampler {
    pub fn new(term: &Term, SourceData { baked, outline, mask, parts }: SourceData) -> Self {
        let source: ValueAt = match term.source.clone() {
            FieldSource::Slope => Box::new(terrain::slope),
            FieldSource::Altitude => Box::new(|point| point.y),
            FieldSource::Aspect { toward } => Box::new(move |point| terrain::aspect(point, toward)),
            FieldSource::Distance { shapes, reach, .. } => Box::new(distance::to(outline, shapes, reach)),
            FieldSource::Noise { size, seed, invert } => {
                let address = noise::address(term.world, seed);
                // A layer's `noise` is open where the level is low, and the field is high in the same places.
                Box::new(move |point| one_minus_if(!invert, noise::level(address, point.at / size)))
            }
            FieldSource::Mask(settings) => {
                let (brightness, raster) = (brightness(&settings), mask.unwrap_or_default());
                Box::new(move |point| brightness(&raster, point.at))
            }
            FieldSource::All(_) => Box::new(move |point| parts.iter().map(|part| part.value(point)).product()),
            FieldSource::Any(_) => {
                Box::new(move |point| parts.iter().map(|part| part.value(point)).fold(f64::MIN, f64::max))
            }
            source => Box::new(move |point| match (baked.as_deref(), &source) {
                (Some(Baked::Lattice(lattice)), _) => lattice.interpolated(point.at),
                (Some(Baked::Crowns(crowns)), _) => crowns.cover(point),
                (Some(Baked::Paint(paint)), _) => paint.value(point),
                (Some(Baked::Walls(walls)), &FieldSource::Shelter { reach, wind }) => {
                    shelter::value(walls, point, reach, wind)
                }
                _ => unreachable!("every other source is baked"),
            }),
        };
        Self { source, ramp: term.ramp, is_inverted: term.is_inverted }
    }

    pub fn before_ramp(&self, point: &GroundPoint) -> f64 {
        (self.source)(point)
    }

    #[inline]
    pub fn value(&self, point: &GroundPoint) -> f64 {
        let value = self.before_ramp(point);
        one_minus_if(
            self.is_inverted,
            self.ramp.map_or(value, |[from, to]| ((value - from) / (to - from)).clamp(0.0, 1.0)),
        )
    }

    /// The value, kept from 0 to 1.
    #[inline]
    pub fn share(&self, point: &GroundPoint) -> f64 {
        self.value(point).clamp(0.0, 1.0)
    }
}

fn one_minus_if(is_inverted: bool, value: f64) -> f64 {
    if is_inverted { 1.0 - value } else { value }
}
