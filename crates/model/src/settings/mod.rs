//! A pipeline file after checking, with every default filled in. Lengths are metres and angles degrees.
//!
//! Paths are relative to the pipeline's folder, with forward slashes, even when they came from an included file.

mod amount;
mod arranging;
mod audit;
mod controls;
mod family;
mod field;
mod grouping;
mod heading;
mod layer;
mod level;
mod output;
mod scene;

pub use amount::*;
pub use arranging::*;
pub use audit::*;
pub use controls::*;
pub use family::*;
pub use field::*;
pub use grouping::*;
pub use heading::*;
pub use layer::*;
pub use level::*;
pub use output::*;
pub use scene::*;

use crate::{Coordinates, Place};
use std::collections::BTreeMap;

/// The least and the greatest value.
pub type Range = [f64; 2];

#[derive(Clone, Debug, PartialEq)]
pub struct Pipeline {
    pub seed: u64,
    pub tile_size: f64,
    /// How positions are shown to the user. Those in these settings are already the world's.
    pub coordinates: Coordinates,
    pub level: Level,
    pub families: BTreeMap<String, Family>,
    /// The earliest first.
    pub moved: Vec<Move>,
    /// In the order typed.
    pub fields: Vec<Field>,
    pub layers: Vec<Layer>,
    /// What `layers` and `fields` still lack until the level has been read.
    pub line_uses: Vec<LineUse>,
    pub output: Output,
    pub audit: Audit,
    /// The hand-edits file, which need not exist.
    pub edits: String,
    pub places: Places,
}

impl Pipeline {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Whether a use of a field reads the one called `name`, itself or through `all` and `any`.
    pub fn reads(&self, used: &FieldUse, name: &str) -> bool {
        let parts = self.field(&used.name).map_or(&[][..], |field| field.source.parts());
        used.name == name || parts.iter().any(|part| self.reads(part, name))
    }
}

/// Where each value was typed, by a dotted key such as `layer.0.on.1` or `family.rock.assets.0`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Places(pub BTreeMap<String, Place>);

impl Places {
    /// The place of `key`, or of the nearest table or list that holds it.
    pub fn of(&self, mut key: &str) -> Option<&Place> {
        loop {
            if let Some(place) = self.0.get(key) {
                return Some(place);
            }
            key = key.rsplit_once('.')?.0;
        }
    }
}
