//! The list of the checks on single props, and the order in which they run.

mod buried;
mod floating;
mod on_edge;
mod overlap;
mod propped;
mod spacing;
mod typed_height;
mod unbalanced;
mod under_cover;
mod wrong_ground;

pub(crate) use typed_height::TypedHeights;

use crate::subject::Subject;
use glam::DVec3;
use strew_model::{Check, Finding, Severity, settings};

/// Every check but `exposed`, which is of the level. Causes come before their consequences.
const CHECKS: [Definition; Check::ALL.len() - 1] = [
    typed_height::CHECK,
    wrong_ground::CHECK,
    under_cover::CHECK,
    floating::CHECK,
    buried::CHECK,
    overlap::CHECK,
    propped::CHECK,
    on_edge::CHECK,
    unbalanced::CHECK,
    spacing::CHECK,
];

/// A prop may be this many times its bed-in deep, since the audit measures its size in its own way.
const BED_IN_ALLOWANCE: f64 = 2.0;

/// One check. Each is the `CHECK` of its own file.
struct Definition {
    check: Check,
    /// The default. The first line of its file says what it limits.
    threshold: f64,
    /// The check is passed over for a prop that has one of these findings, since it would only repeat the news.
    follows_from: &'static [Check],
    /// Takes the threshold.
    measure: fn(&Subject, f64) -> Option<Fault>,
}

/// The parts of a `Finding` that a check supplies.
struct Fault {
    at: DVec3,
    value: f64,
    limit: f64,
    badness: f64,
    message: String,
    mend: String,
}

/// A check's defaults, after `[audit]` has changed them.
#[derive(Clone, Copy)]
struct InForce {
    threshold: f64,
    severity: Severity,
}

/// What is in force for each of `CHECKS`.
pub(crate) struct Checks([InForce; CHECKS.len()]);

impl Checks {
    pub fn new(settings: &settings::Audit) -> Self {
        Self(CHECKS.map(|definition| {
            let setting = settings.checks.get(&definition.check).copied().unwrap_or_default();
            InForce {
                threshold: setting.threshold.unwrap_or(definition.threshold),
                severity: setting.severity.unwrap_or(Severity::Error),
            }
        }))
    }

    fn threshold(&self, of: &Definition) -> f64 {
        CHECKS
            .iter()
            .position(|definition| definition.check == of.check)
            .map_or(of.threshold, |at| self.0[at].threshold)
    }

    #[inline]
    pub fn run(&self, subject: &Subject, findings: &mut Vec<Finding>) {
        let first = findings.len();
        for (definition, &InForce { threshold, severity }) in CHECKS.iter().zip(&self.0) {
            let is_explained = findings[first..].iter().any(|found| definition.follows_from.contains(&found.check));
            if severity != Severity::Off
                && !is_explained
                && let Some(Fault { at, value, limit, badness, message, mend }) =
                    (definition.measure)(subject, threshold)
            {
                let (id, check) = (subject.body.name(), definition.check);
                findings.push(Finding { id, check, severity, at, value, limit, badness, message, mend });
            }
        }
    }
}

/// The threshold in force for a check on props, unless it is off.
pub fn threshold(settings: &settings::Audit, check: Check) -> Option<f64> {
    let index = CHECKS.iter().position(|definition| definition.check == check)?;
    let InForce { threshold, severity } = Checks::new(settings).0[index];
    (severity != Severity::Off).then_some(threshold)
}

/// Badness is in centimetres of error. Faults with no length are ranked as if they had one.
pub(crate) fn length_badness(metres: f64) -> f64 {
    100.0 * metres
}

pub(crate) fn centimetres(metres: f64) -> String {
    if metres.abs() < 1.0 { format!("{:.1} cm", 100.0 * metres) } else { format!("{metres:.2} m") }
}
