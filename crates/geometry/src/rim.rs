//! Finds the boundary edges of some surfaces, where no other of them carries on.

use crate::{Ground, Rect, plan, polygon};
use glam::DVec3;

/// Long edges are tested in pieces of at most this length, since another surface may carry on from part of one.
const PIECE: f64 = 0.5;
/// Ground that carries on across a crack or step this small has no rim there.
const CRACK: f64 = 0.02;
const STEP: f64 = 0.05;
/// A face whose normal rises less than this (78 degrees steep) is the side of a slab, whose top has the rim.
const LEAST_NORMAL_Y: f64 = 0.2;

/// Where the picked surfaces end, as segments with their middles in `window`.
///
/// Each runs with the surface on its left, seen from above. `ground` must reach a metre beyond `window`.
pub fn rim(ground: &Ground, picked: &[bool], window: Rect) -> Vec<[DVec3; 2]> {
    let mut edges = Vec::new();
    ground.visit_facets(window.grown(PIECE), |facet| {
        if picked[facet.surface as usize] && facet.normal().y > LEAST_NORMAL_Y {
            edges.extend(polygon::sides(&facet.corners).map(|(a, b)| [a, b]));
        }
    });
    let key = |edge: &[DVec3; 2]| edge.map(|end| end.to_array().map(f64::to_bits));
    edges.sort_unstable_by_key(key);
    edges.dedup();
    let mut found = Vec::new();
    for &[a, b] in edges.iter().filter(|&&[a, b]| edges.binary_search_by_key(&key(&[b, a]), key).is_err()) {
        let Some(outward) = plan(b - a).perp().try_normalize() else { continue };
        let pieces = (a.distance(b) / PIECE).ceil();
        let point = |step: f64| if step == pieces { b } else { a + (b - a) * (step / pieces) };
        for piece in (0..pieces as usize).map(|step| [point(step as f64), point(step as f64 + 1.0)]) {
            let middle = (piece[0] + piece[1]) / 2.0;
            let mut carries_on = !window.contains(plan(middle));
            if !carries_on {
                ground.visit_column(plan(middle) + outward * CRACK, |hit| {
                    carries_on |= picked[hit.surface as usize] && hit.cross.y > 0.0 && (hit.y - middle.y).abs() < STEP;
                });
            }
            if !carries_on {
                found.push(piece);
            }
        }
    }
    found
}
