//! What the page shows, whether it is of a build or of a scene.

use super::density::Density;
use glam::DVec3;
use std::collections::BTreeMap;
use strew_geometry::Rect;
use strew_model::{Coordinates, Diagnostic, Finding, MOST_ITEMISED, Reading, ReadingCounts, Reason};

/// A map's width and height in its own units.
pub(super) const MAP_SIDE: u32 = 1000;

/// The layers divide these three totals between them, which bounds the size of the file and the work of a browser.
const PAGE_DOTS: u64 = 15_000;
const PAGE_BACKDROP_PIXELS: u64 = 4_000_000;
const PAGE_CELLS: u64 = 120_000;
/// One layer gets no more than these, since its map is only part of a window.
const MOST_BACKDROP_SIDE: u64 = 720;
const MOST_LAYER_CELLS: u64 = 20_000;

/// How much each layer may put on the page, so that its size does not grow with the world.
#[derive(Clone, Copy)]
pub struct Budget {
    /// Props that are drawn one by one.
    pub dots: u64,
    /// The side of a backdrop in pixels.
    pub backdrop: u32,
    cells: u64,
}

impl Budget {
    pub fn among(layers: usize) -> Self {
        let layers = layers.max(1) as u64;
        Self {
            dots: (PAGE_DOTS / layers).min(MOST_ITEMISED),
            backdrop: (PAGE_BACKDROP_PIXELS / layers).isqrt().min(MOST_BACKDROP_SIDE) as u32,
            cells: (PAGE_CELLS / layers).clamp(1, MOST_LAYER_CELLS),
        }
    }

    /// How many cells to have along each side of a [`Density`] of so many spots.
    pub fn side(self, spots: u64) -> u32 {
        if spots <= self.cells { MAP_SIDE } else { self.cells.isqrt() as u32 }
    }
}

pub struct Page<'a> {
    /// The file that was built or audited.
    pub title: &'a str,
    /// An audited scene has none.
    pub seed: Option<u64>,
    pub ok: bool,
    pub coordinates: Coordinates,
    /// Worst first, and a PNG for each of the first few.
    pub findings: &'a [Finding],
    pub close_ups: Vec<Vec<u8>>,
    /// The kind of prop that each finding is on, if they have kinds.
    pub kinds: Vec<&'a str>,
    /// What `reseat` has moved.
    pub mends: Vec<Mend<'a>>,
    pub diagnostics: &'a [Diagnostic],
    pub backdrops: Vec<Backdrop>,
    pub layers: Vec<Layer<'a>>,
    pub stages: Vec<StageTiming<'a>>,
    pub limits: Limits,
}

pub struct Mend<'a> {
    pub id: &'a str,
    /// What was wrong, and what was done.
    pub text: String,
    pub at: DVec3,
    /// PNGs of before and after, for the first few.
    pub pictures: Option<[Vec<u8>; 2]>,
}

/// A square of the world, and a picture of the level there.
pub struct Backdrop {
    pub frame: Rect,
    pub png: Vec<u8>,
}

/// The audit's thresholds, which the plots mark. A check that is off has none.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// In metres.
    pub floating: Option<f64>,
    /// In degrees.
    pub propped: Option<f64>,
}

#[derive(Default)]
pub struct Layer<'a> {
    pub name: &'a str,
    /// Indexes the page's backdrops.
    pub backdrop: usize,
    /// Where its props may be. The map of a wide layer is cropped to this.
    pub bounds: Rect,
    pub families: Vec<Family<'a>>,
    /// Absent for props that strew did not place.
    pub funnel: Option<Funnel>,
    /// Each prop, or if there are too many, how many of each family are where.
    pub dots: Vec<Dot<'a>>,
    pub binned_props: Density<usize>,
    pub refused: Density<Reason>,
    /// Where its findings are.
    pub faults: Vec<DVec3>,
    pub reading_counts: ReadingCounts,
    pub curves: Vec<Curve>,
}

impl Layer<'_> {
    /// Only the worst findings are ringed, since more rings would hide the map.
    pub(super) fn ringed(&self) -> &[DVec3] {
        const MOST_RINGS: usize = 200;
        &self.faults[..self.faults.len().min(MOST_RINGS)]
    }

    pub(super) fn placed(&self) -> u64 {
        self.families.iter().map(|family| family.placed).sum()
    }
}

pub struct Family<'a> {
    pub name: &'a str,
    pub placed: u64,
    pub nearest: Option<NearestNeighbour>,
}

/// The distance from a prop to the nearest of its family, in metres.
#[derive(Clone, Copy)]
pub struct NearestNeighbour {
    pub median: f64,
    /// The median in a uniform draw of as many props.
    pub if_uniform: f64,
}

/// How many of a layer's candidates got how far.
pub struct Funnel {
    pub requested: u64,
    /// Whether a target was missed. A density is only an expectation.
    pub fell_short: bool,
    pub refused: BTreeMap<Reason, u64>,
    /// Props that seated but were not needed.
    pub spare: u64,
}

pub struct Dot<'a> {
    pub id: String,
    /// Indexes the layer's families.
    pub family: usize,
    pub asset: &'a str,
    pub at: DVec3,
    pub scale: f32,
    pub reading: Option<Reading>,
}

/// What was still lacking as a top-up went on.
pub struct Curve {
    pub name: String,
    /// The number of the pass that the first value follows.
    pub first_pass: usize,
    pub values: Vec<f64>,
    /// Follows a value, as in "12 short".
    pub unit: &'static str,
}

pub struct StageTiming<'a> {
    pub name: &'a str,
    pub ran: u64,
    pub cached: u64,
    pub busy_ms: f64,
}
