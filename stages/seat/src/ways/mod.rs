//! The ways of resting, and the one choice among them. Only a way's own file knows how it stands to gravity.

mod attached;
mod fallen_by_box;
mod fallen_settled;
mod hull_seater;
mod on_triangles;
mod placed;
mod planted;
mod real_contacts;
mod settling;

use crate::{
    Misfit, OrientedProps, Rules,
    local_ground::LocalGround,
    seating::{Request, Seating},
};
use std::ops::Range;
use strew_model::{Address, Reason, Seats, Spot, Terrain, settings::WayOfResting};

/// The seater for one tile or pile. It keeps its buffers from one prop to the next.
pub(crate) fn of(rules: &Rules, local: &LocalGround) -> Box<dyn Way> {
    match WayOfResting::of(rules.rest, rules.settle) {
        WayOfResting::Attached => Box::new(attached::Attached),
        WayOfResting::FallenSettled => Box::new(fallen_settled::FallenSettled::new(rules.least_bed_in)),
        WayOfResting::FallenByBox => Box::new(fallen_by_box::FallenByBox::default()),
        WayOfResting::Placed => Box::new(placed::Placed::new(rules)),
        WayOfResting::Leaning => Box::new(WithoutWall),
        WayOfResting::Planted => Box::new(planted::Planted::new(rules.sink, local)),
    }
}

/// A leaning prop is seated by `against`. Where there is nothing for it to lean on, it is refused.
struct WithoutWall;

impl Way for WithoutWall {
    fn seat(&mut self, _: &Request, _: &mut LocalGround) -> Result<Seating, Misfit> {
        Err(Reason::NoWall.into())
    }
}

/// How one way of resting brings its props into contact.
pub(crate) trait Way {
    fn seat(&mut self, request: &Request, local: &mut LocalGround) -> Result<Seating, Misfit>;

    /// `seat` for the spots in `rows`. This is compiled once for each way, so its loop makes no dynamic call.
    fn seat_all(&mut self, props: OrientedProps, rows: Range<usize>, local: &mut LocalGround) -> Seats {
        each_prop(props, rows, local.around.terrain, |request, spot| Ok((*spot, self.seat(request, local)?)))
    }
}

/// Has `seat` put each prop in `rows` somewhere. It answers with the spot that gives the prop its identity.
#[inline]
pub(crate) fn each_prop(
    OrientedProps { gated, draws, attitudes, catalogue }: OrientedProps,
    rows: Range<usize>,
    terrain: &Terrain,
    mut seat: impl FnMut(&Request, &Spot) -> Result<(Spot, Seating), Misfit>,
) -> Seats {
    let mut seats = Seats { seated: Vec::with_capacity(rows.len()), refused: Vec::new() };
    for ((spot, draw), attitude) in gated.spots[rows.clone()].iter().zip(&draws[rows.clone()]).zip(&attitudes[rows]) {
        let seated = match (draw, attitude) {
            (None, _) => Err(Reason::NoAsset.into()),
            (_, None) => Err(Reason::Unstable.into()),
            (Some(draw), Some(attitude)) => {
                let (address, asset) = (Address(spot.id), &catalogue.assets[usize::from(draw.asset)]);
                let stretched = (draw.stretch != 1.0).then(|| Box::new(asset.stretched(f64::from(draw.stretch))));
                let asset = stretched.as_deref().unwrap_or(asset);
                let request = Request { frame: spot.frame(), address, asset, scale: draw.scale, attitude };
                seat(&request, spot).map(|(spot, seating)| seating.seated(&spot, draw))
            }
        };
        match seated {
            Ok(seated) => seats.seated.push(seated),
            Err(misfit) => seats.refused.push(misfit.refusal(spot, terrain)),
        }
    }
    seats
}
