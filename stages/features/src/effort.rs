//! How many candidates are worth trying on open ground.
//!
//! A try is one candidate. Under a spacing, more tries add ever fewer props until the ground is jammed, as in random
//! sequential adsorption: no gap is left that could take another.

use crate::conditions::LEAST_AREA;
use strew_model::{Address, CandidateRequest, SpacingYield, round_up_geometric};

/// Trying this many candidates per squared spacing gives 96% of all that could ever fit.
const JAMMING_TRIES: f64 = 16.0;
/// A count may try this many times more, which gives 99%.
const PAST_JAMMING: f64 = 4.0;
/// With no spacing to bound it, a count tries this many candidates for each prop...
const MOST_TRIES_FOR_EACH: f64 = 20.0;
/// ...or this many in all, since a small count may have to find a small piece of allowed ground.
const MOST_TRIES_IN_ALL: f64 = 1e6;

/// The tries per square metre past which a density gains next to nothing.
pub(crate) fn jammed_tries(spacing: f64) -> f64 {
    JAMMING_TRIES / (spacing * spacing)
}

/// The most tries per square metre that are worth making for `count` props.
pub(crate) fn most_tries(spacing: f64, count: u64, area: f64) -> f64 {
    let by_count = (MOST_TRIES_FOR_EACH * count as f64).max(MOST_TRIES_IN_ALL) / area.max(LEAST_AREA);
    round_up_geometric((PAST_JAMMING * JAMMING_TRIES / (spacing * spacing)).min(by_count), 1.0)
}

/// Candidates whose order matters, and not their density, because the first so many will be taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RankedCandidates {
    pub address: Address,
    pub rate: SpacingYield,
    pub most_tries: f64,
    pub greatest_weight: f64,
}

impl RankedCandidates {
    /// The request for `tries` candidates per square metre.
    ///
    /// It keeps only the ranks that so many tries reach even where the weight is greatest, so that a larger request
    /// only adds later ranks. The last request keeps all that it finds.
    pub fn request(&self, tries: f64) -> CandidateRequest {
        let is_last = tries >= self.most_tries;
        let density = if is_last { f64::from(f32::MAX) } else { self.rate.delivered(tries) / self.greatest_weight };
        CandidateRequest { address: self.address, rate: self.rate, density, tries }
    }
}
