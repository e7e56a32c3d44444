//! `[field.NAME]`, and the keys of a layer that give each prop a value from one.

use super::{Channel, Mask, Range};
use crate::Pick;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use strew_geometry::Shape;

/// A number for each point of the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub source: FieldSource,
    /// The source's values that become 0 and 1.
    pub ramp: Option<Range>,
    /// The ground whose shape it reads. When empty, that of the layer which uses it.
    pub on: Vec<Pick>,
}

/// Directions are unit vectors in plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FieldSource {
    Slope,
    Altitude,
    Aspect { toward: DVec2 },
    Curvature { size: f64 },
    Wetness { reach: f64 },
    Below { slope: f64, reach: f64 },
    Shelter { reach: f64, wind: Option<DVec2> },
    Canopy { of: Vec<Pick> },
    Distance { to: Vec<Pick>, shapes: Vec<Shape>, reach: f64 },
    Noise { size: f64, seed: u64, invert: bool },
    Mask(Mask),
    Paint { channel: Channel },
    All(Vec<FieldUse>),
    Any(Vec<FieldUse>),
}

impl FieldSource {
    /// The fields that it is made from.
    pub fn parts(&self) -> &[FieldUse] {
        if let Self::All(parts) | Self::Any(parts) = self { parts } else { &[] }
    }

    /// The nodes and layers that it measures from.
    pub fn picks(&self) -> &[Pick] {
        if let Self::Canopy { of: picks } | Self::Distance { to: picks, .. } = self { picks } else { &[] }
    }
}

/// `"NAME"`, or `"!NAME"` for one minus it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldUse {
    pub name: String,
    pub is_inverted: bool,
}

/// What a layer's fields give each of its props.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variation {
    pub scale_by: Option<ScaleBy>,
    pub tint: Option<Tint>,
    /// Sorted by name.
    pub attributes: Vec<(String, FieldUse)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScaleBy {
    pub field: FieldUse,
    /// The factors where the field is 0 and 1.
    pub to: [f64; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tint {
    /// Without one, each prop draws its own place among the colours.
    pub field: Option<FieldUse>,
    /// sRGB as `0xRRGGBB`, evenly spaced from 0 to 1. There is at least one.
    pub colours: Vec<u32>,
    /// The share by which a prop may be lighter or darker.
    pub jitter: f64,
}
