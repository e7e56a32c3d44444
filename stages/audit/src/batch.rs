//! What the audit is given.

use crate::AssetShape;
use serde::{Deserialize, Serialize};
use strew_model::{
    Pick, Prop, prop_name,
    settings::{Rest, Sink},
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
    /// An existing node of someone's scene.
    Found,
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
