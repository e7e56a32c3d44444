//! Asks for an even scatter over a part's spawn area.

use crate::{
    failure::Result,
    place::{fill, part_driver::PartDriver},
    placed::PlacedPart,
};
use strew_features::pattern::even::EvenPlan;
use strew_model::Effort;

pub fn place(part: &PartDriver) -> Result<PlacedPart> {
    let plan = EvenPlan::new(part.plan, &part.conditions);
    let scatter = |tile, tries| part.jobs.run(tile, &part.jobs.area.scatter_job(tile, plan.request(tries))?);
    match plan.effort {
        Effort::Once { tries, .. } => {
            part.check_candidates(tries)?;
            let placed = fill::keep_all(part, &fill::deciding_tiles(part, part.tiles()), &|tile| scatter(tile, tries))?;
            Ok(part.conclude(placed, |delivery| delivery.of_density(plan.density_limit)))
        }
        Effort::Growing { first, most } => fill::to_count(part, part.tiles(), first, most, &|tile, tries| {
            part.check_candidates(tries)?;
            scatter(tile, tries)
        }),
    }
}
