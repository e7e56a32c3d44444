//! Asks for the centres of a family's stands. The stands then choose the assets of an even scatter.

use crate::{
    failure::Result,
    place::{centres::CentreJobs, layer_driver::LayerDriver, spawn_area::SpawnArea},
};
use strew_features::{
    entry_address,
    pattern::stands::{StandMap, StandPlan},
};
use strew_model::settings::Stands;
use strew_runner::Artifact;
use strew_topup::shortfall;

/// For one entry of the layer's mix.
pub fn lay_out(layer: &LayerDriver, stands: &Stands, entry: usize) -> Result<Artifact<StandMap>> {
    let (context, family) = (layer.context, layer.project.family(&layer.layer.mix[entry].family));
    let (name, address) = entry_address(layer.layer, layer.setup.address, entry);
    let plan = StandPlan::new(layer.layer, stands, family, address).map_err(|refusal| layer.fail(refusal))?;
    layer.note(plan.warnings.clone());
    let (area, mut centres) = (&SpawnArea::whole(layer), Vec::new());
    if let Some(search) = plan.centre_search(&area.conditions(family.size)) {
        let (count, found) =
            (search.count, CentreJobs { context, area, name: &format!("{name}/stands") }.search(search)?);
        let what = format!("`{name}` found room for {} of {count} stands", found.spots.len());
        layer.note(found.is_short.then(|| shortfall::with_cause(what, &found.refused).about("stands")));
        centres = found.spots;
    }
    Ok(context.runner.lend_value(&format!("the stands of `{name}`"), plan.lay_out(&centres, area.ground.bounds)))
}
