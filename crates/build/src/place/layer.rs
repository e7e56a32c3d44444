//! Places one layer: has it divided into parts, and places each in turn.

use crate::{
    failure::Result,
    place::{
        edits::{EditedParts, place_with_edits},
        layer_driver::LayerDriver,
        nodes,
        part_driver::{AppliedEdits, PartDriver},
        pattern::{self, stands},
    },
    placed::{PartSetup, PlacedLayer, PlacedPart},
};
use std::collections::BTreeMap;
use strew_features::{PartPlan, divide_layer};
use strew_model::{names_layer, settings::Amount};

pub fn place(layer: &LayerDriver) -> Result<PlacedLayer> {
    let (settings, setup) = (layer.layer, &layer.setup);
    let nodes =
        if matches!(settings.amount, Amount::CountEach(_)) { nodes::named_by_on(layer)? } else { BTreeMap::new() };
    let nodes = nodes.into_iter().map(|(address, node)| (address, node.name)).collect();
    let plans =
        divide_layer(settings, setup.address, setup.ground.area, &nodes).map_err(|refusal| layer.fail(refusal))?;
    let stands_of =
        |entry| settings.stands.as_ref().map(|settings| stands::lay_out(layer, settings, entry)).transpose();
    let stands: Vec<_> = (0..settings.mix.len()).map(stands_of).collect::<Result<_>>()?;
    let set_up = |plan: &PartPlan| PartSetup {
        plan: plan.clone(),
        family: layer.project.family(&plan.family).clone(),
        stands: stands[plan.entry],
    };
    let setups: Vec<PartSetup> = plans.iter().map(set_up).collect();
    let EditedParts { held, planned, unmet } =
        place_with_edits(layer, &plans, |edits| place_parts(layer, &setups, edits))?;
    Ok(PlacedLayer {
        settings: settings.clone(),
        setup: setup.clone(),
        planned: setups,
        held_parts: held.len(),
        parts: held.into_iter().chain(planned).collect(),
        unmet_edits: unmet,
    })
}

fn place_parts(layer: &LayerDriver, setups: &[PartSetup], edits: &AppliedEdits) -> Result<Vec<PlacedPart>> {
    let layer_count = layer.context.options.narrowing.layer_count(&layer.context.settings.layers);
    let is_in_a_field =
        layer.context.settings.fields.iter().any(|it| names_layer(it.source.picks(), &layer.layer.name));
    let mut parts = Vec::new();
    for setup in setups {
        let is_last = parts.len() + 1 == setups.len() && layer.setup.index + 1 == layer_count && !is_in_a_field;
        let placed = pattern::place(&PartDriver::new(layer, setup, &parts, edits, is_last)?)?;
        parts.push(placed);
    }
    Ok(parts)
}
