//! What stood in a prop's way.

use crate::thin::reason_among_own;
use serde::Serialize;
use strew_geometry::{plan, polygon};
use strew_model::{CLEARANCE, KeepOut, Occupants, Reason, ReasonText, Refusal, Seated};

#[derive(Clone, Debug, Serialize)]
pub struct Obstacle {
    pub rule: Reason,
    /// By how much the rule was missed: degrees for `slope`, and otherwise metres.
    pub by: Option<f64>,
    /// The node or prop in the way.
    pub blocker: Option<String>,
}

impl Obstacle {
    /// Why `other`, one of `others`, leaves no room for `seated`, one of `own`, if it does not. The rule is thinning's.
    pub fn between(
        seated: &Seated,
        own: &Occupants,
        other: &Seated,
        others: &Occupants,
        is_same_part: bool,
    ) -> Option<Self> {
        let (at, is_crowded) = (plan(seated.prop.spot), seated.crowds(other, others.spacing));
        if !is_crowded && !own.overlaps(seated, others, other) {
            return None;
        }
        let rule = match () {
            () if is_same_part => reason_among_own(seated, others),
            () if is_crowded => Reason::Spacing,
            () => Reason::Occupied,
        };
        let by = if rule == Reason::Spacing {
            is_crowded.then(|| others.spacing - plan(other.prop.spot).distance(at))
        } else {
            let outline = seated.footprint(own.catalogue, own.rest, at);
            let depth = polygon::overlap(&outline, &other.footprint(others.catalogue, others.rest, at));
            // Shapes and crowns only cross, by no one distance.
            (others.keep_out == KeepOut::Footprint && depth > -CLEARANCE).then_some(depth + CLEARANCE)
        };
        Some(Self { rule, by, blocker: None })
    }

    /// Thinning gives the reason of the obstacle for which this is least: other parts come first, and then spacing.
    pub fn turn(&self, is_same_part: bool) -> (bool, bool) {
        (is_same_part, self.rule != Reason::Spacing)
    }
}

impl From<&Refusal> for Obstacle {
    fn from(refusal: &Refusal) -> Self {
        let by = (refusal.by > 0.0).then_some(f64::from(refusal.by));
        Self { rule: refusal.reason, by, blocker: refusal.node.as_deref().map(str::to_owned) }
    }
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        /// The gate looks only a metre beyond a band, so a miss of about that much may be any larger.
        const LEAST_UNMEASURED_MISS: f64 = 0.999;
        let ReasonText { name, meaning, .. } = self.rule.words();
        write!(out, "`{name}`: {meaning}")?;
        if let Some(blocker) = &self.blocker {
            write!(out, " (`{blocker}`)")?;
        }
        match (self.by, self.rule) {
            (Some(by), Reason::Slope) => write!(out, ", by {by:.1}°"),
            (Some(by), Reason::OutsideBand) if by >= LEAST_UNMEASURED_MISS => write!(out, ", by {by:.2} m or more"),
            (Some(by), _) => write!(out, ", by {by:.3} m"),
            (None, _) => Ok(()),
        }
    }
}
