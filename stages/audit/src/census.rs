//! Holds the audit's count of poses and gaps against the generator's.

use strew_model::{Census, Code, LayerDiagnostic, Pose};

/// The two may differ by this many metres in their least and greatest gap...
const GAP_TOLERANCE: f64 = 0.003;
/// ...and by this share of a prop's width, since the generator simplifies a detailed hull and the audit does not.
const HULL_TOLERANCE: f64 = 0.005;

/// Fails if they disagree about a layer, none of whose footprints has a radius over `widest_radius`.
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
    let count = |census: &Census, poses: &[Pose]| poses.iter().filter_map(|pose| census.poses.get(pose)).sum::<u64>();
    // A member at the rim of a heap may be just within or just beyond touching, so lying and piled count together.
    let kinds: [&[Pose]; 3] = [&[Pose::Resting, Pose::Placed, Pose::Piled], &[Pose::Standing], &[Pose::Planted]];
    if let Some(poses) = kinds.into_iter().find(|poses| count(claimed, poses) != count(measured, poses)) {
        return Some(format!("{} {} against {}", count(claimed, poses), poses[0].name(), count(measured, poses)));
    }
    let (ours, theirs) = claimed.gaps.zip(measured.gaps).filter(|_| claimed.poses == measured.poses)?;
    let differs = (0..2).any(|end| (ours[end] - theirs[end]).abs() > tolerance);
    differs
        .then(|| format!("gaps from {:.4} to {:.4} m against {:.4} to {:.4} m", ours[0], ours[1], theirs[0], theirs[1]))
}
