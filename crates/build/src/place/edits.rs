//! Places a layer again until its hand edits are carried out. `strew_features::held` plans them.

use crate::{
    context::Context,
    failure::Result,
    jobs::topup,
    place::{held, layer_driver::LayerDriver, part_driver::AppliedEdits},
    placed::{KeptTile, PlacedPart},
};
use std::collections::BTreeMap;
use strew_features::{
    PartPlan,
    held::{EditPlan, Original},
};
use strew_model::{Diagnostic, PropEdit, Seated, Tile};
use strew_runner::Digest;
use strew_topup::shortfall::less_edited;

/// A layer's parts with its edits carried out.
pub(crate) struct EditedParts {
    pub held: Vec<PlacedPart>,
    pub planned: Vec<PlacedPart>,
    /// By id, the warning for each edit that does not hold.
    pub unmet: BTreeMap<u64, Diagnostic>,
}

/// Calls `place`, which places the parts of `plans`, until every edit that can be carried out has been.
pub(crate) fn place_with_edits(
    layer: &LayerDriver,
    plans: &[PartPlan],
    place: impl Fn(&AppliedEdits) -> Result<Vec<PlacedPart>>,
) -> Result<EditedParts> {
    let (context, families) = (layer.context, layer.project.measured_families());
    let edits: Vec<&PropEdit> = layer.project.edits_of(layer.setup.index).collect();
    let (earlier_notes, mut applied) = (context.notes().len(), AppliedEdits::default());
    let mut planned = place(&applied)?;
    let (mut originals, mut unmet) = (BTreeMap::new(), BTreeMap::new());
    // A prop that only came up because of one edit may have an edit of its own.
    for round in 0..edits.len() {
        let mut unknown: Vec<u64> = edits.iter().map(|edit| edit.id).filter(|id| !originals.contains_key(id)).collect();
        unknown.sort_unstable();
        let found = find_originals(context, &planned, &unknown)?;
        if round > 0 && found.is_empty() {
            break;
        }
        originals.extend(found);
        let mut plan = EditPlan::new(layer.layer, plans, &edits, &originals, &families);
        applied.held = context.runner.in_sequence(|| held::seat(layer, &mut plan))?;
        (applied.effects, unmet) = plan.finish();
        if round == 0 && unmet.len() == edits.len() {
            break;
        }
        context.retract_notes(earlier_notes);
        planned = place(&applied)?;
    }
    edits.iter().filter_map(|edit| unmet.get(&edit.id)).for_each(|warning| context.note(warning.clone()));
    for (number, (part, plan)) in planned.iter_mut().zip(plans).enumerate() {
        part.requested = less_edited(part.requested, &plan.target, &part.counts, applied.effects.counted(number, None));
    }
    Ok(EditedParts { held: applied.held.into_iter().map(|held| held.placed).collect(), planned, unmet })
}

/// Those of `ids`, which are sorted, that a part keeps: each with its tile, and before bed-in.
pub fn find_kept(context: &Context, part: &PlacedPart, ids: &[u64]) -> Result<Vec<(Tile, Seated)>> {
    let tiles: Vec<_> = part.occupied().filter(|_| !ids.is_empty()).collect();
    let key = Digest::of_value(&("find", &part.name, ids));
    let about = |&(tile, kept): &(Tile, &KeptTile)| (tile, kept.seats.digest().then(kept.selection.digest()));
    let found = context.steps(&part.name, key, &tiles, about, |&(tile, kept)| {
        let job = topup::Find { seats: kept.seats, selection: kept.selection, edited: ids.to_vec() };
        Ok(context.get(&part.name, Some(tile), &job)?.iter().map(|seated| (tile, *seated)).collect::<Vec<_>>())
    })?;
    Ok(found.concat())
}

fn find_originals(context: &Context, parts: &[PlacedPart], ids: &[u64]) -> Result<BTreeMap<u64, Original>> {
    let mut found = BTreeMap::new();
    for (number, part) in parts.iter().enumerate() {
        for (tile, seated) in find_kept(context, part, ids)? {
            let gated = part.tried.get(&tile).map(|tried| context.load(tried.gated)).transpose()?;
            let yaw = gated.and_then(|gated| gated.spots.iter().find(|spot| spot.id == seated.prop.id)?.yaw);
            found.insert(seated.prop.id, Original { part: number, tile, seated, yaw });
        }
    }
    Ok(found)
}
