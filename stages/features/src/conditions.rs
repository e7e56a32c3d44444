//! The figures that a planner is given.

use strew_geometry::Rect;

/// Ground is never taken to have less area than this, in square metres, so that it can be divided by.
pub(crate) const LEAST_AREA: f64 = 1e-6;

/// How large a family's props are, in metres, over all the assets and scales that may be drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PropSize {
    /// No footprint reaches farther than this from its centre.
    pub radius: f64,
    /// No part of a prop reaches farther than this from its footprint's centre.
    pub reach: f64,
    /// The mean width of a prop.
    pub width: f64,
    /// The mean width of a footprint.
    pub footprint: f64,
}

impl PropSize {
    /// About how much ground so many props offer to a layer that stands on them: half of their bounding squares.
    pub fn top_area(&self, count: u64) -> f64 {
        count as f64 * self.width * self.width / 2.0
    }
}

/// What a planner knows of the place and the props.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    /// The layer's `spacing`.
    pub spacing: f64,
    pub tile_size: f64,
    /// The ground where candidates may be, in square metres. No gate but `within` is taken off.
    pub area: f64,
    /// The box around that ground.
    pub bounds: Rect,
    /// The most that the layer's rules can multiply the density by.
    pub greatest_weight: f64,
    pub props: PropSize,
}

/// The area that groups with no area of their own are sized by. It is rounded so that most edits leave it alone.
pub(crate) fn rounded_area(area: f64) -> f64 {
    /// Steps of 6%.
    const STEPS: f64 = 12.0;
    // Half a step down turns rounding up into rounding to the nearest.
    strew_model::round_up_geometric(area.max(LEAST_AREA), STEPS) / libm::exp2(0.5 / STEPS)
}
