//! What the audit reports.

use crate::{Severity, named::named_enum};
use glam::DVec3;
use serde::{Deserialize, Serialize};

named_enum! {
    Check {
        Floating = "floating",
        Buried = "buried",
        Propped = "propped",
        OnEdge = "on-edge",
        Unbalanced = "unbalanced",
        Overlap = "overlap",
        WrongGround = "wrong-ground",
        UnderCover = "under-cover",
        TypedHeight = "typed-height",
        Exposed = "exposed",
        Spacing = "spacing",
        Enclosed = "enclosed",
        Region = "region",
        Avoid = "avoid",
        Away = "away",
        Slope = "slope",
        Altitude = "altitude",
        Against = "against",
        Lean = "lean",
        Attached = "attached",
        Height = "height",
        Joint = "joint",
        Facing = "facing",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The prop's id, or a node's name.
    pub id: String,
    pub check: Check,
    pub severity: Severity,
    pub at: DVec3,
    /// What was measured and what is allowed, in metres or degrees.
    pub value: f64,
    pub limit: f64,
    /// Orders findings of different checks: the higher, the worse.
    pub badness: f64,
    /// What is wrong, with the measured value, such as "floats 3.2 cm above Footway_2".
    pub message: String,
    pub mend: String,
}

impl Finding {
    /// Errors come before warnings, then the worse first.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        let by_gravity = other.severity.cmp(&self.severity).then(other.badness.total_cmp(&self.badness));
        by_gravity.then_with(|| (&self.id, self.check).cmp(&(&other.id, other.check)))
    }
}
