//! Finds the boundary edges of some surfaces, where no other of them carries on.

use crate::{Ground, Rect, plan, polygon};
use glam::{DVec2, DVec3};

/// Long edges are tested in pieces of at most this length, since another surface may carry on from part of one.
const PIECE: f64 = 0.5;
/// Ground that carries on across a crack this many metres wide has no rim there: 8 cm, and a little for rounding.
const CRACK: f64 = 0.085;
/// Nor has it at a step lower than this.
const STEP: f64 = 0.05;
/// The bottom of a groove has no rim if the ground on both sides is level, and at most this much higher.
const DEEPEST_GROOVE: f64 = 0.15;
/// Where ground is looked for beyond an edge, in widths of a crack: out from it, and along it.
///
/// Where two cracks cross, all that lie straight out may fall in the other crack. The last two cannot both.
const PROBES: [[f64; 2]; 6] = [[0.25, 0.0], [0.5, 0.0], [0.75, 0.0], [1.0, 0.0], [1.0, 0.5], [1.0, -0.5]];
/// Ends nearer than this many metres already meet.
const JOINED: f64 = 1e-3;
/// A face whose normal rises less than this (78 degrees steep) is the side of a slab, whose top has the rim.
const LEAST_NORMAL_Y: f64 = 0.2;

type Segment = [DVec3; 2];

/// Where the picked surfaces end, as segments with their middles in `window`.
///
/// Each runs with the surface on its left, seen from above. `ground` must reach a metre beyond `window`.
pub fn rim(ground: &Ground, picked: &[bool], window: Rect) -> Vec<[DVec3; 2]> {
    // A link across a crack depends on the pieces at both its ends.
    let searched = window.grown(PIECE);
    let mut found: Vec<Segment> = unshared_edges(ground, picked, searched.grown(PIECE / 2.0))
        .into_iter()
        .flat_map(pieces)
        .filter(|piece| searched.contains(plan(middle(piece))) && ends_at(ground, picked, piece))
        .collect();
    found.extend(links_across_cracks(&found));
    found.retain(|piece| window.contains(plan(middle(piece))));
    found
}

fn middle([a, b]: &Segment) -> DVec3 {
    (a + b) / 2.0
}

/// The edges that only one upward triangle has, in a canonical order.
fn unshared_edges(ground: &Ground, picked: &[bool], window: Rect) -> Vec<Segment> {
    let mut edges = Vec::new();
    ground.visit_facets_of(window, &|surface| picked[surface as usize], |facet| {
        if facet.normal().y > LEAST_NORMAL_Y {
            edges.extend(polygon::sides(&facet.corners).map(|(a, b)| [a, b]));
        }
    });
    let key = |edge: &Segment| edge.map(|end| end.to_array().map(f64::to_bits));
    edges.sort_unstable_by_key(key);
    edges.dedup();
    edges.iter().filter(|&&[a, b]| edges.binary_search_by_key(&key(&[b, a]), key).is_err()).copied().collect()
}

fn pieces([a, b]: Segment) -> impl Iterator<Item = Segment> {
    let count = (a.distance(b) / PIECE).ceil();
    let point = move |step: f64| if step == count { b } else { a + (b - a) * (step / count) };
    (0..count as usize).map(move |step| [point(step as f64), point(step as f64 + 1.0)])
}

/// Whether the ground stops at this piece of an edge.
fn ends_at(ground: &Ground, picked: &[bool], piece: &Segment) -> bool {
    let (middle, Some(along)) = (middle(piece), plan(piece[1] - piece[0]).try_normalize()) else { return false };
    let heights = |outward: DVec2| {
        let mut heights = Vec::new();
        for [out, aside] in PROBES {
            ground.visit_column(plan(middle) + (outward * out + along * aside) * CRACK, |hit| {
                heights.extend((picked[hit.surface as usize] && hit.cross.y > 0.0).then_some(hit.y));
            });
        }
        heights
    };
    let beyond = heights(along.perp());
    let carries_on = |y: f64| beyond.iter().any(|other| (other - y).abs() < STEP);
    let is_groove_side = |y: &f64| (middle.y + STEP..middle.y + DEEPEST_GROOVE).contains(y);
    !carries_on(middle.y) && !heights(-along.perp()).into_iter().filter(is_groove_side).any(carries_on)
}

/// Joins each loose end to the nearest loose start ahead of it, so that a rim is one line across the mouths of cracks.
fn links_across_cracks(rim: &[Segment]) -> Vec<Segment> {
    let reach = CRACK + STEP;
    let sorted_by_x = |end: usize| {
        let mut points: Vec<DVec3> = rim.iter().map(|piece| piece[end]).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points
    };
    fn within(points: &[DVec3], of: DVec3, reach: f64) -> impl Iterator<Item = DVec3> {
        let strip = points[points.partition_point(|point| point.x < of.x - reach)..].iter().copied();
        strip.take_while(move |point| point.x <= of.x + reach).filter(move |point| point.distance(of) <= reach)
    }
    let (starts, ends) = (sorted_by_x(0), sorted_by_x(1));
    let link = |&[before, end]: &Segment| {
        let is_loose_ahead = |start: &DVec3| {
            plan(start - end).dot(plan(end - before)) > 0.0
                && plan(start - end).length() > JOINED
                && (start.y - end.y).abs() < STEP
                && within(&ends, *start, JOINED).next().is_none()
        };
        let nearest = |a: &DVec3, b: &DVec3| a.distance(end).total_cmp(&b.distance(end));
        Some([end, within(&starts, end, reach).filter(is_loose_ahead).min_by(nearest)?])
    };
    rim.iter().filter(|piece| within(&starts, piece[1], JOINED).next().is_none()).filter_map(link).collect()
}
