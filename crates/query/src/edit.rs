//! `strew edit`: works out one line of the edits file, tries it, and writes it if it holds.

use crate::point::Point;
use serde::Serialize;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};
use strew_build::{
    Context, Failure, PlacedLayer, Progress, Project, Result, Scope, Snapshot,
    load::edits::{self, PropId},
    place::find_kept,
};
use strew_features::{MeasuredFamily, held::find_asset};
use strew_geometry::plan;
use strew_model::{Action, Code, Keep, Prop, PropEdit, prop_name, settings::Rest};

#[derive(Clone, Debug)]
pub enum Change {
    /// Records the prop's position, asset, scale and rotation.
    Pin,
    /// Where the centre of its footprint goes.
    Move(Point),
    /// An asset's path from the pipeline, or its file name.
    Swap(String),
    Delete,
    /// Removes the prop's edit.
    Clear,
}

#[derive(Clone, Debug, Serialize)]
pub struct Edited {
    pub id: String,
    pub file: PathBuf,
    /// The edit's line, counted from 1, unless it was cleared.
    pub line: Option<usize>,
}

/// The edits file as it would be.
struct ProposedEditsFile {
    id: String,
    file: PathBuf,
    before: Vec<u8>,
    after: Vec<u8>,
    /// The layer's other edits that did not hold as things were.
    unmet: BTreeSet<u64>,
}

/// Changes the edit of one prop. One that would not hold, or would undo another, is refused and not written.
///
/// Unlike a question, it builds: once from the files as they are now, and once with the change.
pub fn edit(
    project: &Project,
    id: &str,
    change: &Change,
    progress: &dyn Progress,
) -> std::result::Result<Edited, Failure> {
    let proposed = project.work(progress, None, |context| propose(context, id, change))?;
    let line = match change {
        Change::Clear => None,
        _ => project.work(progress, None, |context| verify(context, &proposed))?,
    };
    if std::fs::read(&proposed.file).unwrap_or_default() != proposed.before {
        let message = format!("{} was saved by something else meanwhile", proposed.file.display());
        return Err(Code::InputChanged.error(message).help("make the edit again").into());
    }
    let real = proposed.file.canonicalize().unwrap_or_else(|_| proposed.file.clone());
    strew_runner::write_whole(&real, &proposed.after).map_err(|error| {
        let help = "check that you may write there, or name another file with `edits`";
        Code::CannotWrite.error(format!("cannot write {}: {error}", proposed.file.display())).help(help)
    })?;
    Ok(Edited { id: proposed.id, file: proposed.file, line })
}

/// The build as far as a prop's layer, with `edits_file` as the content of the edits file.
fn build_through(context: &Context, prop: PropId, edits_file: &[u8]) -> Result<Snapshot> {
    strew_build::snapshot(
        context,
        Scope { last_layer: Some(prop.layer), edits_file: Some(edits_file), lists_jobs: false },
    )
}

fn edit_of(snapshot: &Snapshot, prop: PropId) -> Option<&PropEdit> {
    snapshot.project.edits_of(prop.layer).find(|edit| edit.id == prop.id)
}

fn propose(context: &Context, name: &str, change: &Change) -> Result<ProposedEditsFile> {
    let (settings, before) = (&context.settings, edits::read(context)?);
    let (id, action, unmet) = if matches!(change, Change::Clear) {
        (name.trim().to_owned(), None, BTreeSet::new())
    } else {
        let prop = edits::resolve(settings, name)?;
        let snapshot = build_through(context, prop, &before)?;
        let layer = &snapshot.layers[prop.layer].placed;
        let unmet = layer.unmet_edits.keys().copied().filter(|other| *other != prop.id).collect();
        (prop_name(&layer.settings.id, prop.id), Some(action(&snapshot, context, prop, change)?), unmet)
    };
    let after = strew_settings::write_edit(&settings.edits, &before, &id, action.as_ref(), settings.coordinates);
    let (folder, plain) = (context.options.folder(), context.options.folder().join(&settings.edits));
    let in_any_case = || strew_files::in_any_case(&Path::new(".").join(folder), &settings.edits);
    let file = (!plain.exists()).then(in_any_case).flatten().unwrap_or(plain);
    Ok(ProposedEditsFile { id, file, before, after: after.map_err(Failure)?, unmet })
}

/// One of a layer's props before bed-in, with its family.
fn find<'a>(context: &Context, layer: &'a PlacedLayer, id: u64) -> Result<Option<(&'a MeasuredFamily, Prop)>> {
    for part in &layer.parts {
        if let Some((_, seated)) = find_kept(context, part, &[id])?.first() {
            return Ok(Some((&part.family, seated.prop)));
        }
    }
    Ok(None)
}

fn action(snapshot: &Snapshot, context: &Context, prop_id: PropId, change: &Change) -> Result<Action> {
    let (layer, coordinates) = (&snapshot.layers[prop_id.layer].placed, snapshot.settings.coordinates);
    let old = edit_of(snapshot, prop_id).map(|edit| &edit.edit.action);
    let moved = |to: &Point, keep: Keep| {
        let (at, height) = to.in_world(coordinates);
        Keep { at: Some(at), height: height.or(keep.height), ..keep }
    };
    let (family, prop) = match (change, find(context, layer, prop_id.id)?, old) {
        (Change::Delete, _, _) => return Ok(Action::Delete),
        (_, Some(found), _) => found,
        // A prop that has lost its ground can still be given another place.
        (Change::Move(to), None, Some(Action::Keep(keep))) => {
            return Ok(Action::Keep(moved(to, Keep { rotation: None, ..keep.clone() })));
        }
        (_, None, old) => {
            let help = if old.is_some() { "clear its edit first" } else { "`strew why` may say what became of it" };
            let message = format!("there is no prop `{}`", prop_name(&layer.settings.id, prop_id.id));
            return Err(Code::UnknownProp.error(message).help(help).into());
        }
    };
    let pin = pin(family, &prop);
    let rotation = pin.rotation.filter(|_| turns_freely(family));
    Ok(Action::Keep(match change {
        Change::Move(to) => moved(to, Keep { rotation, ..pin }),
        Change::Swap(name) => {
            let families = snapshot.project.measured_families();
            let (other, asset) = find_asset(&name.replace('\\', "/"), Some(family), &layer.settings, &families)?;
            let scale = other.scale_near(asset, prop.scale) * other.settings.axes.unit;
            let rotation = rotation.filter(|_| other.name == family.name);
            Keep { asset: Some(other.asset(asset).path.clone()), scale: Some(scale), rotation, ..pin }
        }
        _ => pin,
    }))
}

/// Whether a prop's rotation owes nothing to its shape or its ground, and so can go with it to another.
fn turns_freely(family: &MeasuredFamily) -> bool {
    match family.settings.rest {
        Rest::Planted => family.settings.align == 0.0,
        Rest::Fallen | Rest::Placed | Rest::Leaning | Rest::Attached => false,
    }
}

fn pin(family: &MeasuredFamily, prop: &Prop) -> Keep {
    let axes = family.settings.axes;
    Keep {
        at: Some(plan(prop.spot)),
        // Centimetres are enough to choose a storey, but not a place on a wall.
        height: Some(if prop.pose == strew_model::Pose::Attached {
            prop.spot.y
        } else {
            (prop.spot.y * 100.0).round() / 100.0
        }),
        asset: Some(family.asset(prop.asset).path.clone()),
        scale: Some(f64::from(prop.scale) * axes.unit),
        rotation: Some(prop.rotation.as_dquat() * axes.rotation()),
    }
}

/// Builds the layer with the proposed file, and gives the new edit's line.
fn verify(context: &Context, proposed: &ProposedEditsFile) -> Result<Option<usize>> {
    let prop = edits::resolve(&context.settings, &proposed.id)?;
    let snapshot = build_through(context, prop, &proposed.after)?;
    match snapshot.layers[prop.layer].placed.unmet_edits.iter().find(|(other, _)| !proposed.unmet.contains(*other)) {
        Some((other, warning)) => {
            let lead = if *other == prop.id { "" } else { "it would undo another edit: " };
            let refusal = Code::EditNotHeld.error(format!("{lead}{}", warning.message));
            Err(refusal.help("nothing was written; `strew why` tells more about a prop or a place").into())
        }
        None => Ok(edit_of(&snapshot, prop).map(|edit| edit.edit.place.line)),
    }
}
