//! Finds the directions in which a hull is thinnest. A box would mislead for a prop exported at an angle.
//!
//! Widths are sampled along the face normals and over a hemisphere, and the best are refined by compass search.

use glam::DVec3;
use strew_geometry::{Hull, hemisphere};

/// The audit counts any direction within 10% of the thinnest; staying inside that leaves room for its sampling.
const NEARLY_THINNEST: f64 = 1.08;
/// The cosine of the angle, about 2 degrees, under which two axes are one.
const SAME_AXIS: f64 = 0.9995;
/// These lie about 4 degrees apart.
const SAMPLED_DIRECTIONS: usize = 1200;
/// The search starts from several samples, since a width can have more than one local minimum.
const SEARCH_STARTS: usize = 4;
/// In radians. The first step is about half of the gap between samples, and the last far below `SAME_AXIS`.
const FIRST_STEP: f64 = 0.04;
const LAST_STEP: f64 = 1e-3;
/// Ends a search that creeps along a valley of nearly equal widths.
const MOST_STEPS: usize = 40;

#[derive(Clone, Copy)]
struct Axis {
    direction: DVec3,
    width: f64,
}

impl Axis {
    fn along(hull: &Hull, direction: DVec3) -> Self {
        Self { direction, width: hull.width(direction) }
    }
}

/// The thinnest direction, then the others that are nearly as thin.
pub(super) fn find(hull: &Hull) -> Vec<DVec3> {
    let directions = hull.planes.iter().map(|plane| plane.normal).chain(hemisphere(SAMPLED_DIRECTIONS));
    let mut samples: Vec<Axis> = directions.map(|direction| Axis::along(hull, direction)).collect();
    samples.sort_by(|a, b| a.width.total_cmp(&b.width));
    // The thinnest direction may run between two edges, where no sample falls.
    let refined = samples.iter().take(SEARCH_STARTS).map(|&start| compass_search(hull, start));
    let thinnest = refined.min_by(|a, b| a.width.total_cmp(&b.width)).unwrap_or(samples[0]);
    let mut axes = vec![thinnest.direction];
    for sample in samples.iter().take_while(|sample| sample.width <= thinnest.width * NEARLY_THINNEST) {
        if axes.iter().all(|axis| axis.dot(sample.direction).abs() < SAME_AXIS) {
            axes.push(sample.direction);
        }
    }
    axes
}

/// Moves to the thinnest of eight neighbouring directions, and halves the step when none is thinner.
fn compass_search(hull: &Hull, mut best: Axis) -> Axis {
    let mut step = FIRST_STEP;
    for _ in 0..MOST_STEPS {
        let (u, v) = best.direction.any_orthonormal_pair();
        let around = [u, v, u + v, u - v].into_iter().flat_map(|way| [way, -way]);
        let tried = around.map(|way| Axis::along(hull, (best.direction + way * step).normalize()));
        match tried.min_by(|a, b| a.width.total_cmp(&b.width)).filter(|found| found.width < best.width) {
            Some(found) => best = found,
            None if step < LAST_STEP => break,
            None => step /= 2.0,
        }
    }
    best
}
