//! The rules that make a spot more or less likely. Each gives a weight that multiplies the density there.

mod distance;
mod field;
pub(crate) mod mask;
pub(crate) mod noise;
mod region;
mod strokes;
pub(crate) mod terrain;

use crate::{Rules, Surroundings};
use glam::{DVec2, DVec3};
use strew_geometry::{Ground, plan};
use strew_model::Reason;

/// The point of the ground that a control or a field is asked about.
pub struct GroundPoint {
    pub at: DVec2,
    pub y: f64,
    pub up: DVec3,
}

impl GroundPoint {
    pub fn new(position: DVec3, up: DVec3) -> Self {
        Self { at: plan(position), y: position.y, up }
    }

    /// A point that is on or near the ground, with the normal of the surface that is nearest to it in height.
    pub fn on(ground: &Ground, position: DVec3) -> Self {
        let mut nearest = (f64::MAX, DVec3::Y);
        ground.visit_column(plan(position), |hit| {
            if (hit.y - position.y).abs() < nearest.0 {
                nearest = ((hit.y - position.y).abs(), hit.up());
            }
        });
        Self::new(position, nearest.1)
    }
}

/// What one control makes of one point.
pub(crate) struct Weighting {
    /// Zero refuses the spot.
    pub weight: f64,
    /// How far a refused spot is past the limit, in the units of the limit.
    pub missed_by: f64,
}

impl Weighting {
    const NEUTRAL: Self = Self::of(1.0);

    const fn of(weight: f64) -> Self {
        Self { weight, missed_by: 0.0 }
    }

    /// For a spot that is `depth` inside a limit, which thins props out over `fade`.
    fn inside(depth: f64, fade: f64) -> Self {
        match depth {
            _ if depth < 0.0 => Self { weight: 0.0, missed_by: -depth },
            _ if depth >= fade => Self::NEUTRAL,
            _ => Self::of(depth / fade),
        }
    }
}

/// One rule, with the reason that it gives when it refuses a spot.
pub(crate) struct Control<'a> {
    pub reason: Reason,
    pub weigh: Box<dyn Fn(&GroundPoint) -> Weighting + 'a>,
}

impl<'a> Control<'a> {
    fn new(reason: Reason, weigh: impl Fn(&GroundPoint) -> Weighting + 'a) -> Self {
        Self { reason, weigh: Box::new(weigh) }
    }
}

/// The controls that these rules use, in the order that they are asked.
pub(crate) fn active<'a>(rules: &'a Rules, around: &'a Surroundings) -> Vec<Control<'a>> {
    let mut controls = Vec::new();
    controls.extend(region::within(&rules.site));
    controls.extend(region::without(&rules.site));
    controls.extend(distance::band(rules, around));
    controls.extend(distance::against(rules, around));
    controls.extend(distance::avoid(rules, around));
    controls.push(terrain::slope(rules.controls.slope));
    controls.extend(rules.controls.altitude.map(terrain::altitude));
    controls.extend(mask::masks(rules, around));
    controls.extend(noise::noises(rules));
    controls.extend(field::fields(rules, around));
    controls.extend(strokes::painted(&rules.controls.strokes));
    controls.extend(distance::away(rules, around));
    controls.extend(distance::near(rules, around));
    controls
}
