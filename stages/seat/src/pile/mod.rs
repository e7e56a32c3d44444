//! Piles, built one member at a time by real contact. A member is kept only if the whole pile still balances.

pub(crate) mod builder;
mod column;
mod heap;
mod loose;
mod stack;

use crate::{Gate, Rules, Surroundings, balance::DRY_FRICTION};
use builder::{Newcomer, PileBuilder};
use serde::{Deserialize, Serialize};
use strew_geometry::Outline;
use strew_model::{Catalogue, Draw, Occupants, Seats, Spot, settings::PileKind};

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
    /// A pile that is built at a wall keeps its members' centres at least this far from it.
    pub from_wall: f64,
    /// Whether a stack must have the wall behind it all the way along.
    pub hugs_wall: bool,
    /// The family's `keep_up`.
    pub keep_up: bool,
}

/// A pile to build around `spot`.
pub struct Pile<'a> {
    pub spot: &'a Spot,
    pub members: &'a [Member],
    pub rules: &'a PileRules,
    /// The walls that it is built at, if any.
    pub structure: Option<&'a Outline>,
    /// Props that it must keep out of.
    pub neighbours: &'a [Occupants<'a>],
    /// The sorted ids of members that are taken out once it is built, along with those that they held up.
    pub deleted: &'a [u64],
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
    (size + loose::GAP[1]) * (SPARE_MEMBERS + (count as f64).sqrt())
}

/// Builds as much of the pile as fits. If that is not all of it, `refused` says what stopped it.
/// Otherwise it holds one refusal for each of the gate's rules that turned a member away.
pub fn pile<'a>(
    pile: &Pile<'a>,
    catalogue: &'a Catalogue,
    rules: &'a Rules,
    around: Surroundings<'a>,
    gate: Gate<'a>,
) -> Seats {
    let newcomer = |&member: &Member| Newcomer::new(member, catalogue, rules.rest, pile.rules.keep_up);
    let members: Vec<Newcomer> = pile.members.iter().map(newcomer).collect();
    let reach = pile_reach(members.len(), 2.0 * members.iter().map(Newcomer::radius).fold(0.0, f64::max));
    let friction = if pile.rules.kind == PileKind::Heaped { heap::HOLDING_FRICTION } else { DRY_FRICTION };
    let mut builder = PileBuilder::new(*pile.spot, reach, friction, &rules.site, around, pile.neighbours, gate);
    let walls =
        pile.structure.map(|outline| stack::Walls { outline, rules: pile.rules, spot: pile.spot, site: &rules.site });
    let built = match pile.rules.kind {
        PileKind::Stacked => stack::build(&mut builder, members, walls),
        PileKind::Heaped => heap::build(&mut builder, members),
        PileKind::Column => column::build(&mut builder, members, walls.filter(|_| !rules.site.against.is_empty())),
        PileKind::Loose => loose::build(&mut builder, members, rules),
    };
    let misfits = built.map_or_else(|misfit| vec![misfit], |()| builder.gate_misfits.clone());
    let refused = misfits.into_iter().map(|misfit| misfit.refusal(pile.spot, around.terrain)).collect();
    let is_left = builder.left_without(pile.deleted);
    let seated = if pile.rules.kind == PileKind::Loose { builder.as_laid() } else { builder.as_one_body() };
    Seats { seated: seated.into_iter().zip(is_left).filter(|it| it.1).map(|it| it.0).collect(), refused }
}
