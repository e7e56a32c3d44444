//! Measures each subject once, and puts it to every check.

use crate::{
    Batch,
    attitude::Stance,
    batch_context::BatchContext,
    body_grid::BodyGrid,
    checks::{Checks, TypedHeights},
    ground_contact::GroundContact,
    subject::Subject,
    support::SupportGraph,
};
use serde::{Deserialize, Serialize};
use strew_model::{Census, Finding, Reading, Terrain, settings};

/// What the audit found of some props.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// In the order of the subjects.
    pub findings: Vec<Finding>,
    /// For each finding, its prop's `id`. A scene's names need not be unique.
    pub culprits: Vec<u64>,
    pub census: Census,
    /// One for each subject.
    pub readings: Vec<Reading>,
}

/// Checks every one of `subjects`. The `neighbours` are only there to be touched, crowded or rested on.
pub fn audit(terrain: &Terrain, subjects: &[Batch], neighbours: &[Batch], settings: &settings::Audit) -> Verdict {
    let contexts = BatchContext::all(terrain, subjects.iter().chain(neighbours));
    let (subjects, neighbours) = contexts.split_at(subjects.len());
    let grid = BodyGrid::around(subjects, neighbours);
    let checks = Checks::new(settings);
    let (support, typed_heights) = (SupportGraph::new(&contexts), TypedHeights::among(&contexts));
    let (mut ground_contact, mut near, mut touches) = (GroundContact::default(), Vec::new(), Vec::new());
    let mut verdict = Verdict::default();
    for (index, body) in grid.bodies[..grid.subjects].iter().enumerate() {
        ground_contact.measure(body);
        grid.find_near(index, body.rules().spacing, &mut near);
        touches.clear();
        touches.extend(near.iter().filter_map(|&other| grid.touch(index, other)));
        let Stance { normal, tilt } = Stance::of(body, &ground_contact);
        let subject = Subject {
            terrain,
            checks: &checks,
            grid: &grid,
            support: &support,
            typed_heights: &typed_heights,
            index,
            body,
            ground_contact: &ground_contact,
            near: &near,
            touches: &touches,
            normal,
            tilt,
        };
        checks.run(&subject, &mut verdict.findings);
        verdict.culprits.resize(verdict.findings.len(), body.prop.id);
        let (pose, gap) = (subject.pose(), ground_contact.lowest.map(|lowest| lowest.gap));
        match gap {
            Some(gap) => verdict.census.count(pose, gap),
            None => *verdict.census.poses.entry(pose).or_default() += 1,
        }
        verdict.readings.push(Reading { id: body.prop.id, pose, gap: gap.map(|gap| gap as f32), tilt: tilt as f32 });
    }
    verdict
}
