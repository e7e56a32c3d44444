//! Everything in mending that depends on a prop's way of resting. A new way of resting is decided here alone.

use glam::DVec3;
use strew_model::{Measure, Pose, StableFace, settings::Rest};

/// A surface this many metres over a planted prop's foot is overhead, however tall the prop: a tree may reach a roof.
const PLANTED_OVERHEAD_FROM: f64 = 1.5;
/// A fallen prop is lying if a short axis is within about 45 degrees of up. This is the cosine.
const LYING_COSINE: f64 = 0.7;

pub(super) struct RestPolicy {
    pub contact: Contact,
    pub turning: Turning,
    /// The pose that an asset is in when this direction, in its own space, is up.
    pub pose: fn(&Measure, DVec3) -> Pose,
    /// A surface this many metres over the prop's lowest point is overhead, even if the prop reaches through it.
    pub overhead_from: f64,
}

/// What must meet the ground when a prop moves straight up or down.
pub(super) enum Contact {
    /// Every point of the sole of each piece.
    Soles,
    /// The point of its convex hull that is nearest the ground.
    Hull,
}

/// How a prop may be turned to mend it.
pub(super) enum Turning {
    /// To stand vertical, or square to the ground.
    Upright,
    OntoFace {
        /// The faces to try. The flag says whether the prop may be left on end.
        faces: fn(&Measure, bool) -> Vec<&StableFace>,
        may_change_heading: bool,
    },
}

impl RestPolicy {
    pub fn of(rest: Rest) -> Self {
        match rest {
            Rest::Planted => Self {
                contact: Contact::Soles,
                turning: Turning::Upright,
                pose: |_, _| Pose::Planted,
                overhead_from: PLANTED_OVERHEAD_FROM,
            },
            Rest::Placed | Rest::Leaning | Rest::Attached => Self {
                contact: Contact::Hull,
                // Its heading was someone's choice.
                turning: Turning::OntoFace { faces: |asset, _| asset.base.iter().collect(), may_change_heading: false },
                pose: |_, _| Pose::Placed,
                overhead_from: f64::INFINITY,
            },
            Rest::Fallen => Self {
                contact: Contact::Hull,
                // On a slope, a round prop stays only with its length downhill.
                turning: Turning::OntoFace { faces: fallen_faces, may_change_heading: true },
                pose: fallen_pose,
                overhead_from: f64::INFINITY,
            },
        }
    }
}

fn fallen_faces(asset: &Measure, may_stand: bool) -> Vec<&StableFace> {
    asset.resting.iter().chain(asset.standing.iter().filter(|_| may_stand || asset.resting.is_empty())).collect()
}

fn fallen_pose(asset: &Measure, up: DVec3) -> Pose {
    if asset.short_axes.iter().any(|axis| axis.dot(up).abs() > LYING_COSINE) { Pose::Resting } else { Pose::Standing }
}
