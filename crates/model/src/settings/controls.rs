//! The keys of a layer that make a spot more or less likely.

use super::{FieldUse, Range, RawLayout};
use crate::Pick;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use strew_geometry::Shape;

/// The rules that make a spot more or less likely. By default there are none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// `max_slope` is this band's upper end.
    pub slope: SoftBand,
    pub altitude: Option<SoftBand>,
    pub masks: Vec<Mask>,
    pub noise: Vec<Noise>,
    pub near: Vec<Near>,
    pub away: Vec<Away>,
    /// `where`.
    pub fields: Vec<FieldUse>,
    pub strokes: Vec<Stroke>,
}

/// One stroke of a brush. It covers those before it, as paint does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    pub shape: Shape,
    /// What the density is multiplied by.
    pub times: f64,
    /// It blends into what is under it over this much inside its rim.
    pub fade: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoftBand {
    pub range: Range,
    /// Props thin out over this much inside each end.
    pub fade: f64,
}

/// Every slope.
impl Default for SoftBand {
    fn default() -> Self {
        Self { range: [0.0, 90.0], fade: 0.0 }
    }
}

/// An image laid on the world: columns along +X and rows along +Z, as for a heightmap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mask {
    pub image: MaskImage,
    /// The terrain that it is laid over, which then gives it the next four.
    pub heightmap: Option<String>,
    /// The outer corner of the first pixel.
    pub origin: DVec2,
    pub size: DVec2,
    /// A turn about +Y at `origin`.
    pub yaw: f64,
    /// Whether columns run along -X.
    pub mirrored: bool,
    pub invert: bool,
}

/// How to read a mask's pixels. What is unset is as for its heightmap, or else worked out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MaskImage {
    /// With `{x}` and `{y}` in it, a set of tiles.
    pub file: String,
    pub channel: Channel,
    pub flip_rows: Option<bool>,
    pub shared_edges: Option<bool>,
    pub raw: RawLayout,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    #[default]
    Grey,
    Red,
    Green,
    Blue,
    Alpha,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    /// About the width of one blotch.
    pub size: f64,
    /// The share of the ground that is open.
    pub coverage: f64,
    /// The share of the ground over which it goes from closed to open.
    pub fade: f64,
    /// Layers with the same `size` and `seed` see the same blotches.
    pub seed: u64,
    pub invert: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Near {
    pub to: Vec<Pick>,
    pub distance: f64,
    /// How many times as dense within `distance`.
    pub strength: f64,
    /// The pull dies away over this much beyond `distance`.
    pub fade: f64,
    /// Nothing goes beyond the pull.
    pub only: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Away {
    pub from: Vec<Pick>,
    pub distance: f64,
    /// Props come back over this much beyond `distance`.
    pub fade: f64,
}
