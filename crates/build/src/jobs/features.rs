//! The features stage's jobs.

use crate::{
    job::{
        explanation::Wording::{Key, Says, Table},
        field::borrowed,
        settings::{MIX, SEED, TILE_SIZE, TILES, WINDOW},
    },
    jobs::mix::{MixFamily, with_stock},
};
use glam::DVec3;
use std::sync::Arc;
use strew_features::{
    AssetPool, facing,
    pattern::{
        self,
        run::{RunPlan, Setting},
        slots::SlotPlan,
        stands::StandMap,
    },
};
use strew_geometry::{Outline, Rect};
use strew_import::Assembled;
use strew_model::{
    Address, Catalogue, GatedSpots, PackedDraws, Parent, Pick, Placed, Proposal, SizedTile, Spot, Terrain,
    settings::{Course, Grid, Heading, Rest, Rows, Run, Site, Stations},
};
use strew_runner::Artifact;

jobs! {
    "features.draw": Draw {
        spots: Artifact<GatedSpots>,
        assets: Arc<AssetPool>,
        stands: Option<Artifact<StandMap>>,
        front: Option<Artifact<Outline>>,
    } -> PackedDraws, transient,
    |inputs| {
        let (stands, front) = (inputs.maybe(*stands)?, inputs.maybe(*front)?);
        strew_features::draw(&*inputs.get(*spots)?, assets, stands.as_deref(), front.as_deref()).into()
    };

    "features.members": Members {
        patches: Vec<Spot> => Says("the patches moved"),
        spread: f64,
        members: f64 => Says("the number of props in a patch changed"),
        square: SizedTile => TILE_SIZE,
    } -> Vec<Proposal>, transient,
    |_inputs| pattern::patches::members(patches, *spread, *members, *square);

    /// `rim` is only given for stations on one.
    "features.stations": FindStations {
        stations: Stations => Table("stations"),
        address: Address => SEED,
        rim: Option<Artifact<Vec<[DVec3; 2]>>>,
    } -> Vec<Proposal>,
    |inputs| match &stations.along {
        Course::Paths(paths) => pattern::stations::along_paths(paths, stations, *address),
        Course::EdgeOf(_) => pattern::stations::on_rim(&inputs.maybe(*rim)?.unwrap_or_default(), stations, *address),
    };

    "features.grid": GridPoints {
        grid: Grid => Table("grid"),
        address: Address => SEED,
        shares: Vec<f64> => MIX,
        entry: usize => MIX,
        bounds: Rect => WINDOW,
        square: SizedTile => TILE_SIZE,
    } -> Vec<Proposal>, transient,
    |_inputs| pattern::grid::points(grid, *address, shares, *entry, *bounds, *square);

    "features.parents": FindFrames { placed: Artifact<Placed>, layer: String, assets: Artifact<Catalogue>, rest: Rest } -> Vec<Parent>,
    |inputs| pattern::parents::of_props(&inputs.get(*placed)?.props, layer, &*inputs.get(*assets)?, *rest);

    "features.slots": FindSlots { parents: Artifact<Vec<Parent>>, plan: SlotPlan => Says("`slots` changed") } -> Vec<Proposal>,
    |inputs| plan.proposals(&inputs.get(*parents)?);

    "features.rows": FindRows {
        parents: Artifact<Vec<Parent>>,
        rows: Rows => Table("rows"),
        ground: Artifact<Terrain>,
        on: Vec<Pick> => Key("on"),
        mix: Vec<MixFamily> => MIX,
        address: Address => SEED,
        entry: usize => MIX,
    } -> Vec<Proposal>,
    |inputs| {
        let (parents, ground) = (inputs.get(*parents)?, inputs.get(*ground)?);
        with_stock(inputs, mix, |stock| pattern::rows::proposals(rows, &parents, (&ground, on), stock, *address, *entry))?
    };

    /// A tile's share of the children of the parents around it.
    "features.children": Share { square: SizedTile => TILE_SIZE, lists: Vec<Artifact<Vec<Proposal>>> => TILES } -> Vec<Proposal>,
    |inputs| pattern::parents::owned_by(*square, &borrowed(&inputs.all(lists)?));

    "features.run": DivideRun {
        run: Run => Table("run"),
        rim: Option<Artifact<Vec<[DVec3; 2]>>>,
        gaps: Vec<Option<Artifact<Outline>>> => Key("run.gaps"),
        level: Artifact<Assembled>,
        on: Vec<Pick> => Key("on"),
        mix: Vec<MixFamily> => MIX,
        address: Address => SEED,
    } -> RunPlan,
    |inputs| {
        let (rim, level) = (inputs.maybe(*rim)?.unwrap_or_default(), inputs.get(*level)?);
        let gaps = gaps.iter().map(|gap| inputs.maybe(*gap)).collect::<Result<Vec<_>, _>>()?;
        let setting = Setting { rim: &rim, gaps: &Vec::from_iter(gaps.iter().map(Option::as_deref)), level: &level.terrain, on };
        with_stock(inputs, mix, |stock| pattern::run::plan(run, &setting, stock, *address))??
    };

    "features.guides": Guides { rim: Artifact<Vec<[DVec3; 2]>> } -> Outline,
    |inputs| facing::outline_of_rim(&inputs.get(*rim)?);

    "features.facing": Face {
        spots: Artifact<GatedSpots>,
        facing: Heading => Table("facing"),
        faced: Option<Artifact<Outline>>,
        open_sky: bool,
    } -> GatedSpots,
    |inputs| {
        let site = Site { open_sky: *open_sky, ..Site::default() };
        facing::turned(&*inputs.get(*spots)?, facing, inputs.maybe(*faced)?.as_deref(), |y| site.storey(y))
    };
}
