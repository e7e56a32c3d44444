//! Amounts that put props in order: grids, slots, rows and runs.

use super::{Course, Landmark};
use crate::Pick;
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// What loosens a regular pattern.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Disorder {
    /// Each place moves by up to this many metres.
    pub jitter: f64,
    /// The share of places that are used.
    pub chance: f64,
}

impl Default for Disorder {
    fn default() -> Self {
        Self { jitter: 0.0, chance: 1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// Along its own X and Z.
    pub spacing: DVec2,
    /// In degrees about +Y.
    pub angle: f64,
    /// The share of the spacing by which every other row is shifted along X.
    pub stagger: f64,
    pub origin: DVec2,
    pub disorder: Disorder,
}

/// Places in the frame of each parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slots {
    pub of: Vec<Pick>,
    pub places: SlotPlaces,
    pub facing: SlotFacing,
    pub disorder: Disorder,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SlotPlaces {
    /// Toward the parent's left and front, from the middle of its footprint.
    At(Vec<DVec2>),
    Sides {
        sides: Vec<Side>,
        per_side: u64,
        /// From the side of the parent's box to the child's centre. Without one, the child stands just clear.
        distance: Option<f64>,
    },
}

/// A parent's own. When it faces +Z, its left is +X.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    Front,
    Back,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SlotFacing {
    Inward,
    Outward,
    /// As the parent does.
    Same,
    Random,
}

/// How boards are stocked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    /// The least and the most of one asset that stand side by side.
    pub run: [u64; 2],
    pub gap: f64,
    /// The most that stand one behind another.
    pub depth: u64,
    pub chance: f64,
}

/// Pieces end to end along lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub along: Course,
    pub closed: bool,
    pub smooth: bool,
    /// To the left of a path, or into the surface from an edge.
    pub offset: f64,
    pub fit: Fit,
    pub slopes: Slopes,
    /// Entries of the layer's mix. A family that serves only here has one with no weight.
    pub posts: Option<usize>,
    pub ends: Option<usize>,
    pub gaps: Vec<Gap>,
}

/// How whole pieces are made to reach from corner to corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fit {
    Stretch,
    Scale,
    Gap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slopes {
    Step,
    Tilt,
}

/// An opening in a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    pub at: Landmark,
    /// The least that is left open.
    pub width: f64,
}
