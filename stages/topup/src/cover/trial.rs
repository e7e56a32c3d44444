//! Tries to hide a few excerpts of a large job first, so that one which cannot succeed is refused early.

use super::{CoverSize, Seam};
use crate::survey::{Piece, area_of};
use glam::DVec3;
use strew_geometry::polygon;
use strew_model::{Address, Purpose};

/// A job of fewer cells than this takes seconds, and is simply done.
const LEAST_CELLS: f64 = 4000.0;
/// Enough that a few awkward places do not decide the trial, and few enough to be quick.
const EXCERPTS: u64 = 24;
/// The job is hopeless if this share of the excerpts still shows when they have had every pass.
const MOST_SHOWING_SHARE: f64 = 0.75;

/// Excerpts half a prop across, by systematic sampling of what shows, if there is enough to be worth a trial.
pub fn trial(seams: &[Seam], prop_size: CoverSize, address: Address) -> Option<Seam> {
    let pieces: Vec<&Piece> = seams.iter().flat_map(|seam| &seam.showing).collect();
    let running = pieces.iter().scan(0.0, |sum, piece| {
        *sum += area_of(std::slice::from_ref(piece));
        Some(*sum)
    });
    let ends: Vec<f64> = running.collect();
    let area = *ends.last().filter(|&area| area / (prop_size.cell() * prop_size.cell()) > LEAST_CELLS)?;
    let mut stream = address.purpose(Purpose::Trial).stream();
    let mut seam = Seam::default();
    for number in 0..EXCERPTS {
        let along = area * (number as f64 + 0.5) / EXCERPTS as f64;
        let mut excerpt = pieces[ends.partition_point(|&end| end < along)].clone();
        // Exponential weights give an even spread over a triangle, and a fair one over any convex piece.
        let weighed = excerpt.corners.iter().map(|&corner| (corner, stream.exponential()));
        let (sum, total) =
            weighed.fold((DVec3::ZERO, 0.0), |(sum, total), (at, weight)| (sum + at * weight, total + weight));
        for way in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            polygon::clip(&mut excerpt.corners, |corner| prop_size.usual / 2.0 - way.dot(corner - sum / total));
        }
        seam.showing.extend(Some(excerpt).filter(|excerpt| excerpt.corners.len() > 2));
    }
    Some(seam)
}

/// Whether the passes that turned a trial's `bare` excerpts into `covered` show that the whole job would fail.
pub fn is_hopeless(bare: &Seam, covered: &Seam) -> bool {
    area_of(&covered.showing) > MOST_SHOWING_SHARE * area_of(&bare.showing)
}
