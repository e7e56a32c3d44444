//! How many candidates to try, for the planners that ask for them and the gate that makes them.

use crate::Address;
use serde::{Deserialize, Serialize};

/// Converts between candidates tried and props delivered, both per square metre, under a spacing.
///
/// It is a fit to random sequential adsorption: `t` tries at spacing `s` leave `t / (1 + 1.63 t s²)` props.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpacingYield {
    pub spacing: f64,
    /// The density that earlier parts of the layer have taken.
    pub taken: f64,
}

impl SpacingYield {
    /// Every candidate is delivered.
    pub const UNSPACED: Self = Self { spacing: 0.0, taken: 0.0 };
    /// Each prop shuts out this many squared spacings. Fitted to three rounds of thinning; within 2% up to jamming.
    const EXCLUDED: f64 = 1.63;
    /// Ground is never taken to be quite full, which would divide by zero.
    const LEAST_FREE: f64 = 1e-3;

    /// The area that one prop shuts out.
    pub fn excluded_area(spacing: f64) -> f64 {
        Self::EXCLUDED * spacing * spacing
    }

    /// The share of the ground that earlier parts have left.
    fn free_share(self) -> f64 {
        (1.0 - Self::excluded_area(self.spacing) * self.taken).max(Self::LEAST_FREE)
    }

    #[inline]
    pub fn delivered(self, tried: f64) -> f64 {
        let (free, excluded) = (self.free_share(), Self::excluded_area(self.spacing));
        tried * free * free / (1.0 + excluded * free * tried)
    }

    /// Infinite when the spacing does not allow that many.
    #[inline]
    pub fn tried(self, delivered: f64) -> f64 {
        let (free, excluded) = (self.free_share(), Self::excluded_area(self.spacing));
        if excluded * delivered >= free { f64::INFINITY } else { delivered / (free * (free - excluded * delivered)) }
    }
}

/// Asks the gate for the start of one endless list of candidates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CandidateRequest {
    pub address: Address,
    pub rate: SpacingYield,
    /// A candidate's rank is the density at which it appears; those up to this one are wanted.
    pub density: f64,
    /// How many to try per square metre.
    pub tries: f64,
}

/// How many candidates a pattern should propose, in a unit of its own, such as per square metre or per patch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effort {
    /// Try this many, and keep every prop that fits.
    Once { tries: f64, expected: Expected },
    /// Try more, pass by pass, until a count is met.
    Growing { first: f64, most: f64 },
}

/// How many props a pattern's candidates should give, if the gate refused none of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    InAll(f64),
    /// Less than one where spacing takes some.
    PerCandidate(f64),
}

/// The next value up in a fixed geometric series with `steps` to each doubling.
///
/// An estimate that is rounded so rarely changes with a small edit, so the jobs that depend on it stay cached.
pub fn round_up_geometric(value: f64, steps: f64) -> f64 {
    libm::exp2((libm::log2(value.max(1e-12)) * steps).ceil() / steps)
}
