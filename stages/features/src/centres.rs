//! Seeds the centres of patches, stands and piles. They pass the gate like any prop, and keep a spacing of their own.

use crate::{
    Conditions,
    conditions::LEAST_AREA,
    effort::{RankedCandidates, jammed_tries, most_tries},
};
use strew_model::{Address, CandidateRequest, SpacingYield, round_up_geometric};

/// The first request is for this many spots to each centre, and some to spare.
const FIRST_SPOTS_EACH: f64 = 2.0;
const SPARE_SPOTS: f64 = 8.0;
/// Each further request is this many times larger, so that few requests are needed.
const GROWTH: f64 = 4.0;
/// With this many spots to choose from for each centre, it is the spacing that is in the way.
const ENOUGH_SPOTS_EACH: u64 = 12;
/// Once this many candidates have given no spot, they have shown why, and it is worth asking if any could pass.
const FEWEST_FOR_DOUBT: f64 = 2_000.0;
/// The shares of the spacing that are tried in turn. The last is none, so that any spot will do.
const SPACING_SHARES: [f64; 6] = [1.0, 0.8, 0.6, 0.4, 0.2, 0.0];

/// The candidates that leave `density` centres per square metre once they are thinned to `spacing`.
pub fn centres_by_density(address: Address, density: f64, spacing: f64, conditions: &Conditions) -> CandidateRequest {
    let rate = SpacingYield { spacing, taken: 0.0 };
    let tries = rate.tried(density * conditions.greatest_weight).min(jammed_tries(spacing));
    CandidateRequest { address, rate, density, tries }
}

/// Looks for a number of centres, as far apart as a spacing if there is room.
///
/// Thin the spots of `request` to `spacing`. If that leaves too few, call `retry`.
#[derive(Clone, Debug)]
pub struct CentreSearch {
    /// How many centres are wanted.
    pub count: u64,
    full_spacing: f64,
    /// Of its ground, in square metres.
    area: f64,
    candidates: RankedCandidates,
    /// Candidates per square metre in the current request.
    tries: f64,
    /// Indexes `SPACING_SHARES`.
    spacing_step: usize,
}

/// What has changed for the next attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    MoreCandidates,
    LessSpacing,
    GiveUp,
}

impl CentreSearch {
    pub fn new(address: Address, count: u64, spacing: f64, conditions: &Conditions) -> Self {
        let (area, greatest_weight) = (conditions.area.max(LEAST_AREA), conditions.greatest_weight);
        let most_tries = most_tries(0.0, count, area);
        let first = greatest_weight * (FIRST_SPOTS_EACH * count as f64 + SPARE_SPOTS) / area;
        let candidates = RankedCandidates { address, rate: SpacingYield::UNSPACED, most_tries, greatest_weight };
        let tries = round_up_geometric(first, 1.0).min(most_tries);
        Self { count, full_spacing: spacing, area, candidates, tries, spacing_step: 0 }
    }

    /// What to ask the gate for in this attempt.
    pub fn request(&self) -> CandidateRequest {
        self.candidates.request(self.tries)
    }

    /// The spacing of this attempt, in metres.
    pub fn spacing(&self) -> f64 {
        self.full_spacing * SPACING_SHARES[self.spacing_step]
    }

    /// Whether a request has tried so much in vain that the rules may allow no ground at all.
    pub fn doubts_the_ground(&self, passed: u64) -> bool {
        passed == 0 && self.tries < self.candidates.most_tries && self.tries * self.area >= FEWEST_FOR_DOUBT
    }

    /// Says that no candidate can pass the gate, so that no more are asked for.
    pub fn end_search(&mut self) {
        self.candidates.most_tries = self.tries;
    }

    /// `passed` is how many spots of the last request passed the gate.
    pub fn retry(&mut self, passed: u64) -> Retry {
        if self.tries < self.candidates.most_tries && passed < ENOUGH_SPOTS_EACH * self.count {
            self.tries = (GROWTH * self.tries).min(self.candidates.most_tries);
            Retry::MoreCandidates
        } else if self.spacing_step + 1 < SPACING_SHARES.len() {
            self.spacing_step += 1;
            Retry::LessSpacing
        } else {
            Retry::GiveUp
        }
    }
}
