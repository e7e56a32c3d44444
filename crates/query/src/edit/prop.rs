//! Works out one prop's line of the edits file, and tries it.

use super::{
    heading::{can_turn, up_axis},
    rewrite::Rewrite,
};
use crate::point::Point;
use glam::{DQuat, DVec3};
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
use strew_model::{Action, Address, Code, Keep, Prop, PropEdit, prop_name, settings::Rest};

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

/// What is to become of one prop's line.
#[derive(Clone, Debug)]
pub(super) enum LineChange {
    Typed(Change),
    /// Moves it to a point of the world, and keeps its heading.
    Carry(DVec3),
    /// In degrees, anticlockwise from above.
    Turn(f64),
    /// Swaps its asset, and keeps its heading.
    Exchange(String),
    /// Holds it as it was held before it was deleted.
    Restore,
    Write(Action),
}

/// The edits file as it would be.
pub(super) struct ProposedLine {
    pub id: String,
    pub rewrite: Rewrite,
    /// Counted from 1, unless it is cleared.
    pub line: Option<usize>,
}

pub(super) type Proposal = std::result::Result<ProposedLine, Failure>;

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

/// The edits file as it is, to be changed.
pub(super) fn edits_file(context: &Context) -> Result<Rewrite> {
    let (folder, name, bytes) = (context.options.folder(), &context.settings.edits, edits::read(context)?);
    let in_any_case = || strew_files::in_any_case(&Path::new(".").join(folder), name);
    let file = (!folder.join(name).exists()).then(in_any_case).flatten().unwrap_or_else(|| folder.join(name));
    Ok(Rewrite { before: file.exists().then(|| bytes.clone()), after: Some(bytes), file })
}

/// `rewrite` with one more line changed, or with no action, cleared.
pub(super) fn with_line(context: &Context, rewrite: &Rewrite, id: &str, action: Option<&Action>) -> Result<Rewrite> {
    let settings = &context.settings;
    let after = strew_settings::write_edit(&settings.edits, rewrite.bytes(), id, action, settings.coordinates);
    Ok(Rewrite { after: Some(after.map_err(Failure)?), ..rewrite.clone() })
}

/// A change as it was worked out from the files as they are, before it is tried.
struct Draft {
    prop: PropId,
    proposed: ProposedLine,
    /// The layer's other edits that do not hold as things are.
    unmet: BTreeSet<u64>,
    /// For the deletion of a held prop: the file without its line.
    cleared: Option<Rewrite>,
}

fn draft(context: &Context, name: &str, change: &LineChange) -> Result<Draft> {
    let (now, prop) = (edits_file(context)?, edits::resolve(&context.settings, name)?);
    let snapshot = build_through(context, prop, now.bytes())?;
    let layer = &snapshot.layers[prop.layer].placed;
    let id = prop_name(&layer.settings.id, prop.id);
    let action = action(&snapshot, context, prop, change)?;
    let deletes_held = matches!(action, Action::DeleteHeld(_));
    Ok(Draft {
        prop,
        unmet: layer.unmet_edits.keys().copied().filter(|other| *other != prop.id).collect(),
        cleared: deletes_held.then(|| with_line(context, &now, &id, None)).transpose()?,
        proposed: ProposedLine { rewrite: with_line(context, &now, &id, Some(&action))?, id, line: None },
    })
}

/// Builds once from the files as they are, and once with the change. One that would not hold is refused.
///
/// Each build has a context of its own, or it would take the shortfalls of the one before for mistakes in its input.
pub(super) fn propose(project: &Project, name: &str, change: &LineChange, progress: &dyn Progress) -> Proposal {
    if matches!(change, LineChange::Typed(Change::Clear)) {
        let rewrite = project.work(progress, None, |it| with_line(it, &edits_file(it)?, name.trim(), None))?;
        return Ok(ProposedLine { id: name.trim().into(), rewrite, line: None });
    }
    let Draft { prop, proposed, unmet, cleared } = project.work(progress, None, |it| draft(it, name, change))?;
    if let Some(rewrite) = cleared {
        // A prop that only its edit holds here, as after a change of seed, goes when that does.
        let is_gone = project.work(progress, None, |context| {
            let snapshot = build_through(context, prop, rewrite.bytes())?;
            Ok(find(context, &snapshot.layers[prop.layer].placed, prop.id)?.is_none())
        })?;
        if is_gone {
            return Ok(ProposedLine { rewrite, ..proposed });
        }
    }
    let line = project.work(progress, None, |context| verify(context, prop, &proposed.rewrite, &unmet))?;
    Ok(ProposedLine { line, ..proposed })
}

/// A prop that was never one of the layer's candidates. Its id is a hash of the edits so far and of itself.
pub(super) fn propose_new(project: &Project, layer: &str, asset: &str, at: DVec3, progress: &dyn Progress) -> Proposal {
    /// Millimetres, which keep the line short.
    const STEPS_PER_METRE: f64 = 1000.0;
    let (at, so_far) = ((at * STEPS_PER_METRE).round() / STEPS_PER_METRE, project.work(progress, None, edits::read)?);
    let address = Address::of(&String::from_utf8_lossy(&so_far)).named(&format!("{asset} {at}"));
    let keep = Keep { at: Some(plan(at)), height: Some(at.y), asset: Some(asset.into()), ..Keep::default() };
    propose(project, &prop_name(layer, address.0), &LineChange::Write(Action::Keep(keep)), progress)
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

fn action(snapshot: &Snapshot, context: &Context, prop_id: PropId, change: &LineChange) -> Result<Action> {
    let (layer, coordinates) = (&snapshot.layers[prop_id.layer].placed, snapshot.settings.coordinates);
    let old = edit_of(snapshot, prop_id).map(|edit| &edit.edit.action);
    let moved = |to: &Point, keep: Keep| {
        let (at, height) = to.in_world(coordinates);
        Keep { at: Some(at), height: height.or(keep.height), ..keep }
    };
    let name = prop_name(&layer.settings.id, prop_id.id);
    let (family, prop) = match (change, find(context, layer, prop_id.id)?, old) {
        (LineChange::Write(action), _, _) => return Ok(action.clone()),
        (LineChange::Typed(Change::Delete), _, Some(Action::Keep(keep) | Action::DeleteHeld(keep)))
            if *keep != Keep::default() =>
        {
            return Ok(Action::DeleteHeld(keep.clone()));
        }
        (LineChange::Typed(Change::Delete), _, _) => return Ok(Action::Delete),
        (LineChange::Restore, _, Some(Action::DeleteHeld(keep))) => return Ok(Action::Keep(keep.clone())),
        (_, Some(found), _) => found,
        // A prop that has lost its ground can still be given another place.
        (LineChange::Typed(Change::Move(to)), None, Some(Action::Keep(keep))) => {
            return Ok(Action::Keep(moved(to, Keep { rotation: None, ..keep.clone() })));
        }
        (_, None, old) => {
            let help = if old.is_some() { "clear its edit first" } else { "`strew why` may say what became of it" };
            return Err(Code::UnknownProp.error(format!("there is no prop `{name}`")).help(help).into());
        }
    };
    let pin = pin(family, &prop);
    let rotation = pin.rotation.filter(|_| turns_freely(family));
    let up = |at: DVec3| up_axis(&snapshot.driver(context, layer), family, at);
    let turned = |turn: DQuat| pin.rotation.map(|rotation| turn * rotation);
    Ok(Action::Keep(match change {
        LineChange::Typed(Change::Move(to)) => moved(to, Keep { rotation, ..pin }),
        LineChange::Typed(Change::Swap(name)) | LineChange::Exchange(name) => {
            let families = snapshot.project.measured_families();
            let (other, asset) = find_asset(&name.replace('\\', "/"), Some(family), &layer.settings, &families)?;
            let scale = other.scale_near(asset, prop.scale) * other.settings.axes.unit;
            // A fallen prop's rotation picks a face of its own shape.
            let stands =
                |family: &MeasuredFamily| family.settings.rest != Rest::Fallen && can_turn(&layer.settings, family);
            let keeps_heading = matches!(change, LineChange::Exchange(_)) && stands(family) && stands(other);
            let heading = keeps_heading.then(|| prop.rotation.as_dquat() * other.settings.axes.rotation());
            let rotation = heading.or(rotation.filter(|_| other.name == family.name));
            Keep { asset: Some(other.asset(asset).path.clone()), scale: Some(scale), rotation, ..pin }
        }
        LineChange::Carry(to) => {
            let tilt = DQuat::from_rotation_arc(up(prop.spot)?, up(*to)?);
            let rotation = turned(tilt).filter(|_| can_turn(&layer.settings, family));
            moved(&Point::InWorld(*to), Keep { rotation, ..pin })
        }
        LineChange::Turn(_) if !can_turn(&layer.settings, family) => {
            let message = format!("`{name}` takes its heading from the face that it is against");
            return Err(Code::EditNotHeld.error(message).help("move it to another face").into());
        }
        LineChange::Turn(degrees) => {
            Keep { rotation: turned(DQuat::from_axis_angle(up(prop.spot)?, degrees.to_radians())), ..pin }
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

/// Builds the layer with the proposed file, and gives the edit's line. `unmet` are the other edits that did not hold before.
fn verify(context: &Context, prop: PropId, proposed: &Rewrite, unmet: &BTreeSet<u64>) -> Result<Option<usize>> {
    let snapshot = build_through(context, prop, proposed.bytes())?;
    match snapshot.layers[prop.layer].placed.unmet_edits.iter().find(|(other, _)| !unmet.contains(*other)) {
        Some((other, warning)) => {
            let lead = if *other == prop.id { "" } else { "it would undo another edit: " };
            let refusal = Code::EditNotHeld.error(format!("{lead}{}", warning.message));
            Err(refusal.help("nothing was written; `strew why` tells more about a prop or a place").into())
        }
        None => Ok(edit_of(&snapshot, prop).map(|edit| edit.edit.place.line)),
    }
}
