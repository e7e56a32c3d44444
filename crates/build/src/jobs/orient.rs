//! The orient stage's jobs.

use strew_model::{Attitudes, Catalogue, Draws, GatedSpots};
use strew_orient::Rules;
use strew_runner::Artifact;

jobs! {
    "orient.pose": Orient {
        spots: Artifact<GatedSpots>,
        draws: Artifact<Draws>,
        assets: Artifact<Catalogue>,
        rules: Rules,
    } -> Attitudes, transient,
    |inputs| strew_orient::orient(&*inputs.get(*spots)?, &*inputs.get(*draws)?, &*inputs.get(*assets)?, rules);

    /// As `Orient`, but a spot that has a rotation keeps it.
    "orient.held": Hold {
        spots: Artifact<GatedSpots>,
        draws: Artifact<Draws>,
        rotations: Vec<Option<glam::Quat>>,
        assets: Artifact<Catalogue>,
        rules: Rules,
    } -> Attitudes,
    |inputs| {
        let (gated, draws, catalogue) = (inputs.get(*spots)?, inputs.get(*draws)?, inputs.get(*assets)?);
        strew_orient::orient_held(&gated, &draws, rotations, &catalogue, rules)
    };
}
