//! Holds the audit's count of poses and gaps against the generator's.

use crate::tolerance::BEARING;
use strew_model::{Census, Code, LayerDiagnostic, Pose};

/// The two may differ in their least and greatest gap by as much as surfaces that touch may be apart...
const GAP_TOLERANCE: f64 = BEARING;
/// ...and by this share of a prop's width, since the generator simplifies a detailed hull and the audit does not.
const HULL_TOLERANCE: f64 = 0.005;

/// A census that is quick to add to.
#[derive(Default)]
pub(crate) struct Tally {
    poses: [u64; Pose::ALL.len()],
    gaps: Census,
}

impl Tally {
    #[inline]
    pub fn count(&mut self, pose: Pose, gap: Option<f64>) {
        self.poses[pose as usize] += 1;
        gap.into_iter().for_each(|gap| self.gaps.note_gap(pose, gap));
    }
}

impl From<Tally> for Census {
    fn from(Tally { poses, gaps }: Tally) -> Self {
        Self { poses: Pose::ALL.into_iter().zip(poses).filter(|&(_, count)| count > 0).collect(), ..gaps }
    }
}

/// Fails if the generator's census and a verdict's `recount` disagree about a layer, none of whose footprints has a radius over `widest_radius`.
pub fn compare_censuses(
    layer: &str,
    claimed: &Census,
    measured: &Census,
    widest_radius: f64,
) -> Result<(), LayerDiagnostic> {
    let tolerance = GAP_TOLERANCE + HULL_TOLERANCE * (widest_radius * std::f64::consts::SQRT_2);
    let Some(difference) = disagreement(claimed, measured, tolerance) else { return Ok(()) };
    let message = format!("the generator and the audit disagree about `{layer}`: {difference}");
    Err(Code::Internal
        .error(message)
        .help("this is a fault in strew; please report it with the pipeline")
        .about("name"))
}

fn disagreement(claimed: &Census, measured: &Census, tolerance: f64) -> Option<String> {
    let count = |census: &Census, pose: Pose| census.poses.get(&pose).copied().unwrap_or(0);
    let poses = Pose::ALL.into_iter().filter(|&pose| count(claimed, pose) != count(measured, pose));
    let mut differences: Vec<String> = poses
        .map(|pose| format!("{} {} against {}", count(claimed, pose), pose.name(), count(measured, pose)))
        .collect();
    let gaps_differ = match (claimed.gaps, measured.gaps) {
        (Some(ours), Some(theirs)) => (0..2).any(|end| (ours[end] - theirs[end]).abs() > tolerance),
        (ours, theirs) => ours.is_some() != theirs.is_some(),
    };
    let words =
        |gaps: Option<[f64; 2]>| gaps.map_or("none".into(), |[least, most]| format!("{least:.4} to {most:.4} m"));
    differences
        .extend(gaps_differ.then(|| format!("gaps of {} against {}", words(claimed.gaps), words(measured.gaps))));
    (!differences.is_empty()).then(|| differences.join(", "))
}
