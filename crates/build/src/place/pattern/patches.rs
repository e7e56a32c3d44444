//! Asks for the centres of patches, and then for their members.

use crate::{
    failure::Result,
    jobs::features,
    place::{centres::CentreJobs, fill, part_driver::PartDriver, spawn_area::SpawnArea},
    placed::PlacedPart,
};
use strew_features::pattern::patches::{CentrePlan, PatchPlan};
use strew_gate::Rules;
use strew_model::{Spot, settings::Patches};
use strew_topup::shortfall;

pub fn place(part: &PartDriver, patches: &Patches) -> Result<PlacedPart> {
    let plan = PatchPlan::new(part.plan, patches, &part.conditions);
    let centres = find_centres(part, patches, &plan)?;
    let by_tile = plan.centres_by_tile(&centres, part.tiles());
    part.check_candidates(plan.density)?;
    let tiles = Vec::from_iter(by_tile.keys().copied());
    fill::from_proposals(part, &tiles, plan.effort(centres.len()), &|tile, members| {
        let (patches, square) = (by_tile[&tile].clone(), part.layer.context.square(tile));
        part.jobs.run(tile, &features::Members { patches, spread: plan.spread, members, square })
    })
}

fn find_centres(part: &PartDriver, patches: &Patches, plan: &PatchPlan) -> Result<Vec<Spot>> {
    let (layer, context, name) = (part.layer, part.layer.context, &format!("{}/centres", part.plan.name));
    let area = match &patches.around[..] {
        [] => SpawnArea::whole(layer),
        around => SpawnArea::band(layer, name, around, patches.distance)?,
    };
    let area = area.under(|rules| Rules { blend: part.jobs.area.rules.blend.clone(), ..rules.clone() });
    match plan.centres(layer.layer, &area.conditions(part.conditions.props)).map_err(|refusal| layer.fail(refusal))? {
        CentrePlan::Density { request, spacing } => {
            CentreJobs { context, area: &area.under(Rules::hardened), name }.all(&request, spacing)
        }
        CentrePlan::Count { search, window } => {
            let area = area.under(|rules| Rules { window: window.unwrap_or(rules.window), ..rules.clone() });
            let (count, found) = (search.count, CentreJobs { context, area: &area, name }.search(search)?);
            let what = format!("`{}` found room for {} of {count} patches", part.plan.name, found.spots.len());
            layer.note(found.is_short.then(|| shortfall::missed(layer.layer, what, &found.refused)));
            Ok(found.spots)
        }
    }
}
