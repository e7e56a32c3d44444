//! Counts candidates by what became of them.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use strew_model::{Offers, Reason, Refusal, Seats};

/// What became of some candidates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub kept: u64,
    /// Props that seated but were not needed.
    pub spare: u64,
    /// See `Offers::promise`.
    pub promise: u64,
    pub refused: BTreeMap<Reason, u64>,
    /// The nodes that were in the way.
    pub blockers: BTreeMap<Reason, BTreeMap<String, u64>>,
}

impl Account {
    pub fn of_refusals<'a>(refusals: impl Iterator<Item = &'a Refusal>) -> Self {
        let mut account = Self::default();
        for refusal in refusals {
            *account.refused.entry(refusal.reason).or_default() += 1;
            if let Some(node) = &refusal.node {
                *account.blockers.entry(refusal.reason).or_default().entry(node.to_string()).or_default() += 1;
            }
        }
        account
    }

    /// Of the candidates on a tile that were refused before thinning.
    pub fn before_thinning(offers: &Offers, seats: &Seats) -> Self {
        Self { promise: offers.promise, ..Self::of_refusals(offers.refused.iter().chain(&seats.refused)) }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.kept += other.kept;
        self.spare += other.spare;
        self.promise += other.promise;
        other.refused.iter().for_each(|(reason, count)| *self.refused.entry(*reason).or_default() += count);
        for (reason, nodes) in &other.blockers {
            let own = self.blockers.entry(*reason).or_default();
            nodes.iter().for_each(|(node, count)| *own.entry(node.clone()).or_default() += count);
        }
    }

    pub fn candidates(&self) -> u64 {
        self.kept + self.spare + self.refused.values().sum::<u64>()
    }
}
