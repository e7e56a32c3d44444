use crate::{
    looks::Look,
    view::{
        patches::{Patch, patches},
        pieces::{Listing, Pieces},
    },
};
use glam::DAffine3;
use strew_import::Assembled;
use strew_runner::Artifact;

job! {
    "export.view-pieces": CutPieces { look: Look, placement: DAffine3, square: Option<f64> } -> Pieces,
    |inputs| Pieces::of(&*inputs.get(*look)?, *placement, *square)
}

job! {
    /// Spares each rebuild from loading the pieces themselves.
    "export.view-listing": ListPieces { pieces: Artifact<Pieces> } -> Listing,
    |inputs| inputs.get(*pieces)?.listing.clone()
}

job! {
    "export.view-patches": CutFields { level: Artifact<Assembled> } -> Vec<Patch>,
    |inputs| patches(inputs.get(*level)?.terrain.ground.fields())
}
