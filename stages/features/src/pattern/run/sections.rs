//! Cuts a path at its gaps into sections, and each section at its corners into legs.

use super::path::Path;
use strew_geometry::{Outline, plan, polygon};
use strew_model::settings::{Gap, Landmark};

/// The cosine of 20 degrees. A sharper turn is always a corner.
const CORNER: f64 = 0.94;
/// The cosine of half a degree. A gentler turn never is.
const STRAIGHT: f64 = 0.999_96;
/// A corner is passed over if it is within this share of a piece's length of the last.
const SHORTEST_LEG: f64 = 0.3;
/// A gap's point may be this many metres from the line.
const POINT_REACH: f64 = 3.0;
/// A line is tested against a gap's picks this often, in metres.
const STEP: f64 = 0.02;

/// A stretch of a path with no gap, as the distances of its ends and of the corners between them.
pub(super) struct Section {
    pub stops: Vec<f64>,
    /// Whether it ends where it starts.
    pub is_loop: bool,
    /// Whether each end is at a gap.
    pub at_gap: [bool; 2],
}

/// The stretches of a path that a gap takes. `outline` is of its picks, which pieces must keep `clearance` from.
pub(super) fn openings(path: &Path, gap: &Gap, outline: Option<&Outline>, clearance: f64) -> Vec<[f64; 2]> {
    let mut found: Vec<[f64; 2]> = Vec::new();
    if let Landmark::Point(point) = gap.at {
        let nearest = path.points.windows(2).zip(&path.distances).map(|(ends, start)| {
            let on_line = polygon::nearest_on_segment(point, plan(ends[0]), plan(ends[1]));
            (on_line.distance(point), start + on_line.distance(plan(ends[0])))
        });
        found.extend(nearest.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 <= POINT_REACH).map(|it| [it.1; 2]));
    }
    let (mut distance, search) = (0.0, clearance + 1.0);
    while let Some(outline) = outline.filter(|_| distance <= path.length()) {
        // Sphere tracing: nothing is nearer than the room that is left, so that is a safe stride.
        let room = outline.distance(plan(path.at(distance)), [f64::MIN, f64::MAX], search) - clearance;
        match found.last_mut() {
            _ if room > 0.0 => {}
            Some(last) if distance - last[1] < STEP => last[1] = distance + STEP,
            _ => found.push([distance - STEP, distance + STEP]),
        }
        distance += room.max(STEP);
    }
    let widened =
        |[from, to]: [f64; 2]| [-1.0, 1.0].map(|side| from.midpoint(to) + side * (to - from).max(gap.width) / 2.0);
    found.into_iter().map(widened).collect()
}

/// The distances of a path's corners. A gentle turn is one only between sides that each hold a piece of this `length`.
pub(super) fn corners(path: &Path, length: f64) -> Vec<f64> {
    let is_corner = |&index: &usize| {
        let ([coming, leaving], point) = (path.directions(index), plan(path.points[index]));
        let has_long_sides = path.neighbours(index).iter().all(|&other| plan(other).distance(point) >= 1.5 * length);
        coming.dot(leaving) < if has_long_sides { STRAIGHT } else { CORNER }
    };
    (0..path.points.len() - 1).filter(is_corner).map(|index| path.distances[index]).collect()
}

pub(super) fn sections(path: &Path, corners: &[f64], mut openings: Vec<[f64; 2]>, piece_length: f64) -> Vec<Section> {
    let (length, shortest) = (path.length(), SHORTEST_LEG * piece_length);
    let section = |[from, to]: [f64; 2], is_loop: bool, at_gap: [bool; 2]| {
        let mut stops = vec![from];
        for corner in
            corners.iter().copied().chain(corners.iter().map(|corner| corner + length).filter(|_| path.is_closed))
        {
            stops.extend(Some(corner).filter(|&it| it > stops[stops.len() - 1] + shortest && it < to - shortest));
        }
        stops.push(to);
        Section { stops, is_loop, at_gap }
    };
    if path.is_closed && openings.is_empty() {
        let start = corners.first().copied().unwrap_or_default();
        return vec![section([start, start + length], true, [false; 2])];
    }
    openings.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut from, end) = if path.is_closed {
        (openings.iter().map(|it| it[1] - length).fold(openings[0][1], f64::max), openings[0][0] + length)
    } else {
        (0.0, length)
    };
    let (mut found, mut is_after_gap) = (Vec::new(), path.is_closed);
    for [start, stop] in openings {
        found.extend((start > from).then(|| section([from, start], false, [is_after_gap, true])));
        (from, is_after_gap) = (from.max(stop), true);
    }
    found.extend((end > from).then(|| section([from, end], false, [is_after_gap, path.is_closed])));
    found
}
