//! One on another, each a little askew: pallets, crates or plates.

use super::{
    builder::{Balanced, Newcomer, PileBuilder},
    stack::Walls,
};
use crate::Misfit;
use glam::DVec2;
use strew_geometry::{heading, lift};
use strew_model::{Address, Reason, Stream};

/// A member is turned from the column's heading by up to this many radians (7 degrees)...
const TWIST: f64 = 0.12;
/// ...and is off its axis by up to this share of its radius.
const OFFSET: f64 = 0.05;
/// Each try is less askew than the one before.
const TRIES: u32 = 10;
/// Low, so that a plate slides home in the one below.
const FRICTION: f64 = 0.15;
/// The cosine of 10 degrees, the most that a member may tilt on the one below.
const LEVEL: f64 = 0.985;

pub(super) fn build<'a>(
    builder: &mut PileBuilder<'a>,
    mut members: Vec<Newcomer<'a>>,
    walls: Option<Walls>,
) -> Result<(), Misfit> {
    members.sort_by(|a, b| b.radius().total_cmp(&a.radius()));
    let Some((first, above)) = members.split_first() else { return Ok(()) };
    let face = first.faces.first().ok_or(Reason::NoAsset)?;
    let along = walls.map_or_else(|| heading(Address(builder.spot.id).stream().angle()), |walls| walls.along());
    let mut body = builder.body(first, face, along, DVec2::ZERO);
    if let Some(walls) = walls {
        body.shift(lift(walls.way_to_wall(&body, along), 0.0));
    }
    builder.set_on_ground(&mut body)?;
    let base = builder.lay_flat(first, face, body)?;
    builder.keep(base);
    for newcomer in above {
        let (mut stream, mut outcome) = (Address(newcomer.member.id).stream(), Err(Reason::Unstable.into()));
        for tried in 0..TRIES {
            outcome = on_top(builder, newcomer, along, 1.0 - f64::from(tried) / f64::from(TRIES), &mut stream);
            if outcome.is_ok() {
                break;
            }
        }
        builder.keep(outcome?);
    }
    Ok(())
}

/// `looseness` runs from 1, as askew as may be, to 0.
fn on_top<'a>(
    builder: &mut PileBuilder<'a>,
    newcomer: &Newcomer<'a>,
    along: DVec2,
    looseness: f64,
    stream: &mut Stream,
) -> Result<Balanced<'a>, Misfit> {
    let (face, base, normal) =
        (newcomer.faces.first().ok_or(Reason::NoAsset)?, &builder.laid[0].body, builder.normal());
    let at = base.bounds.centre() + heading(stream.angle()) * (OFFSET * looseness * stream.unit() * newcomer.radius());
    let along = heading(stream.between([-TWIST, TWIST]) * looseness).rotate(along);
    let mut body = builder.body(newcomer, face, along, at);
    body.shift(lift(at - body.bounds.centre(), 0.0));
    let up = body.rotation.conjugate() * normal;
    builder.drop_on_members(&mut body)?;
    let supports = builder.settle(newcomer, &mut body, FRICTION, &|_, _| false)?;
    let laid = builder.admit(newcomer, body, supports)?;
    if !laid.rests_on(builder.laid.len() - 1) || (laid.body.rotation * up).dot(normal) < LEVEL {
        return Err(Reason::Unstable.into());
    }
    builder.balanced(newcomer, laid)
}
