//! The controls on the ground's slope and altitude.

use super::{Control, Weighting};
use strew_model::{Reason, settings::SoftBand};

/// In degrees. Ground built at exactly the limit passes, whatever rounding did to its triangles.
const SLOPE_TOLERANCE: f64 = 0.01;

pub(crate) fn slope<'a>(SoftBand { range: [low, high], fade }: SoftBand) -> Control<'a> {
    // Level ground is not the edge of anything, so a range from zero does not fade there.
    let low = if low <= 0.0 { f64::MIN } else { low };
    let least_neutral_up = if low > 0.0 || high < fade { f64::MAX } else { libm::cos((high - fade).to_radians()) };
    Control::new(Reason::Slope, move |point| {
        if point.up.y >= least_neutral_up {
            return Weighting::NEUTRAL;
        }
        let slope = libm::acos(point.up.y.min(1.0)).to_degrees();
        Weighting::inside((slope - low).min(high - slope) + SLOPE_TOLERANCE, fade)
    })
}

pub(crate) fn altitude<'a>(SoftBand { range: [low, high], fade }: SoftBand) -> Control<'a> {
    Control::new(Reason::Altitude, move |point| Weighting::inside((point.y - low).min(high - point.y), fade))
}
