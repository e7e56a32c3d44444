//! The preview's meshes, as jobs, so that a rebuild reuses them.

use super::{
    height_blocks::{HeightBlock, blocks},
    pieces::{Listing, Pieces},
};
use glam::DAffine3;
use strew_build::{jobs, jobs::import::Look};
use strew_import::Assembled;
use strew_runner::Artifact;

jobs! {
    "export.view-pieces": CutPieces { look: Artifact<Look>, placement: DAffine3, square: Option<f64> } -> Pieces,
    |inputs| Pieces::of(&*inputs.get(*look)?, *placement, *square);

    /// Spares each rebuild from loading the pieces themselves.
    "export.view-listing": ListPieces { pieces: Artifact<Pieces> } -> Listing,
    |inputs| inputs.get(*pieces)?.listing.clone();

    "export.view-patches": CutHeightmaps { level: Artifact<Assembled> } -> Vec<HeightBlock>,
    |inputs| blocks(inputs.get(*level)?.terrain.ground.height_fields());
}
