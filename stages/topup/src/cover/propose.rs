//! Spots to try around what still shows.

use super::Seam;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_geometry::{heading, plan};
use strew_model::{Address, Measure, Proposal, Tile, settings::Range};

/// Spots for each cell in the first pass. Each later pass has less to hide and less room, and tries twice as many.
const FIRST_TRIES: usize = 10;
const MOST_TRIES: usize = 30;
/// A pass tries about this many spots on a seam at least, so that a short one has a choice, and at most, for memory.
const LEAST_SPOTS: usize = 800;
const MOST_SPOTS: usize = 300_000;
/// In metres, so that a size can be divided by.
const LEAST_SIZE: f64 = 1e-3;
/// Cells are well under a prop's size, so that spots are tried all along what shows.
const CELLS_PER_RADIUS: f64 = 4.0;
/// In the largest prop's radii. The farther spots are for companions, and for hiding from a viewer to one side.
const FARTHEST_RADII: f64 = 3.0;
/// What shows this many cells higher, which is one usual prop's length, gets spots of its own.
const STOREY_CELLS: f64 = 8.0;

/// The size of a family's props, which sets how finely cover is worked out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CoverSize {
    /// Half the longest side of an average prop, and of the largest.
    pub usual: f64,
    pub largest: f64,
}

impl CoverSize {
    /// From each asset that may be drawn, with its scales.
    pub fn of<'a>(assets: impl IntoIterator<Item = (&'a Measure, Range)>) -> Self {
        let (mut sum, mut count, mut largest) = (0.0, 0.0f64, LEAST_SIZE);
        for (asset, [low, high]) in assets {
            let radius = asset.size().max_element() / 2.0;
            (sum, count, largest) = (sum + radius * (low + high) / 2.0, count + 1.0, largest.max(radius * high));
        }
        Self { usual: (sum / count.max(1.0)).max(LEAST_SIZE), largest }
    }

    /// The side of the world cells that address proposals.
    pub(super) fn cell(self) -> f64 {
        self.usual / CELLS_PER_RADIUS
    }

    /// No spot is proposed farther than this from the middle of a cell that shows.
    pub(super) fn farthest_offset(self) -> f64 {
        FARTHEST_RADII * self.largest
    }
}

/// The spots for the seam's next pass. Most are close to it, and a few well to one side.
pub fn propose(seam: &Seam, address: Address, prop_size: CoverSize) -> Vec<Proposal> {
    let (size, pass) = (prop_size.cell(), seam.passes.len());
    let mut cells: BTreeMap<(Tile, i64), f64> = BTreeMap::new();
    for piece in &seam.showing {
        piece.visit_points(size / 2.0, |point| {
            let storey = strew_geometry::floor(point.y / (STOREY_CELLS * size));
            cells.entry((Tile::of(plan(point), size), storey)).or_insert(point.y);
        });
    }
    let share = |spots: usize| spots / cells.len().max(1);
    let tries = (FIRST_TRIES << pass).min(MOST_TRIES).clamp(share(LEAST_SPOTS), share(MOST_SPOTS)).max(1);
    let around = |(&(cell, storey), &height): (&(Tile, i64), &f64)| {
        let address = address.with(pass as u64).cell(cell.x, cell.z).with(storey as u64);
        (0..tries as u64).map(move |attempt| {
            let id = address.with(attempt);
            let mut stream = id.stream();
            let (inside, away) = (DVec2::new(stream.unit(), stream.unit()) * size, stream.unit());
            // The cube of a uniform draw keeps most spots near the cell.
            let at = cell.rect(size).min
                + inside
                + heading(stream.angle()) * (prop_size.farthest_offset() * away * away * away);
            Proposal { id: id.0, at, rank: pass as f32, height: Some(height), ..Proposal::default() }
        })
    };
    cells.iter().flat_map(around).collect()
}
