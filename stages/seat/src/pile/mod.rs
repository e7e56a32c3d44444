//! Piles, built one member at a time. A member is kept only if the whole pile still balances.

mod balance;
mod builder;
mod heap;
mod simplex;
mod stack;

use crate::{Rules, Surroundings};
use builder::PileBuilder;
use serde::{Deserialize, Serialize};
use strew_geometry::Outline;
use strew_model::{
    Catalogue, Draw, Occupants, Refusal, Seats, Spot,
    settings::{PileKind, Range},
};

/// Members packed in a disc reach about the root of their count. This many more allow for a ragged edge.
const SPARE_MEMBERS: f64 = 2.0;

/// One prop that a pile is to hold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: u64,
    pub draw: Draw,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PileRules {
    pub kind: PileKind,
    /// Every member's centre keeps this distance from the structure.
    pub band: Range,
    /// Whether a stack must have the wall behind it all the way along.
    pub hugs_wall: bool,
}

/// A pile to build around `spot`.
pub struct Pile<'a> {
    pub spot: &'a Spot,
    pub members: &'a [Member],
    pub rules: &'a PileRules,
    pub structure: &'a Outline,
    /// Props that it must keep out of.
    pub neighbours: &'a [Occupants<'a>],
}

/// How far from its spot a pile extends, in metres.
#[derive(Clone, Copy, Debug)]
pub struct PileReach {
    pub members: f64,
    /// The ground that building it looks at, since members are tried beyond where they end up.
    pub ground: f64,
}

impl PileReach {
    /// For `count` members, none of which reaches farther than `member_reach` from its own centre.
    pub fn new(count: usize, member_reach: f64) -> Self {
        let members = pile_reach(count, 2.0 * member_reach);
        Self { members, ground: 2.0 * members }
    }
}

/// No part of a pile of `count` members, each at most `size` long, is farther than this from its spot.
fn pile_reach(count: usize, size: f64) -> f64 {
    (size + heap::LOOSE_GAP[1]) * (SPARE_MEMBERS + (count as f64).sqrt())
}

/// Builds as much of the pile as fits. If that is not all of it, `refused` says what stopped it.
pub fn pile(pile: &Pile, catalogue: &Catalogue, rules: &Rules, around: Surroundings) -> Seats {
    let mut builder = PileBuilder::new(pile, catalogue, rules, around);
    let built = match pile.rules.kind {
        PileKind::Stacked => stack::build(&mut builder),
        PileKind::Heaped | PileKind::Column => heap::heaped(&mut builder),
        PileKind::Loose => heap::loose(&mut builder),
    };
    let refused: Vec<Refusal> =
        built.err().map(|misfit| misfit.refusal(pile.spot, around.terrain)).into_iter().collect();
    Seats { seated: builder.finish(), refused }
}
