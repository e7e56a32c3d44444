//! The seat stage's jobs.

use crate::{
    failure::Result,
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
use strew_model::{Catalogue, GatedSpots, PackedAttitudes, PackedDraws, Placed, Seats, Spot, Terrain, settings::Range};
use strew_runner::{Artifact, Inputs};
use strew_seat::{Member, OrientedProps, Pile, PileRules, Rules, Surroundings, seat_side_by_side};
use strew_topup::Selection;

const LAST_PASS: Wording = Says("the top-up's last pass changed");
const PILE: Wording = Says("the pile's site or members changed");

jobs! {
    "seat.contact": Seat {
        spots: Artifact<GatedSpots>,
        draws: Artifact<PackedDraws>,
        attitudes: Artifact<PackedAttitudes>,
        assets: Artifact<Catalogue>,
        rules: Arc<Rules>,
        ground: Artifact<Terrain>,
        avoid: Option<Artifact<Outline>>,
        last_pass: Option<LastPass> => LAST_PASS,
    } -> Seats, transient,
    |inputs| seat_new(inputs, (*spots, *draws, *attitudes, *assets), last_pass, |props| {
        let (terrain, avoid) = (inputs.get(*ground)?, inputs.maybe(*avoid)?);
        let seat = if inputs.may_use_threads() { seat_side_by_side } else { strew_seat::seat };
        Ok(seat(props, rules, Surroundings { terrain: &terrain, avoid: avoid.as_deref() }))
    })?;

    "seat.against": Against {
        spots: Artifact<GatedSpots>,
        draws: Artifact<PackedDraws>,
        attitudes: Artifact<PackedAttitudes>,
        assets: Artifact<Catalogue>,
        rules: Arc<Rules>,
        lean: Range,
        ground: Artifact<Terrain>,
        avoid: Option<Artifact<Outline>>,
        gate: Retest,
        last_pass: Option<LastPass> => LAST_PASS,
    } -> Seats,
    |inputs| seat_new(inputs, (*spots, *draws, *attitudes, *assets), last_pass, |props| {
        let (terrain, avoid) = (inputs.get(*ground)?, inputs.maybe(*avoid)?);
        let around = Surroundings { terrain: &terrain, avoid: avoid.as_deref() };
        gate.around.with(inputs, |it| strew_seat::seat_against(props, rules, *lean, around, &mut ground_tester(&gate.rules, it)))
    })?;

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

job_struct! {
    /// The spots of a top-up's last pass on the same tile, and what became of them.
    LastPass { spots: Artifact<GatedSpots>, seats: Artifact<Seats> }
}

/// Has `seat` seat those of some props that the last pass did not.
fn seat_new(
    inputs: &Inputs,
    (spots, draws, attitudes, assets): (
        Artifact<GatedSpots>,
        Artifact<PackedDraws>,
        Artifact<PackedAttitudes>,
        Artifact<Catalogue>,
    ),
    last_pass: &Option<LastPass>,
    seat: impl FnOnce(OrientedProps) -> Result<Seats>,
) -> Result<Seats> {
    let (gated, draws, attitudes) = (inputs.get(spots)?, inputs.get(draws)?, inputs.get(attitudes)?);
    let catalogue = inputs.get(assets)?;
    let props = OrientedProps { gated: &gated, draws: &draws, attitudes: &attitudes, catalogue: &catalogue };
    let Some(last) = last_pass else { return seat(props) };
    strew_seat::seat_again(props, (&*inputs.get(last.spots)?, &*inputs.get(last.seats)?), seat)
}
