//! A leaning prop whose long axis is outside its family's `lean`. The threshold is the slack, in degrees.

use super::{Definition, Fault};
use crate::subject::Subject;
use glam::DVec3;
use strew_model::{Check, settings::Rest};

/// A ladder that tapers by 10 cm in 3 m leaves its long axis in doubt by this much.
const SLACK: f64 = 2.0;

pub(super) const CHECK: Definition = Definition {
    check: Check::Lean,
    threshold: SLACK,
    applies: |rules| rules.rest == Rest::Leaning,
    follows_from: &[],
    measure,
};

fn measure(subject: &Subject, slack: f64) -> Option<Fault> {
    let (body, [low, high]) = (subject.body, subject.body.rules().lean);
    let up = body.local_direction(DVec3::Y);
    let miss = |degrees: f64| (degrees - degrees.clamp(low, high)).abs();
    let leans = body.shape.long_axes.iter().map(|axis| libm::acos(axis.dot(up).abs().min(1.0)).to_degrees());
    let value = leans.min_by(|&a, &b| miss(a).total_cmp(&miss(b))).filter(|&lean| miss(lean) > slack)?;
    Some(Fault {
        at: body.centre_of_mass(),
        value,
        limit: value.clamp(low - slack, high + slack),
        badness: miss(value),
        message: format!("leans by {value:.0} degrees, outside {low} to {high}"),
        mend: format!("move its foot {} what it leans on", if value > high { "toward" } else { "away from" }),
    })
}
