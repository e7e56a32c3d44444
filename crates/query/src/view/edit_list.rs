//! Every line of the hand-edits file, and whether it holds.

use glam::DVec3;
use serde::Serialize;
use std::collections::BTreeMap;
use strew_build::{Context, Result, Snapshot};
use strew_model::{Code, PropEdit, prop_name};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ListedEdit {
    id: String,
    line: usize,
    is_deletion: bool,
    /// Where the prop that it holds is.
    at: Option<DVec3>,
    /// Why it does not hold.
    stale: Option<String>,
}

pub(super) fn list_edits(snapshot: &Snapshot, context: &Context) -> Result<Vec<ListedEdit>> {
    let mut listed: Vec<ListedEdit> = Vec::new();
    for layer in snapshot.layers.iter().map(|built| &built.placed) {
        let mut spots: BTreeMap<u64, DVec3> = BTreeMap::new();
        for kept in layer.parts[..layer.held_parts].iter().flat_map(|part| part.kept.values()) {
            spots.extend(context.load(kept.placed)?.props.iter().map(|prop| (prop.id, prop.spot)));
        }
        listed.extend(snapshot.project.edits_of(layer.index()).map(|PropEdit { id, edit, .. }| ListedEdit {
            id: prop_name(&layer.settings.id, *id),
            line: edit.place.line,
            is_deletion: edit.action.is_deletion(),
            at: spots.get(id).copied(),
            stale: layer.unmet_edits.get(id).map(|warning| warning.message.clone()),
        }));
    }
    // A line that names no layer is known only by its warning, which points at its key.
    for warning in snapshot.diagnostics.iter().filter(|warning| warning.code == Code::UnknownProp) {
        let place = warning.place.as_ref().filter(|place| place.file == snapshot.settings.edits);
        listed.extend(place.map(|place| ListedEdit {
            id: place.text[place.span.clone()].trim_matches(['"', '\'']).into(),
            line: place.line,
            is_deletion: false,
            at: None,
            stale: Some(warning.message.clone()),
        }));
    }
    listed.sort_by_key(|edit| edit.line);
    Ok(listed)
}
