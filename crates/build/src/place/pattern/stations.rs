//! Asks for a layer's stations, and puts a prop on each that the gate passes.

use crate::{
    failure::Result,
    jobs::features,
    place::{fill, part_driver::PartDriver},
    placed::PlacedPart,
};
use strew_features::pattern::stations::{StationPlan, of_entry};
use strew_geometry::Rect;
use strew_import::MOST_TILES;
use strew_model::settings::Stations;

pub fn place(part: &PartDriver, stations: &Stations) -> Result<PlacedPart> {
    let (layer, context, level) = (part.layer, part.layer.context, &part.layer.project.level);
    let plan = StationPlan::new(layer.layer, stations, |picks| level.bounds(picks));
    plan.check_size(layer.layer, layer.tile_size(), MOST_TILES).map_err(|refusal| layer.fail(refusal))?;
    let job = features::FindStations {
        stations: plan.stations,
        address: layer.setup.address,
        level: plan.rim_window.map(|_| level.whole),
        window: plan.rim_window.unwrap_or(Rect::EMPTY),
    };
    let by_tile = of_entry(&context.get(&layer.layer.id, None, &job)?, layer.layer, part.plan.entry, layer.tile_size());
    let spots = |tile| part.jobs.admit(tile, context.runner.lend_value("the stations", by_tile[&tile].clone()));
    let placed = fill::keep_all(part, &Vec::from_iter(by_tile.keys().copied()), &spots)?;
    Ok(part.conclude(placed, |delivery| delivery.of_stations()))
}
