//! What a glTF export says of how its props rest, so that an audit of the scene need not guess.

use crate::{
    Address, Pick,
    settings::{Amount, Family, Layer, Rest, Sink, SinkFrom, Slopes},
};
use glam::DQuat;
use serde::{Deserialize, Serialize};

/// The key in a mesh's `extras`. It holds one for each layer that uses the mesh, by the layer's id.
pub const STATED_RESTS: &str = "strew_rest";

/// The keys of a family and its layer that decide how a prop may meet the level. It travels as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StatedRest {
    pub rest: Rest,
    pub bed_in: f64,
    pub settle: bool,
    /// In degrees, the most that a planted prop leans.
    pub lean: f64,
    pub align: f64,
    /// The turn that brings the mesh's up to +Y and its front to +Z, unless they are so already.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upright: Option<DQuat>,
    /// Whether its `on` names an earlier layer.
    #[serde(default, rename = "on_layers", skip_serializing_if = "std::ops::Not::not")]
    pub is_on_layers: bool,
    #[serde(default, rename = "in_run", skip_serializing_if = "std::ops::Not::not")]
    pub is_in_run: bool,
    /// Whether it is in a run whose pieces follow the slope.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tilts_along_run: bool,
    /// In metres, the greatest depth of a `sink`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sink: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sink_from_pivot: bool,
    /// Whether it may pass through the props of its own layer, through those of some others, and through some of the level.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overlaps_self: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overlaps_layers: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overlaps_level: bool,
    /// The hash of its layer's id, which is its key in the file.
    #[serde(skip)]
    pub layer: u64,
}

impl StatedRest {
    /// `rests` are those of all the layer's families. The posts of a run tilt with its pieces, and placed ones always do.
    pub fn of(family: &Family, layer: &Layer, rests: &[Rest]) -> Self {
        let (is_cover, overlap) = (matches!(layer.amount, Amount::Hide(_)), &layer.overlap);
        Self {
            rest: family.rest,
            bed_in: family.bed_in,
            settle: family.settle,
            lean: if family.rest == Rest::Planted { family.lean[1] } else { 0.0 },
            align: family.align,
            upright: Some(family.axes.rotation()).filter(|&turn| turn != DQuat::IDENTITY),
            is_on_layers: layer.site.on.iter().any(|pick| matches!(pick, Pick::Layer(_))),
            is_in_run: matches!(layer.amount, Amount::Run(_)),
            tilts_along_run: matches!(&layer.amount, Amount::Run(run) if run.slopes == Slopes::Tilt || rests.contains(&Rest::Placed)),
            sink: family.sink.map(|sink| sink.depth[1]),
            sink_from_pivot: family.sink.is_some_and(|sink| sink.from == SinkFrom::Pivot),
            overlaps_self: is_cover || overlap.own,
            overlaps_layers: !overlap.layers.is_empty(),
            overlaps_level: is_cover || !overlap.level.is_empty(),
            layer: Address::of(&layer.id).0,
        }
    }

    /// In a scene, a placed prop may lean too.
    pub fn in_a_scene(&self) -> Rest {
        if self.rest == Rest::Leaning { Rest::Placed } else { self.rest }
    }

    pub fn deepest_sink(&self) -> Option<Sink> {
        let from = if self.sink_from_pivot { SinkFrom::Pivot } else { SinkFrom::Lowest };
        self.sink.map(|depth| Sink { depth: [depth; 2], from })
    }
}
