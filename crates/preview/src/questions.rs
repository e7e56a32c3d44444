//! What the page can ask: `strew why`, and every edit.

use crate::state::{NoProgress, PreviewState};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::PoisonError;
use strew_model::{Code, Diagnostic};
use strew_pipeline::{
    Change, Editor, Failure, HandEdit, LayerChange, Point, Snapshot, layer_numbers, locate, why_place, why_prop,
};

const TOO_FAR: &str = "keep within a billion metres";

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Question {
    Prop { id: String, near: Option<DVec3> },
    Place { at: DVec3 },
    TypedPlace { text: String },
    Name { text: String },
    Numbers { layer: String },
    Pin { id: String },
    Delete { id: String },
    Clear { id: String },
    Move { id: String, to: DVec3, gesture: Option<String> },
    Turn { id: String, degrees: f64 },
    Swap { id: String, asset: String },
    Add { layer: String, asset: String, at: DVec3 },
    Restore { id: String },
    ClearAll { ids: Vec<String> },
    Layer { layer: String, change: LayerChange, gesture: Option<String> },
    History,
    Undo,
    Redo,
}

fn reply(result: Result<impl Serialize, Failure>) -> Value {
    match result {
        Ok(answer) => json!({"answer": answer}),
        Err(Failure(mistakes)) => json!({"mistakes": mistakes}),
    }
}

fn about_prop(state: &PreviewState, id: &str, near: Option<DVec3>) -> Result<impl Serialize, Failure> {
    let snapshot = state.shown().ok_or_else(nothing_built)?;
    state.session.ask(&snapshot, &NoProgress, |context| why_prop(&snapshot, context, id, near))
}

fn about_place(
    state: &PreviewState,
    point: Result<Point, &str>,
    text: &str,
) -> Result<impl Serialize + use<>, Failure> {
    let point =
        point.map_err(|help| Code::BadArgument.error(format!("`{text}` is not a prop's id or a place")).help(help))?;
    let snapshot = state.shown().ok_or_else(nothing_built)?;
    state.session.ask(&snapshot, &NoProgress, |context| why_place(&snapshot, context, point))
}

fn about_shown<T: Serialize>(state: &PreviewState, question: impl Fn(&Snapshot) -> Result<T, Failure>) -> Value {
    reply(state.shown().ok_or_else(|| Failure::from(nothing_built())).and_then(|snapshot| question(&snapshot)))
}

/// The reply to anything that may change the history also tells what can now be undone.
fn with_history<T: Serialize>(state: &PreviewState, act: impl FnOnce(&mut Editor) -> Result<T, Failure>) -> Value {
    let mut editor = state.editor.lock().unwrap_or_else(PoisonError::into_inner);
    let mut reply = reply(act(&mut editor));
    reply["history"] = json!(editor.undoable());
    reply
}

fn nothing_built() -> Diagnostic {
    Code::BadArgument.error("no build has got through yet").help("wait for the first, or mend what stopped it")
}

impl Question {
    /// An `answer`, or the `mistakes` in the way of one. With none of either, a save has cancelled an edit.
    ///
    /// Questions are about the build that the page shows, so they neither wait for a rebuild nor hold one up.
    pub fn answer(self, state: &PreviewState) -> Value {
        let is_in_range = |at: &DVec3| at.abs().max_element() <= Point::LARGEST_COORDINATE;
        let gradual = |edit: HandEdit, gesture: Option<String>| {
            with_history(state, |editor| state.session.edit_with(editor, &edit, gesture, &NoProgress))
        };
        let edit = |edit: HandEdit| gradual(edit, None);
        match self {
            Self::Prop { id, near } => reply(about_prop(state, &id, near.filter(is_in_range))),
            Self::Place { at } => {
                let point = Some(at).filter(is_in_range).map(Point::InWorld).ok_or(TOO_FAR);
                reply(about_place(state, point, &at.to_string()))
            }
            Self::TypedPlace { text } => reply(about_place(state, text.parse(), &text)),
            Self::Name { text } => about_shown(state, |snapshot| Ok(locate(&snapshot.project.level, &text)?)),
            Self::Numbers { layer } => about_shown(state, |snapshot| layer_numbers(&snapshot.options, &layer)),
            Self::Pin { id } => edit(HandEdit::Prop { id, change: Change::Pin }),
            Self::Delete { id } => edit(HandEdit::Prop { id, change: Change::Delete }),
            Self::Clear { id } => edit(HandEdit::Prop { id, change: Change::Clear }),
            Self::Move { to: at, .. } | Self::Add { at, .. } if !is_in_range(&at) => {
                let mistake = Code::BadArgument.error(format!("{at} is not a place")).help(TOO_FAR);
                json!({"mistakes": [mistake]})
            }
            Self::Move { id, to, gesture } => gradual(HandEdit::Drag { id, to }, gesture),
            Self::Turn { id, degrees } => edit(HandEdit::Turn { id, degrees }),
            Self::Swap { id, asset } => edit(HandEdit::Prop { id, change: Change::Swap(asset) }),
            Self::Add { layer, asset, at } => edit(HandEdit::Add { layer, asset, at }),
            Self::Restore { id } => edit(HandEdit::Restore { id }),
            Self::ClearAll { ids } => edit(HandEdit::ClearAll { ids }),
            Self::Layer { layer, change, gesture } => gradual(HandEdit::Layer { layer, change }, gesture),
            Self::History => with_history(state, |_| Ok(true)),
            Self::Undo => with_history(state, |editor| Ok(editor.undo().map(|()| true)?)),
            Self::Redo => with_history(state, |editor| Ok(editor.redo().map(|()| true)?)),
        }
    }
}
