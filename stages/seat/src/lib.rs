//! Exact contact with the ground, walls and other props, or a refusal.

mod again;
mod against;
mod balance;
mod bed;
mod body;
mod contacts;
mod cracks;
mod fill;
mod fixed;
mod footprint;
mod local_ground;
mod misfit;
mod pile;
mod seating;
mod settle;
mod side_by_side;
mod simulate;
mod stability;
mod ways;

pub use again::seat_again;
pub use against::{reach_against, seat_against};
pub use bed::bed;
pub use fill::{Container, Fill, FillFamily, fill, fill_alone, pattern as fill_pattern};
pub use pile::{Member, Pile, PileReach, PileRules, pile};
pub use side_by_side::seat_side_by_side;

use local_ground::LocalGround;
use misfit::Misfit;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use strew_geometry::Outline;
use strew_model::{
    Attitudes, Catalogue, Draws, GatedSpots, Refusal, Seats, Spot, Terrain,
    settings::{Family, Rest, Sink, Site},
};

/// The settings of a family and its layer that decide how its props meet the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub rest: Rest,
    pub settle: bool,
    pub sink: Option<Sink>,
    /// Its props will be bedded in by at least this. It need not be all of `bed_in`, so that raising that seats nothing again.
    pub least_bed_in: f64,
    /// All of `bed_in` if some of its props are placed clumps, since that decides where their pieces hang. Otherwise 0.
    pub clump_bed_in: f64,
    pub site: Site,
}

impl Rules {
    pub fn new(family: &Family, catalogue: &Catalogue, site: Site) -> Self {
        let &Family { rest, settle, sink, bed_in, .. } = family;
        let has_clumps = rest == Rest::Placed && catalogue.assets.iter().any(|asset| asset.pieces.len() > 1);
        let clump_bed_in = if has_clumps { bed_in } else { 0.0 };
        Self { rest, settle, sink, least_bed_in: family.least_bed_in(), clump_bed_in, site }
    }
}

/// The level around the spots, reaching at least as far as any prop on them.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub terrain: &'a Terrain,
    pub avoid: Option<&'a Outline>,
}

/// Asks the layer's gate about the ground nearest to a point, for a prop that has left the spot which passed it.
pub type Gate<'a> = &'a mut dyn FnMut(glam::DVec3) -> Result<Spot, Refusal>;

/// What the earlier stages made of some spots: where each prop goes, what it is, and which way up.
#[derive(Clone, Copy)]
pub struct OrientedProps<'a> {
    pub gated: &'a GatedSpots,
    pub draws: &'a Draws,
    pub attitudes: &'a Attitudes,
    pub catalogue: &'a Catalogue,
}

/// Seats each prop with the centre of its footprint on its spot. Nothing is bedded in yet.
pub fn seat(props: OrientedProps, rules: &Rules, around: Surroundings) -> Seats {
    seat_rows(props, 0..props.gated.spots.len(), rules, around)
}

fn seat_rows(props: OrientedProps, rows: Range<usize>, rules: &Rules, around: Surroundings) -> Seats {
    let mut local = LocalGround::new(around, &rules.site);
    ways::of(rules, &local).seat_all(props, rows, &mut local)
}
