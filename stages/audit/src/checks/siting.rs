//! A prop on ground that is too steep, too gentle, too high or too low. The thresholds are by how much it may miss its
//! band: in degrees for `slope`, and in metres for `altitude`.

use super::{Definition, Fault, centimetres, is_on_ground, length_badness};
use crate::{Role, ground_finder::GroundFinder, subject::Subject, tolerance::VISIBLE};
use glam::DVec3;
use strew_geometry::{Hit, lift, plan};
use strew_model::{Check, settings::Range};

/// Over a metre, this many degrees make a difference of `VISIBLE`.
const SLOPE_SLACK: f64 = VISIBLE.to_degrees();

pub(super) const SLOPE: Definition = Definition {
    check: Check::Slope,
    threshold: SLOPE_SLACK,
    // A container's inside is as steep as it was made.
    applies: |rules| rules.siting.slope.is_some() && rules.role != Role::Fill && is_on_ground(rules),
    follows_from: &[Check::WrongGround],
    measure: slope,
};

pub(super) const ALTITUDE: Definition = Definition {
    check: Check::Altitude,
    threshold: VISIBLE,
    applies: |rules| rules.siting.altitude.is_some() && is_on_ground(rules),
    follows_from: &[Check::WrongGround],
    measure: altitude,
};

fn slope(subject: &Subject, slack: f64) -> Option<Fault> {
    let band @ [low, high] = subject.body.rules().siting.slope?;
    let level_enough = subject.body.context.greatest_gradient_squared;
    let degrees = |Hit { cross, .. }: Hit| match plan(cross).length_squared() {
        // Nearly all props pass, and need no arctangent to show it.
        across if low <= 0.0 && across <= level_enough * cross.y * cross.y => 0.0,
        across => libm::atan2(across.sqrt(), cross.y.abs()).to_degrees(),
    };
    let (at, value, limit) = outside_band(subject, band, slack, degrees)?;
    Some(Fault {
        at,
        value,
        limit,
        badness: (value - limit).abs(),
        message: format!("is on a slope of {value:.1} degrees, outside {low} to {high}"),
        mend: "move it onto ground that `slope` and `max_slope` allow".into(),
    })
}

fn altitude(subject: &Subject, slack: f64) -> Option<Fault> {
    let (at, value, limit) = outside_band(subject, subject.body.rules().siting.altitude?, slack, |hit| hit.y)?;
    let side = if value > limit { "above" } else { "below" };
    Some(Fault {
        at,
        value,
        limit,
        badness: length_badness((value - limit).abs()),
        message: format!("is {} {side} its `altitude`", centimetres((value - limit).abs())),
        mend: "move it onto ground that `altitude` allows".into(),
    })
}

/// The point, the value and the end of the band that it is beyond, unless the ground under its centre is within the band.
#[inline]
fn outside_band(
    subject: &Subject,
    [low, high]: Range,
    slack: f64,
    value_of: impl Fn(Hit) -> f64,
) -> Option<(DVec3, f64, f64)> {
    let is_within = |value: f64| value >= low - slack && value <= high + slack;
    let body = subject.body;
    let find = || GroundFinder::of(body).under(lift(body.centre(), body.bottom));
    let hit = subject.ground_contact.under_centre.or_else(find)?;
    let value = value_of(hit);
    if is_within(value) || !body.context.belongs_on(hit.surface) {
        return None;
    }
    // Across a crease, the slope depends on just where the centre is taken to be.
    let mut passes_at_spot = false;
    if let Some(spot) = body.believed_spot() {
        body.context.terrain.ground.visit_column(plan(spot), |hit| {
            passes_at_spot |= (hit.y - spot.y).abs() < VISIBLE && is_within(value_of(hit));
        });
    }
    (!passes_at_spot).then(|| (lift(body.centre(), hit.y), value, value.clamp(low, high)))
}
