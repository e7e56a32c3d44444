//! What the audit is given.

use crate::AssetShape;
use serde::{Deserialize, Serialize};
use strew_geometry::Shape;
use strew_model::{
    Pick, Prop, prop_name,
    settings::{Away, Heading, Layer, Range, Region, Rest, Sink},
};

/// What was asked of some props.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub rest: Rest,
    /// Any surface will do when this is empty.
    pub on: Vec<Pick>,
    pub open_sky: bool,
    pub headroom: f64,
    pub spacing: f64,
    pub settle: bool,
    pub bed_in: f64,
    pub sink: Option<Sink>,
    pub role: Role,
    /// Whether they may pass through others of their own layer.
    pub may_overlap: bool,
    /// Whether they may stand wherever their triangles fit, as under the arch of a root.
    pub collides_by_shape: bool,
    /// Of a leaning prop's long axis, in degrees from upright.
    pub lean: Range,
    pub against: Vec<Pick>,
    pub siting: Siting,
}

/// Where in the level some props may be. By default, anywhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Siting {
    pub within: Vec<Shape>,
    pub without: Vec<Shape>,
    pub avoid: Vec<Pick>,
    pub away: Vec<Away>,
    /// In degrees.
    pub slope: Option<Range>,
    pub altitude: Option<Range>,
    pub height: Option<Range>,
    pub facing: Option<Heading>,
}

impl Siting {
    /// What a layer's rules forbid. Their fades only thin props out.
    pub fn of(layer: &Layer) -> Self {
        let (site, controls) = (&layer.site, &layer.controls);
        let shapes = |regions: &[Region]| regions.iter().map(|region| region.shape.clone()).collect();
        Self {
            within: shapes(&site.within),
            without: shapes(&site.without),
            avoid: site.avoid.clone(),
            away: controls.away.iter().map(|away| Away { fade: 0.0, ..away.clone() }).collect(),
            slope: Some(controls.slope.range),
            altitude: controls.altitude.map(|band| band.range),
            height: site.height,
            facing: layer.facing.clone(),
        }
    }

    /// All that `avoid` and `away` name.
    pub fn picks(&self) -> Vec<Pick> {
        self.avoid.iter().chain(self.away.iter().flat_map(|away| &away.from)).cloned().collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Scattered,
    /// Members of one group need no spacing, and may lie at any angle where they touch.
    Pile,
    /// As `Pile`, in a container whose own lid or rim is no cover.
    Fill,
    /// Needs no spacing, and may overlap other cover.
    Cover,
    /// Pieces of one group follow each other, and if they are planted may overlap.
    Run {
        /// Whether they must meet.
        is_joined: bool,
    },
    /// An existing node of someone's scene.
    Found,
}

impl Role {
    /// A run that has lost a piece or a post has gaps, which the build has reported or a hand edit asked for.
    pub fn after_losses(self, has_lost_any: bool) -> Self {
        match self {
            Self::Run { is_joined } => Self::Run { is_joined: is_joined && !has_lost_any },
            other => other,
        }
    }
}

/// What findings call each prop.
#[derive(Clone, Copy, Debug)]
pub enum Names<'a> {
    /// The layer's id, for `prop_name`.
    Hashed(&'a str),
    /// Indexed by `Prop::id`.
    Listed(&'a [String]),
}

impl Names<'_> {
    pub(crate) fn of(self, prop: &Prop) -> String {
        match self {
            Self::Hashed(layer_id) => prop_name(layer_id, prop.id),
            Self::Listed(names) => names[prop.id as usize].clone(),
        }
    }
}

/// Props that share a layer, rules and assets.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub layer: &'a str,
    pub names: Names<'a>,
    pub rules: &'a Rules,
    /// Indexed by `Prop::asset`.
    pub shapes: &'a [AssetShape],
    pub props: &'a [Prop],
}
