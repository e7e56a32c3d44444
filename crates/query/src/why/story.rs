//! One prop's way through the stages.

use super::{
    explainer::{StageExplainer, Step},
    opening::{self, Opening},
};
use crate::{
    candidate::{Candidate, candidates},
    edit::can_turn,
};
use glam::DVec3;
use serde::Serialize;
use serde_json::json;
use strew_audit::Role;
use strew_build::{
    BuiltLayer, Context, PlacedLayer, PlacedPart, Result, Snapshot,
    load::edits::{PropId, resolve},
};
use strew_geometry::{Rect, plan};
use strew_model::{Code, Finding, PropEdit, prop_name};

#[derive(Clone, Debug, Serialize)]
pub struct Story {
    pub id: String,
    pub layer: String,
    pub family: String,
    /// `placed`, `not-needed`, or the rule that refused it.
    pub fate: &'static str,
    /// The centre of its footprint, in the world.
    pub at: DVec3,
    /// Whether it can be pinned, moved or swapped by hand, which members of piles, fills, runs and cover cannot.
    pub editable: bool,
    /// Whether it can be deleted by hand, which only cover cannot.
    pub deletable: bool,
    /// Whether it can be turned by hand, which one that takes its heading from a wall cannot.
    pub turnable: bool,
    pub opening: Opening,
    pub steps: Vec<Step>,
    pub findings: Vec<Finding>,
}

/// The first of `parts` that has this candidate, in a state that `accepts`.
fn search<'p>(
    context: &Context,
    parts: &'p [PlacedPart],
    id: u64,
    near: Option<DVec3>,
    accepts: fn(&Candidate) -> bool,
) -> Result<Option<(&'p PlacedPart, Candidate)>> {
    let nearby = near.map(|at| Rect::around(plan(at), context.settings.tile_size));
    for rect in nearby.into_iter().chain([Rect::EVERYWHERE]) {
        for part in parts {
            let found = candidates(context, part, rect, &|other, _| other == id)?;
            if let Some(candidate) = found.into_iter().find(accepts) {
                return Ok(Some((part, candidate)));
            }
        }
    }
    Ok(None)
}

/// What each stage made of one prop, or of a candidate that was refused.
///
/// Knowing that it is `near` a point spares a search of the whole layer.
pub fn why_prop(snapshot: &Snapshot, context: &Context, name: &str, near: Option<DVec3>) -> Result<Story> {
    let PropId { layer: index, id } = resolve(&snapshot.settings, name)?;
    let Some(BuiltLayer { placed: layer, checked }) = snapshot.layer(index) else {
        return Err(Code::UnknownProp
            .error(format!("the layer of `{name}` was not built"))
            .help("leave out --layer")
            .into());
    };
    let (name, (held, ordinary)) = (prop_name(&layer.settings.id, id), layer.parts.split_at(layer.held_parts));
    let held = search(context, held, id, None, |candidate| candidate.placed.is_some())?;
    let is_held = held.is_some();
    let found = match (held, search(context, ordinary, id, near, |_| true)?) {
        // A pin that changed nothing has its original's story.
        (Some((_, held)), Some((part, original))) if held.spot.is_none() => {
            Some((part, Candidate { placed: held.placed, verdict: None, ..original }))
        }
        (held, original) => held.or(original),
    };
    let Some((part, candidate)) = found else {
        let help = "it may be from a build with another seed, level or amount, or have gone with its parent; `strew why X,Z` asks about a place";
        let unknown =
            Code::UnknownProp.error(format!("`{name}` is not a candidate of `{}`", layer.settings.name)).help(help);
        return Err(layer
            .unmet_edits
            .get(&id)
            .map_or(unknown.clone(), |edit| unknown.at(edit.place.as_deref()))
            .into());
    };
    let explainer = StageExplainer { driver: &snapshot.driver(context, layer), layer, part, candidate: &candidate };
    let mut steps = vec![explainer.gate()?];
    steps.extend(explainer.features()?);
    steps.extend(explainer.orient());
    steps.extend(explainer.seat());
    if let Some(seated) = candidate.seated.as_ref().filter(|_| !is_held) {
        steps.push(explainer.topup(seated)?);
    }
    let edit = snapshot.project.edits_of(index).find(|edit| edit.id == id);
    steps.extend(edit.map(|edit| edit_step(edit, layer, is_held)));
    let opening = match edit.filter(|_| !layer.unmet_edits.contains_key(&id)) {
        Some(edit) => opening::of_edit(&edit.edit),
        None => opening::of_candidate(&snapshot.settings, layer, part, &candidate),
    };
    let editable = !matches!(part.role, Role::Pile | Role::Fill | Role::Cover | Role::Run { .. });
    let turnable = editable && can_turn(&layer.settings, &part.family);
    let findings: Vec<Finding> = checked.findings.iter().filter(|finding| finding.id == name).cloned().collect();
    if candidate.placed.is_some() {
        steps.push(audit_step(&findings));
    }
    let (layer, family) = (layer.settings.name.clone(), part.family.name.clone());
    Ok(Story {
        id: name,
        layer,
        family,
        fate: candidate.fate(),
        at: candidate.at,
        editable,
        deletable: part.role != Role::Cover,
        turnable,
        opening,
        steps,
        findings,
    })
}

fn edit_step(edit: &PropEdit, layer: &PlacedLayer, is_held: bool) -> Step {
    let (place, unmet) = (&edit.edit.place, layer.unmet_edits.get(&edit.id));
    let outcome = if is_held { "held by hand, so the layer makes room for it" } else { "deleted by hand" };
    let says = format!("{}:{}: {}", place.file, place.line, unmet.map_or(outcome, |warning| warning.message.as_str()));
    Step { stage: "edits", says, facts: json!({"file": place.file, "line": place.line, "holds": unmet.is_none()}) }
}

fn audit_step(findings: &[Finding]) -> Step {
    let faults: Vec<String> =
        findings.iter().map(|it| format!("`{}`: {}; {}", it.check.name(), it.message, it.mend)).collect();
    let says = if faults.is_empty() { "passed every check".into() } else { faults.join(". ") };
    Step { stage: "audit", says, facts: json!({"clean": findings.is_empty()}) }
}
