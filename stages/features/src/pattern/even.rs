//! An even scatter: the gate's own candidates, as many as the target needs.

use crate::{
    Conditions, PartPlan,
    conditions::LEAST_AREA,
    effort::{RankedCandidates, jammed_tries, most_tries},
};
use strew_model::{CandidateRequest, Effort, Expected, SpacingYield, Target};

/// The first pass for a count aims this much over it, for the props that will not seat...
const SEATING_ALLOWANCE: f64 = 1.05;
/// ...and this many standard deviations over that, since the number of candidates is Poisson.
const DEVIATIONS: f64 = 4.0;
/// However tight the spacing, the first pass tries no more than this many candidates for each prop.
const MOST_FIRST_TRIES: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct EvenPlan {
    /// In candidates per square metre.
    pub effort: Effort,
    /// The greatest density that the spacing allows, if that is less than the layer asks for.
    pub density_limit: Option<f64>,
    candidates: Candidates,
}

#[derive(Clone, Debug)]
enum Candidates {
    ToDensity(CandidateRequest),
    Ranked(RankedCandidates),
}

impl EvenPlan {
    pub fn new(part: &PartPlan, conditions: &Conditions) -> Self {
        let (address, &Conditions { spacing, greatest_weight, .. }) = (part.address, conditions);
        if let Target::Density { density, taken } = part.target {
            let (rate, jammed) = (SpacingYield { spacing, taken }, jammed_tries(spacing));
            let tries = rate.tried(density * greatest_weight).min(jammed);
            return Self {
                effort: Effort::Once { tries, expected: Expected::PerCandidate(density / tries) },
                density_limit: (rate.tried(density) > jammed).then(|| taken + rate.delivered(jammed)),
                candidates: Candidates::ToDensity(CandidateRequest { address, rate, density, tries }),
            };
        }
        let (rate, count) = (SpacingYield { spacing, taken: 0.0 }, part.target.count());
        let area = conditions.area.max(LEAST_AREA);
        let aim = (SEATING_ALLOWANCE * count as f64 + DEVIATIONS * (count as f64).sqrt() + DEVIATIONS) / area;
        let first = rate.tried(aim).min(MOST_FIRST_TRIES * aim) * greatest_weight;
        let most = most_tries(spacing, count, area);
        Self {
            effort: Effort::Growing { first, most },
            density_limit: None,
            candidates: Candidates::Ranked(RankedCandidates { address, rate, most_tries: most, greatest_weight }),
        }
    }

    /// What to ask the gate for, at so many tries per square metre.
    pub fn request(&self, tries: f64) -> CandidateRequest {
        match &self.candidates {
            Candidates::ToDensity(request) => CandidateRequest { tries, ..*request },
            Candidates::Ranked(ranked) => ranked.request(tries),
        }
    }
}
