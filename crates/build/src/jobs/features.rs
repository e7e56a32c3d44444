//! The features stage's jobs.

use crate::job::{
    explanation::Wording::{Says, Table},
    settings::{SEED, TILE_SIZE, WINDOW},
};
use std::sync::Arc;
use strew_features::{
    AssetPool,
    pattern::{self, stands::StandMap},
};
use strew_geometry::{Outline, Rect};
use strew_import::Assembled;
use strew_model::{
    Address, Draws, GatedSpots, Proposal, SizedTile, Spot,
    settings::{Course, Stations},
};
use strew_runner::Artifact;

jobs! {
    "features.draw": Draw {
        spots: Artifact<GatedSpots>,
        assets: Arc<AssetPool>,
        stands: Option<Artifact<StandMap>>,
        front: Option<Artifact<Outline>>,
    } -> Draws,
    |inputs| {
        let (stands, front) = (inputs.maybe(*stands)?, inputs.maybe(*front)?);
        strew_features::draw(&*inputs.get(*spots)?, assets, stands.as_deref(), front.as_deref())
    };

    "features.members": Members {
        patches: Vec<Spot> => Says("the patches moved"),
        spread: f64,
        members: f64 => Says("the number of props in a patch changed"),
        square: SizedTile => TILE_SIZE,
    } -> Vec<Proposal>,
    |_inputs| pattern::patches::members(patches, *spread, *members, *square);

    /// `level` is only given for stations on a rim.
    "features.stations": FindStations {
        stations: Stations => Table("stations"),
        address: Address => SEED,
        level: Option<Artifact<Assembled>>,
        window: Rect => WINDOW,
    } -> Vec<Proposal>,
    |inputs| match (&stations.along, inputs.maybe(*level)?) {
        (Course::Paths(paths), _) => pattern::stations::along_paths(paths, stations, *address),
        (Course::EdgeOf(picks), Some(level)) => {
            pattern::stations::on_rim(&strew_import::rim_of(&level.terrain, picks, *window), stations, *address)
        }
        (Course::EdgeOf(_), None) => Vec::new(),
    };
}
