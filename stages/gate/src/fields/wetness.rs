//! `wetness`: flow accumulation with multiple flow directions (Quinn and others, 1991).
//!
//! Rain falls on every node and runs downhill one step in each round. The number of rounds bounds the reach.

use super::lattice::{Lattice, LatticePlan, NEIGHBOURS, steps_across};

/// A reach under this many metres takes half as many rounds, so that its lattice is not needlessly fine.
const SHORT_REACH: f64 = 16.0;
const ROUNDS: i64 = 32;
/// The value of a long plain slope, where each node has the rain of the line of nodes above it.
const PLAIN_SLOPE: f64 = 0.4;
/// The value is 1 where a node has the rain of this share of a square as wide as the reach.
const FULL_SHARE: f64 = 0.3;

pub(super) fn plan(reach: f64) -> LatticePlan {
    let rounds = if reach < SHORT_REACH { ROUNDS / 2 } else { ROUNDS };
    let values = move |heights: &Lattice| {
        // Smoothing keeps the noise of a survey from trapping the water, and then gives a stream some width.
        let water = gathered(&heights.smoothed(), rounds).smoothed();
        let gain = (1.0 - PLAIN_SLOPE) / libm::log(FULL_SHARE * rounds as f64);
        water.mapped(|node| (PLAIN_SLOPE + gain * libm::log(water.at(node) / (rounds + 1) as f64)).clamp(0.0, 1.0))
    };
    // Each smoothing reads one step further, and so does the choice of where water goes.
    LatticePlan { step: reach / rounds as f64, steps: rounds + 3, values: Box::new(values) }
}

/// For each node, how many nodes' rain passes it within so many steps.
fn gathered(heights: &Lattice, rounds: i64) -> Lattice {
    let mut flows: Vec<(u32, u32, f32)> = Vec::new();
    for (from, node) in (0..).zip(heights.nodes()) {
        let falls = NEIGHBOURS.map(|way| (heights.at(node) - heights.beside(node, way)) / steps_across(way));
        // Water leaves at the edge of the ground. Otherwise it would run along the edge like a stream.
        if falls.iter().any(|fall| fall.is_nan()) {
            continue;
        }
        let total: f64 = falls.iter().map(|fall| fall.max(0.0)).sum();
        for ([x, z], fall) in NEIGHBOURS.into_iter().zip(falls).filter(|(_, fall)| *fall > 0.0) {
            flows.extend(heights.index([node[0] + x, node[1] + z]).map(|to| (from, to as u32, (fall / total) as f32)));
        }
    }
    let rain: Vec<f32> = heights.values.iter().map(|height| if height.is_nan() { f32::NAN } else { 1.0 }).collect();
    let mut water = rain.clone();
    for _ in 0..rounds {
        let mut next = rain.clone();
        flows.iter().for_each(|&(from, to, share)| next[to as usize] += share * water[from as usize]);
        water = next;
    }
    heights.with(water.into_iter().map(f64::from).collect())
}
