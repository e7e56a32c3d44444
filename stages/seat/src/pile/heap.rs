//! Untidy piles: a fly-tip, or things that lie close together.

use super::{
    Member,
    builder::{Approach, LaidMember, PileBuilder, TOUCHING_GAP},
};
use crate::Misfit;
use glam::DVec2;
use strew_geometry::{heading, plan};
use strew_model::{Address, Reason, Stream};

/// The share of a heap that goes on the ground before any is tried on top.
const BASE_SHARE: f64 = 0.4;
/// Most places on top would not balance, so many are tried, ever farther from the middle, before the side is.
const TOP_TRIES: usize = 40;
/// Enough to find the open side of a heap in a corner.
const SIDE_TRIES: usize = 24;
/// Of this many places at the side that work, the nearest to the middle is taken.
const SIDE_CHOICES: usize = 3;
/// The metres between the members of a loose pile: plainly apart, yet near enough to be one group.
pub(super) const LOOSE_GAP: [f64; 2] = [0.06, 0.15];
/// Nothing can lie across fewer members than this.
const LEAST_BASE: f64 = 2.0;
/// A heap is a mound, not a tower: it may be taller than its radius by this many times its top member's thickness.
const SPARE_HEIGHT: f64 = 2.0;

pub(super) fn heaped(builder: &mut PileBuilder) -> Result<(), Misfit> {
    let mut members: Vec<&Member> = builder.pile.members.iter().collect();
    members.sort_by(|a, b| builder.volume(b).total_cmp(&builder.volume(a)));
    let base = (BASE_SHARE * members.len() as f64).max(LEAST_BASE) as usize;
    for member in members {
        let mut stream = Address(member.id).stream();
        let on_top = if builder.laid.len() >= base { on_top(builder, member, &mut stream) } else { None };
        let laid = on_top.map_or_else(|| beside(builder, member, TOUCHING_GAP, &mut stream), Ok)?;
        builder.keep(laid);
    }
    Ok(())
}

pub(super) fn loose(builder: &mut PileBuilder) -> Result<(), Misfit> {
    for member in builder.pile.members {
        let mut stream = Address(member.id).stream();
        let laid = beside(builder, member, stream.between(LOOSE_GAP), &mut stream)?;
        builder.keep(laid);
    }
    Ok(())
}

fn middle(builder: &PileBuilder) -> DVec2 {
    builder.laid.iter().map(|laid| plan(laid.body.centre)).sum::<DVec2>() / builder.laid.len().max(1) as f64
}

fn on_top<'a>(builder: &mut PileBuilder<'a>, member: &Member, stream: &mut Stream) -> Option<LaidMember<'a>> {
    let (faces, middle) = (builder.faces(member), middle(builder));
    let radius = builder.laid.iter().map(|laid| plan(laid.body.centre).distance(middle)).fold(0.0, f64::max);
    (1..=TOP_TRIES).find_map(|attempt| {
        let at = middle + heading(stream.angle()) * radius * (attempt as f64 / TOP_TRIES as f64).sqrt();
        let body = builder.body(member, faces.get(stream.below(faces.len()))?, heading(stream.angle()), at);
        builder
            .lay_on_top(member, body)
            .ok()
            .filter(|laid| f64::from(laid.seated.height) < radius + SPARE_HEIGHT * f64::from(laid.seated.bed))
    })
}

fn beside<'a>(
    builder: &mut PileBuilder<'a>,
    member: &Member,
    gap: f64,
    stream: &mut Stream,
) -> Result<LaidMember<'a>, Misfit> {
    let (faces, middle) = (builder.faces(member), middle(builder));
    let (mut found, mut misfit) = (Vec::new(), Reason::Unstable.into());
    for _ in 0..SIDE_TRIES {
        let (outward, face) = (heading(stream.angle()), faces.get(stream.below(faces.len())).ok_or(Reason::NoAsset)?);
        let mut body = builder.body(member, face, heading(stream.angle()), middle);
        let axis = strew_geometry::lift(outward, 0.0);
        if let Some(edge) = builder.laid.iter().map(|laid| laid.body.span(axis)[1]).reduce(f64::max) {
            body.shift(axis * (edge - body.span(axis)[0] + gap));
        }
        match builder.lay_beside(member, face, body, Approach { direction: -outward, gap }) {
            Ok(laid) => found.push(laid),
            Err(cause) => misfit = cause,
        }
        if found.len() == SIDE_CHOICES {
            break;
        }
    }
    let distance = |laid: &LaidMember| plan(laid.body.centre).distance(middle);
    found.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).ok_or(misfit)
}
