//! `[family.NAME]`: some assets, and how they rest.

use super::{Axes, Range};
use crate::named::named_enum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Family {
    pub assets: Vec<String>,
    /// Globs on an asset's file name, with or without its extension, or on its whole path.
    pub exclude: Vec<String>,
    /// Globs as in `exclude`, in the order typed; the last that matches an asset gives its weight.
    pub weights: Vec<(String, f64)>,
    /// Globs on the names of nodes that are left out of every asset.
    pub ignore: Vec<String>,
    /// Whether the assets' vertex colours are drawn and exported.
    pub vertex_colours: bool,
    pub axes: Axes,
    pub rest: Rest,
    pub sizing: Sizing,
    pub upright_share: f64,
    /// Whether a fallen prop lies only with its modelled up upward.
    pub keep_up: bool,
    pub settle: bool,
    pub bed_in: f64,
    /// In degrees from upright: of a planted prop's modelled up, or of a leaning prop's long axis.
    pub lean: Range,
    /// From 0, upright, to 1, along the ground's normal.
    pub align: f64,
    pub sink: Option<Sink>,
    /// A regular expression on an asset's path; its first group, or else its whole match, is the species.
    pub species: Option<String>,
    /// Globs as in `exclude`, on the assets whose size and side are not to be doubted.
    pub intended: Vec<String>,
}

/// Says that the assets in a folder or a file were at another path when the world was made.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    /// From the folder that the pipeline was in then.
    pub from: String,
    pub to: String,
}

named_enum! {
    Rest {
        Fallen = "fallen",
        Placed = "placed",
        Planted = "planted",
        Leaning = "leaning",
        Attached = "attached",
    }
}

/// What a family's `rest` and `settle` come to together. The orient and seat stages have one file for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WayOfResting {
    /// On a stable face of its hull, tipped until the ground bears its weight.
    FallenSettled,
    /// With the shortest side of its box up and some jitter, whether or not it would stay so.
    FallenByBox,
    /// On the face that it was modelled on.
    Placed,
    /// With its foot sunk into the ground.
    Planted,
    /// With its foot on the ground and its broad side on a wall.
    Leaning,
    /// Fixed to a wall, a ceiling or any other face.
    Attached,
}

impl WayOfResting {
    pub fn of(rest: Rest, settle: bool) -> Self {
        match rest {
            Rest::Fallen if settle => Self::FallenSettled,
            Rest::Fallen => Self::FallenByBox,
            Rest::Placed => Self::Placed,
            Rest::Leaning => Self::Leaning,
            Rest::Planted => Self::Planted,
            Rest::Attached => Self::Attached,
        }
    }
}

/// The share of its size by which a prop is bedded in: enough to hide the daylight under a rounded edge.
const USUAL_BED_IN: f64 = 0.04;

impl Family {
    /// As much of `bed_in` as seating may count on to close a gap.
    pub fn least_bed_in(&self) -> f64 {
        if self.rest == Rest::Planted { 0.0 } else { self.bed_in.min(self.rest.usual_bed_in()) }
    }
}

impl Rest {
    /// The `bed_in` of a prop that nobody has given one.
    pub fn usual_bed_in(self) -> f64 {
        match self {
            Self::Fallen | Self::Planted => USUAL_BED_IN,
            Self::Placed | Self::Leaning | Self::Attached => 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sizing {
    Scale(Range),
    /// The longest side of the asset's box.
    Size(Range),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sink {
    pub depth: Range,
    pub from: SinkFrom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SinkFrom {
    Pivot,
    Lowest,
}
