//! How many props one part of a layer should have.

use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Count(u64),
    /// `taken` is the density of the parts before it.
    Density {
        density: f64,
        taken: f64,
    },
    /// By the address of each node.
    Each(BTreeMap<u64, NodeTarget>),
    /// Whatever the pattern proposes.
    All,
}

/// How many props go on one node under `count_each`.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeTarget {
    pub name: String,
    /// Fewer than this is a shortfall.
    pub least: u64,
    pub wanted: u64,
}

impl Target {
    /// About how many props it comes to on this much ground.
    pub fn on_area(&self, area: f64) -> u64 {
        match self {
            Self::Density { density, .. } => (density * area).round() as u64,
            _ => self.count(),
        }
    }

    /// How many props it asks for by number; none for a density.
    pub fn count(&self) -> u64 {
        match self {
            Self::Count(count) => *count,
            Self::Each(nodes) => nodes.values().map(|node| node.wanted).sum(),
            Self::Density { .. } | Self::All => 0,
        }
    }
}
