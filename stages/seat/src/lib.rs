//! Exact contact with the ground, or a refusal.

mod bed;
mod body;
mod contacts;
mod fit;
mod loose;
mod patch;
mod pile;
mod planted;
mod settle;

pub use bed::bed;
pub use pile::{Member, Pile, PileRules, pile, pile_reach};

use patch::Patch;
use serde::{Deserialize, Serialize};
use strew_geometry::Outline;
use strew_model::{
    Attitude, Attitudes, Catalogue, Draw, Draws, Measure, Offers, Reason, Refusal, Seats, Spot, Terrain,
    settings::{Rest, Sink, Site},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub rest: Rest,
    pub settle: bool,
    pub sink: Option<Sink>,
    pub site: Site,
}

/// The level around the spots, reaching at least as far as any prop on them.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub terrain: &'a Terrain,
    pub avoid: Option<&'a Outline>,
}

/// One prop to seat: where, what, and which way up.
#[derive(Clone, Copy)]
struct Order<'a> {
    spot: &'a Spot,
    draw: &'a Draw,
    attitude: &'a Attitude,
    asset: &'a Measure,
}

/// Why a prop cannot go where it was asked to.
#[derive(Clone, Copy, Debug)]
struct Misfit {
    reason: Reason,
    by: f64,
    surface: Option<u32>,
}

impl From<Reason> for Misfit {
    fn from(reason: Reason) -> Self {
        Self { reason, by: 0.0, surface: None }
    }
}

impl Misfit {
    fn by(reason: Reason, by: f64) -> Self {
        Self { reason, by, surface: None }
    }

    fn refusal(self, spot: &Spot, terrain: &Terrain) -> Refusal {
        let node = self.surface.map(|surface| terrain.surfaces[surface as usize].name().into());
        Refusal { by: self.by as f32, node, ..Refusal::of(spot, self.reason) }
    }
}

/// Seats each oriented prop with the centre of its footprint on its spot. Nothing is bedded in yet.
pub fn seat(
    offers: &Offers,
    draws: &Draws,
    attitudes: &Attitudes,
    catalogue: &Catalogue,
    rules: &Rules,
    around: Surroundings,
) -> Seats {
    let mut seats = Seats { seated: Vec::with_capacity(offers.spots.len()), refused: Vec::new() };
    let mut patch = Patch::new(around, &rules.site);
    let (mut loose, mut planted) = (loose::Seater::default(), planted::Seater::new(&patch));
    for ((spot, draw), attitude) in offers.spots.iter().zip(draws).zip(attitudes) {
        let seated = match (draw, attitude) {
            (None, _) => Err(Reason::NoAsset.into()),
            (_, None) => Err(Reason::Unstable.into()),
            (Some(draw), Some(attitude)) => {
                let order = Order { spot, draw, attitude, asset: &catalogue.assets[usize::from(draw.asset)] };
                patch.move_to(spot);
                match rules.rest {
                    Rest::Planted => planted.seat(order, rules, &mut patch),
                    Rest::Fallen | Rest::Placed => loose.seat(order, rules, &mut patch),
                }
            }
        };
        match seated {
            Ok(seated) => seats.seated.push(seated),
            Err(misfit) => seats.refused.push(misfit.refusal(spot, around.terrain)),
        }
    }
    seats
}
