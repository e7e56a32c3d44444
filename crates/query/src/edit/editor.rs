//! The edits that the preview makes, and the history that undoes them.

use super::{
    layer,
    prop::{self, Change, Edited, LineChange, Proposal, ProposedLine},
    rewrite::Rewrite,
};
use crate::point::Point;
use glam::DVec3;
use serde::Serialize;
use std::path::Path;
use strew_build::{Failure, Progress, Project};
use strew_model::{Code, Diagnostic};
use strew_settings::LayerChange;

/// Each step keeps its file twice over, so the oldest are forgotten.
const MOST_STEPS: usize = 200;

/// Points are in the world.
#[derive(Clone, Debug)]
pub enum HandEdit {
    Prop {
        id: String,
        change: Change,
    },
    /// Moves a prop, and keeps its heading if it can rest so there.
    Drag {
        id: String,
        to: DVec3,
    },
    /// Anticlockwise from above.
    Turn {
        id: String,
        degrees: f64,
    },
    /// `layer` is a layer's id.
    Add {
        layer: String,
        asset: String,
        at: DVec3,
    },
    /// Brings back a deleted prop, with any edit that deleting it replaced.
    Restore {
        id: String,
    },
    ClearAll {
        ids: Vec<String>,
    },
    /// `layer` is a layer's name.
    Layer {
        layer: String,
        change: LayerChange,
    },
}

impl HandEdit {
    /// Completes "Undo ...".
    fn label(&self) -> String {
        match self {
            Self::Prop { change: Change::Pin, .. } => "the pin".into(),
            Self::Prop { change: Change::Move(_), .. } | Self::Drag { .. } => "the move".into(),
            Self::Prop { change: Change::Swap(_), .. } => "the swap".into(),
            Self::Prop { change: Change::Delete, .. } => "the deletion".into(),
            Self::Prop { change: Change::Clear, .. } | Self::ClearAll { .. } => "the clearing".into(),
            Self::Turn { .. } => "the turn".into(),
            Self::Add { .. } => "the new prop".into(),
            Self::Restore { .. } => "bringing it back".into(),
            Self::Layer { layer, .. } => format!("the change to {layer}"),
        }
    }
}

/// What undo and redo would act on, if anything.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Undoable {
    pub undo: Option<String>,
    pub redo: Option<String>,
}

struct Step {
    label: String,
    gesture: Option<String>,
    rewrite: Rewrite,
}

#[derive(Default)]
pub struct Editor {
    done: Vec<Step>,
    undone: Vec<Step>,
}

impl Editor {
    pub fn undoable(&self) -> Undoable {
        let [undo, redo] = [&self.done, &self.undone].map(|steps| steps.last().map(|step| step.label.clone()));
        Undoable { undo, redo }
    }

    /// Makes an edit. Those that follow each other with the same `gesture`, as in one drag, are undone as one.
    pub fn edit(
        &mut self,
        project: &Project,
        edit: &HandEdit,
        gesture: Option<String>,
        progress: &dyn Progress,
    ) -> Result<Edited, Failure> {
        let ProposedLine { id, rewrite, line } = Self::propose(project, edit, progress)?;
        check_own(&project.options().pipeline, &rewrite.file)?;
        let edited = Edited { id, file: rewrite.file.clone(), line };
        if rewrite.before == rewrite.after {
            return Ok(edited);
        }
        rewrite.apply()?;
        self.record(Step { label: edit.label(), gesture, rewrite });
        Ok(edited)
    }

    fn propose(project: &Project, edit: &HandEdit, progress: &dyn Progress) -> Proposal {
        let line = |id: &str, change: LineChange| prop::propose(project, id, &change, progress);
        // A failure with no mistakes is a cancellation, which the second choice must not take for a refusal.
        let either = |id: &str, first: LineChange, second: Change| match line(id, first) {
            Err(Failure(mistakes)) if !mistakes.is_empty() => line(id, LineChange::Typed(second)),
            result => result,
        };
        let whole = |rewrite| ProposedLine { id: String::new(), rewrite, line: None };
        match edit {
            HandEdit::Prop { id, change: change @ Change::Swap(asset) } => {
                either(id, LineChange::Exchange(asset.clone()), change.clone())
            }
            HandEdit::Prop { id, change } => line(id, LineChange::Typed(change.clone())),
            HandEdit::Drag { id, to } => either(id, LineChange::Carry(*to), Change::Move(Point::InWorld(*to))),
            HandEdit::Turn { id, degrees } => line(id, LineChange::Turn(*degrees)),
            HandEdit::Add { layer, asset, at } => prop::propose_new(project, layer, asset, *at, progress),
            HandEdit::Restore { id } => either(id, LineChange::Restore, Change::Clear),
            HandEdit::ClearAll { ids } => project.work(progress, None, |context| {
                let now = prop::edits_file(context)?;
                ids.iter().try_fold(now, |file, id| prop::with_line(context, &file, id, None)).map(whole)
            }),
            HandEdit::Layer { layer, change } => layer::propose(project.options(), layer, change).map(whole),
        }
    }

    fn record(&mut self, step: Step) {
        self.undone.clear();
        let goes_on = |last: &&mut Step| {
            let (old, new) = (&last.rewrite, &step.rewrite);
            step.gesture.is_some() && last.gesture == step.gesture && old.file == new.file && old.after == new.before
        };
        match self.done.last_mut().filter(goes_on) {
            Some(last) => last.rewrite.after = step.rewrite.after,
            None => self.done.push(step),
        }
        self.done.drain(..self.done.len().saturating_sub(MOST_STEPS));
    }

    pub fn undo(&mut self) -> Result<(), Diagnostic> {
        take_back(&mut self.done, &mut self.undone, "undo")
    }

    pub fn redo(&mut self) -> Result<(), Diagnostic> {
        take_back(&mut self.undone, &mut self.done, "redo")
    }
}

/// Reverses the last of `from`, and adds that reversal to `to`.
fn take_back(from: &mut Vec<Step>, to: &mut Vec<Step>, verb: &str) -> Result<(), Diagnostic> {
    let Some(step) = from.last() else {
        return Err(Code::BadArgument.error(format!("there is nothing to {verb}")).help("make an edit first"));
    };
    let (label, rewrite) = (step.label.clone(), step.rewrite.reversed());
    match rewrite.apply() {
        Ok(()) => {
            from.pop();
            to.push(Step { label, gesture: None, rewrite });
            Ok(())
        }
        // Putting the old bytes back would lose that save. The steps in the other file are still good.
        Err(error) if error.code == Code::InputChanged => {
            from.retain(|step| step.rewrite.file != rewrite.file);
            let name = rewrite.file.file_name().unwrap_or_default().to_string_lossy();
            let message = format!("cannot {verb} {label}, because {name} has been saved by something else since");
            Err(Code::InputChanged.error(message).help("change it back in the file"))
        }
        Err(error) => Err(error),
    }
}

/// A pipeline may come from a stranger, and its `edits` or a link could lead anywhere. So outside the pipeline's
/// folder, only an edits file that is already there is written.
fn check_own(pipeline: &Path, file: &Path) -> Result<(), Diagnostic> {
    let real = |path: &Path| Path::new(".").join(path).ancestors().find_map(|it| it.canonicalize().ok());
    let is_inside =
        real(file).zip(real(&pipeline.with_file_name(""))).is_some_and(|(it, folder)| it.starts_with(folder));
    let is_edits_file = file.canonicalize().is_ok_and(|real| real.to_string_lossy().ends_with(".edits.toml"));
    if file == pipeline || is_inside || is_edits_file {
        return Ok(());
    }
    Err(Code::CannotWrite
        .error(format!("{} is outside the project, so the preview does not write it", file.display()))
        .help("keep the edits beside the pipeline, or in a file that exists and is called NAME.edits.toml"))
}
