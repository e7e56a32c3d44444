//! Patches, bands, piles and stands.

use super::Range;
use crate::Pick;
use glam::DVec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Grouping {
    Even,
    Patches(Patches),
    Bands(Vec<Band>),
    Piles(Piles),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piles {
    pub kind: PileKind,
    /// The members of each pile but the last.
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patches {
    pub amount: PatchAmount,
    pub spread: Option<f64>,
    /// Centres lie at `distance` from these; anywhere when there are none.
    pub around: Vec<Pick>,
    pub distance: Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PatchAmount {
    Count(u64),
    /// Patches per square metre.
    Density(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub around: Vec<Pick>,
    pub distance: Range,
    pub pile_share: f64,
    pub pile: PileKind,
    /// The most members in one pile.
    pub pile_size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PileKind {
    Stacked,
    Heaped,
    Loose,
    Column,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stands {
    pub amount: StandAmount,
    /// Height bands from front to back.
    pub rank_heights: Vec<Range>,
    pub front: Front,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StandAmount {
    Count(u64),
    Size(f64),
}

/// Where the first rank is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Front {
    /// The near side of the layer's region.
    Region,
    /// Ranks run away from these nodes, each `depth` deep; the last goes on for ever.
    Nodes {
        from: Vec<Pick>,
        depth: f64,
    },
    Path {
        points: Vec<DVec2>,
        depth: f64,
    },
}
