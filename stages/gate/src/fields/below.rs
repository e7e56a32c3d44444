//! `below`: nearness to the foot of steep ground, on the downhill side.

use super::lattice::{Lattice, LatticePlan, NEIGHBOURS, steps_across};

/// The reach is divided into at most this many steps, of at least so many metres.
const MOST_STEPS: f64 = 16.0;
const LEAST_STEP: f64 = 0.25;
/// Ground that rises from a foot at no more than this gradient still counts as downhill, since no floor is quite level.
const LEVEL_GRADIENT: f64 = 0.03;

pub(super) fn plan(slope: f64, reach: f64) -> LatticePlan {
    let steps = (reach / LEAST_STEP).floor().min(MOST_STEPS);
    let step = reach / steps;
    let steep_rise = libm::tan(slope.to_radians()) * step;
    let values = move |heights: &Lattice| {
        // Differences of height find an upright cliff too, which has no area in plan to take a normal from.
        let rise = |node, way| (heights.beside(node, way) - heights.at(node)) / steps_across(way);
        let is_foot = |&node: &[i64; 2]| {
            NEIGHBOURS.iter().any(|&way| rise(node, way) > steep_rise)
                && !NEIGHBOURS.iter().any(|&way| rise(node, way) < -steep_rise)
        };
        let across = -steps as i64..=steps as i64;
        let ways = across.clone().flat_map(|z| across.clone().map(move |x| ([x, z], steps_across([x, z]))));
        let disc: Vec<_> = ways.filter(|(_, distance)| *distance < steps).collect();
        let mut values = heights.mapped(|node| heights.at(node) * 0.0);
        for foot @ [x, z] in heights.nodes().filter(is_foot) {
            let height = heights.at(foot);
            for &([right, down], distance) in &disc {
                if let Some(index) = heights.index([x + right, z + down])
                    && heights.values[index] <= height + LEVEL_GRADIENT * distance * step
                {
                    values.values[index] = values.values[index].max(1.0 - distance / steps);
                }
            }
        }
        values
    };
    LatticePlan { step, steps: steps as i64 + 1, values: Box::new(values) }
}
