//! The orient stage's jobs.

use strew_model::{Catalogue, GatedSpots, PackedAttitudes, PackedDraws};
use strew_orient::Rules;
use strew_runner::Artifact;

jobs! {
    "orient.pose": Orient {
        spots: Artifact<GatedSpots>,
        draws: Artifact<PackedDraws>,
        assets: Artifact<Catalogue>,
        rules: Rules,
    } -> PackedAttitudes, transient,
    |inputs| strew_orient::orient(&*inputs.get(*spots)?, &*inputs.get(*draws)?, &*inputs.get(*assets)?, rules).into();

    /// As `Orient`, but a spot that has a rotation keeps it.
    "orient.held": Hold {
        spots: Artifact<GatedSpots>,
        draws: Artifact<PackedDraws>,
        rotations: Vec<Option<glam::Quat>>,
        assets: Artifact<Catalogue>,
        rules: Rules,
    } -> PackedAttitudes,
    |inputs| {
        let (gated, draws, catalogue) = (inputs.get(*spots)?, inputs.get(*draws)?, inputs.get(*assets)?);
        strew_orient::orient_held(&gated, &draws, rotations, &catalogue, rules).into()
    };
}
