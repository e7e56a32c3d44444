//! How far a prop must move to part from an obstacle, or to reach it.
//!
//! Meshes may be open or of loose parts, so they have no inside to measure a depth in. The depth of a crossing is instead
//! the shortest straight move after which no triangles cross.

use super::{
    Pair,
    triangle_pair::{CROSSING, crossing},
};
use glam::DVec3;
use strew_geometry::Facet;

/// A move ends this far past the last crossing, so that the side of each triangle is beyond doubt.
const CLEARANCE: f64 = 20.0 * CROSSING;
/// Past the depth that matters, each step of a search adds at least this share, so that fine meshes cost few steps.
const LEAST_GROWTH: f64 = 0.125;
/// Below that depth a step is at least this share of it, which bounds the steps on a scan.
const LEAST_STEP: f64 = 1.0 / 64.0;
/// A search takes this many exact steps before either applies. Two boxes need no more.
const EXACT_STEPS: usize = 6;
/// Two meshes are dense where they meet if a query visits this many pairs of triangles. It then looks for a shortcut.
const MANY_PAIRS: usize = 64;
/// Of the crossing triangles' normals, this many are tried as the way out.
const MOST_DIRECTIONS: usize = 24;
/// The cosine of 5 degrees. A way out that is this near to another is at most half a percent shorter.
const ALIKE: f64 = 0.996;

/// A straight move that ends a crossing or closes a gap.
#[derive(Clone, Copy)]
pub(crate) struct Parting {
    pub direction: DVec3,
    pub distance: f64,
    /// A point of the prop, before the move, and the surface that it meets.
    pub at: DVec3,
    pub surface: u32,
}

impl Parting {
    /// The move, with enough to spare that nothing touches after it.
    pub fn clear_move(&self) -> DVec3 {
        self.direction * (self.distance + CLEARANCE)
    }
}

fn hindmost(corners: [DVec3; 3], direction: DVec3) -> DVec3 {
    corners.into_iter().min_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or_default()
}

impl Pair<'_> {
    /// How far along `direction` the prop must go, once moved by `start`, for nothing to cross; none if nothing does.
    ///
    /// It is good to a sixty-fourth of `precise_to` up to there, and the search stops at some distance over `most`.
    pub fn way_out(&self, start: DVec3, direction: DVec3, precise_to: f64, most: f64) -> Option<Parting> {
        self.search_way_out(start, direction, [precise_to, most], f64::MAX)
    }

    /// The same, but any distance over `useless` will do for one that is at least as long.
    fn search_way_out(
        &self,
        start: DVec3,
        direction: DVec3,
        [precise_to, most]: [f64; 2],
        useless: f64,
    ) -> Option<Parting> {
        let (mut found, mut gone, mut whole_steps) = (None::<Parting>, 0.0, 0);
        loop {
            let (moved, mut pairs, mut is_crossing) = (start + direction * gone, 0, false);
            let least = if gone > precise_to { LEAST_GROWTH * gone } else { LEAST_STEP * precise_to };
            let is_cut_short = self.any(moved, DVec3::ZERO, 0.0, |own, other| {
                pairs += 1;
                let Some([_, leave]) = crossing(own, other.corners, direction, [0.0; 2]) else { return false };
                is_crossing = true;
                if found.is_none_or(|found| gone + leave > found.distance) {
                    let at = hindmost(own, direction) - moved;
                    found = Some(Parting { direction, distance: gone + leave, at, surface: other.surface });
                }
                // No way out is shorter than that of one pair, so a step need not be the longest if it is long enough.
                let so_far = found.map_or(0.0, |found| found.distance);
                so_far > useless || (pairs > MANY_PAIRS && so_far > gone + least && so_far <= most)
            });
            let Some(so_far) = found.filter(|so_far| is_crossing && so_far.distance <= most) else { break };
            whole_steps += usize::from(!is_cut_short);
            gone = (so_far.distance + CLEARANCE).max(if whole_steps > EXACT_STEPS { gone + least } else { 0.0 });
        }
        // After a step that was forced, only the place where the search ended is known to be clear.
        found.map(|found| Parting { distance: found.distance.max(gone - CLEARANCE), ..found })
    }

    /// The shortest of the ways out along `directions` that is under `most`, and ends where the prop `is_free`.
    pub fn shortest_way_out(
        &self,
        start: DVec3,
        directions: &[DVec3],
        [precise_to, most]: [f64; 2],
        is_free: impl Fn(DVec3) -> bool,
    ) -> Option<Parting> {
        // Nearly all crossings are shallow, so every direction is given a short try before any is followed far.
        let tries = std::iter::successors(Some(precise_to.max(CLEARANCE).min(most)), |&reach| {
            (reach < most).then(|| (8.0 * reach).min(most))
        });
        tries.into_iter().find_map(|reach| {
            directions.iter().fold(None, |best: Option<Parting>, &direction| {
                let most = best.map_or(reach, |best| best.distance);
                self.search_way_out(start, direction, [precise_to, most], most)
                    .filter(|found| found.distance < most && is_free(start + found.clear_move()))
                    .or(best)
            })
        })
    }

    /// The likely ways out: both senses of the normals of the triangles that cross, those with most area first, and of
    /// the normals to their longest edges. Empty if nothing crosses.
    pub fn directions_out(&self, start: DVec3) -> Vec<DVec3> {
        let mut normals: Vec<(f64, DVec3)> = Vec::new();
        self.visit(start, DVec3::ZERO, 0.0, |own, other| {
            if crossing(own, other.corners, DVec3::Y, [0.0; 2]).is_some() {
                let own = Facet { corners: own, surface: 0 };
                let across_edges = longest_edge(&own).cross(longest_edge(other));
                let weight = own.cross().length().min(other.cross().length());
                for (weight, cross) in [(weight, other.cross()), (weight, own.cross()), (weight / 2.0, across_edges)] {
                    let Some(normal) = cross.try_normalize() else { continue };
                    match normals.iter_mut().find(|known| known.1.dot(normal).abs() > ALIKE) {
                        Some(known) => known.0 += weight,
                        None => normals.push((weight, normal)),
                    }
                }
            }
        });
        normals.sort_by(|a, b| b.0.total_cmp(&a.0));
        normals.iter().take(MOST_DIRECTIONS).flat_map(|&(_, normal)| [normal, -normal]).collect()
    }

    /// How far the prop can go along `direction`, once moved by `start`, if it meets the obstacle within `most`.
    pub fn way_to(&self, start: DVec3, direction: DVec3, most: f64) -> Option<Parting> {
        let mut found: Option<Parting> = None;
        // A long sweep through a dense mesh visits most of its pairs, so it starts again once half as long will do.
        loop {
            let (sweep, mut pairs) = (found.map_or(most, |found| found.distance), 0);
            let is_cut_short = self.any(start, direction * sweep, 0.0, |own, other| {
                let nearest = found.map_or(most, |found| found.distance);
                if let Some([enter, _]) = crossing(own, other.corners, direction, [0.0, nearest])
                    && found.is_none_or(|found| enter < found.distance)
                {
                    let at = hindmost(own, -direction) - start;
                    found = Some(Parting { direction, distance: enter.max(0.0), at, surface: other.surface });
                }
                pairs += 1;
                pairs > MANY_PAIRS && nearest < sweep / 2.0
            });
            if !is_cut_short {
                return found;
            }
        }
    }
}

fn longest_edge(facet: &Facet) -> DVec3 {
    let [a, b, c] = facet.corners;
    [b - a, c - b, a - c]
        .into_iter()
        .max_by(|p, q| p.length_squared().total_cmp(&q.length_squared()))
        .unwrap_or_default()
}
