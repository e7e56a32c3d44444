//! What the page can ask: `strew why` and `strew edit`.

use crate::state::{NoProgress, PreviewState};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strew_model::{Code, Diagnostic};
use strew_pipeline::{Change, Failure, Point, why_place, why_prop};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Question {
    Prop { id: String, near: Option<DVec3> },
    Place { at: DVec3 },
    TypedPlace { text: String },
    Pin { id: String },
    Delete { id: String },
    Clear { id: String },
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

fn nothing_built() -> Diagnostic {
    Code::BadArgument.error("no build has got through yet").help("wait for the first, or mend what stopped it")
}

impl Question {
    /// An `answer`, or the `mistakes` in the way of one. With none of either, a save has cancelled an edit.
    ///
    /// Questions are about the build that the page shows, so they neither wait for a rebuild nor hold one up.
    pub fn answer(self, state: &PreviewState) -> Value {
        let is_in_range = |at: &DVec3| at.abs().max_element() <= Point::LARGEST_COORDINATE;
        let edit = |id: &str, change| reply(state.session.edit(id, &change, &NoProgress));
        match self {
            Self::Prop { id, near } => reply(about_prop(state, &id, near.filter(is_in_range))),
            Self::Place { at } => {
                let point = Some(at).filter(is_in_range).map(Point::InWorld).ok_or("keep within a billion metres");
                reply(about_place(state, point, &at.to_string()))
            }
            Self::TypedPlace { text } => reply(about_place(state, text.parse(), &text)),
            Self::Pin { id } => edit(&id, Change::Pin),
            Self::Delete { id } => edit(&id, Change::Delete),
            Self::Clear { id } => edit(&id, Change::Clear),
        }
    }
}
