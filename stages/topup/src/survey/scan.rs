//! Surveys by looking down at samples, with the step halved until the result stops changing.

use super::{Piece, Run, Totals, exact::FLUSH, runs};
use glam::DVec2;
use serde::Serialize;
use std::f64::consts::TAU;
use strew_geometry::{Facet, Ground, HeightField, PlanGrid, Rect, heading, lift};
use strew_model::{Pick, Terrain, picked, settings::View};

/// The step is not halved again when that would take more samples than this, or go below `FINEST_STEP`.
const MOST_SAMPLES: f64 = 4e7;
const FINEST_STEP: f64 = 0.001;
/// The extent has converged when a halving changes length and area by under this share, and the one before by
/// under twice it.
const CONVERGED_CHANGE: f64 = 0.05;
/// A sweep samples each ray this many times as finely as the rays are apart at their far ends.
const SAMPLES_ALONG_RAY: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Grid,
    /// Rays from a centre, which by default is the middle of the meshes.
    Polar(Option<DVec2>),
}

/// What one step found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ScanStep {
    pub step: f64,
    #[serde(flatten)]
    pub found: Totals,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scan {
    /// Empty when even the first would take too many samples.
    pub steps: Vec<ScanStep>,
    pub has_converged: bool,
    /// From the last step.
    pub runs: Vec<Run>,
}

/// Scans `meshes` from above, starting with samples `step` apart.
pub fn scan(terrain: &Terrain, meshes: &[Pick], pattern: Pattern, mut step: f64) -> Scan {
    let (scanner, mut scan) = (Scanner::new(terrain, meshes), Scan::default());
    let bounds = scanner.bounds;
    while !scan.has_converged && !bounds.is_empty() && (step >= FINEST_STEP || scan.steps.is_empty()) {
        let pieces = match pattern {
            Pattern::Grid => scanner.grid(step),
            Pattern::Polar(centre) => scanner.sweep(centre.unwrap_or(bounds.centre()), step),
        };
        let Some(pieces) = pieces else { break };
        scan.runs = runs(&pieces);
        scan.steps.push(ScanStep { step, found: Totals::of(&scan.runs) });
        scan.has_converged = has_converged(&scan.steps);
        step /= 2.0;
    }
    scan
}

fn has_converged(steps: &[ScanStep]) -> bool {
    let [.., a, b, c] = steps else { return false };
    agree(a.found, b.found, 2.0 * CONVERGED_CHANGE) && agree(b.found, c.found, CONVERGED_CHANGE)
}

/// Finding nothing twice is no agreement: a thin seam may lie between the samples.
fn agree(coarse: Totals, fine: Totals, share: f64) -> bool {
    let near = |a: f64, b: f64| (a - b).abs() < share * b;
    near(coarse.length, fine.length) && near(coarse.area, fine.area)
}

/// A sample at which a mesh to hide shows.
#[derive(Clone, Copy)]
struct Sighting {
    /// In the world.
    y: f64,
    /// Over the ground.
    height: f64,
}

struct Scanner {
    /// The meshes to hide: their loose triangles, each with its highest point, and their height fields.
    facets: Vec<(f64, Facet)>,
    index: PlanGrid,
    height_fields: Vec<HeightField>,
    bounds: Rect,
    other_ground: Ground,
}

impl Scanner {
    fn new(terrain: &Terrain, meshes: &[Pick]) -> Self {
        let (ground, is_hidden) = (&terrain.ground, picked(meshes, &terrain.surfaces));
        let (facets, other_facets): (Vec<Facet>, _) = ground.facets().partition(|it| is_hidden[it.surface as usize]);
        let (height_fields, other_height_fields): (Vec<HeightField>, _) =
            ground.height_fields().iter().cloned().partition(|it| is_hidden[it.surface as usize]);
        let boxes = facets.iter().map(Facet::bounds).chain(height_fields.iter().map(HeightField::bounds));
        let bounds = boxes.fold(Rect::EMPTY, Rect::union);
        Self {
            index: PlanGrid::new(facets.len(), bounds, |index| facets[index].bounds()),
            facets: facets.into_iter().map(|facet| (facet.span()[1], facet)).collect(),
            height_fields,
            bounds,
            other_ground: Ground::within(bounds, other_facets, other_height_fields),
        }
    }

    fn grid(&self, step: f64) -> Option<Vec<Piece>> {
        let first = (self.bounds.min / step).floor();
        let counts = (self.bounds.max / step).floor() - first + 1.0;
        self.lines(counts, |at| (first + at) * step)
    }

    fn sweep(&self, centre: DVec2, step: f64) -> Option<Vec<Piece>> {
        let reach = self.bounds.corners().map(|corner| corner.distance(centre)).into_iter().fold(step, f64::max);
        let counts = DVec2::new(SAMPLES_ALONG_RAY * reach / step, TAU * reach / step).ceil();
        self.lines(counts, |at| centre + heading(TAU * at.y / counts.y) * (reach * at.x / counts.x))
    }

    /// Samples `counts.y` lines of `counts.x` cells, which `place` lays on the world. Each stretch found is a piece.
    fn lines(&self, counts: DVec2, place: impl Fn(DVec2) -> DVec2) -> Option<Vec<Piece>> {
        if counts.element_product() > MOST_SAMPLES {
            return None;
        }
        let mut pieces = Vec::new();
        for line in (0..counts.y as u32).map(f64::from) {
            let first = place(DVec2::new(0.5, line + 0.5));
            let stride = place(DVec2::new(1.5, line + 0.5)) - first;
            let cells = (0..counts.x as u32).map(f64::from);
            let found: Vec<_> = cells.filter_map(|cell| Some((cell, self.look_down(first + stride * cell)?))).collect();
            for stretch in found.chunk_by(|a, b| a.0 + 1.0 == b.0) {
                let ((from, Sighting { y: from_y, .. }), (last, Sighting { y: to_y, .. })) =
                    (stretch[0], stretch[stretch.len() - 1]);
                let corner = |cell: f64, line: f64, y: f64| lift(place(DVec2::new(cell, line)), y);
                pieces.push(Piece {
                    corners: vec![
                        corner(from, line, from_y),
                        corner(last + 1.0, line, to_y),
                        corner(last + 1.0, line + 1.0, to_y),
                        corner(from, line + 1.0, from_y),
                    ],
                    view: View::Above,
                    height: stretch.iter().map(|(_, sighting)| sighting.height).fold(0.0, f64::max),
                });
            }
        }
        Some(pieces)
    }

    /// The mesh to hide at this point, if it is uppermost.
    fn look_down(&self, at: DVec2) -> Option<Sighting> {
        let near = self.index.at(at);
        if near.is_empty() && self.height_fields.is_empty() {
            return None;
        }
        let ground = self.other_ground.below(at, f64::MAX).map(|hit| hit.y);
        let least = ground.map_or(f64::MIN, |y| y + FLUSH);
        let high_enough = near.iter().map(|&index| &self.facets[index as usize]).filter(|(top, _)| *top > least);
        let of_height_fields = self.height_fields.iter().filter_map(|height_field| Some(height_field.sample(at)?.0));
        let y = high_enough.filter_map(|(_, facet)| facet.height_at(at)).chain(of_height_fields).reduce(f64::max)?;
        (y > least).then(|| Sighting { y, height: ground.map_or(0.0, |ground| y - ground) })
    }
}
