//! The length and area in plan of pieces that may overlap, from families of parallel lines laid across them.
//!
//! How often lines cross a shape gives its perimeter (Crofton's formula), whatever pieces it is made of.

use super::Piece;
use glam::DVec2;
use std::f64::consts::{FRAC_PI_2, PI};
use strew_geometry::{Rect, floor, heading, plan, polygon};

/// Enough that a straight seam's length hardly depends on which way it runs.
const DIRECTIONS: u32 = 16;
/// Gaps along a line that are shorter than this are a ragged edge, and add no length.
const LEAST_GAP: f64 = 0.1;
/// Lines in each direction. More pieces can make a finer shape, so they get more, up to a bound on the time.
const LEAST_LINES: usize = 128;
const LINES_PER_PIECE: usize = 4;
const MOST_LINES: usize = 2048;
/// In metres, so that the lines are never zero apart.
const LEAST_DIAGONAL: f64 = 1e-6;

pub(super) struct Extent {
    /// Along the seam.
    pub length: f64,
    pub area: f64,
}

/// Where one of the parallel lines crosses a piece.
struct Chord {
    line: i64,
    from: f64,
    to: f64,
}

pub(super) fn extent(pieces: &[&Piece]) -> Extent {
    let bounds = pieces.iter().fold(Rect::EMPTY, |all, piece| all.union(piece.bounds()));
    let lines = (LEAST_LINES + LINES_PER_PIECE * pieces.len()).min(MOST_LINES);
    let step = bounds.size().length().max(LEAST_DIAGONAL) / lines as f64;
    let (mut crossings, mut chord_length, mut span) = (0u64, 0.0, 0.0f64);
    for direction in 0..DIRECTIONS {
        let turn = heading((f64::from(direction) + 0.5) * PI / f64::from(DIRECTIONS));
        let mut chords = Vec::new();
        for piece in pieces {
            let corners: Vec<DVec2> = piece.corners.iter().map(|&at| turn.rotate(plan(at) - bounds.centre())).collect();
            add_chords(&corners, step, &mut chords);
        }
        chords.sort_unstable_by(|a, b| a.line.cmp(&b.line).then(a.from.total_cmp(&b.from)).then(a.to.total_cmp(&b.to)));
        for line in chords.chunk_by(|a, b| a.line == b.line) {
            let mut reached = f64::MIN;
            for &Chord { from, to, .. } in line {
                crossings += u64::from(from > reached + LEAST_GAP);
                chord_length += (to - from.max(reached)).max(0.0);
                reached = reached.max(to);
            }
        }
        if let (Some(first), Some(last)) = (chords.first(), chords.last()) {
            span = span.max((last.line - first.line) as f64 * step);
        }
    }
    let share = step / f64::from(DIRECTIONS);
    let (half_perimeter, area) = (FRAC_PI_2 * crossings as f64 * share, chord_length * share);
    // The long side of the rectangle with this perimeter and area. A round shape has none, so its span stands in.
    let length = (half_perimeter + (half_perimeter * half_perimeter - 4.0 * area).max(0.0).sqrt()) / 2.0;
    Extent { length: length.max(span), area }
}

/// Adds a chord for each line along X that crosses a convex polygon.
fn add_chords(corners: &[DVec2], step: f64, chords: &mut Vec<Chord>) {
    let bounds = Rect::of(corners.iter().copied());
    for line in floor(bounds.min.y / step) + 1..=floor(bounds.max.y / step) {
        let y = line as f64 * step;
        let crossed = polygon::sides(corners).filter(|(a, b)| (a.y < y) != (b.y < y));
        let ends = crossed.map(|(a, b)| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
        let (from, to) = ends.fold((f64::MAX, f64::MIN), |(from, to), x| (from.min(x), to.max(x)));
        if from <= to {
            chords.push(Chord { line, from, to });
        }
    }
}
