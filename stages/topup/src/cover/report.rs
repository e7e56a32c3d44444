//! What each pass did, and why anything still shows.

use super::Seam;
use crate::survey::{Run, Totals};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_geometry::{PlanGrid, Rect, plan};
use strew_model::{Reason, ReasonText};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    pub spacing: f64,
    pub placed: u64,
    /// What still shows after it.
    pub showing: Totals,
    /// Whether it placed nothing on a seam that still showed.
    pub stalled: bool,
}

/// Why a spot that was tried got no prop.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cause {
    /// With the node in the way.
    Refused(Reason, Option<Box<str>>),
    /// A prop could lie there, but would not hide the mesh.
    TooSmall,
}

impl Cause {
    pub fn words(&self) -> ReasonText {
        match self {
            Self::Refused(reason, _) => reason.words(),
            Self::TooSmall => ReasonText {
                name: "too-small",
                meaning: "no prop is big enough to hide it",
                mend: "raise `scale` or `size`, or lower the mesh",
            },
        }
    }
}

/// A run that still shows, with the commonest cause among the spots tried beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnhiddenRun {
    pub run: Run,
    pub cause: Cause,
}

/// A spot that was tried and got no prop.
pub(super) struct FailedSpot {
    pub at: DVec3,
    pub cause: Cause,
}

/// Gives each run its cause, from the `failures` within `reach` of its box.
pub(super) fn explain(runs: Vec<Run>, failures: &[FailedSpot], reach: f64) -> Vec<UnhiddenRun> {
    let grid = PlanGrid::new(failures.len(), Rect::EVERYWHERE, |index| Rect::around(plan(failures[index].at), 0.0));
    let unhidden = |run: Run| {
        let around = Rect { min: plan(run.min), max: plan(run.max) }.grown(reach);
        let mut counts: BTreeMap<&Cause, u64> = BTreeMap::new();
        grid.visit(around, |index| {
            let FailedSpot { at, cause } = &failures[index];
            if around.contains(plan(*at)) {
                *counts.entry(cause).or_default() += 1;
            }
        });
        let commonest = counts.into_iter().max_by_key(|&(_, count)| count);
        UnhiddenRun { run, cause: commonest.map_or(Cause::TooSmall, |(cause, _)| cause.clone()) }
    };
    runs.into_iter().map(unhidden).collect()
}

/// The passes of a layer's seams, added up. Each has the least spacing that any seam used.
pub fn combined(seams: &[&Seam]) -> Vec<Pass> {
    let pass = |number: usize| {
        let mut all = Pass { spacing: f64::MAX, placed: 0, showing: Totals::default(), stalled: false };
        for seam in seams {
            if let Some(own) = seam.passes.get(number) {
                all.spacing = all.spacing.min(own.spacing);
                all.placed += own.placed;
                all.stalled |= own.stalled;
            }
            // A seam that stopped earlier still shows what it showed then.
            all.showing += seam.passes.iter().take(number + 1).next_back().map(|own| own.showing).unwrap_or_default();
        }
        all
    };
    (0..seams.iter().map(|seam| seam.passes.len()).max().unwrap_or(0)).map(pass).collect()
}
