//! Divides a leg among whole pieces.
//!
//! Pieces are chords of the line. Their number is the one that distorts them least, and the factor that makes the last
//! chord end at the corner is found by fixed-point iteration.

use super::{path::Path, posts::Post};
use crate::pattern::stock::{Drawn, Stock};
use glam::DVec3;
use strew_geometry::plan;
use strew_model::{
    Address,
    settings::{Fit, Run},
};

/// A leg gets one more piece sooner than lengthen its pieces by more than this.
const MOST_STRETCH: f64 = 1.5;
/// It gets none if the first would have to be shorter than this share of its length.
const LEAST_STRETCH: f64 = 0.15;
/// Each round of both searches gains a digit or more.
const ROUNDS: usize = 8;

/// Where two pieces meet, or one ends.
#[derive(Clone, Copy)]
pub(super) struct Joint<'a> {
    pub at: DVec3,
    pub post: Option<Post<'a>>,
}

/// A piece, and the joint that it starts at.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub start: Joint<'a>,
    pub id: u64,
    pub drawn: Drawn<'a>,
}

/// The address of a point, which lasts as long as it stays within a millimetre.
pub(super) fn address_at(address: Address, point: DVec3) -> Address {
    let millimetres = (point * 1e3).round();
    address.cell(millimetres.x as i64, millimetres.z as i64).with(millimetres.y as i64 as u64)
}

/// The pieces from the joint `start` at the distance `from`, to the distance `to`. `spare` of that is taken by its corners.
pub(super) fn divide<'a>(
    (path, [from, to]): (&Path, [f64; 2]),
    (start, spare): (Joint<'a>, f64),
    run: &Run,
    stock: &Stock<'a>,
    address: Address,
) -> Vec<Span<'a>> {
    let address = address_at(address_at(address, path.at(from)), path.at(to));
    let post = |number: u64| {
        let id = address.named("post").with(number).0;
        Some(Post { id, drawn: stock.draw_of(run.posts?, id)? })
    };
    let thickness = |span: &Span| span.start.post.map_or(0.0, |post| post.drawn.size().x);
    let (mut spans, mut pieces, mut posts) = (Vec::<Span>::new(), 0.0, spare);
    for number in 0.. {
        let id = address.with(number).0;
        let Some(drawn) = stock.draw(id) else { break };
        let span =
            Span { start: if number == 0 { start } else { Joint { at: start.at, post: post(number) } }, id, drawn };
        let (with_pieces, with_posts) =
            (pieces + drawn.size().x, posts + if number == 0 { 0.0 } else { thickness(&span) });
        let (without, with) = ((to - from - posts) / pieces, (to - from - with_posts) / with_pieces);
        let is_better = match run.fit {
            Fit::Gap => with >= 1.0 - f64::from(f32::EPSILON),
            Fit::Stretch | Fit::Scale => with >= LEAST_STRETCH && (without > MOST_STRETCH || without * with > 1.0),
        };
        if !is_better {
            break;
        }
        spans.push(span);
        (pieces, posts) = (with_pieces, with_posts);
    }
    // What each piece takes from its two joints.
    let joints = Vec::from_iter((0..spans.len()).map(|number| {
        let half = |number: usize| spans.get(number).filter(|_| number > 0).map_or(spare, thickness) / 2.0;
        half(number) + half(number + 1)
    }));
    let mut factor = (to - from - posts) / pieces;
    for _ in 0..ROUNDS {
        let mut distance = from;
        for (span, joints) in spans.iter_mut().zip(&joints) {
            span.start.at = path.at(distance);
            distance = end_of_chord(path, distance, factor * span.drawn.size().x + joints, to);
        }
        factor += (to - distance) / pieces;
    }
    spans
}

/// The distance at which a chord from `from` is `length` long. Beyond `end`, the line is taken to go straight on.
fn end_of_chord(path: &Path, from: f64, length: f64, end: f64) -> f64 {
    let chord = |to: f64| plan(path.at(to.min(end)) - path.at(from.min(end))).length() + to.max(end) - from.max(end);
    (0..ROUNDS).fold(from + length, |to, _| (to + length - chord(to)).min(from + 2.0 * length))
}
