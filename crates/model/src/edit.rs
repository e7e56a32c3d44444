//! Changes that a person made to single props.

use crate::Place;
use glam::{DQuat, DVec2};
use serde::{Deserialize, Serialize};

/// One line of the hand-edits file.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The prop's id, as exports show it.
    pub id: String,
    pub action: Action,
    pub place: Place,
}

/// An edit whose id has been matched to a layer.
#[derive(Clone, Debug, PartialEq)]
pub struct PropEdit {
    /// Indexes the pipeline's layers.
    pub layer: usize,
    pub id: u64,
    pub edit: Edit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Delete,
    /// Deletes a prop that was held by hand, and remembers how, so that it can be brought back.
    DeleteHeld(Keep),
    Keep(Keep),
}

impl Action {
    pub fn is_deletion(&self) -> bool {
        !matches!(self, Self::Keep(_))
    }
}

/// A prop that stays whatever else changes. What is unset is as the build made it, so a pin sets nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keep {
    pub at: Option<DVec2>,
    /// Chooses among storeys: the nearest to this height.
    pub height: Option<f64>,
    /// Relative to the pipeline's folder.
    pub asset: Option<String>,
    pub scale: Option<f64>,
    pub rotation: Option<DQuat>,
}
