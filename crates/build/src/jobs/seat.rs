//! The seat stage's jobs.

use crate::{
    job::{
        explanation::Wording::{self, Says},
        settings::{EDITS, NEARBY_PROPS},
    },
    jobs::{
        gate::Retest,
        neighbours::{Neighbours, with_occupants},
    },
};
use std::sync::Arc;
use strew_gate::ground_tester;
use strew_geometry::Outline;
use strew_model::{Attitudes, Catalogue, Draws, GatedSpots, Placed, Seats, Spot, Terrain, settings::Range};
use strew_runner::Artifact;
use strew_seat::{Member, OrientedProps, Pile, PileRules, Rules, Surroundings};
use strew_topup::Selection;

const PILE: Wording = Says("the pile's site or members changed");

jobs! {
    "seat.contact": Seat {
        spots: Artifact<GatedSpots>,
        draws: Artifact<Draws>,
        attitudes: Artifact<Attitudes>,
        assets: Artifact<Catalogue>,
        rules: Arc<Rules>,
        ground: Artifact<Terrain>,
        avoid: Option<Artifact<Outline>>,
    } -> Seats,
    |inputs| {
        let (terrain, avoid) = (inputs.get(*ground)?, inputs.maybe(*avoid)?);
        let (gated, draws, attitudes) = (inputs.get(*spots)?, inputs.get(*draws)?, inputs.get(*attitudes)?);
        let around = Surroundings { terrain: &terrain, avoid: avoid.as_deref() };
        let catalogue = inputs.get(*assets)?;
        let props = OrientedProps { gated: &gated, draws: &draws, attitudes: &attitudes, catalogue: &catalogue };
        strew_seat::seat(props, rules, around)
    };

    "seat.against": Against {
        spots: Artifact<GatedSpots>,
        draws: Artifact<Draws>,
        attitudes: Artifact<Attitudes>,
        assets: Artifact<Catalogue>,
        rules: Arc<Rules>,
        lean: Range,
        ground: Artifact<Terrain>,
        avoid: Option<Artifact<Outline>>,
        gate: Retest,
    } -> Seats,
    |inputs| {
        let (terrain, avoid) = (inputs.get(*ground)?, inputs.maybe(*avoid)?);
        let (gated, draws, attitudes) = (inputs.get(*spots)?, inputs.get(*draws)?, inputs.get(*attitudes)?);
        let (catalogue, around) = (inputs.get(*assets)?, Surroundings { terrain: &terrain, avoid: avoid.as_deref() });
        let props = OrientedProps { gated: &gated, draws: &draws, attitudes: &attitudes, catalogue: &catalogue };
        gate.around.with(inputs, |it| strew_seat::seat_against(props, rules, *lean, around, &mut ground_tester(&gate.rules, it)))?
    };

    "seat.pile": BuildPile {
        site: Spot => PILE,
        members: Vec<Member> => PILE,
        pile: PileRules,
        assets: Artifact<Catalogue>,
        rules: Arc<Rules>,
        ground: Artifact<Terrain>,
        avoid: Option<Artifact<Outline>>,
        around: Option<Artifact<Outline>>,
        gate: Retest,
        neighbours: Vec<Neighbours> => NEARBY_PROPS,
        deleted: Vec<u64> => EDITS,
    } -> Seats,
    |inputs| {
        let (terrain, avoid, structure) = (inputs.get(*ground)?, inputs.maybe(*avoid)?, inputs.maybe(*around)?);
        let (catalogue, around) = (inputs.get(*assets)?, Surroundings { terrain: &terrain, avoid: avoid.as_deref() });
        with_occupants(inputs, neighbours, |neighbours| {
            let pile = Pile { spot: site, members, rules: pile, structure: structure.as_deref(), neighbours, deleted };
            gate.around.with(inputs, |it| strew_seat::pile(&pile, &catalogue, rules, around, &mut ground_tester(&gate.rules, it)))
        })??
    };

    "seat.bed": Bed { seats: Artifact<Seats>, selection: Artifact<Selection>, bed_in: f64 } -> Placed,
    |inputs| strew_seat::bed(inputs.get(*selection)?.of(&*inputs.get(*seats)?), *bed_in);
}
