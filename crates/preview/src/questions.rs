//! What the page can ask: `strew why` and `strew edit`.

use crate::board::Quietly;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strew_model::Diagnostic;
use strew_pipeline::{Change, Failure, Point, Session};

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

fn about_place(session: &mut Session, point: Result<Point, &str>, text: &str) -> Value {
    let point = point.map_err(|help| Diagnostic::error(format!("`{text}` is not a prop's id or a place")).help(help));
    reply(point.map_err(Failure::from).and_then(|point| session.why_place(point, &Quietly)))
}

impl Question {
    /// An `answer`, or the `mistakes` in the way of one. With none of either, a save has cancelled it.
    pub fn put_to(self, session: &mut Session) -> Value {
        let is_in_range = |at: &DVec3| at.abs().max_element() <= 1e9;
        match self {
            Self::Prop { id, near } => reply(session.why_prop(&id, near.filter(is_in_range), &Quietly)),
            Self::Place { at } => {
                let point = Some(at).filter(is_in_range).map(Point::InWorld).ok_or("keep within a billion metres");
                about_place(session, point, &at.to_string())
            }
            Self::TypedPlace { text } => about_place(session, text.parse(), &text),
            Self::Pin { id } => reply(session.edit(&id, &Change::Pin, &Quietly)),
            Self::Delete { id } => reply(session.edit(&id, &Change::Delete, &Quietly)),
            Self::Clear { id } => reply(session.edit(&id, &Change::Clear, &Quietly)),
        }
    }
}
