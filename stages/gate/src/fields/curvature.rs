//! `curvature`: how far a point stands above the ground on opposite sides of it, as a gradient.

use super::lattice::{Lattice, LatticePlan, NEIGHBOURS, steps_across};

/// The ground is compared this many steps to each side, which is half of `size`.
const STEPS: i64 = 2;
/// Ground that falls away at this mean gradient gives 1, as the crest of a roof pitched at 18 degrees does.
const FULL_GRADIENT: f64 = 0.2;

pub(super) fn plan(size: f64) -> LatticePlan {
    let step = size / (2 * STEPS) as f64;
    let values = move |heights: &Lattice| {
        heights.mapped(|node| {
            // Taking both sides together cancels a plain slope.
            let gradient = |way: &[i64; 2]| {
                let [ahead, behind] = [STEPS, -STEPS].map(|steps| heights.beside(node, way.map(|it| it * steps)));
                (heights.at(node) - ahead.midpoint(behind)) / (steps_across(*way) * STEPS as f64 * step)
            };
            let gradients = NEIGHBOURS[..NEIGHBOURS.len() / 2].iter().map(gradient).filter(|it| !it.is_nan());
            let (sum, count) = gradients.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
            (sum / count / FULL_GRADIENT).clamp(-1.0, 1.0)
        })
    };
    LatticePlan { step, steps: STEPS, values: Box::new(values) }
}
